//! Deals the branches of a node out to hands, and gives each hand the rows that its branches need.
//!
//! A packed row is its ranks in ascending order, and then a zero. Each rank is written plus one, seven bits to a
//! byte, with the high bit set on all its bytes but the last. So the commonest items take one byte, and packed rows
//! can be joined as they are.

use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use basketry_mining::OuterNode;

const NONE: u32 = u32::MAX;

/// The branches that `hand` gets. Neighbouring ranks have similar work, so they are dealt in turn.
pub fn branches_of(hand: usize, hands: usize, branches: impl Iterator<Item = u32>) -> Vec<u32> {
    branches.skip(hand).step_by(hands).collect()
}

pub struct Dealer {
    /// For each rank, the hand that has its branch, if any has.
    hand_of: Buffer<u32>,
    keeps_rows_whole: bool,
    /// The packed rows that each hand has not taken yet, and their size together.
    packs: Vec<Buffer<u8>>,
    bytes: usize,
    /// For each hand, the number of the last row that it got.
    last_rows: Vec<u64>,
    rows: u64,
    /// The row at hand, and where each of its ranks ends.
    packed: Vec<u8>,
    ends: Vec<usize>,
}

impl Dealer {
    pub fn new(
        node: &OuterNode,
        branches: impl Iterator<Item = u32>,
        hands: usize,
        account: &Account,
    ) -> Result<Self> {
        let mut hand_of = Buffer::filled(account, NONE, node.old_ranks().len())?;
        branches.zip((0..hands as u32).cycle()).for_each(|(rank, hand)| hand_of[rank as usize] = hand);
        let (bytes, rows, packed, ends) = Default::default();
        let (packs, last_rows) = ((0..hands).map(|_| Buffer::new(account)).collect(), vec![0; hands]);
        Ok(Self {
            hand_of,
            keeps_rows_whole: node.needs_whole_rows(),
            packs,
            bytes,
            last_rows,
            rows,
            packed,
            ends,
        })
    }

    /// Gives a row to each hand that has one of its `ranks`, which may be in any order and may repeat.
    pub fn deal(&mut self, ranks: &mut Vec<u32>) -> Result<()> {
        ranks.sort_unstable();
        ranks.dedup();
        self.packed.clear();
        self.ends.clear();
        for &rank in &*ranks {
            let mut rest = rank + 1;
            while rest >= 0x80 {
                self.packed.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.packed.push(rest as u8);
            self.ends.push(self.packed.len());
        }
        self.rows += 1;
        for (&rank, &end) in ranks.iter().zip(&self.ends).rev() {
            let hand = self.hand_of[rank as usize] as usize;
            if self
                .last_rows
                .get_mut(hand)
                .is_some_and(|last| std::mem::replace(last, self.rows) != self.rows)
            {
                let needed = if self.keeps_rows_whole { &self.packed[..] } else { &self.packed[..end] };
                self.packs[hand].extend_from_slice(needed)?;
                self.packs[hand].push(0)?;
                self.bytes += needed.len() + 1;
            }
        }
        Ok(())
    }

    /// What the hands have not taken yet.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Shows `take` each hand's new rows.
    pub fn hand_out(&mut self, mut take: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<()> {
        self.bytes = 0;
        self.packs.iter_mut().enumerate().try_for_each(|(hand, pack)| take(hand, pack).map(|()| pack.clear()))
    }
}

/// The ranks of one packed row, without its zero.
pub fn unpack(row: &[u8], ranks: &mut Vec<u32>) {
    ranks.clear();
    let (mut number, mut shift) = (0, 0);
    for &byte in row {
        number |= u32::from(byte & 0x7F) << shift;
        shift += 7;
        if byte < 0x80 {
            ranks.push(number - 1);
            (number, shift) = (0, 0);
        }
    }
}

/// About the memory that `packed` rows take once they are unpacked.
pub fn weight(packed: &[u8]) -> usize {
    packed.iter().map(|&byte| 4 * usize::from(byte < 0x80) + 12 * usize::from(byte == 0)).sum()
}
