//! FP-Growth, with ideas from LCM and Eclat. `docs/engine.md` builds it up from the plain algorithm.
//!
//! `root` builds the first conditional `base`. A `worker` on each thread then takes its branches,
//! and `visit` judges each itemset that it reaches. `outer` takes the first steps for rows that no one memory holds.

mod base;
mod generators;
mod outer;
mod root;
mod search;
mod visit;
mod worker;

pub use generators::Candidates;
pub use outer::{Aim, OuterNode};
pub use search::{Form, Goal, Required, Search, Tuning};

use crate::report::{Sink, Vectored};
use crate::scheduler::Scheduler;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use worker::GrowthWorker;

impl Search<'_> {
    /// Reports every result once, to one of the sinks that `new_sink` makes, one for each thread.
    pub fn run<S: Sink>(&self, work: &Work, new_sink: impl Fn() -> Result<S> + Sync) -> Result<Vec<S>> {
        let mut first = new_sink()?;
        let Some(root) = root::first_base(self, &mut first, work)? else { return Ok(vec![first]) };
        let scheduler = Scheduler::new(root, work);
        let mut sinks = work.map(0..work.threads(), |_| {
            let mut own = Vectored { sink: new_sink()?, vector: self.tuning.vector };
            GrowthWorker::new(self, &scheduler, &mut own, work).run().map(|()| own.sink)
        })?;
        sinks.push(first);
        Ok(sinks)
    }
}
