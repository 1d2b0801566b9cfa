//! A conditional base with values: the rows that hold the prefix, and the branches that are worth taking.

use super::bounds::BranchTotals;
use super::dense_rows::DenseRows;
use super::extensions::{UtilityTotals, ValuedExtension, ValuedExtensions};
use super::perfect::PerfectExtensions;
use super::row_heads::BranchRows;
use super::search::Demands;
use super::sparse_rows::{SparseRows, ValuedCell, bound_branches};
use crate::rank_map::RankMap;
use crate::rows::Item;
use crate::scheduler::Pacer;
use crate::vector::Vector;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub struct UtilityBranch {
    /// Nothing in the branch is worth more.
    pub bound: i64,
    /// The rank of the item that it adds. A rank below the number of perfect extensions is instead a
    /// position in [`PerfectExtensions`], which orders them by value.
    pub rank: usize,
}

/// One thread's working space.
pub struct UtilityScratch<'a> {
    pub vector: Vector,
    work: &'a Work,
    /// By rank, and all zero between branches.
    counters: Buffer<UtilityTotals>,
    new_ranks: RankMap,
    branch: BranchRows,
}

impl<'a> UtilityScratch<'a> {
    pub fn new(work: &'a Work) -> Self {
        let (vector, account) = (Vector::default(), work.account());
        let (counters, new_ranks) = (Buffer::new(account), RankMap::new(account));
        Self { vector, work, counters, new_ranks, branch: BranchRows::new(account) }
    }
}

/// Only the rows of the current form mean anything; the others keep their memory for reuse.
pub struct UtilityBase {
    /// By rank.
    pub items: Buffer<Item>,
    pub perfect: PerfectExtensions,
    /// In the order in which they should be taken.
    pub branches: Buffer<UtilityBranch>,
    /// By rank.
    totals: Buffer<BranchTotals>,
    is_dense: bool,
    dense: DenseRows,
    /// The first base has a part for each thread that built it; the others have one.
    sparse: Vec<SparseRows>,
}

impl UtilityBase {
    pub fn new(account: &Account) -> Self {
        Self {
            items: Buffer::new(account),
            perfect: PerfectExtensions::new(account),
            branches: Buffer::new(account),
            totals: Buffer::new(account),
            is_dense: false,
            dense: DenseRows::new(account),
            sparse: vec![SparseRows::new(account)],
        }
    }

    /// The first base, from rows that have been made dense.
    pub fn of_dense(
        dense: DenseRows,
        extensions: &ValuedExtensions,
        demands: Demands,
        work: &Work,
    ) -> Result<Self> {
        let mut base = Self { is_dense: true, dense, ..Self::new(work.account()) };
        base.adopt(extensions, demands)?;
        base.find_branches(demands, work).map(|()| base)
    }

    /// The first base, from the sparse rows of each thread.
    pub fn of_sparse(
        sparse: Vec<SparseRows>,
        extensions: &ValuedExtensions,
        demands: Demands,
        work: &Work,
    ) -> Result<Self> {
        let mut base = Self { sparse, ..Self::new(work.account()) };
        base.adopt(extensions, demands)?;
        base.find_branches(demands, work).map(|()| base)
    }

    /// Fills `extensions` from the rows of the branch of `rank`, and gives the number of values in those.
    #[inline(always)]
    pub fn count_extensions(
        &self,
        rank: usize,
        demands: Demands,
        scratch: &mut UtilityScratch,
        extensions: &mut ValuedExtensions,
    ) -> Result<usize> {
        let (items, work) = (&self.items[..rank], scratch.work);
        if self.is_dense {
            return self.dense.count_extensions(items, demands, &mut scratch.branch, extensions, work);
        }
        let (counters, mut pacer) = (scratch.counters.scratch(rank)?, Pacer::default());
        let (mut prefix, mut visited) = (UtilityTotals::default(), 0);
        self.sparse_branch(rank).try_for_each(|(row, cells)| {
            prefix += row;
            visited += cells.len();
            // A row with no other candidate holds no longer itemset.
            let bound = if cells.len() > 1 { row.bound } else { 0 };
            for cell in cells {
                counters[cell.rank as usize] += UtilityTotals { value: row.value + cell.value, bound, ..row };
            }
            pacer.spend(cells.len(), || work.check())
        })?;
        extensions.reset(prefix);
        let mut take = |rank: u32| {
            let totals = std::mem::take(&mut counters[rank as usize]);
            extensions.consider(ValuedExtension { item: items[rank as usize], rank, totals }, demands)
        };
        if rank <= 2 * visited {
            (0..rank as u32).try_for_each(take)?;
        } else {
            // With few cells, visiting them again beats visiting every counter.
            self.sparse_branch(rank).flat_map(|(_, cells)| cells).try_for_each(|cell| take(cell.rank))?;
        }
        Ok(visited)
    }

