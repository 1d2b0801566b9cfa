//! The partners of one itemset.

use super::{Baskets, CLASSES, Histogram, Layout};
use crate::dataset::Item;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

/// How often each item is in the ordinary baskets that hold some given items. One for each thread.
pub struct Tally<'a> {
    baskets: &'a Baskets<'a>,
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

impl<'a> Tally<'a> {
    pub fn new(baskets: &'a Baskets<'a>) -> Result<Self> {
        let (account, width) = (baskets.work.account(), baskets.counts.len());
        let one = f64::from(u32::MAX / baskets.counts.iter().fold(1, |most, &count| count.max(most)));
        Ok(Self {
            baskets,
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
        let Baskets { layout, counts, work, .. } = self.baskets;
        let is_rare = given.iter().any(|&item| (counts[item as usize] as usize) < sums.len() / 8);
        let mut found = 0;
        // No branch: whether a partner is new cannot be predicted.
        let mut note = |item: Item, is_new: bool| {
            partners[found] = item;
            found += usize::from(is_new);
        };
        self.sizes = match layout {
            // With few partners, noting each as it comes is cheaper than looking through all the sums.
            Layout::Lists(lists) if is_rare => lists.visit(given, work, |row, class| {
                let unit = units[class];
                for &item in row {
                    let sum = &mut sums[item as usize];
                    note(item, *sum == 0);
                    *sum += unit;
                }
            })?,
            _ => {
                let sizes = match layout {
                    Layout::Lists(lists) => lists.visit(given, work, |row, class| {
                        let unit = units[class];
                        row.iter().for_each(|&item| sums[item as usize] += unit);
                    })?,
                    Layout::Bits(bits) => bits.visit(given, work, |block, mask| {
                        for (item, count) in bits.counts(block, mask) {
                            sums[item as usize] += u64::from(count) * units[block.class];
                        }
                    })?,
                };
                sums.iter().zip(0..).for_each(|(&sum, item)| note(item, sum != 0));
                sizes
            }
        };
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
