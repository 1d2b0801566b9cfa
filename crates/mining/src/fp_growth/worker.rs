//! The recursion of FP-Growth, written once for every goal and every form of base.

use super::base::{ConditionalBase, CostModel, FrequentExtensions, Scratch, SquareNode};
use super::search::{Goal, Search, Tuning};
use super::visit::visit;
use crate::recursion::with_stack;
use crate::report::{Prefix, Sink, SubsetTable, Tier};
use crate::scheduler::{Pacer, Scheduler, Subtree};
use crate::vector::ones;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use std::ops::Range;

/// One thread's depth-first walk.
pub struct GrowthWorker<'a> {
    search: &'a Search<'a>,
    scheduler: &'a Scheduler<'a, ConditionalBase>,
    work: &'a Work,
    sink: &'a mut dyn Sink,
    is_common_first: bool,
    /// The sink's, as it was when the present branch began.
    floor: Tier,
    prefix: Prefix,
    frequent: FrequentExtensions,
    scratch: Scratch<'a>,
    table: SubsetTable,
    /// Bases that are not in use, kept for their memory.
    #[expect(clippy::vec_box, reason = "a base is large, and one moves in and out at every step")]
    spare: Vec<Box<ConditionalBase>>,
    /// How many bases lie between this thread's task and the current prefix.
    depth: usize,
    /// The task's part of the whole search, less what was handed back to the scheduler.
    share: f64,
    pacer: Pacer,
}

impl<'a> GrowthWorker<'a> {
    pub fn new(
        search: &'a Search<'a>,
        scheduler: &'a Scheduler<'a, ConditionalBase>,
        sink: &'a mut dyn Sink,
        work: &'a Work,
    ) -> Self {
        let (prefix, table, spare, depth, share, pacer) = Default::default();
        let (frequent, scratch) = (FrequentExtensions::new(work.account()), Scratch::new(search, work));
        let (is_common_first, floor) = (sink.wants_common_first(), sink.floor());
        Self {
            search,
            scheduler,
            work,
            sink,
            is_common_first,
            floor,
            prefix,
            frequent,
            scratch,
            table,
            spare,
            depth,
            share,
            pacer,
        }
    }

    pub fn run(mut self) -> Result<()> {
        let _table_and_stack = self.work.account().reserve(256 << 10)?;
        while let Some(mut task) = self.scheduler.take() {
            (self.prefix, self.share) = (task.subtree.prefix.unread_copy(), task.share);
            with_stack(|| self.walk(&task.subtree.base, task.branch..task.branch + 1))
                .map_err(|error| self.scheduler.fail(error))?;
            task.share = self.share;
        }
        Ok(())
    }

    /// Walks the branches of a base, unless another thread needs some of them.
    fn explore(&mut self, base: Box<ConditionalBase>) -> Result<()> {
        self.depth += 1;
        let next = self.walk(&base, 0..base.branches())?;
        self.depth -= 1;
        if next == base.branches() {
            self.spare.push(base);
        } else {
            let (branches, share) = (base.branches(), self.share);
            let subtree = Subtree { prefix: self.prefix.unread_copy(), base: *base, branches, share };
            self.share = self.scheduler.hand_back(subtree, next);
        }
        Ok(())
    }

    /// Walks some `branches` of a base. Each finds the results whose last-ranked item is one candidate.
    /// Gives the branch at which it stopped, which is early if the rest should be shared.
    fn walk(&mut self, base: &ConditionalBase, branches: Range<usize>) -> Result<usize> {
        let (items, optional, leading, effort) =
            (self.prefix.items.len(), self.prefix.optional.len(), base.leading(), base.effort());
        self.search.tuning.vector.run(
            #[inline(always)]
            || {
                for branch in branches.clone() {
                    if self.scheduler.needs_work(self.depth, branches.end - branch) {
                        return Ok(branch);
                    }
                    let rank = if self.is_common_first {
                        base.candidates() - base.branches() + branch
                    } else {
                        base.candidates() - 1 - branch
                    };
                    self.pacer.spend(effort, || self.scheduler.check())?;
                    self.floor = self.sink.floor();
                    // The leading candidates share one branch, which has the rank of the last of them.
                    if rank >= leading || self.search.goal == Goal::Maximal {
                        self.extend(base, if rank >= leading { rank } else { 0 }..rank + 1)?;
                    } else {
                        self.tabulate(base)?;
                    }
                    self.prefix.items.truncate(items);
                    self.prefix.optional.truncate(optional);
                }
                Ok(branches.end)
            },
        )
    }

