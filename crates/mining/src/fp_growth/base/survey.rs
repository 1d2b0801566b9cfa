//! What is frequent in the rows of one branch.

use crate::Item;
use crate::vector::END;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use std::ops::Range;

/// An item of a base, with its count there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub item: Item,
    pub count: u32,
    /// Its rank in the base that was surveyed to find it.
    pub rank: u32,
}

/// The entries of the next base: candidates, and then witnesses.
pub struct Survey {
    slots: Buffer<Entry>,
    candidates: usize,
    len: usize,
}

impl Survey {
    pub fn new(account: &Account) -> Self {
        Self::of_candidates(Buffer::new(account))
    }

    pub fn of_candidates(slots: Buffer<Entry>) -> Self {
        Self { candidates: slots.len(), len: slots.len(), slots }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.candidates, self.len) = (0, 0);
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[Entry] {
        &self.slots[..self.candidates]
    }

    #[inline(always)]
    pub fn witnesses(&self) -> &[Entry] {
        &self.slots[self.candidates..self.len]
    }

    /// Takes out the candidates that are in all `count` rows.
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

    /// Every entry, with the candidates in order of falling count. Rare items then have many
    /// candidates but few rows, and common items the reverse.
    #[inline(always)]
    pub(super) fn ranked(&mut self) -> &[Entry] {
        self.slots[..self.candidates]
            .sort_unstable_by_key(|entry| u64::from(!entry.count) << 32 | u64::from(entry.rank));
        &self.slots[..self.len]
    }

    #[inline(always)]
    pub(super) fn sieve<'a>(
        &'a mut self,
        entries: &'a [Entry],
        own: Range<usize>,
        min_count: u32,
    ) -> Result<Sieve<'a>> {
        self.slots.scratch(entries.len() + 1)?;
        Ok(Sieve { survey: self, entries, own, min_count })
    }
}

/// Fills a [`Survey`] from the counts that a form of base gives it.
pub struct Sieve<'a> {
    survey: &'a mut Survey,
    entries: &'a [Entry],
    own: Range<usize>,
    min_count: u32,
}

impl Sieve<'_> {
    /// Ranks from this one up need no count.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.entries.len()
    }

    /// Asks for the count of every rank but the branch's own.
    #[inline(always)]
    pub fn sift(self, count_of: impl Fn(usize) -> u32) {
        let (slots, mut len) = (&mut *self.survey.slots, 0);
        for (ranks, end) in [
            (0..self.own.start, &mut self.survey.candidates),
            (self.own.end..self.entries.len(), &mut self.survey.len),
        ] {
            for (rank, entry) in ranks.clone().zip(&self.entries[ranks]) {
                let count = count_of(rank);
                slots[len] = Entry { item: entry.item, count, rank: rank as u32 };
                len += usize::from(count >= self.min_count);
            }
            *end = len;
        }
    }
}

/// A counter for each rank of a wide base, all zero between surveys. The first is for [`END`].
pub struct Tally(Buffer<u32>);

impl Tally {
    pub fn new(account: &Account) -> Self {
        Self(Buffer::new(account))
    }

    /// Lets `count` add to the counters of `width` ranks, then sifts them all.
    pub fn sift_all(&mut self, sieve: Sieve, count: impl FnOnce(&mut [u32])) -> Result<()> {
        let counts = &mut self.0.scratch(sieve.width() + 1)?[1..];
        count(counts);
        sieve.sift(|rank| counts[rank]);
        counts.fill(0);
        Ok(())
    }

    /// Counts the ranks in `cells`, and sifts them.
    pub fn sift_cells(&mut self, sieve: Sieve, cells: &[u32]) -> Result<()> {
        let counts = self.0.scratch(sieve.width() + 1)?;
        let slot = |cell: u32| cell.wrapping_sub(END) as usize;
        cells.iter().for_each(|&cell| counts[slot(cell)] += 1);
        counts[0] = 0;
        if sieve.width() <= 2 * cells.len() {
            return self.sift_all(sieve, |_| ());
        }
        // With few cells, visiting them again beats visiting every counter.
        let own = sieve.own.start as u32;
        counts[slot(own)] = 0;
        let (slots, mut len) = (&mut *sieve.survey.slots, 0);
        for &rank in cells {
            let count = std::mem::take(&mut counts[slot(rank)]);
            (slots[len].count, slots[len].rank) = (count, rank);
            len += usize::from(count >= sieve.min_count);
        }
        let kept = &mut slots[..len];
        kept.iter_mut().for_each(|entry| entry.item = sieve.entries[entry.rank as usize].item);
        kept.sort_unstable_by_key(|entry| entry.rank > own);
        (sieve.survey.candidates, sieve.survey.len) = (kept.partition_point(|entry| entry.rank < own), len);
        Ok(())
    }
}
