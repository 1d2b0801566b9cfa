//! The items that are frequent in the rows of one branch, and so extend its prefix.

use crate::rows::Item;
use crate::vector::END;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use std::ops::Range;

/// An item of a base, with its count there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extension {
    pub item: Item,
    pub count: u32,
    /// Its rank in the parent base, where it was counted.
    pub rank: u32,
}

/// The items of the next base: candidates, which the search may add, and then eliminated items, which
/// it may not.
pub struct FrequentExtensions {
    slots: Buffer<Extension>,
    candidates: usize,
    len: usize,
}

impl FrequentExtensions {
    pub fn new(account: &Account) -> Self {
        Self::of_candidates(Buffer::new(account))
    }

    pub fn of_candidates(slots: Buffer<Extension>) -> Self {
        Self::starting_with(slots.len(), slots)
    }

    /// The first of `slots` are `candidates`, and the rest are eliminated.
    pub fn starting_with(candidates: usize, slots: Buffer<Extension>) -> Self {
        Self { candidates, len: slots.len(), slots }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.candidates, self.len) = (0, 0);
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[Extension] {
        &self.slots[..self.candidates]
    }

    #[inline(always)]
    pub fn eliminated(&self) -> &[Extension] {
        &self.slots[self.candidates..self.len]
    }

    /// Takes out the perfect extensions: the candidates that are in all `count` rows.
    #[inline(always)]
    pub fn remove_perfect(&mut self, count: u32, mut take: impl FnMut(Item)) {
        let mut at = 0;
        while at < self.candidates {
            if self.slots[at].count < count {
                at += 1;
                continue;
            }
            take(self.slots[at].item);
            (self.candidates, self.len) = (self.candidates - 1, self.len - 1);
            self.slots[at] = self.slots[self.candidates];
            self.slots[self.candidates] = self.slots[self.len];
        }
    }

    /// Every extension, with the candidates in order of falling count. Rare items then have many
    /// candidates but few rows, and common items the reverse.
    #[inline(always)]
    pub fn by_rank(&mut self) -> &[Extension] {
        self.slots[..self.candidates]
            .sort_unstable_by_key(|extension| u64::from(!extension.count) << 32 | u64::from(extension.rank));
        &self.slots[..self.len]
    }

    #[inline(always)]
    pub fn filter<'a>(
        &'a mut self,
        extensions: &'a [Extension],
        own: Range<usize>,
        min_count: u32,
    ) -> Result<FrequencyFilter<'a>> {
        self.slots.scratch(extensions.len() + 1)?;
        Ok(FrequencyFilter { frequent: self, extensions, own, min_count })
    }
}

/// Fills [`FrequentExtensions`] from the counts that a form of base gives it.
pub struct FrequencyFilter<'a> {
    frequent: &'a mut FrequentExtensions,
    extensions: &'a [Extension],
    /// The ranks that the branch adds to the prefix. Those before are candidates, those after eliminated.
    own: Range<usize>,
    min_count: u32,
}

impl FrequencyFilter<'_> {
    /// Ranks from this one up need no count.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.extensions.len()
    }

    /// Asks for the count of every rank but the branch's own, and keeps the frequent ones.
    #[inline(always)]
    pub fn keep_frequent(self, count_of: impl Fn(usize) -> u32) {
        let (slots, mut len) = (&mut *self.frequent.slots, 0);
        for (ranks, end) in [
            (0..self.own.start, &mut self.frequent.candidates),
            (self.own.end..self.extensions.len(), &mut self.frequent.len),
        ] {
            for (rank, extension) in ranks.clone().zip(&self.extensions[ranks]) {
                let count = count_of(rank);
                slots[len] = Extension { item: extension.item, count, rank: rank as u32 };
                len += usize::from(count >= self.min_count);
            }
            *end = len;
        }
    }
}

/// A counter for each rank of a wide base, all zero between branches. The first is for [`END`].
pub struct RankCounters(Buffer<u32>);

impl RankCounters {
    pub fn new(account: &Account) -> Self {
        Self(Buffer::new(account))
    }

    /// Lets `count` add to the counters of the ranks, then keeps the frequent ones.
    pub fn count_with(&mut self, filter: FrequencyFilter, count: impl FnOnce(&mut [u32])) -> Result<()> {
        let counts = &mut self.0.scratch(filter.width() + 1)?[1..];
        count(counts);
        filter.keep_frequent(|rank| counts[rank]);
        counts.fill(0);
        Ok(())
    }

    /// Counts the ranks in `cells`, and keeps the frequent ones.
    pub fn count_cells(&mut self, filter: FrequencyFilter, cells: &[u32]) -> Result<()> {
        let counts = self.0.scratch(filter.width() + 1)?;
        let slot = |cell: u32| cell.wrapping_sub(END) as usize;
        cells.iter().for_each(|&cell| counts[slot(cell)] += 1);
        counts[0] = 0;
        if filter.width() <= 2 * cells.len() {
            return self.count_with(filter, |_| ());
        }
        // With few cells, visiting them again beats visiting every counter.
        let own = filter.own.start as u32;
        counts[slot(own)] = 0;
        let (slots, mut len) = (&mut *filter.frequent.slots, 0);
        for &rank in cells {
            let count = std::mem::take(&mut counts[slot(rank)]);
            (slots[len].count, slots[len].rank) = (count, rank);
            len += usize::from(count >= filter.min_count);
        }
        let kept = &mut slots[..len];
        kept.iter_mut()
            .for_each(|extension| extension.item = filter.extensions[extension.rank as usize].item);
        kept.sort_unstable_by_key(|extension| extension.rank > own);
        (filter.frequent.candidates, filter.frequent.len) =
            (kept.partition_point(|extension| extension.rank < own), len);
        Ok(())
    }
}
