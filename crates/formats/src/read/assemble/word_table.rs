//! A hash table for cells that are short enough to lie in its slots.

use crate::read::block::Cell;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use basketry_mining::prefetch;
use foldhash::fast::RandomState;
use std::hash::{BuildHasher, Hasher};

/// A cell that is compared as a few words.
#[derive(Clone, Copy)]
pub struct Slot<const WORDS: usize> {
    pub words: [u64; WORDS],
    pub scope: u32,
    pub value: u32,
}

/// Probed linearly, and so sparse that the first slot is nearly always the one. A general table takes twice the
/// instructions, and two more cache lines.
pub struct WordTable<const WORDS: usize> {
    /// Their number is 0 or a power of two.
    slots: Buffer<Slot<WORDS>>,
    len: usize,
    hasher: RandomState,
}

impl<const WORDS: usize> WordTable<WORDS> {
    const VACANT: Slot<WORDS> = Slot { words: [0; WORDS], scope: u32::MAX, value: 0 };

    pub fn new(account: &Account) -> Self {
        Self { slots: Buffer::new(account), len: 0, hasher: RandomState::default() }
    }

    #[inline(always)]
    fn hash(&self, scope: u32, words: [u64; WORDS]) -> usize {
        let mut hasher = self.hasher.build_hasher();
        words.into_iter().for_each(|word| hasher.write_u64(word));
        hasher.write_u32(scope);
        hasher.finish() as usize
    }

    /// The slot that `words` would have in an empty table.
    #[inline(always)]
    pub fn first_slot(&self, scope: u32, words: [u64; WORDS]) -> &Slot<WORDS> {
        self.slots.get(self.hash(scope, words) & self.slots.len().wrapping_sub(1)).unwrap_or(&Self::VACANT)
    }

    /// Starts to fetch the slot of `cell`, if the table is too large for the nearest caches.
    #[inline(always)]
    pub fn prefetch(&self, scope: u32, cell: Cell) {
        if self.len > 1 << 12
            && let Some(words) = cell.packed()
        {
            let slot = self.first_slot(scope, words);
            prefetch(&slot.words);
            prefetch(&slot.value);
        }
    }

    /// The value of `words`, or else the vacant slot where they belong.
    #[inline(always)]
    pub fn probe(&self, scope: u32, words: [u64; WORDS]) -> Result<u32, usize> {
        let mask = self.slots.len().checked_sub(1).ok_or(0usize)?;
        let mut at = self.hash(scope, words);
        loop {
            let slot = &self.slots[at & mask];
            if (0..WORDS).fold(u64::from(slot.scope ^ scope), |bits, at| bits | slot.words[at] ^ words[at])
                == 0
            {
                return Ok(slot.value);
            }
            if slot.scope == Self::VACANT.scope {
                return Err(at & mask);
            }
            at = at.wrapping_add(1);
        }
    }

    pub fn insert(&mut self, entry: Slot<WORDS>, account: &Account) -> Result<()> {
        // Sparseness is cheap only while the table fits in a cache.
        let (slots_each, growth) = if self.slots.bytes() < 2 << 20 { (8, 4) } else { (2, 2) };
        if self.len * slots_each >= self.slots.len() {
            let slots = Buffer::filled(account, Self::VACANT, (self.slots.len() * growth).max(128))?;
            let old = std::mem::replace(&mut self.slots, slots);
            old.iter().filter(|slot| slot.scope != Self::VACANT.scope).for_each(|&slot| self.place(slot));
        }
        self.place(entry);
        self.len += 1;
        Ok(())
    }

    fn place(&mut self, entry: Slot<WORDS>) {
        if let Err(vacancy) = self.probe(entry.scope, entry.words) {
            self.slots[vacancy] = entry;
        }
    }
}
