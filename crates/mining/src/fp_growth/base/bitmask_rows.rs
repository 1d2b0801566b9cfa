//! A base of at most 64 items: each row is a mask with a bit for each item, and a weight. Equal rows
//! are merged, as an FP-tree merges equal paths.

use super::extensions::Extension;
use super::filter::FrequencyFilter;
use super::ranked_rows::RankedRows;
use crate::rank_map::RankMap;
use crate::rows::Rows;
use crate::vector::{END, SLACK, Vector, first_bits};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use std::hint::select_unpredictable;
use std::ops::Range;

pub struct BitmaskRows {
    masks: Buffer<u64>,
    weights: Buffer<u32>,
    len: usize,
}

impl BitmaskRows {
    pub const WIDEST: usize = 64;

    pub fn new(account: &Account) -> Self {
        Self { masks: Buffer::new(account), weights: Buffer::new(account), len: 0 }
    }

    pub fn of_rows(rows: &Rows, ranks: &RankMap, work: &Work) -> Result<Self> {
        let account = work.account();
        // An item with no rank has no bit.
        let bits = Buffer::collect(account, ranks.slots()[1..].iter().map(|&rank| 1u64.unbounded_shl(rank)))?;
        let start = || Ok((Self::new(account), Buffer::new(account), Self::new(account)));
        let parts = work.share(rows.batches(), start, |(batch, slots, part), range| {
            batch.rewrite(range.len(), |masks, weights| {
                for (mask, row) in masks.iter_mut().zip(rows.range(range.clone())) {
                    *mask = row.iter().fold(0, |mask, &item| mask | bits[item as usize]);
                }
                weights.fill(1);
                range.len()
            })?;
            batch.merge(u64::MAX, slots)?;
            part.append(batch)
        })?;
        let mut all = Self::new(account);
        parts.into_iter().try_for_each(|(.., part)| all.append(&part))?;
        all.merge(u64::MAX, &mut Buffer::new(account))?;
        Ok(all)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn rows(&self) -> (&[u64], &[u32]) {
        (&self.masks[..self.len], &self.weights[..self.len])
    }

    /// Lets `write` fill in at most `most` rows and say how many there are.
    #[inline(always)]
    pub fn rewrite(
        &mut self,
        most: usize,
        write: impl FnOnce(&mut [u64], &mut [u32]) -> usize,
    ) -> Result<()> {
        self.len = write(self.masks.scratch(most + SLACK)?, self.weights.scratch(most + SLACK)?);
        Ok(())
    }

    fn append(&mut self, other: &Self) -> Result<()> {
        self.len += other.len;
        self.masks.extend_from_slice(other.rows().0)?;
        self.weights.extend_from_slice(other.rows().1)
    }

    pub fn fill(&mut self, ranked: &RankedRows) -> Result<()> {
        self.rewrite(ranked.rows, |masks, weights| {
            let (mut len, mut mask) = (0, 0);
            for &cell in ranked.cells() {
                masks[len] = mask;
                len += usize::from(cell == END);
                mask = select_unpredictable(cell == END, 0, mask | 1 << (cell % 64));
            }
            if ranked.weights.is_empty() {
                weights.fill(1)
            } else {
                weights[..len].copy_from_slice(&ranked.weights)
            }
            len
        })
    }

    /// Copies the rows that hold all of `ranks` to `chosen`, and counts the items in them.
    #[inline(always)]
    pub fn count_extensions(
        &self,
        ranks: Range<usize>,
        chosen: &mut Self,
        filter: FrequencyFilter,
        vector: Vector,
    ) -> Result<Option<u32>> {
        let need = first_bits(ranks.len()) << ranks.start;
        chosen.rewrite(
            self.len,
            #[inline(always)]
            |masks, weights| vector.select(self.rows(), need, (masks, weights)),
        )?;
        let (masks, weights) = chosen.rows();
        let counts = vector.weigh(masks, weights, filter.width());
        filter.keep_frequent(|rank| counts[rank % 64]);
        Ok(Some(counts[ranks.start]))
    }

    /// Takes the `chosen` rows, with their bits moved to the ranks of `extensions`.
    #[inline(always)]
    pub fn project(&mut self, chosen: &mut Self, extensions: &[Extension], vector: Vector) {
        std::mem::swap(self, chosen);
        let mut sources = [0; Self::WIDEST];
        sources.iter_mut().zip(extensions).for_each(|(source, extension)| *source = extension.rank as u8);
        vector.permute(&mut self.masks[..self.len], &sources[..extensions.len()]);
    }

    /// Merges rows that agree on the bits of `key`, keeping the other bits that they all have.
    ///
    /// Each hash slot remembers only the last row that fell in it. That misses a few merges, which only costs time,
    /// and leaves no branch to mispredict. In one loop, each row would have to wait for what the last one wrote.
    #[inline(always)]
    pub fn merge(&mut self, key: u64, slots: &mut Buffer<u32>) -> Result<()> {
        let bits = (self.len.max(1).ilog2() + 3).min(18);
        let (slots, rest) = slots.scratch((1 << bits) + 2 * self.len)?.split_at_mut(1 << bits);
        let (earlier, repeats) = rest.split_at_mut(self.len);
        let (masks, weights) = (&mut self.masks[..self.len], &mut self.weights[..self.len]);
        for (at, (mask, earlier)) in masks.iter().zip(&mut *earlier).enumerate() {
            let slot = &mut slots[((mask & key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize];
            *earlier = std::mem::replace(slot, at as u32).min(at as u32);
        }
        let mut len = 0;
        for (at, (mask, &earlier)) in masks.iter().zip(&*earlier).enumerate() {
            repeats[len] = at as u32;
            len += usize::from(((earlier as usize) < at) & ((masks[earlier as usize] ^ mask) & key == 0));
        }
        for at in repeats[..len].iter().map(|&at| at as usize) {
            let earlier = earlier[at] as usize;
            masks[at] &= masks[earlier];
            weights[at] += std::mem::take(&mut weights[earlier]);
        }
        let mut kept = 0;
        for at in 0..masks.len() {
            (masks[kept], weights[kept]) = (masks[at], weights[at]);
            kept += usize::from(weights[at] != 0);
        }
        self.len = kept;
        Ok(())
    }

    /// How many of the first ranks are frequent together.
    #[inline(always)]
    pub fn frequent_prefix(&self, min_count: u32) -> usize {
        let (mut by_prefix, (masks, weights)) = ([0; Self::WIDEST + 1], self.rows());
        masks
            .iter()
            .zip(weights)
            .for_each(|(mask, weight)| by_prefix[mask.trailing_ones() as usize] += weight);
        let mut count: u32 = weights.iter().sum();
        let is_frequent = |shorter: &&u32| {
            count -= **shorter;
            count >= min_count
        };
        by_prefix.iter().take_while(is_frequent).count()
    }
}
