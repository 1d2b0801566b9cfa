//! The union of several lists of names.

use super::names::Texts;
use basketry_base::budget::{Account, Buffer, Reservation, Work};
use basketry_base::error::Result;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::hash::BuildHasher;

/// In place of a name's position: it was left out.
pub const UNUSED: u32 = u32::MAX;

/// Numbers names in the order in which they first come.
pub struct Dictionary {
    names: Texts,
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
    memory: Reservation,
    account: Account,
}

impl Dictionary {
    pub fn new(account: &Account) -> Self {
        let (numbers, hasher) = Default::default();
        Self {
            names: Texts::new(account),
            numbers,
            hasher,
            memory: account.nothing(),
            account: account.clone(),
        }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The number of each of `texts`.
    pub fn add(&mut self, texts: &Texts) -> Result<Buffer<u32>> {
        let Self { names, numbers, hasher, memory, account } = self;
        memory.resize(memory.bytes().max(18 * (names.len() + texts.len())))?;
        numbers.reserve(texts.len(), |&number| hasher.hash_one(names.get(number as usize)));
        let mut found = Buffer::with_capacity(account, texts.len())?;
        for text in texts.iter() {
            let hash = hasher.hash_one(text);
            let known = numbers.find(hash, |&number| names.get(number as usize) == text).copied();
            let number = known.unwrap_or(names.len() as u32);
            if known.is_none() {
                names.push(text)?;
                numbers.insert_unique(hash, number, |&number| hasher.hash_one(names.get(number as usize)));
            }
            found.push(number)?;
        }
        Ok(found)
    }

    /// The names whose numbers are `used`, in byte order, and each number's position among them or [`UNUSED`].
    pub fn sorted(self, used: impl Iterator<Item = u32>, work: &Work) -> Result<(Texts, Buffer<u32>)> {
        let mut positions = Buffer::filled(&self.account, UNUSED, self.len())?;
        used.for_each(|number| positions[number as usize] = 0);
        let order = (0..self.len()).filter(|&number| positions[number] != UNUSED);
        let mut order = Buffer::collect(&self.account, order)?;
        let _scratch = self.account.reserve(order.bytes())?;
        work.check()?;
        // Each list came in byte order, and the stable sort only merges such runs.
        order.sort_by_key(|&number| self.names.get(number));
        order.iter().zip(0..).for_each(|(&number, position)| positions[number] = position);
        Ok((Texts::collect(&self.account, order.iter().map(|&number| self.names.get(number)))?, positions))
    }
}
