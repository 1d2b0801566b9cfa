//! The counts of every subset of a few items, from one pass over the rows.

use super::group::{Group, Lengths};
use super::prefix::Prefix;
use crate::rows::Item;
use crate::vector::Vector;
use basketry_base::error::Result;

/// A table with a cell for each subset of a few items: bit `i` of a cell's number says
/// whether the subset holds item `i`.
#[derive(Default)]
pub struct SubsetTable {
    items: Vec<Item>,
    counts: Vec<u32>,
    /// For each cell, the bits that all of its rows have: the low 32, and the high 32.
    closures: [Vec<u32>; 2],
    /// A bit for each cell that is a result.
    results: Vec<u64>,
}

impl SubsetTable {
    /// The most items that a table covers; it then still fits in the second-level cache.
    pub const WIDEST: usize = 14;
    /// The items that vary within a run of 64 cells.
    pub const LOW: usize = 6;

    /// Counts each subset of `items` in weighted rows, where bit `i` of a mask stands for item `i`.
    /// The subsets that reach `min_count` are the results.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        items: impl Iterator<Item = Item>,
        (masks, weights): (&[u64], &[u32]),
        min_count: u32,
        vector: Vector,
    ) {
        self.items.clear();
        self.items.extend(items);
        let width = self.items.len();
        let (cells, low) = ((1usize << width).max(64), (1u64 << width) - 1);
        self.counts.clear();
        self.counts.resize(cells, 0);
        masks.iter().zip(weights).for_each(|(mask, weight)| self.counts[(mask & low) as usize] += weight);
        vector.superset_sums(&mut self.counts);
        self.results.resize(cells / 64, 0);
        vector.mark_at_least(&self.counts, min_count, &mut self.results);
        // The empty subset is the prefix itself, which has been reported already.
        self.results[0] &= !1;
    }

    /// Keeps the results that are closed: those whose rows have no other bit in common. `masks` are
    /// the ones that filled the table, and use their first `bits` bits.
    #[inline(always)]
    pub(crate) fn keep_closed(&mut self, masks: &[u64], bits: usize, vector: Vector) {
        let (cells, low) = (self.counts.len(), (1u64 << self.items.len()) - 1);
        for (half, closures) in self.closures.iter_mut().enumerate().take(bits.div_ceil(32)) {
            closures.clear();
            closures.resize(cells, u32::MAX);
            masks.iter().for_each(|mask| closures[(mask & low) as usize] &= (mask >> (32 * half)) as u32);
            vector.superset_intersections(closures);
            vector.keep_equal(closures, half == 0, &mut self.results);
        }
    }

    /// The table's items. The first [`Self::LOW`] tell the cells of one run apart.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Visits each run of 64 cells that has results, with the items that its cells share on top of
    /// `prefix`, a bit for each result, and the counts.
    #[inline(always)]
    pub fn each_run(
        &self,
        prefix: &mut Prefix,
        mut visit: impl FnMut(&mut Prefix, u64, &[u32; 64]) -> Result<()>,
    ) -> Result<()> {
        let (fixed, mut previous) = (prefix.items.len(), 0);
        for ((run, &results), counts) in (0..).zip(&self.results).zip(self.counts.as_chunks().0) {
            if results != 0 {
                self.move_prefix(
                    prefix,
                    fixed,
                    std::mem::replace(&mut previous, run << Self::LOW),
                    run << Self::LOW,
                );
                visit(prefix, results, counts)?;
            }
        }
        prefix.items.truncate(fixed);
        Ok(())
    }

    /// Visits each result as a group under `prefix`.
    #[inline(always)]
    pub fn each(
        &self,
        prefix: &mut Prefix,
        lengths: Lengths,
        mut visit: impl FnMut(Group) -> Result<()>,
    ) -> Result<()> {
        self.each_run(
            prefix,
            #[inline(always)]
            |prefix, mut results, counts| {
                let (fixed, mut previous) = (prefix.items.len(), 0);
                while results != 0 {
                    let cell = results.trailing_zeros();
                    results &= results - 1;
                    self.move_prefix(prefix, fixed, std::mem::replace(&mut previous, cell), cell);
                    if let Some(group) = Group::new(prefix, counts[cell as usize % 64], lengths) {
                        visit(group)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Items go on the prefix from the highest bit down, so neighbouring cells share all but the last few.
    #[inline(always)]
    fn move_prefix(&self, prefix: &mut Prefix, fixed: usize, from: u32, to: u32) {
        let mut added = to & u32::MAX.unbounded_shr((from ^ to).leading_zeros());
        prefix.items.truncate(fixed + (to ^ added).count_ones() as usize);
        while added != 0 {
            prefix.items.push(self.items[added.ilog2() as usize]);
            added ^= 1 << added.ilog2();
        }
    }

    /// How many itemsets the results stand for under `prefix`, if `lengths` cannot rule any of them out.
    #[inline(always)]
    pub fn whole_size(&self, prefix: &Prefix, lengths: Lengths) -> Option<u64> {
        let (fixed, optional) = (prefix.items.len(), prefix.optional.len());
        let is_whole = lengths.least <= fixed + 1
            && fixed + optional + self.items.len() <= lengths.most
            && optional < 32;
        let results: u64 = self.results.iter().map(|run| u64::from(run.count_ones())).sum();
        is_whole.then(|| results << optional)
    }

    /// Adds to `sizes[n]` the number of results that hold `n` of the table's items.
    #[inline(always)]
    pub fn count_by_size(&self, sizes: &mut [u64]) {
        /// For each size, the cells of that size among 64.
        const OF_SIZE: [u64; 7] = {
            let (mut masks, mut cell) = ([0; 7], 0u32);
            while cell < 64 {
                masks[cell.count_ones() as usize] |= 1 << cell;
                cell += 1;
            }
            masks
        };
        for (word, bits) in self.results.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            let sizes = sizes[word.count_ones() as usize..].iter_mut();
            sizes.zip(OF_SIZE).for_each(|(size, cells)| *size += u64::from((bits & cells).count_ones()));
        }
    }
}
