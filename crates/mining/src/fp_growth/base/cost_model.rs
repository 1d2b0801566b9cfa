//! Which form a new base takes. The constants were tuned by timing sparse and dense data.

use super::bitmask_rows::BitmaskRows;
use super::extensions::Extension;
use crate::fp_growth::search::{Form, Goal, Search};
use crate::report::SubsetTable;
use crate::vector::first_bits;
use basketry_base::error::Result;

/// What is known about a base before it is built. Its methods also take the base's `extensions`, of
/// which the first are `candidates`.
#[derive(Clone, Copy)]
pub struct CostModel<'a> {
    pub search: &'a Search<'a>,
    /// The rows that hold the prefix.
    pub count: u32,
    pub min_count: u32,
    /// How many more items a result may have.
    pub room: usize,
}

impl CostModel<'_> {
    pub fn for_root(
        self,
        extensions: &[Extension],
        candidates: usize,
        is_repetitive: impl FnOnce() -> Result<bool>,
    ) -> Result<Form> {
        let is_wide = extensions.len() > BitmaskRows::WIDEST;
        Ok(match self.search.tuning.form {
            Some(Form::FpTree) => Form::FpTree,
            None if is_wide && is_repetitive()? => Form::FpTree,
            _ => self.for_child(extensions, candidates, Form::OccurrenceLists),
        })
    }

    /// Merged rows cannot be told apart again, and bit sets are not turned back into lists.
    #[inline(always)]
    pub fn for_child(self, extensions: &[Extension], candidates: usize, parent: Form) -> Form {
        let (fits_a_mask, forced) = (extensions.len() <= BitmaskRows::WIDEST, self.search.tuning.form);
        match parent {
            Form::BitmaskRows => Form::BitmaskRows,
            Form::FpTree if fits_a_mask && forced != Some(Form::FpTree) => Form::BitmaskRows,
            Form::FpTree => Form::FpTree,
            _ if fits_a_mask
                && forced.map_or_else(
                    || self.is_deep(extensions, candidates),
                    |form| form == Form::BitmaskRows,
                ) =>
            {
                Form::BitmaskRows
            }
            Form::OccurrenceLists
                if forced
                    .map_or_else(|| self.is_sparse(extensions, candidates), |form| form != Form::Tidsets) =>
            {
                Form::OccurrenceLists
            }
            Form::OccurrenceLists | Form::Tidsets => Form::Tidsets,
        }
    }

    /// Whether the commonest items would be frequent together even if they were independent.
    #[inline(always)]
    fn is_deep(self, extensions: &[Extension], candidates: usize) -> bool {
        const DEPTH: usize = 8;
        if candidates.min(self.room) < DEPTH || self.count <= 64 {
            return false;
        }
        let rows = f64::from(self.count);
        let together = extensions[..DEPTH]
            .iter()
            .fold(rows, |count, extension| count * f64::from(extension.count) / rows);
        together >= f64::from(self.min_count)
    }

    /// Whether walking each item's rows costs less than intersecting each pair of bit sets.
    fn is_sparse(self, extensions: &[Extension], candidates: usize) -> bool {
        let cells = |extensions: &[Extension]| {
            extensions.iter().map(|extension| f64::from(extension.count)).sum::<f64>()
        };
        let candidate_cells = cells(&extensions[..candidates]);
        let (rows, candidates) = (f64::from(self.count), candidates as f64);
        // A branch counts only the earlier ranks, half of them on average, unless it keeps the eliminated.
        let seen = if self.search.goal.keeps_eliminated() { 1.0 } else { 0.5 };
        let row_length = cells(extensions) / rows + 1.0;
        // In processor cycles: to reach a row and to handle a cell, against the words of a bit set.
        let lists = candidate_cells * (15.0 + 5.0 * seen * row_length) + 200.0 * candidates;
        let tidsets = candidates * seen * extensions.len() as f64 * (2.0 + rows / 100.0);
        lists < tidsets
    }

    /// How many candidates a subset table should cover: enough to make it about as much work as the `rows`.
    #[inline(always)]
    pub fn table_width(self, rows: usize, candidates: usize) -> usize {
        if !matches!(self.search.goal, Goal::Frequent | Goal::Closed) || self.room < 4 {
            return 0;
        }
        (rows.max(1).ilog2() as usize + 6).clamp(6, SubsetTable::WIDEST).min(candidates)
    }

    /// Whether enough branches will read some bitmask `rows` to repay merging the equal ones.
    #[inline(always)]
    pub fn is_worth_merging(self, rows: usize, candidates: usize) -> bool {
        let least_branches = if self.search.goal == Goal::Maximal { 6 } else { 2 };
        rows >= 32 && candidates >= self.table_width(rows, candidates) + least_branches
    }

    /// The bits that two rows must agree on to be merged. To judge closedness it is enough to know
    /// which eliminated items are in all of the merged rows; maximality needs their counts.
    #[inline(always)]
    pub fn merge_key(self, candidates: usize) -> u64 {
        if self.search.goal == Goal::Closed { first_bits(candidates) } else { u64::MAX }
    }
}
