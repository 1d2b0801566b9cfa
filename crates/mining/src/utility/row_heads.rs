//! Dense rows without their items' values, and the merging of equal ones.

use crate::report::Lengths;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use std::hint::select_unpredictable;

/// For each row a mask of its ranks, the number of transactions that it stands for, and the value of the
/// prefix in those.
pub struct RowHeads {
    len: usize,
    masks: Buffer<u64>,
    weights: Buffer<u32>,
    prefix_values: Buffer<i64>,
}

/// The rows of one branch, on their way into the next base.
pub struct BranchRows {
    pub heads: RowHeads,
    pub bounds: Buffer<i64>,
    /// Where each row is in the branch's base, and where it goes in the next one.
    pub sources: Buffer<u32>,
    pub targets: Buffer<u32>,
    /// By the hash of a mask, the last target that had it.
    slots: Buffer<u32>,
}

impl RowHeads {
    pub fn new(account: &Account) -> Self {
        let (masks, weights) = (Buffer::new(account), Buffer::new(account));
        Self { len: 0, masks, weights, prefix_values: Buffer::new(account) }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The masks, the weights and the prefix values.
    #[inline(always)]
    pub fn get(&self) -> (&[u64], &[u32], &[i64]) {
        (&self.masks[..self.len], &self.weights[..self.len], &self.prefix_values[..self.len])
    }

    /// Makes it `len` rows long, and gives the same three to be written.
    #[inline(always)]
    pub fn rewrite(&mut self, len: usize) -> Result<(&mut [u64], &mut [u32], &mut [i64])> {
        self.len = len;
        Ok((self.masks.scratch(len)?, self.weights.scratch(len)?, self.prefix_values.scratch(len)?))
    }
}

impl BranchRows {
    pub fn new(account: &Account) -> Self {
        let (bounds, sources) = (Buffer::new(account), Buffer::new(account));
        let (targets, slots) = (Buffer::new(account), Buffer::new(account));
        Self { heads: RowHeads::new(account), bounds, sources, targets, slots }
    }

    /// Writes the rows to `into` with the equal ones merged, and notes the target of each.
    ///
    /// A hash slot remembers only one row. That misses a few merges, which only costs time.
    #[inline(always)]
    pub fn merge(&mut self, into: &mut RowHeads, added: Lengths) -> Result<()> {
        let (old_masks, old_weights, old_prefix_values) = self.heads.get();
        let bits = (old_masks.len().max(1).ilog2() + 3).min(18);
        let (slots, targets) = (self.slots.scratch(1 << bits)?, self.targets.scratch(old_masks.len())?);
        let (masks, weights, prefix_values) = into.rewrite(old_masks.len())?;
        weights.fill(0);
        prefix_values.fill(0);
        let mut len = 0;
        for (at, &mask) in old_masks.iter().enumerate() {
            // Rows too short to hold a result all become one empty row, which is in no branch.
            let mask = select_unpredictable(mask.count_ones() as usize >= added.least, mask, 0);
            let slot = &mut slots[(mask.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize];
            masks[len] = mask;
            let other = (*slot as usize).min(len);
            let target = select_unpredictable(masks[other] == mask, other, len);
            weights[target] += old_weights[at];
            prefix_values[target] += old_prefix_values[at];
            (*slot, targets[at]) = (target as u32, target as u32);
            len += usize::from(target == len);
        }
        into.len = len;
        Ok(())
    }
}
