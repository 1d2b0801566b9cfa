//! A map from cells to numbers. Every cell of the data passes through one.

use super::word_table::{Slot, WordTable};
use crate::read::block::{Cell, Span};
use basketry_base::budget::{Account, Buffer, Reservation};
use basketry_base::error::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};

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
    short: WordTable<1>,
    medium: WordTable<3>,
    long: HashTable<Long>,
    long_text: Buffer<u8>,
    long_memory: Reservation,
}

impl Interner {
    pub fn new(account: &Account) -> Self {
        Self {
            account: account.clone(),
            hasher: RandomState::default(),
            short: WordTable::new(account),
            medium: WordTable::new(account),
            long: HashTable::new(),
            long_text: Buffer::new(account),
            long_memory: account.nothing(),
        }
    }

    #[inline(always)]
    pub fn get(&self, scope: u32, cell: Cell) -> Option<u32> {
        match cell.packed() {
            Some(word) => self.short.probe(scope, word).ok(),
            None => self.get_longer(scope, cell),
        }
    }

    /// Says that `cell` will soon be looked up in scope 0.
    #[inline(always)]
    pub fn prefetch(&self, cell: Cell) {
        if cell.bytes().len() <= 8 { self.short.prefetch(0, cell) } else { self.medium.prefetch(0, cell) }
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
        let mut len = 0;
        for (at, (&span, value)) in cells.iter().zip(values).enumerate() {
            missed[len] = at as u32;
            let Some(word) = Cell::at(text, span).word() else {
                len += 1;
                continue;
            };
            let slot = self.short.first_slot(0, [word]);
            *value = slot.value;
            len += usize::from((slot.words[0] ^ word) | u64::from(slot.scope) != 0);
        }
        &missed[..len]
    }

    #[inline(never)]
    fn get_longer(&self, scope: u32, cell: Cell) -> Option<u32> {
        if let Some(words) = cell.packed() {
            return self.medium.probe(scope, words).ok();
        }
        let bytes = cell.bytes();
        let is_it =
            |entry: &Long| entry.scope == scope && are_equal(&self.long_text[entry.start..entry.end], bytes);
        self.long.find(hash_long(&self.hasher, scope, bytes), is_it).map(|entry| entry.value)
    }

    /// Adds a cell that [`Self::get`] did not find.
    pub fn insert(&mut self, scope: u32, cell: Cell, value: u32) -> Result<()> {
        match (cell.packed(), cell.packed()) {
            (Some(words), _) => self.short.insert(Slot { words, scope, value }, &self.account),
            (_, Some(words)) => self.medium.insert(Slot { words, scope, value }, &self.account),
            _ => self.insert_long(scope, cell.bytes(), value),
        }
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

/// Most names are of up to 64 bytes. Comparing their two ends, which may overlap, is far quicker than a call.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<[&[u8; N]; 2]> {
        Some([bytes.first_chunk()?, bytes.last_chunk()?])
    }
    a.len() == b.len()
        && match a.len() {
            16..=32 => ends::<16>(a) == ends::<16>(b),
            33..=64 => ends::<32>(a) == ends::<32>(b),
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
