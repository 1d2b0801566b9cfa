//! From the counts of one branch to the items that are frequent in it.

use super::extensions::{Extension, FrequentExtensions};
use crate::vector::{Vector, first_bits, ones};
use basketry_base::error::Result;
use std::ops::Range;

/// Fills [`FrequentExtensions`] from the counts that a form of base gives it.
pub struct FrequencyFilter<'a> {
    frequent: &'a mut FrequentExtensions,
    extensions: &'a [Extension],
    /// The ranks that the branch adds to the prefix. Those before are candidates, those after eliminated.
    own: Range<usize>,
    min_count: u32,
}

impl<'a> FrequencyFilter<'a> {
    #[inline(always)]
    pub fn new(
        frequent: &'a mut FrequentExtensions,
        extensions: &'a [Extension],
        own: Range<usize>,
        min_count: u32,
    ) -> Result<Self> {
        frequent.slots.scratch(extensions.len() + 1)?;
        Ok(Self { frequent, extensions, own, min_count })
    }

    /// Ranks from this one up need no count.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.extensions.len()
    }

    #[inline(always)]
    pub fn min_count(&self) -> u32 {
        self.min_count
    }

    /// Keeps some `ranks` that are known to be frequent, but for the branch's own and any past the width.
    #[inline(always)]
    pub fn keep(self, ranks: &[u32], mut count_of: impl FnMut(usize) -> u32) {
        let (slots, mut len) = (&mut *self.frequent.slots, 0);
        let mut keep_within = |wanted: Range<usize>| {
            for &rank in if wanted.is_empty() { &[] } else { ranks } {
                slots[len].rank = rank;
                len += usize::from((rank as usize).wrapping_sub(wanted.start) < wanted.len());
            }
            len
        };
        self.frequent.candidates = keep_within(0..self.own.start);
        self.frequent.len = keep_within(self.own.end..self.extensions.len());
        for slot in &mut slots[..len] {
            (slot.item, slot.count) =
                (self.extensions[slot.rank as usize].item, count_of(slot.rank as usize));
        }
    }

    /// The same, where `marks_from` gives a bit for each of the 64 ranks from a multiple of 64 that is frequent.
    #[inline(always)]
    pub fn keep_marked(self, marks_from: impl Fn(usize) -> u64, mut count_of: impl FnMut(usize) -> u32) {
        let (slots, mut len, mut candidates) = (&mut *self.frequent.slots, 0, 0);
        for first in (0..self.extensions.len()).step_by(64) {
            for rank in ones(marks_from(first) & first_bits((self.extensions.len() - first).min(64)))
                .map(|bit| first + bit)
            {
                slots[len] =
                    Extension { item: self.extensions[rank].item, count: count_of(rank), rank: rank as u32 };
                len += usize::from(!self.own.contains(&rank));
                candidates += usize::from(rank < self.own.start);
            }
        }
        (self.frequent.candidates, self.frequent.len) = (candidates, len);
    }

    /// The same for `counts`, which has 64 to spare.
    #[inline(always)]
    pub fn keep_counted(self, counts: &[u32], vector: Vector) {
        let least = self.min_count;
        self.keep_marked(
            #[inline(always)]
            |first| {
                let mut marks = [0];
                vector.mark_at_least(&counts[first..][..64], least, &mut marks);
                marks[0]
            },
            |rank| counts[rank],
        );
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
