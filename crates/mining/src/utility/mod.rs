//! High-utility itemsets: those whose value reaches a threshold. `docs/engine.md` has a worked example.
//!
//! Adding an item can raise an itemset's value or lower it, so a low value cannot end a branch as a low
//! count does. As in EFIM and d2HUP, a branch ends when an upper bound on all its values is too low.
//!
//! `root` builds the first `base`. A `worker` on each thread then takes its branches: it sums the
//! `extensions` of each, reports them, and projects the rows into the next base.

mod base;
mod bounds;
mod dense_rows;
mod extensions;
mod perfect;
mod reporter;
mod root;
mod row_heads;
mod search;
mod sparse_rows;
mod worker;

pub use search::UtilitySearch;

use crate::report::Sink;
use crate::scheduler::Scheduler;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use reporter::Reporter;
use worker::UtilityWorker;

impl UtilitySearch<'_> {
    /// Reports every result once, to one of the sinks that `new_sink` makes, one for each thread.
    pub fn run<S: Sink>(&self, work: &Work, new_sink: impl Fn() -> Result<S> + Sync) -> Result<Vec<S>> {
        let mut first = new_sink()?;
        let Some(root) = root::first_base(self, &mut Reporter::new(self, &mut first), work)? else {
            return Ok(vec![first]);
        };
        let scheduler = Scheduler::new(root, work);
        // The first sink goes on to a thread, since the single items may already have raised its floor.
        let others = (1..work.threads()).map(|_| new_sink());
        let sinks = std::iter::once(Ok(first)).chain(others).collect::<Result<Vec<_>>>()?;
        work.map(sinks, |mut sink| {
            UtilityWorker::new(&scheduler, Reporter::new(self, &mut sink), work).run().map(|()| sink)
        })
    }
}
