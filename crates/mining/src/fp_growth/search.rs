//! What a search is asked to find, and how it may be tuned.

use crate::index::ItemIndex;
use crate::report::Lengths;
use crate::rows::{Item, Rows};
use crate::vector::Vector;

/// Which itemsets a search reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Frequent,
    Closed,
    Maximal,
    /// A superset of the generators, which [`Candidates`](crate::Candidates) narrows down.
    Candidates,
}

impl Goal {
    /// Whether a branch must also count the items that it may no longer add, to see that an itemset
    /// is not closed or not maximal.
    pub fn keeps_eliminated(self) -> bool {
        matches!(self, Self::Closed | Self::Maximal)
    }
}

/// A way to store a conditional base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An FP-tree, for many items in rows that repeat.
    FpTree,
    /// Whole rows, and a list of the rows of each item as in LCM, for many items in sparse rows.
    OccurrenceLists,
    /// A bit set of rows for each item as in Eclat, for few rows or a shallow search.
    Tidsets,
    /// A weighted 64-bit mask for each row, for a deep search of at most 64 items.
    BitmaskRows,
}

/// How a search runs. No choice here changes its results.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    pub vector: Vector,
    /// A form to use wherever it can hold the base, instead of the one that should be fastest.
    pub form: Option<Form>,
}

/// Distinct items that every result holds, and the index that finds their rows.
#[derive(Clone, Copy)]
pub struct Required<'a> {
    pub items: &'a [Item],
    pub index: &'a ItemIndex,
}

/// One search of some rows.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub rows: &'a Rows,
    /// For each item, the number of `rows` that hold it, or 0 to leave it out of the search.
    pub counts: &'a [u32],
    pub goal: Goal,
    pub min_count: u32,
    pub lengths: Lengths,
    pub required: Option<Required<'a>>,
    pub tuning: Tuning,
}
