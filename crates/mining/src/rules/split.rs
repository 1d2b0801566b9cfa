//! An itemset split into the two sides of a rule.

use super::contingency::Contingency;
use super::side_limits::SideLimits;
use crate::report::{LengthCounts, Lengths, Stack, binomial};
use crate::rows::Item;
use basketry_base::error::Result;
use std::sync::Arc;

/// One way to split an itemset into a rule. An itemset with rules has at most 32 items: a longer
/// one has over 2^32 subsets.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    /// A bit for each position in the itemset that is on the right.
    pub consequent: u32,
    pub antecedent_count: u32,
    pub consequent_count: u32,
}

impl Split {
    /// The positions on the left, in an itemset of `length` items.
    #[inline(always)]
    pub fn antecedent(self, length: usize) -> u32 {
        u32::MAX >> (32 - length) & !self.consequent
    }

    /// The items at some `positions`.
    #[inline(always)]
    pub fn side(positions: u32, items: &[Item]) -> impl Iterator<Item = Item> + Clone {
        bits(positions).map(|bit| items[bit.trailing_zeros() as usize])
    }

    #[inline(always)]
    pub fn contingency(self, count: u32, transactions: u32) -> Contingency {
        Contingency {
            transactions,
            count,
            antecedent: self.antecedent_count,
            consequent: self.consequent_count,
        }
    }
}

/// Takes the rules of one thread.
pub trait RuleSink: Send {
    /// Takes some of the rules of one itemset; there is at least one.
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()>;

    /// The sink no longer wants a rule of this `count` whose antecedent has a higher count than this.
    #[inline(always)]
    fn most_antecedent(&mut self, _count: u32) -> u32 {
        u32::MAX
    }

    /// False spares a rule of `length` items the costly criteria, as the sink would drop it anyway.
    #[inline(always)]
    fn may_want(&self, _: Contingency, _length: usize) -> bool {
        true
    }

    /// As [`Sink::value_floor`](crate::Sink::value_floor), for the value of a whole rule.
    fn least_value(&self) -> i64 {
        i64::MIN
    }
}

/// The shape that a rule must have.
#[derive(Clone)]
pub struct RuleShape {
    /// Items that must be on the left, and on the right.
    pub antecedent: Vec<Item>,
    pub consequent: Vec<Item>,
    pub max_antecedent: usize,
    pub max_consequent: usize,
    pub limits: Option<Arc<SideLimits>>,
}

impl RuleShape {
    /// The sizes that the consequent may have in an itemset of `length` items.
    #[inline]
    pub(super) fn consequent_sizes(&self, length: usize) -> Lengths {
        let least = length.saturating_sub(self.max_antecedent).max(self.consequent.len()).max(1);
        Lengths { least, most: length.saturating_sub(self.antecedent.len().max(1)).min(self.max_consequent) }
    }

    /// How many rules an itemset of `length` items has before `limits`, if the number fits.
    pub fn rules_of(&self, length: usize) -> Option<u128> {
        let (right, free) = (self.consequent.len(), length - self.antecedent.len() - self.consequent.len());
        self.consequent_sizes(length)
            .range()
            .try_fold(0u128, |sum, size| sum.checked_add(binomial(free, size - right)?))
    }
}

impl RuleSink for LengthCounts {
    fn rules(&mut self, items: &mut Stack, _: u32, splits: &[Split]) -> Result<()> {
        self.add(items.len(), splits.len() as u64);
        Ok(())
    }
}

/// Each set bit of `mask`, alone.
#[inline(always)]
pub(super) fn bits(mut mask: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
