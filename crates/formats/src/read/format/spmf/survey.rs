//! A first pass over an SPMF file, which may name an item anywhere.

use super::syntax::is_data;
use crate::read::block::Cell;
use crate::read::format::chunks::{Chunks, each_line};
use crate::read::format::crew::{Chunk, Crew};
use crate::read::format::feeder::append;
use crate::read::format::{Input, flaw};
use basketry_base::budget::{Account, Buffer, Reservation};
use basketry_base::error::Result;
use foldhash::HashMap;
use std::ops::Range;

pub struct SpmfSurvey {
    pub names: ItemNames,
    pub has_utilities: bool,
    /// For each chunk, how many transactions come before it.
    pub transactions_before: Buffer<usize>,
}

impl SpmfSurvey {
    pub fn new(input: &Input) -> Result<Self> {
        let (account, mut chunks) = (input.work.account(), Chunks::new(input, None, 0)?);
        let (mut names, mut has_utilities) = (ItemNames::new(account), false);
        let (mut transactions_before, mut total) = (Buffer::new(account), 0);
        let gather = |found: Findings| {
            let definitions = String::from_utf8_lossy(&found.definitions);
            for (id, name) in definitions.lines().filter_map(|line| line.split_once('=')) {
                names.define(id.trim(), if name.is_empty() { id } else { name })?;
            }
            has_utilities |= found.has_utilities;
            transactions_before.push(total)?;
            total += found.transactions;
            Ok(true)
        };
        let read = |(): &mut (), chunk: &mut Chunk| Findings::of(chunk, account);
        Crew::new(input.work, input.work.threads()).run(
            &mut |text| chunks.next(text),
            |_| (),
            read,
            gather,
        )?;
        Ok(Self { names, has_utilities, transactions_before })
    }
}

/// What one chunk has.
struct Findings {
    /// Lines like `7=tea`.
    definitions: Buffer<u8>,
    has_utilities: bool,
    transactions: usize,
}

impl Findings {
    fn of(chunk: &Chunk, account: &Account) -> Result<Self> {
        let (mut definitions, mut has_utilities, mut transactions) = (Buffer::new(account), false, 0);
        each_line(chunk, |before, line| {
            if is_data(line) {
                has_utilities = has_utilities || memchr::memchr2(b':', b'[', line.as_bytes()).is_some();
                transactions += 1;
            } else if let Some(definition) = line.strip_prefix("@ITEM=") {
                if !definition.contains('=') {
                    return Err(flaw(before, "is not like `@ITEM=7=tea`"));
                }
                definitions.extend(definition.bytes().chain([b'\n']))?;
            }
            Ok(true)
        })?;
        Ok(Self { definitions, has_utilities, transactions })
    }
}

/// What the `@ITEM` lines say.
pub struct ItemNames {
    /// Where in `text` the name of each id is: of those that are one [word](Cell::word), and of the others.
    short: HashMap<u64, Range<usize>>,
    long: HashMap<Box<[u8]>, Range<usize>>,
    text: Buffer<u8>,
    memory: Reservation,
}

impl ItemNames {
    fn new(account: &Account) -> Self {
        let (short, long) = Default::default();
        Self { short, long, text: Buffer::new(account), memory: account.nothing() }
    }

    pub fn is_empty(&self) -> bool {
        self.short.is_empty() && self.long.is_empty()
    }

    fn define(&mut self, id: &str, name: &str) -> Result<()> {
        self.memory.grow(id.len() + 128)?;
        let place = self.text.len()..self.text.len() + name.len();
        match Cell::of(id).word() {
            Some(word) => self.short.insert(word, place),
            None => self.long.insert(id.as_bytes().into(), place),
        };
        self.text.extend_from_slice(name.as_bytes())
    }

    /// Appends the name of an item, which is its id if it has no other.
    #[inline]
    pub fn write(&self, id: Cell, cell: &mut Buffer<u8>) -> Result<()> {
        match id.word().map_or_else(|| self.long.get(id.bytes()), |word| self.short.get(&word)) {
            Some(place) => append(cell, &self.text, place.clone()),
            None => cell.extend_from_slice(id.bytes()),
        }
    }
}
