//! The items that are frequent in the rows of one branch, and so extend its prefix.

use crate::rows::Item;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;

/// An item of a base, with its count there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extension {
    pub item: Item,
    pub count: u32,
    /// Its rank in the parent base, where it was counted.
    pub rank: u32,
}

/// What is frequent in the rows of a prefix that `count` rows hold.
pub trait Extensions {
    /// Whether an eliminated item is in all the rows.
    fn has_perfect_eliminated(&self, count: u32) -> bool;

    fn has_eliminated(&self) -> bool;

    /// Takes out the perfect extensions: the candidates that are in all the rows.
    fn remove_perfect(&mut self, count: u32, take: impl FnMut(Item));

    fn candidate_count(&self) -> usize;

    /// Each candidate's item and count.
    fn counted_candidates(&self) -> impl Iterator<Item = (Item, u32)>;
}

/// The items of the next base: candidates, which the search may add, and then eliminated items, which
/// it may not.
pub struct FrequentExtensions {
    pub(super) slots: Buffer<Extension>,
    pub(super) candidates: usize,
    pub(super) len: usize,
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

    /// Every extension, with the candidates in order of falling count. Rare items then have many
    /// candidates but few rows, and common items the reverse.
    #[inline(always)]
    pub fn by_rank(&mut self, into: &mut Buffer<Extension>) -> Result<()> {
        const FEW: usize = 32;
        into.clear();
        into.extend_from_slice(&self.slots[..self.len])?;
        let (candidates, sorted) = (&self.slots[..self.candidates], &mut into[..self.candidates]);
        if candidates.len() > FEW {
            sorted.sort_unstable_by_key(|extension| {
                u64::from(!extension.count) << 32 | u64::from(extension.rank)
            });
            return Ok(());
        }
        // Among a few, counting those that come before each has no branch to mispredict.
        let (mut keys, mut places) = ([0; FEW], [0u32; FEW]);
        for (at, (key, extension)) in keys.iter_mut().zip(candidates).enumerate() {
            *key = (extension.count.min(i32::MAX as u32 / FEW as u32) as usize * FEW + FEW - 1 - at) as i32;
        }
        for &other in &keys[..candidates.len()] {
            places.iter_mut().zip(keys).for_each(|(place, key)| *place += u32::from(other > key));
        }
        candidates.iter().zip(places).for_each(|(&extension, place)| sorted[place as usize] = extension);
        Ok(())
    }
}

impl Extensions for FrequentExtensions {
    #[inline(always)]
    fn has_perfect_eliminated(&self, count: u32) -> bool {
        self.slots[self.candidates..self.len].iter().any(|other| other.count == count)
    }

    #[inline(always)]
    fn has_eliminated(&self) -> bool {
        self.len > self.candidates
    }

    #[inline(always)]
    fn remove_perfect(&mut self, count: u32, mut take: impl FnMut(Item)) {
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

    #[inline(always)]
    fn candidate_count(&self) -> usize {
        self.candidates
    }

    #[inline(always)]
    fn counted_candidates(&self) -> impl Iterator<Item = (Item, u32)> {
        self.slots[..self.candidates].iter().map(|extension| (extension.item, extension.count))
    }
}
