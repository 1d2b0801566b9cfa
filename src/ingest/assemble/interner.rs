//! A map from cells to numbers. Every cell of the data passes through one.

use crate::budget::{Account, Buffer, Reservation};
use crate::error::Result;
use crate::ingest::block::Cell;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hasher};

/// A cell of up to 8 bytes, which is compared as one word.
struct Short {
    word: u64,
    scope: u32,
    value: u32,
}

struct Long {
    start: usize,
    end: usize,
    scope: u32,
    value: u32,
}

/// Equal cells in different scopes, such as the columns of a table, are different keys.
pub struct Interner {
    hasher: RandomState,
    short: HashTable<Short>,
    long: HashTable<Long>,
    long_text: Buffer<u8>,
    short_memory: Reservation,
    long_memory: Reservation,
}

impl Interner {
    pub fn new(account: &Account) -> Self {
        Self {
            hasher: RandomState::default(),
            short: HashTable::new(),
            long: HashTable::new(),
            long_text: Buffer::new(account),
            short_memory: account.nothing(),
            long_memory: account.nothing(),
        }
    }

    #[inline(always)]
    pub fn get(&self, scope: u32, cell: Cell) -> Option<u32> {
        let Some(word) = cell.word() else { return self.get_long(scope, cell.bytes()) };
        let is_it = |entry: &Short| entry.word == word && entry.scope == scope;
        self.short.find(hash_short(&self.hasher, scope, word), is_it).map(|entry| entry.value)
    }

    fn get_long(&self, scope: u32, bytes: &[u8]) -> Option<u32> {
        let is_it = |entry: &Long| entry.scope == scope && self.long_text[entry.start..entry.end] == *bytes;
        self.long.find(hash_long(&self.hasher, scope, bytes), is_it).map(|entry| entry.value)
    }

    /// Adds a cell that [`Self::get`] did not find.
    pub fn insert(&mut self, scope: u32, cell: Cell, value: u32) -> Result<()> {
        let Self { hasher, long_text, .. } = self;
        if let Some(word) = cell.word() {
            let hash = |entry: &Short| hash_short(hasher, entry.scope, entry.word);
            return insert(&mut self.short, &mut self.short_memory, Short { word, scope, value }, hash);
        }
        let start = long_text.len();
        long_text.extend_from_slice(cell.bytes())?;
        let hash = |entry: &Long| hash_long(hasher, entry.scope, &long_text[entry.start..entry.end]);
        insert(
            &mut self.long,
            &mut self.long_memory,
            Long { start, end: long_text.len(), scope, value },
            hash,
        )
    }
}

fn insert<T>(
    table: &mut HashTable<T>,
    memory: &mut Reservation,
    entry: T,
    hash: impl Fn(&T) -> u64,
) -> Result<()> {
    if table.len() == table.capacity() {
        // The table doubles, and the old one is there until the new one is filled.
        memory.resize(3 * table.allocation_size() + 256)?;
        table.reserve(1, &hash);
        memory.shrink_to(table.allocation_size());
    }
    table.insert_unique(hash(&entry), entry, hash);
    Ok(())
}

#[inline(always)]
fn hash_short(hasher: &RandomState, scope: u32, word: u64) -> u64 {
    hasher.hash_one((word, scope))
}

#[inline]
fn hash_long(hasher: &RandomState, scope: u32, bytes: &[u8]) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(bytes);
    hasher.write_u32(scope);
    hasher.finish()
}
