//! What a search by value is asked to find.

use crate::report::Lengths;
use crate::rows::{Item, Rows};

/// One search of some rows by value. An itemset's value is the sum of its own items' values, over the
/// rows that hold all of it. An itemset that no row holds is never a result.
#[derive(Clone, Copy)]
pub struct UtilitySearch<'a> {
    pub rows: &'a Rows,
    /// The value of each occurrence, in the order of the items of [`Rows::parts`]. Values may be zero
    /// or negative, but the sum of their absolute values must fit in an `i64`.
    pub values: &'a [i64],
    /// For each item, the number of `rows` that hold it.
    pub counts: &'a [u32],
    /// With none, every frequent itemset is reported with its value.
    pub min_value: Option<i64>,
    pub min_count: u32,
    pub lengths: Lengths,
    /// Distinct items that every result holds.
    pub required: &'a [Item],
}

/// What an itemset below one node of the search must meet to be a result.
#[derive(Clone, Copy)]
pub struct Demands {
    pub min_value: i64,
    pub min_count: u32,
    /// How many items it adds to the node's prefix.
    pub added: Lengths,
    /// Whether the sink may be keeping only the best results, and so gains by getting those first.
    pub best_first: bool,
}
