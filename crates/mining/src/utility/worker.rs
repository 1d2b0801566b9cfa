//! The recursion of the search by value.

use super::base::{UtilityBase, UtilityBranch, UtilityScratch};
use super::extensions::ValuedExtensions;
use super::reporter::Reporter;
use crate::recursion::with_stack;
use crate::scheduler::{Pacer, Scheduler, Subtree};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::ops::Range;

/// One thread's depth-first walk.
pub struct UtilityWorker<'a> {
    scheduler: &'a Scheduler<'a, UtilityBase>,
    work: &'a Work,
    reporter: Reporter<'a>,
    extensions: ValuedExtensions,
    scratch: UtilityScratch<'a>,
    /// The perfect extensions that are in the prefix.
    taken: Buffer<usize>,
    /// Bases that are not in use, kept for their memory.
    #[expect(clippy::vec_box, reason = "a base is large, and one moves in and out at every step")]
    spare: Vec<Box<UtilityBase>>,
    /// The task's part of the whole search, less what was handed back to the scheduler.
    share: f64,
    pacer: Pacer,
}

impl<'a> UtilityWorker<'a> {
    pub fn new(scheduler: &'a Scheduler<'a, UtilityBase>, reporter: Reporter<'a>, work: &'a Work) -> Self {
        let account = work.account();
        Self {
            scheduler,
            work,
            reporter,
            extensions: ValuedExtensions::new(account),
            scratch: UtilityScratch::new(work),
            taken: Buffer::new(account),
            spare: Vec::new(),
            share: 0.0,
            pacer: Pacer::default(),
        }
    }

    pub fn run(mut self) -> Result<()> {
        while let Some(mut task) = self.scheduler.take() {
            (self.reporter.prefix, self.share) = (task.subtree.prefix.unread_copy(), task.share);
            let walked = self.walk(&task.subtree.base, task.branch..task.branch + 1, 0);
            walked.map_err(|error| self.scheduler.fail(error))?;
            task.share = self.share;
        }
        Ok(())
    }

    /// Walks some `branches` of a base that lies `depth` steps below the task. Gives the branch at which
    /// it stopped, which is early if the rest should be shared.
    fn walk(&mut self, base: &UtilityBase, branches: Range<usize>, depth: usize) -> Result<usize> {
        let length = self.reporter.prefix.items.len();
        for branch in branches.clone() {
            if self.scheduler.needs_work(depth, branches.end - branch) {
                return Ok(branch);
            }
            let UtilityBranch { bound, rank } = base.branches[branch];
            // The sink's floor may have risen since the branch was listed.
            if bound < self.reporter.min_value() {
                continue;
            }
            if rank < base.perfect.len() {
                let pace = || self.pacer.spend(16, || self.scheduler.check());
                base.perfect.report_from(rank, &mut self.reporter, &mut self.taken, pace)?;
            } else if let Some(child) = self.scratch.vector.run(
                #[inline(always)]
                || self.extend(base, rank),
            )? {
                with_stack(|| self.explore(child, depth + 1))?;
            }
            self.reporter.prefix.items.truncate(length);
        }
        Ok(branches.end)
    }

    /// Walks the branches of a base, unless another thread needs some of them.
    fn explore(&mut self, base: Box<UtilityBase>, depth: usize) -> Result<()> {
        let branches = base.branches.len();
        let next = self.walk(&base, 0..branches, depth)?;
        if next == branches {
            self.spare.push(base);
        } else {
            let prefix = self.reporter.prefix.unread_copy();
            self.share =
                self.scheduler.hand_back(Subtree { prefix, base: *base, branches, share: self.share }, next);
        }
        Ok(())
    }

    /// Adds the item at `rank` to the prefix, and reports that with each one more item. Gives the next
    /// base, if there may be longer results.
    #[inline(always)]
    fn extend(&mut self, base: &UtilityBase, rank: usize) -> Result<Option<Box<UtilityBase>>> {
        let Self { reporter, extensions, scratch, .. } = self;
        reporter.prefix.items.push(base.items[rank]);
        let visited = base.count_extensions(rank, reporter.demands(), scratch, extensions)?;
        self.pacer.spend(256 + 4 * visited, || self.scheduler.check())?;
        reporter.report_each(&extensions.list)?;
        let demands = reporter.demands();
        if !extensions.rank(demands) {
            return Ok(None);
        }
        let mut child = self.spare.pop().unwrap_or_else(|| Box::new(UtilityBase::new(self.work.account())));
        child.project((base, rank), extensions, demands, scratch)?;
        Ok(Some(child))
    }
}
