//! Which form a new base takes. The constants were tuned by timing sparse and dense data.

use super::super::{Goal, Search, SubsetTable};
use super::words::{Words, first_bits};
use super::{Base, Entry};
use basketry_base::error::Result;

/// A way to store a conditional base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An FP-tree, for many items in rows that repeat.
    Tree,
    /// Whole rows with a header table, for many items in sparse rows.
    Lists,
    /// A bit set for each item, for few rows or a shallow search.
    Columns,
    /// A weighted word for each path, for a deep search of at most 64 items.
    Words,
}

/// What is known about a base before it is built.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub search: &'a Search<'a>,
    /// The rows that hold the path.
    pub count: u32,
    pub min_count: u32,
    /// How many more items a result may have.
    pub room: usize,
}

impl Choice<'_> {
    pub fn for_root(self, base: &Base, is_repetitive: impl FnOnce() -> Result<bool>) -> Result<Form> {
        let is_wide = base.entries.len() > Words::WIDEST;
        Ok(match self.search.tuning.form {
            Some(Form::Tree) => Form::Tree,
            None if is_wide && is_repetitive()? => Form::Tree,
            _ => self.for_child(base, Form::Lists),
        })
    }

    /// Merged rows cannot be told apart again, and bit sets are not turned back into lists.
    #[inline(always)]
    pub fn for_child(self, base: &Base, parent: Form) -> Form {
        let (fits_a_word, forced) = (base.entries.len() <= Words::WIDEST, self.search.tuning.form);
        match parent {
            Form::Words => Form::Words,
            Form::Tree if fits_a_word && forced != Some(Form::Tree) => Form::Words,
            Form::Tree => Form::Tree,
            _ if fits_a_word && forced.map_or_else(|| self.is_deep(base), |form| form == Form::Words) => {
                Form::Words
            }
            Form::Lists if forced.map_or_else(|| self.is_sparse(base), |form| form != Form::Columns) => {
                Form::Lists
            }
            Form::Lists | Form::Columns => Form::Columns,
        }
    }

    /// Whether the commonest items would be frequent together even if they were independent.
    #[inline(always)]
    fn is_deep(self, base: &Base) -> bool {
        const DEPTH: usize = 8;
        if base.candidates.min(self.room) < DEPTH || self.count <= 64 {
            return false;
        }
        let rows = f64::from(self.count);
        let together =
            base.entries[..DEPTH].iter().fold(rows, |count, entry| count * f64::from(entry.count) / rows);
        together >= f64::from(self.min_count)
    }

    /// Whether walking each item's rows costs less than intersecting each pair of bit sets.
    fn is_sparse(self, base: &Base) -> bool {
        let cells = |entries: &[Entry]| entries.iter().map(|entry| f64::from(entry.count)).sum::<f64>();
        let (rows, candidates) = (f64::from(self.count), base.candidates as f64);
        let seen = if self.search.goal.needs_witnesses() { 1.0 } else { 0.5 };
        let row_length = cells(&base.entries) / rows + 1.0;
        // In processor cycles: to reach a row and to handle a cell, against the words of a bit set.
        let lists =
            cells(&base.entries[..base.candidates]) * (15.0 + 5.0 * seen * row_length) + 200.0 * candidates;
        let columns = candidates * seen * base.entries.len() as f64 * (2.0 + rows / 100.0);
        lists < columns
    }

    /// How many candidates a lattice should cover: enough to make it about as much work as the rows are.
    #[inline(always)]
    pub fn lattice_width(self, base: &Base) -> usize {
        if !matches!(self.search.goal, Goal::Frequent | Goal::Closed) || self.room < 4 {
            return 0;
        }
        (base.words.len().max(1).ilog2() as usize + 4).clamp(6, SubsetTable::WIDEST).min(base.candidates)
    }

    /// The bits that two rows must agree on to be merged. To judge closedness it is enough to know
    /// which witnesses are in all of the merged rows; maximality needs their counts.
    #[inline(always)]
    pub fn distinguishing(self, base: &Base) -> u64 {
        if self.search.goal == Goal::Closed { first_bits(base.candidates) } else { u64::MAX }
    }
}
