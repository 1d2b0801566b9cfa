//! The counts of every subset of a few items, from one pass over the rows.

use super::base::Base;
use super::{Goal, Group, Lengths, Path, Search};
use crate::dataset::Item;
use crate::error::Result;

/// A table with a cell for each subset of the leading items of a base: bit `i` of a cell's number
/// says whether the subset holds item `i`.
#[derive(Default)]
pub struct Lattice {
    items: Vec<Item>,
    counts: Vec<u32>,
    /// For each cell, the entries that none of its rows lacks, as a mask cut in two halves.
    closures: [Vec<u32>; 2],
    /// A bit for each cell that is a result.
    results: Vec<u64>,
}

impl Lattice {
    /// The most items that a table covers; it then still fits in the second-level cache.
    pub const WIDEST: usize = 14;

    #[inline(always)]
    pub(super) fn fill(&mut self, base: &Base, min_count: u32, search: &Search) {
        let (width, vector) = (base.lead(), search.tuning.vector);
        let (masks, weights) = base.words().rows();
        let (cells, low) = ((1usize << width).max(64), (1u64 << width) - 1);
        self.items.clear();
        self.items.extend(base.entries()[..width].iter().map(|entry| entry.item));

        self.counts.clear();
        self.counts.resize(cells, 0);
        masks.iter().zip(weights).for_each(|(mask, weight)| self.counts[(mask & low) as usize] += weight);
        vector.superset_sums(&mut self.counts);
        self.results.resize(cells / 64, 0);
        vector.mark_at_least(&self.counts, min_count, &mut self.results);
        self.results[0] &= !1;

        if search.goal == Goal::Closed {
            // A subset is closed when its rows have nothing else in common.
            for (half, closures) in
                self.closures.iter_mut().enumerate().take(base.entries().len().div_ceil(32))
            {
                closures.clear();
                closures.resize(cells, u32::MAX);
                masks.iter().for_each(|mask| closures[(mask & low) as usize] &= (mask >> (32 * half)) as u32);
                vector.superset_intersections(closures);
                vector.keep_equal(closures, half == 0, &mut self.results);
            }
        }
    }

    /// Visits each result as a group under `path`.
    #[inline(always)]
    pub fn each(
        &self,
        path: &mut Path,
        lengths: Lengths,
        mut visit: impl FnMut(Group) -> Result<()>,
    ) -> Result<()> {
        let (fixed, mut previous) = (path.items.len(), 0u32);
        for (word, &bits) in self.results.iter().enumerate() {
            let mut bits = bits;
            while bits != 0 {
                let cell = word as u32 * 64 + bits.trailing_zeros();
                bits &= bits - 1;
                // Items go on the path from the highest bit down, so neighbours share all but the last few.
                let mut added = cell & (u32::MAX >> (cell ^ previous).leading_zeros());
                path.items.truncate(fixed + (cell ^ added).count_ones() as usize);
                while added != 0 {
                    path.items.push(self.items[added.ilog2() as usize]);
                    added ^= 1 << added.ilog2();
                }
                previous = cell;
                if let Some(group) = Group::new(path, self.counts[cell as usize], lengths) {
                    visit(group)?;
                }
            }
        }
        path.items.truncate(fixed);
        Ok(())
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
