//! A base of at most 64 items, in which a row holds a good part of them: a mask for each row, and a column
//! of values for each item. Equal rows are merged, and every loop runs down a column without a jump.

use super::bounds::{BranchTotals, LargestValues};
use super::extensions::{UtilityTotals, ValuedExtension, ValuedExtensions};
use super::row_heads::{BranchRows, RowHeads};
use super::search::Demands;
use super::sparse_rows::ValuedCell;
use crate::rank_map::RankMap;
use crate::report::Lengths;
use crate::rows::Item;
use crate::scheduler::Pacer;
use crate::vector::{Vector, ones};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;

pub struct DenseRows {
    heads: RowHeads,
    /// A column for each rank: its value in each row, or 0.
    values: Buffer<i64>,
    /// Likewise, each row's bound in the branch of that rank.
    bounds: Buffer<i64>,
}

/// `value` if `mask` has the bit `rank`, and otherwise 0.
#[inline(always)]
fn if_held(mask: u64, rank: usize, value: i64) -> i64 {
    if mask & 1 << rank != 0 { value } else { 0 }
}

/// Whether a row is in the branch of `rank`: it holds that item, and an earlier one.
#[inline(always)]
fn is_in_branch(mask: u64, rank: usize) -> bool {
    (mask & 1 << rank != 0) & (mask & ((1 << rank) - 1) != 0)
}

impl DenseRows {
    const WIDEST: usize = 64;

    pub fn new(account: &Account) -> Self {
        Self { heads: RowHeads::new(account), values: Buffer::new(account), bounds: Buffer::new(account) }
    }

    /// Whether columns will be quicker than sparse rows and, where they are large, take little more memory.
    pub fn suits(extensions: &ValuedExtensions) -> bool {
        let cells: usize = extensions.list.iter().map(|extension| extension.totals.count as usize).sum();
        let places = extensions.list.len() * extensions.prefix.count as usize;
        extensions.list.len() <= Self::WIDEST && places <= (8 * cells).min(2 * cells + (1 << 20))
    }

    #[inline(always)]
    fn column(&self, rank: usize) -> &[i64] {
        &self.values[rank * self.heads.len()..][..self.heads.len()]
    }

    /// Copies the rows of the branch of `rank` to `branch`, and fills `extensions` from them. `items` are
    /// those of the earlier ranks. Gives the number of values that it may have read.
    #[inline(always)]
    pub fn count_extensions(
        &self,
        items: &[Item],
        demands: Demands,
        branch: &mut BranchRows,
        extensions: &mut ValuedExtensions,
        work: &Work,
    ) -> Result<usize> {
        extensions.reset(self.select(items.len(), branch)?);
        let (masks, weights, prefix_values) = branch.heads.get();
        let (bounds, sources) = (&branch.bounds[..masks.len()], &branch.sources[..masks.len()]);
        let mut pacer = Pacer::default();
        for (rank, &item) in items.iter().enumerate() {
            pacer.spend(masks.len(), || work.check())?;
            // The bound alone rules most items out, with no look at their values.
            let bound: i64 = masks.iter().zip(bounds).map(|(&mask, &bound)| if_held(mask, rank, bound)).sum();
            if bound < demands.min_value {
                continue;
            }
            let (column, mut totals) = (self.column(rank), UtilityTotals { count: 0, value: 0, bound });
            for at in 0..masks.len() {
                totals.count += if_held(masks[at], rank, weights[at].into()) as u32;
                totals.value += if_held(masks[at], rank, prefix_values[at]);
                // A row with no other candidate holds no longer itemset.
                totals.bound -= if masks[at] == 1 << rank { bounds[at] } else { 0 };
            }
            totals.value += sources.iter().map(|&row| column[row as usize]).sum::<i64>();
            extensions.consider(ValuedExtension { item, rank: rank as u32, totals }, demands)?;
        }
        Ok(self.heads.len() + masks.len() * items.len())
    }

    /// Copies the rows of the branch of `rank`, with that item moved into the prefix, and sums them.
    #[inline(always)]
    fn select(&self, rank: usize, branch: &mut BranchRows) -> Result<UtilityTotals> {
        let (own_masks, own_weights, own_prefix_values) = self.heads.get();
        let (sources, mut len) = (branch.sources.scratch(own_masks.len())?, 0);
        for (row, &mask) in (0..).zip(own_masks) {
            sources[len] = row;
            len += usize::from(is_in_branch(mask, rank));
        }
        let (column, own_bounds) =
            (self.column(rank), &self.bounds[rank * own_masks.len()..][..own_masks.len()]);
        let ((masks, weights, prefix_values), bounds) =
            (branch.heads.rewrite(len)?, branch.bounds.scratch(len)?);
        let mut totals = UtilityTotals::default();
        for (at, &row) in sources[..len].iter().enumerate() {
            let row = row as usize;
            let (count, value, bound) =
                (own_weights[row], own_prefix_values[row] + column[row], own_bounds[row]);
            masks[at] = own_masks[row] & ((1 << rank) - 1);
            (weights[at], prefix_values[at], bounds[at]) = (count, value, bound);
            totals += UtilityTotals { count, value, bound };
        }
        Ok(totals)
    }

