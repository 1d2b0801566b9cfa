//! The top of a search whose rows are spread over machines, or lie on a disk.
//!
//! The branches of a node are independent, and each needs only the rows that hold its item. So whoever has
//! those rows for a few branches can [mine](OuterNode::mine) them alone. If even one branch has too many rows,
//! counting their items gives a [child](OuterNode::child), whose branches are smaller.

use super::base::{ConditionalBase, CostModel, Extension, Extensions, FrequencyFilter, FrequentExtensions};
use super::search::{Goal, Search, Tuning};
use super::visit::visit;
use super::worker::GrowthWorker;
use crate::report::{Lengths, Prefix, Sink};
use crate::rows::Rows;
use crate::scheduler::{Scheduler, Subtree};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// What is searched for.
#[derive(Clone, Copy)]
pub struct Aim {
    pub goal: Goal,
    pub min_count: u32,
    pub lengths: Lengths,
}

/// An itemset, and the items that are frequent in its rows. Those are known by rank: first the candidates, most
/// frequent first, and then the eliminated items.
pub struct OuterNode {
    aim: Aim,
    prefix: Prefix,
    count: u32,
    extensions: Buffer<Extension>,
    candidates: usize,
}

impl OuterNode {
    /// The empty itemset, in `transactions` whose items have these `counts`. It reports what needs no rows, and
    /// is none if that is all.
    pub fn root(
        aim: Aim,
        counts: &[u32],
        transactions: u32,
        sink: &mut dyn Sink,
        work: &Work,
    ) -> Result<Option<Self>> {
        if transactions < aim.min_count {
            return Ok(None);
        }
        let extensions = counts.iter().zip(0..).map(|(&count, item)| Extension { item, count, rank: item });
        let frequent = Buffer::collect(work.account(), extensions.filter(|it| it.count >= aim.min_count))?;
        let frequent = FrequentExtensions::of_candidates(frequent);
        Self::reach(aim, Prefix::default(), transactions, frequent, sink, work)
    }

    /// Adds the candidate at `rank`, in whose rows the ranks have these `counts`. It reports as [`Self::root`] does.
    pub fn child(
        &self,
        rank: usize,
        counts: &[u32],
        sink: &mut dyn Sink,
        work: &Work,
    ) -> Result<Option<Self>> {
        let end = if self.aim.goal.keeps_eliminated() { self.extensions.len() } else { rank + 1 };
        let mut frequent = FrequentExtensions::new(work.account());
        let filter =
            FrequencyFilter::new(&mut frequent, &self.extensions[..end], rank..rank + 1, self.aim.min_count)?;
        filter.keep_frequent(|other| counts[other]);
        let (mut prefix, added) = (self.prefix.unread_copy(), self.extensions[rank]);
        prefix.items.push(added.item);
        Self::reach(self.aim, prefix, added.count, frequent, sink, work)
    }

    fn reach(
        aim: Aim,
        mut prefix: Prefix,
        count: u32,
        mut frequent: FrequentExtensions,
        sink: &mut dyn Sink,
        work: &Work,
    ) -> Result<Option<Self>> {
        if !visit(aim.goal, aim.lengths, &mut prefix, count, &mut frequent, sink)? {
            return Ok(None);
        }
        let mut extensions = Buffer::new(work.account());
        frequent.by_rank(&mut extensions)?;
        Ok(Some(Self { aim, prefix, count, extensions, candidates: frequent.candidate_count() }))
    }

    /// How many branches there are: one for each of the first ranks.
    pub fn candidates(&self) -> u32 {
        self.candidates as u32
    }

    /// For each rank, the one that it had in the parent or, at the root, its item.
    pub fn old_ranks(&self) -> impl ExactSizeIterator<Item = u32> {
        self.extensions.iter().map(|extension| extension.rank)
    }

    /// Whether a branch needs its rows whole. Otherwise it has no use for the ranks after its own.
    pub fn needs_whole_rows(&self) -> bool {
        self.aim.goal.keeps_eliminated()
    }

    /// Reports the results of some `branches`, in ascending order, on this thread. `rows` are of ranks, and are
    /// all that hold any of those.
    pub fn mine(&self, branches: &[u32], rows: &Rows, sink: &mut dyn Sink, work: &Work) -> Result<()> {
        let (work, Aim { goal, min_count, lengths }) = (&work.alone(), self.aim);
        let counts = Buffer::collect(work.account(), self.extensions.iter().map(|it| it.count))?;
        let tuning = Tuning::default();
        let search = Search { rows, counts: &counts, goal, min_count, lengths, required: None, tuning };
        let ranked =
            self.extensions.iter().zip(0..).map(|(&extension, rank)| Extension { rank, ..extension });
        let mut frequent =
            FrequentExtensions::starting_with(self.candidates, Buffer::collect(work.account(), ranked)?);
        let room = lengths.most - self.prefix.items.len();
        let cost = CostModel { search: &search, count: self.count, min_count, room };
        let mut base = ConditionalBase::root(rows, &mut frequent, cost, work)?;
        base.keep_branches(branches);
        let root = Subtree { prefix: self.prefix.unread_copy(), branches: base.branches(), base, share: 1.0 };
        GrowthWorker::new(&search, &Scheduler::new(root, work), sink, work).run()
    }
}
