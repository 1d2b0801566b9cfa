//! A map from cells to numbers. Every cell of the data passes through one.

use crate::read::block::{Cell, Span};
use basketry_base::budget::{Account, Buffer, Reservation};
use basketry_base::error::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};

/// A cell of up to 8 bytes, which is compared as one word.
#[derive(Clone, Copy)]
struct Short {
    word: u64,
    scope: u32,
    value: u32,
}

const VACANT: Short = Short { word: 0, scope: u32::MAX, value: 0 };

struct Long {
    start: usize,
    end: usize,
    scope: u32,
    value: u32,
}

/// Equal cells in different scopes, such as the columns of a table, are different keys.
pub struct Interner {
    account: Account,
    hasher: RandomState,
    /// Probed linearly, and so sparse that the first slot is nearly always the one. A general table
    /// takes twice the instructions and a second cache line.
    short: Buffer<Short>,
    short_len: usize,
    long: HashTable<Long>,
    long_text: Buffer<u8>,
    long_memory: Reservation,
}

impl Interner {
    pub fn new(account: &Account) -> Self {
        Self {
            account: account.clone(),
            hasher: RandomState::default(),
            short: Buffer::new(account),
            short_len: 0,
            long: HashTable::new(),
            long_text: Buffer::new(account),
            long_memory: account.nothing(),
        }
    }

    #[inline(always)]
    pub fn get(&self, scope: u32, cell: Cell) -> Option<u32> {
        match cell.word() {
            Some(word) => probe(&self.short, &self.hasher, scope, word).ok(),
            None => self.get_long(scope, cell.bytes()),
        }
    }

    /// Looks up cells of `text` in scope 0, in the first slot alone, and returns the positions of those that it
    /// did not find there. With no branch to mispredict, the lookups wait for memory all at once.
    #[inline(always)]
    pub fn get_most<'a>(
        &self,
        text: &[u8],
        cells: &[Span],
        values: &mut [u32],
        missed: &'a mut [u32],
    ) -> &'a [u32] {
        let (short, hasher) =
            (if self.short.is_empty() { &[VACANT][..] } else { &self.short }, self.hasher.clone());
        let mut len = 0;
        for (at, (&span, value)) in cells.iter().zip(values).enumerate() {
            missed[len] = at as u32;
            let Some(word) = Cell::at(text, span).word() else {
                len += 1;
                continue;
            };
            let slot = &short[hasher.hash_one((word, 0u32)) as usize & (short.len() - 1)];
            *value = slot.value;
            len += usize::from((slot.word ^ word) | u64::from(slot.scope) != 0);
        }
        &missed[..len]
    }

    #[inline(never)]
    fn get_long(&self, scope: u32, bytes: &[u8]) -> Option<u32> {
        let is_it =
            |entry: &Long| entry.scope == scope && are_equal(&self.long_text[entry.start..entry.end], bytes);
        self.long.find(hash_long(&self.hasher, scope, bytes), is_it).map(|entry| entry.value)
    }

    /// Adds a cell that [`Self::get`] did not find.
    pub fn insert(&mut self, scope: u32, cell: Cell, value: u32) -> Result<()> {
        match cell.word() {
            Some(word) => self.insert_short(Short { word, scope, value }),
            None => self.insert_long(scope, cell.bytes(), value),
        }
    }

    fn insert_short(&mut self, entry: Short) -> Result<()> {
        let place = |slots: &mut [Short], entry: Short| {
            if let Err(vacancy) = probe(slots, &self.hasher, entry.scope, entry.word) {
                slots[vacancy] = entry;
            }
        };
        // Sparseness is cheap only while the table fits in a cache.
        let (slots_each, growth) = if self.short.len() < 1 << 17 { (8, 4) } else { (2, 2) };
        if self.short_len * slots_each >= self.short.len() {
            let mut slots = Buffer::filled(&self.account, VACANT, (self.short.len() * growth).max(128))?;
            self.short
                .iter()
                .filter(|slot| slot.scope != VACANT.scope)
                .for_each(|&slot| place(&mut slots, slot));
            self.short = slots;
        }
        place(&mut self.short, entry);
        self.short_len += 1;
        Ok(())
    }

    fn insert_long(&mut self, scope: u32, bytes: &[u8], value: u32) -> Result<()> {
        let Self { hasher, long, long_text, long_memory, .. } = self;
        let entry = Long { start: long_text.len(), end: long_text.len() + bytes.len(), scope, value };
        long_text.extend_from_slice(bytes)?;
        let hash = |entry: &Long| hash_long(hasher, entry.scope, &long_text[entry.start..entry.end]);
        if long.len() == long.capacity() {
            // The table doubles, and the old one is there until the new one is filled.
            long_memory.resize(3 * long.allocation_size() + 256)?;
            long.reserve(1, hash);
            long_memory.shrink_to(long.allocation_size());
        }
        long.insert_unique(hash(&entry), entry, hash);
        Ok(())
    }
}

/// A word's value, or else the vacant slot where it belongs. The number of `slots` is 0 or a power of two.
#[inline(always)]
fn probe(slots: &[Short], hasher: &RandomState, scope: u32, word: u64) -> Result<u32, usize> {
    let mask = slots.len().checked_sub(1).ok_or(0usize)?;
    let mut at = hasher.hash_one((word, scope)) as usize;
    loop {
        let slot = &slots[at & mask];
        if slot.word == word && slot.scope == scope {
            return Ok(slot.value);
        }
        if slot.scope == VACANT.scope {
            return Err(at & mask);
        }
        at = at.wrapping_add(1);
    }
}

/// Most names are of up to 32 bytes. Comparing their two ends, which may overlap, is far quicker than a call.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<[&[u8; N]; 2]> {
        Some([bytes.first_chunk()?, bytes.last_chunk()?])
    }
    a.len() == b.len()
        && match a.len() {
            8..16 => ends::<8>(a) == ends::<8>(b),
            16..=32 => ends::<16>(a) == ends::<16>(b),
            _ => a == b,
        }
}

#[inline]
fn hash_long(hasher: &RandomState, scope: u32, bytes: &[u8]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(bytes);
    hasher.write_u32(scope);
    hasher.finish()
}