    /// Takes the rows of the branch of `parent` that was counted last, with the items of `extensions`.
    #[inline(always)]
    pub fn project(
        &mut self,
        parent: &Self,
        extensions: &ValuedExtensions,
        added: Lengths,
        branch: &mut BranchRows,
        vector: Vector,
        work: &Work,
    ) -> Result<()> {
        let (len, width, mut old_ranks) = (branch.heads.len(), extensions.list.len(), [0; Self::WIDEST]);
        old_ranks.iter_mut().zip(extensions.old_ranks()).for_each(|(byte, rank)| *byte = rank as u8);
        vector.permute(branch.heads.rewrite(len)?.0, &old_ranks[..width]);
        self.merge(branch, width, added)?;
        let mut pacer = Pacer::default();
        for (column, &old) in self.values.chunks_exact_mut(self.heads.len()).zip(&old_ranks[..width]) {
            pacer.spend(len, || work.check())?;
            let old = parent.column(old.into());
            for (&source, &target) in branch.sources[..len].iter().zip(&branch.targets[..len]) {
                column[target as usize] += old[source as usize];
            }
        }
        Ok(())
    }

    /// Takes sparse `rows`, each a prefix value and cells, in which `extensions` were counted. `ranks` has
    /// the new ranks of those.
    pub fn fill(
        &mut self,
        rows: impl Iterator<Item = (i64, impl Iterator<Item = ValuedCell>)> + Clone,
        (extensions, ranks): (&ValuedExtensions, &RankMap),
        added: Lengths,
        branch: &mut BranchRows,
        work: &Work,
    ) -> Result<()> {
        let (width, mut pacer) = (extensions.list.len(), Pacer::default());
        let (masks, weights, prefix_values) = branch.heads.rewrite(extensions.prefix.count as usize)?;
        weights.fill(1);
        rows.clone().enumerate().try_for_each(|(at, (prefix_value, cells))| {
            masks[at] = cells.fold(0, |mask, cell| mask | 1u64.unbounded_shl(ranks.get(cell.rank)));
            prefix_values[at] = prefix_value;
            pacer.spend(width, || work.check())
        })?;
        // The values of dropped items go to one more column, which nothing reads.
        self.merge(branch, width + 1, added)?;
        let (values, len) = (&mut *self.values, self.heads.len());
        rows.enumerate().try_for_each(|(at, (_, cells))| {
            let target = branch.targets[at] as usize;
            for cell in cells {
                values[width.min(ranks.get(cell.rank) as usize) * len + target] += cell.value;
            }
            pacer.spend(width, || work.check())
        })
    }

    /// Takes the merged rows of `branch`, with `width` columns of zeros for their values to be added to.
    #[inline(always)]
    fn merge(&mut self, branch: &mut BranchRows, width: usize, added: Lengths) -> Result<()> {
        branch.merge(&mut self.heads, added)?;
        self.values.scratch(width * self.heads.len())?.fill(0);
        Ok(())
    }

    /// Finds each row's bound in each branch, and sums them into `totals`, which has a place for each rank.
    #[inline(always)]
    pub fn bound_branches(&mut self, totals: &mut [BranchTotals], added: Lengths, work: &Work) -> Result<()> {
        let ((masks, weights, prefix_values), width) = (self.heads.get(), totals.len());
        let (len, mut pacer) = (masks.len(), Pacer::default());
        // One more column keeps the running sums.
        let (bounds, running) = self.bounds.scratch((width + 1) * len)?.split_at_mut(width * len);
        running.copy_from_slice(prefix_values);
        for (bounds, values) in bounds.chunks_exact_mut(len).zip(self.values.chunks_exact(len)) {
            pacer.spend(len, || work.check())?;
            for ((bound, &value), running) in bounds.iter_mut().zip(values).zip(&mut *running) {
                *bound = (*running + value).max(0);
                *running += value.max(0);
            }
        }
        if added.most < width {
            let mut largest = LargestValues::new(work.account());
            for (row, &mask) in
                masks.iter().enumerate().filter(|(_, mask)| mask.count_ones() as usize > added.most)
            {
                pacer.spend(4 * width, || work.check())?;
                largest.reset(added.most - 1)?;
                for at in ones(mask).map(|rank| rank * len + row) {
                    bounds[at] = (prefix_values[row] + self.values[at] + largest.add(self.values[at])).max(0);
                }
            }
        }
        for (rank, (totals, bounds)) in totals.iter_mut().zip(bounds.chunks_exact(len)).enumerate() {
            let (mut count, mut sum) = (0, 0);
            for ((&mask, &weight), &bound) in masks.iter().zip(weights).zip(bounds) {
                let (weight, bound) =
                    if is_in_branch(mask, rank) { (weight.into(), bound) } else { (0u64, 0) };
                (count, sum) = (count + weight, sum + bound);
            }
            *totals = BranchTotals { count: count as u32, bound: sum };
        }
        Ok(())
    }
}
