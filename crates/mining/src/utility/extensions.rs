//! The count, value and bound of the prefix with each one more item, from one pass over its rows.

use super::search::Demands;
use crate::rows::Item;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use std::cmp::Reverse;
use std::ops::AddAssign;

/// Sums over the rows that hold an itemset.
#[derive(Clone, Copy, Default)]
pub struct UtilityTotals {
    pub count: u32,
    pub value: i64,
    /// No longer itemset in this branch that holds this one is worth more: EFIM's local utility.
    pub bound: i64,
}

impl AddAssign for UtilityTotals {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.value += other.value;
        self.bound += other.bound;
    }
}

/// An item that may be added to the prefix, with the totals of the two together.
#[derive(Clone, Copy)]
pub struct ValuedExtension {
    pub item: Item,
    /// Its rank in the parent base, where it was counted.
    pub rank: u32,
    pub totals: UtilityTotals,
}

/// The items of the next base.
pub struct ValuedExtensions {
    /// The totals of the prefix alone, over the rows that were counted.
    pub prefix: UtilityTotals,
    pub list: Buffer<ValuedExtension>,
}

impl ValuedExtensions {
    pub fn new(account: &Account) -> Self {
        Self { prefix: UtilityTotals::default(), list: Buffer::new(account) }
    }

    #[inline(always)]
    pub fn reset(&mut self, prefix: UtilityTotals) {
        self.prefix = prefix;
        self.list.clear();
    }

    /// Keeps the extension, unless it is in no result at all.
    #[inline(always)]
    pub fn consider(&mut self, extension: ValuedExtension, demands: Demands) -> Result<()> {
        let UtilityTotals { count, value, bound } = extension.totals;
        if (count >= demands.min_count) & (value.max(bound) >= demands.min_value) {
            self.list.push(extension)?;
        }
        Ok(())
    }

    /// Keeps the extensions that may be in a longer result, and ranks them. Says whether enough are left.
    ///
    /// The perfect extensions come first, and so are added last. Every other branch then loses a row, so
    /// a few long rows can only make a shallow search. The rest go by falling bound, as in EFIM.
    pub fn rank(&mut self, demands: Demands) -> bool {
        self.list.retain(|extension| extension.totals.bound >= demands.min_value);
        let count = self.prefix.count;
        self.list.sort_unstable_by_key(|one| (one.totals.count < count, Reverse(one.totals.bound), one.rank));
        demands.added.least <= demands.added.most.min(self.list.len())
    }

    /// The ranked extensions that are in every row that was counted.
    pub fn perfect(&self) -> &[ValuedExtension] {
        &self.list[..self.list.partition_point(|extension| extension.totals.count == self.prefix.count)]
    }

    pub fn old_ranks(&self) -> impl Iterator<Item = u32> {
        self.list.iter().map(|extension| extension.rank)
    }
}
