//! Parts of a document, held until a record can be built from them.

use crate::read::format::typed;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;

/// Pieces of JSON, one after another.
pub struct Pieces {
    text: Buffer<u8>,
    ends: Buffer<usize>,
}

impl Pieces {
    pub fn new(account: &Account) -> Self {
        Self { text: Buffer::new(account), ends: Buffer::new(account) }
    }

    pub fn push(&mut self, json: impl std::fmt::Display) -> Result<()> {
        typed::display(json, &mut self.text)?;
        self.ends.push(self.text.len())
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> &[u8] {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// Builds an object with these pieces as its keys.
    pub fn build<'v>(&self, value: impl Fn(usize) -> &'v [u8], object: &mut Buffer<u8>) -> Result<()> {
        object.clear();
        object.push(b'{')?;
        for index in 0..self.len() {
            let comma: &[u8] = if index == 0 { b"" } else { b"," };
            [comma, self.get(index), b":", value(index)]
                .into_iter()
                .try_for_each(|part| object.extend_from_slice(part))?;
        }
        object.push(b'}')
    }
}