    #[inline(always)]
    fn sparse_branch(&self, rank: usize) -> impl Iterator<Item = (UtilityTotals, &[ValuedCell])> + Clone {
        self.sparse.iter().flat_map(move |part| part.branch(rank))
    }

    /// Becomes the base of the branch of `rank` in `parent`, which was counted last, with the ranked
    /// `extensions` as its items.
    #[inline(always)]
    pub fn project(
        &mut self,
        (parent, rank): (&Self, usize),
        extensions: &ValuedExtensions,
        demands: Demands,
        scratch: &mut UtilityScratch,
    ) -> Result<()> {
        let (UtilityScratch { vector, work, new_ranks, branch, .. }, added) = (scratch, demands.added);
        self.adopt(extensions, demands)?;
        if self.perfect.len() == self.items.len() {
            return Ok(());
        }
        self.is_dense = parent.is_dense || DenseRows::suits(extensions);
        if parent.is_dense {
            self.dense.project(&parent.dense, extensions, added, branch, *vector, work)?;
            return self.find_branches(demands, work);
        }
        new_ranks.assign(rank, extensions.old_ranks())?;
        let rows = parent.sparse_branch(rank).map(|(row, cells)| (row.value, cells.iter().copied()));
        if self.is_dense {
            self.dense.fill(rows, (extensions, new_ranks), added, branch, work)?;
        } else {
            self.sparse[0].reset(self.items.len())?;
            self.sparse[0].extend(rows, new_ranks, added, work)?;
        }
        new_ranks.forget(extensions.old_ranks());
        self.find_branches(demands, work)
    }

    /// Takes its items, and lists the branches of the perfect ones. Those go first, as a result that is far
    /// too large shows there at once.
    #[inline(always)]
    fn adopt(&mut self, extensions: &ValuedExtensions, demands: Demands) -> Result<()> {
        self.items.clear();
        self.items.extend(extensions.list.iter().map(|extension| extension.item))?;
        self.totals.clear();
        self.totals.resize(self.items.len(), BranchTotals::default())?;
        self.perfect.fill(extensions, demands.added)?;
        self.branches.clear();
        let branch = |rank| Some(UtilityBranch { bound: self.perfect.best_from(rank)?, rank });
        self.branches.extend((0..).map_while(branch).take_while(|branch| branch.bound >= demands.min_value))
    }

    /// Lists the other branches that may hold a result: rare items first, again to show a huge result
    /// soon, unless the sink wants the best first.
    #[inline(always)]
    fn find_branches(&mut self, demands: Demands, work: &Work) -> Result<()> {
        if self.is_dense {
            self.dense.bound_branches(&mut self.totals, demands.added, work)?;
        } else {
            bound_branches(&mut self.sparse, &mut self.totals, demands.added, work)?;
        }
        let first = self.branches.len();
        for rank in (self.perfect.len()..self.items.len()).rev() {
            let BranchTotals { count, bound } = self.totals[rank];
            if count >= demands.min_count && bound >= demands.min_value {
                self.branches.push(UtilityBranch { bound, rank })?;
            }
        }
        let found = &mut self.branches[first..];
        if demands.best_first {
            found.sort_unstable_by_key(|branch| Reverse(branch.bound));
        }
        if !self.is_dense && !found.is_empty() {
            let mut wanted = Buffer::filled(work.account(), false, self.items.len())?;
            found.iter().for_each(|branch| wanted[branch.rank] = true);
            work.map(&mut self.sparse, |part| part.index(&wanted, demands.added, work))?;
        }
        Ok(())
    }
}
