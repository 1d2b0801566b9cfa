//! Names as one worker meets them, and their merging into one list in byte order.

use super::interner::Interner;
use super::numerals::Numerals;
use crate::read::block::{Block, Cell, Row};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::Texts;
use basketry_mining::Vector;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

/// In place of a number: the cell says nothing.
pub const NOTHING: u32 = u32::MAX;
/// In place of a number: the cell says that its value is missing.
pub const MISSING: u32 = u32::MAX - 1;

/// What a spelling stands for.
pub enum Meaning<'a> {
    Nothing,
    Missing,
    Name(Cow<'a, str>),
    /// A name that the cell spells another way: padded, decomposed, or with a needless `.0`.
    Respelled(Cow<'a, str>),
}

/// Numbers each spelling as it is first met, so that it is cleaned and checked only once.
pub struct Vocabulary {
    interner: Interner,
    numerals: Numerals,
    pub words: Words,
}

/// What a vocabulary's numbers stand for. Several may have one name.
pub struct Words {
    pub names: Texts,
    pub scopes: Buffer<u32>,
    pub respelled: Buffer<u32>,
}

impl Vocabulary {
    pub fn new(account: &Account) -> Self {
        let words = Words {
            names: Texts::new(account),
            scopes: Buffer::new(account),
            respelled: Buffer::new(account),
        };
        Self { interner: Interner::new(account), numerals: Numerals::new(account), words }
    }

    /// The number of the name that `cell` spells, or [`NOTHING`] or [`MISSING`].
    #[inline(always)]
    pub fn number<'a>(
        &mut self,
        scope: u32,
        cell: Cell,
        meaning: impl FnOnce() -> Result<Meaning<'a>>,
    ) -> Result<u32> {
        match self.interner.get(scope, cell) {
            Some(number) => Ok(number),
            None => self.learn(scope, cell, meaning),
        }
    }

    /// [`Self::number`] in scope 0 for all of a block's cells.
    pub fn numbers<'a, 'n>(
        &mut self,
        block: &'a Block,
        room: &'n mut Buffer<u32>,
        meaning: impl Fn(Row<'a>, Cell<'a>) -> Result<Meaning<'a>>,
    ) -> Result<&'n mut [u32]> {
        let (numbers, missed) = room.scratch(2 * block.cells.len())?.split_at_mut(block.cells.len());
        let (text, cells) = (&*block.text, &*block.cells);
        let are_numerals = self.numerals.suits(text, cells);
        let missed = Vector::default().run(
            #[inline(always)]
            || {
                if are_numerals {
                    self.numerals.get_most(text, cells, numbers, missed)
                } else {
                    self.interner.get_most(text, cells, numbers, missed)
                }
            },
        );
        for at in missed.iter().map(|&at| at as usize) {
            let cell = Cell::at(text, cells[at]);
            let meaning = || meaning(block.row_of(at), cell);
            numbers[at] = match are_numerals.then(|| self.numerals.slot(text, cells[at])).flatten() {
                None => self.number(0, cell, meaning)?,
                Some(slot) if let Some(number) = self.numerals.get(slot) => number,
                Some(slot) => {
                    let number = self.words.add(0, meaning()?)?;
                    self.numerals.insert(slot, number).map(|()| number)?
                }
            };
        }
        Ok(numbers)
    }

    #[cold]
    #[inline(never)]
    fn learn<'a>(
        &mut self,
        scope: u32,
        cell: Cell,
        meaning: impl FnOnce() -> Result<Meaning<'a>>,
    ) -> Result<u32> {
        let number = self.words.add(scope, meaning()?)?;
        self.interner.insert(scope, cell, number).map(|()| number)
    }
}

impl Words {
    fn add(&mut self, scope: u32, meaning: Meaning) -> Result<u32> {
        match &meaning {
            Meaning::Nothing => Ok(NOTHING),
            Meaning::Missing => Ok(MISSING),
            Meaning::Name(name) | Meaning::Respelled(name) => {
                let number = count(self.names.len())?;
                self.names.push(name)?;
                self.scopes.push(scope)?;
                self.respelled.extend(matches!(meaning, Meaning::Respelled(_)).then_some(number))?;
                Ok(number)
            }
        }
    }
}

