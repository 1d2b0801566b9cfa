//! Upper bounds on the values in a branch.
//!
//! A row gives an itemset in an item's branch at most the value of the prefix, that of the item, and the
//! positive values of the earlier-ranked items. The row may also lack the itemset and give nothing, so
//! its bound is never below 0.

use basketry_base::budget::{Account, Reservation};
use basketry_base::error::Result;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Sums over the rows of one item's branch.
#[derive(Clone, Copy, Default)]
pub struct BranchTotals {
    pub count: u32,
    /// Nothing in the branch is worth more: EFIM's subtree utility.
    pub bound: i64,
}

/// The sum of the largest few values so far, for a row with more items than a result has room for.
pub struct LargestValues {
    kept: BinaryHeap<Reverse<i64>>,
    sum: i64,
    memory: Reservation,
}

impl LargestValues {
    pub fn new(account: &Account) -> Self {
        Self { kept: BinaryHeap::new(), sum: 0, memory: account.nothing() }
    }

    /// Starts again with `room` zeros, which only a positive value displaces.
    pub fn reset(&mut self, room: usize) -> Result<()> {
        self.kept.clear();
        if room > self.kept.capacity() {
            self.memory.resize(room * size_of::<i64>())?;
            self.kept.reserve_exact(room);
        }
        (0..room).for_each(|_| self.kept.push(Reverse(0)));
        self.sum = 0;
        Ok(())
    }

    /// Takes one more value, and gives the sum from before it.
    #[inline(always)]
    pub fn add(&mut self, value: i64) -> i64 {
        let before = self.sum;
        if let Some(mut least) = self.kept.peek_mut().filter(|least| least.0 < value) {
            self.sum += value - std::mem::replace(&mut least.0, value);
        }
        before
    }
}
