//! A base as in Eclat: for each item its tidset, a bit set of the rows that hold it. It serves few rows,
//! where a tidset is a word or two, and many rows with few results, where building any tree costs more
//! than the whole search.

use super::bitmask_rows::BitmaskRows;
use super::extensions::Extension;
use super::filter::FrequencyFilter;
use super::ranked_rows::RankedRows;
use super::scratch::Scratch;
use crate::rank_map::RankMap;
use crate::rows::Rows;
use crate::vector::END;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;

/// Rows with fewer than two items may be left out, and bits that stand for no row are zero.
pub struct Tidsets {
    bits: Buffer<u64>,
    /// The 64-bit words in each tidset.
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

/// The words of `width` tidsets, and what the kernels may read past them.
#[inline(always)]
fn padded(width: usize, len: usize) -> usize {
    (width + 3) * len + 8
}

impl Tidsets {
    pub fn new(account: &Account) -> Self {
        Self { bits: Buffer::new(account), len: 0 }
    }

    pub fn of_rows(rows: &Rows, ranks: &RankMap, width: usize, work: &Work) -> Result<Self> {
        let account = work.account();
        let parts = work.share(
            rows.batches(),
            || Ok((RankedRows::new(account), Vec::new())),
            |(ranked, parts), batch| {
                ranked.clear();
                ranked.append(rows, batch, ranks, 2)?;
                parts.push_mut(Self::new(account)).fill(ranked, width)
            },
        )?;
        let parts: Vec<Self> = parts.into_iter().flat_map(|(_, parts)| parts).collect();
        let len = parts.iter().map(|part| part.len).sum();
        let mut bits = Buffer::with_capacity(account, padded(width, len))?;
        for rank in 0..width {
            work.check()?;
            parts.iter().try_for_each(|part| bits.extend_from_slice(part.tidset(rank)))?;
        }
        bits.resize(padded(width, len), 0)?;
        Ok(Self { bits, len })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn tidset(&self, rank: usize) -> &[u64] {
        &self.bits[rank * self.len..][..self.len]
    }

    /// The first tidsets of a base of one word: `width` of them, and any that make that a multiple of 8.
    #[inline(always)]
    pub fn words(&self, width: usize) -> &[u64] {
        &self.bits[..width.next_multiple_of(8)]
    }

    /// Takes tidsets of one word, which `words` has under the old ranks of `extensions`.
    #[inline(always)]
    pub fn adopt_words(&mut self, extensions: &[Extension], words: &[u64]) -> Result<()> {
        self.len = 1;
        let bits = self.bits.scratch(padded(extensions.len(), 1))?;
        bits.iter_mut().zip(extensions).for_each(|(own, extension)| *own = words[extension.rank as usize]);
        Ok(())
    }

    pub fn fill(&mut self, ranked: &RankedRows, width: usize) -> Result<()> {
        let len = ranked.rows.div_ceil(64).max(1);
        // Row ends are marked in one more tidset, which nothing reads.
        let bits = self.bits.scratch(padded(width, len))?;
        bits.fill(0);
        let mut row = 0;
        for &cell in ranked.cells() {
            bits[(cell as usize).min(width) * len + row / 64] |= 1 << (row % 64);
            row += usize::from(cell == END);
        }
        self.len = len;
        Ok(())
    }

    #[inline(always)]
    pub fn count_extensions(&self, scratch: &mut Scratch, filter: FrequencyFilter) -> Result<Option<u32>> {
        let (vector, ranks) = (scratch.vector, scratch.ranks.clone());
        let mut keep = self.tidset(ranks.start);
        if ranks.len() > 1 {
            let all = scratch.keep.scratch(self.len)?;
            all.copy_from_slice(keep);
            ranks.clone().skip(1).for_each(|rank| intersect(all, self.tidset(rank)));
            keep = all;
        }
        let (width, least) = (filter.width(), filter.min_count());
        match *keep {
            [keep] => filter.keep_marked(
                #[inline(always)]
                |first| vector.compare_words(&self.words(width.min(first + 64))[first..], keep, least).0,
                #[inline(always)]
                |rank| (self.bits[rank] & keep).count_ones(),
            ),
            _ => {
                let counts = scratch.slots.scratch(width + 64)?;
                vector.overlaps(keep, &self.bits, &mut counts[..width.next_multiple_of(4)]);
                filter.keep_counted(counts, vector);
            }
        }
        Ok((ranks.len() > 1).then(|| vector.overlap(keep, keep)))
    }

    /// Takes the tidsets of `extensions`, within the `count` rows of the branch of `parent` counted last.
    #[inline(always)]
    pub fn project(
        &mut self,
        parent: &Self,
        extensions: &[Extension],
        count: u32,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let keep = parent.tidset(scratch.ranks.start);
        let packed = count.div_ceil(64) as usize;
        // Squeezing out the bits of the other rows must be repaid by the counts that it makes cheaper.
        let saved = parent.len.saturating_sub(packed) * extensions.len();
        if saved >= scratch.vector.overlaps_in_a_pack() * parent.len || (packed == 1 && saved > 0) {
            self.len = packed;
            let bits = self.bits.scratch(padded(extensions.len(), packed))?;
            let spare = scratch.keep.scratch(2 * packed + 2)?;
            for (pair, into) in extensions.chunks(2).zip(bits.chunks_exact_mut(2 * packed)) {
                let old =
                    [pair[0], pair[pair.len() - 1]].map(|extension| parent.tidset(extension.rank as usize));
                spare.fill(0);
                let (first, second) = spare.split_at_mut(packed + 1);
                scratch.vector.pack(old, keep, [first, second]);
                into[..packed].copy_from_slice(&first[..packed]);
                into[packed..].copy_from_slice(&second[..packed]);
            }
            return Ok(());
        }
        self.len = parent.len;
        let bits = self.bits.scratch(padded(extensions.len(), parent.len))?;
        unrolled(
            parent.len,
            #[inline(always)]
            |len| {
                for (tidset, extension) in bits.chunks_exact_mut(len).zip(extensions) {
                    let old = &parent.bits[extension.rank as usize * len..][..len];
                    tidset
                        .iter_mut()
                        .zip(old)
                        .zip(&keep[..len])
                        .for_each(|((new, old), keep)| *new = old & keep);
                }
            },
        );
        Ok(())
    }

    /// The same as [`Self::project`], but into a mask for each row.
    #[inline(always)]
    pub fn transpose(
        &self,
        extensions: &[Extension],
        scratch: &Scratch,
        into: &mut BitmaskRows,
    ) -> Result<()> {
        let keep = self.tidset(scratch.ranks.start);
        into.rewrite(
            scratch.vector.overlap(keep, keep) as usize,
            #[inline(always)]
            |masks, weights| {
                let mut len = 0;
                for (start, keep) in (0..).step_by(4).zip(keep.chunks(4)) {
                    let mut block = [[0; 4]; 64];
                    for (words, extension) in block.iter_mut().zip(extensions) {
                        let tidset = &self.tidset(extension.rank as usize)[start..];
                        *words = tidset
                            .first_chunk()
                            .copied()
                            .unwrap_or_else(|| std::array::from_fn(|at| *tidset.get(at).unwrap_or(&0)));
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
        all.copy_from_slice(self.tidset(0));
        let mut prefix = 1;
        while prefix < candidates && scratch.vector.overlap(all, self.tidset(prefix)) >= min_count {
            intersect(all, self.tidset(prefix));
            prefix += 1;
        }
        Ok(prefix)
    }
}

#[inline(always)]
fn intersect(all: &mut [u64], tidset: &[u64]) {
    all.iter_mut().zip(tidset).for_each(|(all, word)| *all &= word);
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
