//! The partners of one itemset.

use super::ordinary::Cooccurrences;
use super::sizes::{CLASSES, Histogram};
use crate::dataset::Item;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use basketry_mining::Intersection;

/// How often each item is in the ordinary baskets that hold some given items. One for each thread.
pub struct Partners<'a> {
    baskets: &'a Cooccurrences<'a>,
    holders: Intersection<'a>,
    /// The sizes of the baskets that hold the given items.
    pub sizes: Histogram,
    /// For each item, its count in the low half and its weight, in fixed point, in the high half.
    /// One addition updates both, and integers sum alike in any order.
    sums: Buffer<u64>,
    /// What a basket of each class adds to the sum of each of its items.
    units: [u64; CLASSES],
    /// The weight that the fixed point's last bit stands for.
    resolution: f32,
    /// The first `found` are the items whose sums are not zero.
    partners: Buffer<Item>,
    found: usize,
}

impl<'a> Partners<'a> {
    pub fn new(baskets: &'a Cooccurrences<'a>) -> Result<Self> {
        let (account, width) = (baskets.work.account(), baskets.counts.len());
        let one = f64::from(u32::MAX / baskets.counts.iter().fold(1, |most, &count| count.max(most)));
        Ok(Self {
            baskets,
            holders: baskets.index.intersection(baskets.work),
            sizes: [0; CLASSES],
            sums: Buffer::filled(account, 0, width)?,
            units: baskets.sizes.means.map(|size| ((one / (size - 1.0).max(1.0)).ceil() as u64) << 32 | 1),
            resolution: one.recip() as f32,
            partners: Buffer::filled(account, 0, width + 1)?,
            found: 0,
        })
    }

    /// Starts again, and counts the partners of `given`, which is not empty.
    pub fn count(&mut self, given: &[Item]) -> Result<()> {
        let (sums, partners, units) = (&mut *self.sums, &mut *self.partners, &self.units);
        partners[..self.found].iter().for_each(|&item| sums[item as usize] = 0);
        let (baskets, holders) = (self.baskets, &mut self.holders);
        let rarest = given.iter().map(|&item| baskets.counts[item as usize]).min().unwrap_or(0);
        let mut found = 0;
        // No branch: whether a partner is new cannot be predicted.
        let mut note = |item: Item, is_new: bool| {
            partners[found] = item;
            found += usize::from(is_new);
        };
        if (rarest as usize) < sums.len() / 8 {
            // With few partners, noting each as it comes is cheaper than looking through all the sums.
            self.sizes = baskets.visit(holders, given, |row, class| {
                let unit = units[class];
                for &item in row {
                    let sum = &mut sums[item as usize];
                    note(item, *sum == 0);
                    *sum += unit;
                }
            })?;
        } else {
            self.sizes = if baskets.is_dense(rarest) {
                let mut sizes = [0; CLASSES];
                for (class, members) in &baskets.classes {
                    let add =
                        |item: Item, count: u32| sums[item as usize] += u64::from(count) * units[*class];
                    sizes[*class] = holders.overlaps(given, members, add)?;
                }
                sizes
            } else {
                baskets.visit(holders, given, |row, class| {
                    let unit = units[class];
                    row.iter().for_each(|&item| sums[item as usize] += unit);
                })?
            };
            sums.iter().zip(0..).for_each(|(&sum, item)| note(item, sum != 0));
        }
        self.found = found;
        Ok(())
    }

    /// The items that these baskets hold, the given ones included, in no particular order.
    pub fn partners(&self) -> impl Iterator<Item = Item> {
        self.partners[..self.found].iter().copied()
    }

    /// The number of these baskets that hold `item`.
    #[inline]
    pub fn together(&self, item: Item) -> u32 {
        self.sums[item as usize] as u32
    }

    /// Like [`Self::together`], but a basket of s items counts 1/(s − 1): it has one vote, which
    /// it divides among the partners of a given item.
    #[inline]
    pub fn votes(&self, item: Item) -> f32 {
        (self.sums[item as usize] >> 32) as f32 * self.resolution
    }
}

impl Cooccurrences<'_> {
    /// Tallies each item that `least` ordinary baskets hold, on every thread. What `visit` pushes
    /// comes back in non-empty runs, in the order of the items.
    pub fn each_item<T: Send>(
        &self,
        least: u32,
        visit: impl Fn(Item, &Partners, &mut Buffer<T>) -> Result<()> + Sync,
    ) -> Result<Vec<Buffer<T>>> {
        let width = self.counts.len();
        let step = width / 512 + 1;
        let start = || Ok((Partners::new(self)?, Vec::new()));
        let states = self.work.share((0..width).step_by(step), start, |(tally, runs), first| {
            let mut run = Buffer::new(self.work.account());
            for item in (first..width.min(first + step)).filter(|&item| self.counts[item] >= least) {
                tally.count(&[item as Item])?;
                visit(item as Item, tally, &mut run)?;
            }
            run.shrink_to_fit();
            runs.push((first, run));
            Ok(())
        })?;
        let mut runs: Vec<_> = states.into_iter().flat_map(|(_, runs)| runs).collect();
        runs.sort_unstable_by_key(|(first, _)| *first);
        Ok(runs.into_iter().map(|(_, run)| run).filter(|run| !run.is_empty()).collect())
    }
}
