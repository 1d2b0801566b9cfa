//! A map from cells that are small whole numbers, as product ids often are. Their table is as dense as the ids, so it
//! stays in a cache that a hash table of the same ids would overflow.

use crate::read::block::Span;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;

/// In place of a value. It can be one too, which then is looked up the slow way each time.
const UNKNOWN: u32 = u32::MAX - 2;

pub struct Numerals {
    /// For each slot. The last is always unknown, and stands for all that are past it.
    values: Buffer<u32>,
    most_slots: usize,
}

/// The 8 bytes from the start of a cell, or no digits if the text ends before.
#[inline(always)]
fn word_at(text: &[u8], span: Span) -> u64 {
    let bytes = text.get(span.start as usize..span.start as usize + 8).and_then(<[u8]>::first_chunk);
    bytes.map_or(u64::MAX, |&bytes| u64::from_le_bytes(bytes))
}

/// A number's slot is the one after it, and an empty cell's is the first. Any other spelling, such as `007`, has one
/// that no table reaches.
#[inline(always)]
fn slot_of(word: u64, span: Span) -> u32 {
    const ONES: u64 = u64::MAX / 255;
    let (len, digits) = (u64::from(span.end - span.start), word ^ (ONES * u64::from(b'0')));
    let is_padded = (digits & 255 == 0) & (len > 1);
    // The last digit goes to the top byte, and then neighbours are joined: to twos, to fours, to all eight.
    let digits = digits << 8 << (56u64.wrapping_sub(len * 8) % 64);
    let is_other = (digits.wrapping_add(ONES * 0x76) | digits) & (ONES * 0x80) != 0;
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    let number = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
    (if is_padded | is_other | (len > 7) { u64::MAX } else { number + u64::from(len > 0) }) as u32
}

impl Numerals {
    pub fn new(account: &Account) -> Self {
        Self { values: Buffer::new(account), most_slots: (account.most() >> 12).min(1 << 20) }
    }

    /// The slot of a cell that this map can hold.
    pub fn slot(&self, text: &[u8], span: Span) -> Option<usize> {
        Some(slot_of(word_at(text, span), span) as usize).filter(|&slot| slot < self.most_slots)
    }

    /// Whether it can hold nearly all of `cells`, judged by some of them.
    pub fn suits(&self, text: &[u8], cells: &[Span]) -> bool {
        let sample = cells.iter().step_by(cells.len() / 64 + 1);
        8 * sample.clone().filter(|&&span| self.slot(text, span).is_none()).count() < sample.len()
    }

    pub fn get(&self, slot: usize) -> Option<u32> {
        self.values.get(slot).copied().filter(|&value| value != UNKNOWN)
    }

    pub fn insert(&mut self, slot: usize, value: u32) -> Result<()> {
        self.values.resize(self.values.len().max(slot + 2), UNKNOWN)?;
        self.values[slot] = value;
        Ok(())
    }

    /// Looks up `cells`, and returns the positions of those that it did not find. Each step has a loop of its own over
    /// a few cells, which the compiler can turn into vector code.
    #[inline(always)]
    pub fn get_most<'a>(
        &self,
        text: &[u8],
        cells: &[Span],
        values: &mut [u32],
        missed: &'a mut [u32],
    ) -> &'a [u32] {
        const RUN: usize = 32;
        let known = if self.values.is_empty() { &[UNKNOWN][..] } else { &self.values };
        let ((runs, rest), mut len) = (cells.as_chunks::<RUN>(), 0);
        for ((first, cells), values) in (0..).step_by(RUN).zip(runs).zip(values.as_chunks_mut::<RUN>().0) {
            let (mut words, mut slots, mut unknown) = ([0; RUN], [0; RUN], 0u32);
            for at in 0..RUN {
                words[at] = word_at(text, cells[at]);
            }
            for at in 0..RUN {
                slots[at] = slot_of(words[at], cells[at]);
            }
            for at in 0..RUN {
                values[at] = known[(slots[at] as usize).min(known.len() - 1)];
            }
            for (at, &value) in values.iter().enumerate() {
                unknown |= u32::from(value == UNKNOWN) << at;
            }
            while unknown != 0 {
                missed[len] = first + unknown.trailing_zeros();
                (len, unknown) = (len + 1, unknown & (unknown - 1));
            }
        }
        for at in cells.len() - rest.len()..cells.len() {
            missed[len] = at as u32;
            len += 1;
        }
        &missed[..len]
    }
}
