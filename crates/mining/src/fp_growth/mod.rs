//! FP-Growth: integers in, a [`Sink`] out. `docs/engine.md` builds it up from the plain algorithm.

mod base;
mod counts;
mod crew;
mod generators;
mod prefix;
mod root;
mod search;
mod sink;
mod subset_table;

pub use base::Form;
pub use counts::{LengthCounts, binomial};
pub use generators::Candidates;
pub use prefix::{Prefix, Stack};
pub use sink::{Group, Lengths, Sink, Tier};
pub use subset_table::SubsetTable;

use crate::{Item, Rows, Vector};
use basketry_base::budget::Work;
use basketry_base::error::Result;

/// Which itemsets a search reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Frequent,
    Closed,
    Maximal,
    /// A superset of the generators, which [`Candidates`] narrows down.
    Candidates,
}

impl Goal {
    /// Whether a branch must know about the items that the search has already passed.
    fn needs_witnesses(self) -> bool {
        matches!(self, Self::Closed | Self::Maximal)
    }
}

/// How a search runs. No choice here changes its results.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    pub vector: Vector,
    /// A form to use wherever it can hold the base, instead of the one that should be fastest.
    pub form: Option<Form>,
}

/// One search of some rows.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub rows: &'a Rows,
    /// For each item, the number of `rows` that hold it.
    pub counts: &'a [u32],
    pub goal: Goal,
    pub min_count: u32,
    pub lengths: Lengths,
    /// Distinct items that every result holds.
    pub required: &'a [Item],
    pub tuning: Tuning,
}

impl Search<'_> {
    /// Reports every result once, to one of the sinks that `new_sink` makes, one for each thread.
    pub fn run<S: Sink>(&self, work: &Work, new_sink: impl Fn() -> Result<S> + Sync) -> Result<Vec<S>> {
        let mut first = new_sink()?;
        let Some(root) = root::plant(self, &mut first, work)? else { return Ok(vec![first]) };
        let crew = crew::Crew::new(root, work);
        let mut sinks =
            work.map(0..work.threads(), |_| search::Walker::new(self, &crew, new_sink()?, work).run())?;
        sinks.push(first);
        Ok(sinks)
    }
}
