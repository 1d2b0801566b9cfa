//! A base as a bit set of rows for each item. It serves few rows, where an item is a word or two,
//! and many rows with few results, where building any tree costs more than the whole search.

use super::paths::{Paths, Ranks};
use super::survey::Sieve;
use super::words::Words;
use super::{Entry, Scratch};
use crate::Rows;
use crate::vector::END;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;

/// Rows that add to no survey may be left out, and bits that stand for no row are zero.
pub struct Columns {
    bits: Buffer<u64>,
    /// Words in each column.
    len: usize,
}

/// Runs `code` with a length that the compiler knows, when it is one of the shortest.
#[inline(always)]
fn unrolled(len: usize, code: impl FnOnce(usize)) {
    match len {
        1 => code(1),
        2 => code(2),
        _ => code(len),
    }
}

impl Columns {
    pub fn new(account: &Account) -> Self {
        Self { bits: Buffer::new(account), len: 0 }
    }

    pub fn of_rows(rows: &Rows, ranks: &Ranks, width: usize, work: &Work) -> Result<Self> {
        let account = work.account();
        let parts = work.share(
            rows.batches(),
            || Ok((Paths::new(account), Vec::new())),
            |(paths, parts), batch| {
                paths.clear();
                paths.append(rows.range(batch), ranks, 2)?;
                parts.push_mut(Self::new(account)).fill(paths, width)
            },
        )?;
        let parts: Vec<Self> = parts.into_iter().flat_map(|(_, parts)| parts).collect();
        let len = parts.iter().map(|part| part.len).sum();
        let mut bits = Buffer::with_capacity(account, width * len)?;
        for rank in 0..width {
            work.check()?;
            parts.iter().try_for_each(|part| bits.extend_from_slice(part.column(rank)))?;
        }
        Ok(Self { bits, len })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn column(&self, rank: usize) -> &[u64] {
        &self.bits[rank * self.len..][..self.len]
    }

    pub fn fill(&mut self, paths: &Paths, width: usize) -> Result<()> {
        let len = paths.rows.div_ceil(64).max(1);
        // Row ends are marked in one more column, which nothing reads.
        let bits = self.bits.scratch((width + 1) * len)?;
        bits.fill(0);
        let mut row = 0;
        for &cell in paths.cells() {
            bits[(cell as usize).min(width) * len + row / 64] |= 1 << (row % 64);
            row += usize::from(cell == END);
        }
        self.len = len;
        Ok(())
    }

    #[inline(always)]
    pub fn survey(&self, scratch: &mut Scratch, sieve: Sieve) -> Result<Option<u32>> {
        let (vector, ranks) = (scratch.vector, scratch.ranks.clone());
        let mut keep = self.column(ranks.start);
        if ranks.len() > 1 {
            let all = scratch.keep.scratch(self.len)?;
            all.copy_from_slice(keep);
            ranks.clone().skip(1).for_each(|rank| intersect(all, self.column(rank)));
            keep = all;
        }
        let bits = &*self.bits;
        unrolled(
            self.len,
            #[inline(always)]
            |len| {
                let column = |rank: usize| &bits[rank * len..][..len];
                if len >= 8 {
                    return sieve.sift(
                        #[inline(always)]
                        |rank| vector.overlap(keep, column(rank)),
                    );
                }
                sieve.sift(
                    #[inline(always)]
                    |rank| (0..len.min(7)).map(|at| (keep[at] & column(rank)[at]).count_ones()).sum(),
                );
            },
        );
        Ok((ranks.len() > 1).then(|| vector.overlap(keep, keep)))
    }

    /// Takes the columns of `entries`, for the `count` rows that the last survey of `parent` chose.
    #[inline(always)]
    pub fn project(&mut self, parent: &Self, entries: &[Entry], count: u32, scratch: &Scratch) -> Result<()> {
        let keep = parent.column(scratch.ranks.start);
        let packed = count.div_ceil(64) as usize;
        // Closing the gaps costs about as much as five counts of a column.
        if parent.len.saturating_sub(packed) * entries.len() >= 5 * parent.len {
            self.len = packed;
            let bits = self.bits.scratch(entries.len() * packed + 1)?;
            for (at, entry) in entries.iter().enumerate() {
                let column = &mut bits[at * packed..][..packed + 1];
                column.fill(0);
                scratch.vector.pack(parent.column(entry.rank as usize), keep, column);
            }
            return Ok(());
        }
        self.len = parent.len;
        let bits = self.bits.scratch(entries.len() * parent.len)?;
        unrolled(
            parent.len,
            #[inline(always)]
            |len| {
                for (column, entry) in bits.chunks_exact_mut(len).zip(entries) {
                    let old = &parent.bits[entry.rank as usize * len..][..len];
                    column
                        .iter_mut()
                        .zip(old)
                        .zip(&keep[..len])
                        .for_each(|((new, old), keep)| *new = old & keep);
                }
            },
        );
        Ok(())
    }

    /// The same as [`Self::project`], but into a word for each row.
    #[inline(always)]
    pub fn transpose(&self, entries: &[Entry], scratch: &Scratch, into: &mut Words) -> Result<()> {
        let keep = self.column(scratch.ranks.start);
        into.rewrite(
            scratch.vector.overlap(keep, keep) as usize,
            #[inline(always)]
            |masks, weights| {
                let mut len = 0;
                for (start, keep) in (0..).step_by(4).zip(keep.chunks(4)) {
                    let mut block = [[0; 4]; 64];
                    for (words, entry) in block.iter_mut().zip(entries) {
                        let column = &self.column(entry.rank as usize)[start..];
                        *words = column
                            .first_chunk()
                            .copied()
                            .unwrap_or_else(|| std::array::from_fn(|at| *column.get(at).unwrap_or(&0)));
                    }
                    transpose_squares(&mut block);
                    for (lane, mut rows) in keep.iter().copied().enumerate() {
                        while rows != 0 {
                            masks[len] = block[rows.trailing_zeros() as usize][lane % 4];
                            (len, rows) = (len + 1, rows & (rows - 1));
                        }
                    }
                }
                weights.fill(1);
                len
            },
        )
    }

    /// How many of the first `candidates` are frequent together.
    #[inline(always)]
    pub fn frequent_prefix(&self, candidates: usize, min_count: u32, scratch: &mut Scratch) -> Result<usize> {
        let all = scratch.keep.scratch(self.len)?;
        all.copy_from_slice(self.column(0));
        let mut prefix = 1;
        while prefix < candidates && scratch.vector.overlap(all, self.column(prefix)) >= min_count {
            intersect(all, self.column(prefix));
            prefix += 1;
        }
        Ok(prefix)
    }
}

#[inline(always)]
fn intersect(all: &mut [u64], column: &[u64]) {
    all.iter_mut().zip(column).for_each(|(all, word)| *all &= word);
}

/// Transposes four squares of 64 by 64 bits, one in each lane, by swapping ever smaller corners.
#[inline(always)]
fn transpose_squares(block: &mut [[u64; 4]; 64]) {
    let mut low = u64::MAX;
    for half in [32, 16, 8, 4, 2, 1] {
        low ^= low << half;
        for square in block.chunks_exact_mut(2 * half) {
            let (top, bottom) = square.split_at_mut(half);
            for (top, bottom) in top.as_flattened_mut().iter_mut().zip(bottom.as_flattened_mut()) {
                let swapped = (*top >> half ^ *bottom) & low;
                *top ^= swapped << half;
                *bottom ^= swapped;
            }
        }
    }
}