/// A count that leaves room for the numbers with a meaning of their own.
pub fn count(count: usize) -> Result<u32> {
    let too_many =
        || Code::TooLarge.because("A dataset holds fewer than 2^32 transactions and item occurrences");
    u32::try_from(count).ok().filter(|&count| count < MISSING).ok_or_else(too_many)
}

/// The distinct names of several vocabularies.
pub struct Merged {
    /// In byte order.
    pub names: Texts,
    /// For each vocabulary, where each of its numbers is in `names`.
    pub positions: Vec<Buffer<u32>>,
}

/// A name, behind its first bytes, which settle most comparisons.
#[derive(Clone, Copy)]
struct Entry {
    prefix: u64,
    len: u32,
    number: u32,
}

pub fn merge(lists: &[&Texts], work: &Work) -> Result<Merged> {
    let account = work.account();
    let sorted = work.map(lists, |names| {
        let entry = |(name, number): (&str, u32)| {
            let prefix = name
                .bytes()
                .zip((0..8).rev())
                .fold(0, |prefix, (byte, at)| prefix | u64::from(byte) << (8 * at));
            Entry { prefix, len: name.len() as u32, number }
        };
        let mut entries = Buffer::collect(account, names.iter().zip(0..).map(entry))?;
        entries.sort_unstable_by_key(|entry| entry.prefix);
        for (index, alike) in entries.chunk_by_mut(|a, b| a.prefix == b.prefix).enumerate() {
            alike.sort_unstable_by_key(|entry| names.get(entry.number as usize));
            if index % 4096 == 0 {
                work.check()?;
            }
        }
        Ok(entries)
    })?;
    let mut positions =
        lists.iter().map(|names| Buffer::filled(account, 0, names.len())).collect::<Result<Vec<_>>>()?;
    // Each list's least name that is not merged yet, with the list and its place there.
    let head = |list: usize, at: usize| {
        let &Entry { prefix, len, number } = sorted[list].get(at)?;
        let long_name = (len > 8).then(|| lists[list].get(number as usize));
        Some(Reverse(((prefix, long_name, len), list, at)))
    };
    let mut heads: BinaryHeap<_> = (0..lists.len()).filter_map(|list| head(list, 0)).collect();
    let (mut names, mut last) = (Texts::new(account), None);
    while let Some(mut least) = heads.peek_mut() {
        let Reverse((name, list, at)) = *least;
        let number = sorted[list][at].number as usize;
        if last.replace(name) != Some(name) {
            names.push(lists[list].get(number))?;
            if names.len().is_multiple_of(1 << 14) {
                work.check()?;
            }
        }
        positions[list][number] = count(names.len() - 1)?;
        match head(list, at + 1) {
            Some(next) => *least = next,
            None => drop(PeekMut::pop(least)),
        }
    }
    names.shrink_to_fit();
    Ok(Merged { names, positions })
}

/// Drops the `names` that none of the `numbers` stands for, and renumbers the rest.
pub fn drop_unused(names: &mut Texts, numbers: &mut [u32], account: &Account) -> Result<()> {
    let mut positions = Buffer::filled(account, NOTHING, names.len())?;
    numbers.iter().filter(|&&number| number != NOTHING).for_each(|&number| positions[number as usize] = 0);
    if !positions.contains(&NOTHING) {
        return Ok(());
    }
    let mut used = Texts::new(account);
    for (name, position) in
        names.iter().zip(positions.iter_mut()).filter(|(_, position)| **position != NOTHING)
    {
        *position = used.len() as u32;
        used.push(name)?;
    }
    numbers.iter_mut().for_each(|number| *number = *positions.get(*number as usize).unwrap_or(&NOTHING));
    used.shrink_to_fit();
    *names = used;
    Ok(())
}