    /// Reports every result among the leading candidates of `base` from one table.
    #[inline(always)]
    fn tabulate(&mut self, base: &ConditionalBase) -> Result<()> {
        let min_count = self.min_count(self.prefix.items.len() + 1);
        self.pacer.spend(8 << base.leading(), || self.scheduler.check())?;
        let (rows, vector) = (base.bitmask_rows(), self.search.tuning.vector);
        let items = base.extensions()[..base.leading()].iter().map(|extension| extension.item);
        self.table.fill(items, rows, min_count, vector);
        if self.search.goal == Goal::Closed {
            self.table.keep_closed(rows.0, base.extensions().len(), vector);
        }
        self.sink.table(&mut self.prefix, &self.table, self.search.lengths)
    }

    /// Adds the candidates at `ranks` to the prefix, reports it if it is a result, and goes deeper.
    #[inline(always)]
    fn extend(&mut self, base: &ConditionalBase, ranks: Range<usize>) -> Result<()> {
        let Search { goal, lengths, .. } = *self.search;
        let extensions = &base.extensions()[ranks.clone()];
        extensions.iter().for_each(|extension| self.prefix.items.push(extension.item));
        let length = self.prefix.items.len();
        let mut count = extensions[0].count;
        let Some(min_count) = self.extension_threshold(count, ranks.start) else { return Ok(()) };
        self.frequent.clear();
        if goal.keeps_eliminated() || (ranks.start > 0 && length < lengths.most) {
            count = base.count_extensions(ranks.clone(), min_count, &mut self.scratch, &mut self.frequent)?;
        }
        if !visit(goal, lengths, &mut self.prefix, count, &mut self.frequent, self.sink)? {
            return Ok(());
        }
        let mut child =
            self.spare.pop().unwrap_or_else(|| Box::new(ConditionalBase::new(self.work.account())));
        let min_count = self.min_count(length + 1);
        let cost =
            CostModel { search: self.search, count, min_count, room: lengths.most - self.prefix.items.len() };
        child.project(base, &mut self.frequent, cost, &mut self.scratch)?;
        // The base just below a task stays one that can be handed to other threads.
        if let Some(square) = child.square().filter(|_| self.depth > 0) {
            self.walk_square(&square.top())?;
            self.spare.push(child);
            return Ok(());
        }
        if self.depth % 16 == 15 { with_stack(|| self.explore(child)) } else { self.explore(child) }
    }

    /// The same walk below a node of a square, which is at most 64 steps deep.
    fn walk_square(&mut self, node: &SquareNode) -> Result<()> {
        let Search { goal, lengths, tuning: Tuning { vector, .. }, .. } = *self.search;
        let (items, optional) = (self.prefix.items.len(), self.prefix.optional.len());
        vector.run(
            #[inline(always)]
            || {
                self.pacer.spend(256, || self.scheduler.check())?;
                self.floor = self.sink.floor();
                for (earlier, rank) in ones(node.candidates).enumerate() {
                    let (item, count) = node.counted(rank);
                    self.prefix.items.push(item);
                    if let Some(min_count) = self.extension_threshold(count, earlier) {
                        let mut branch = node.branch(rank, min_count, goal.keeps_eliminated(), vector);
                        if visit(goal, lengths, &mut self.prefix, count, &mut branch, self.sink)? {
                            self.walk_square(&branch)?;
                        }
                    }
                    self.prefix.items.truncate(items);
                    self.prefix.optional.truncate(optional);
                }
                Ok(())
            },
        )
    }

    /// The count that an item needs to matter beside the prefix, which `count` rows hold and some `candidates` may
    /// extend. It is none if neither the prefix nor anything below it is wanted.
    #[inline(always)]
    fn extension_threshold(&self, count: u32, candidates: usize) -> Option<u32> {
        let (Search { goal, lengths, min_count, .. }, length) = (*self.search, self.prefix.items.len());
        let longest = length + self.prefix.optional.len() + candidates;
        let is_wanted = count >= self.min_count(length) && length <= lengths.most && longest >= lengths.least;
        // However high the sink's floor is, maximality is judged at the user's threshold, and
        // closedness by the items that have the prefix's own count.
        is_wanted
            .then(|| if goal == Goal::Maximal { min_count } else { self.min_count(length + 1).min(count) })
    }

    #[inline(always)]
    fn min_count(&self, length: usize) -> u32 {
        self.search.min_count.max(self.floor.min_count(length))
    }
}
