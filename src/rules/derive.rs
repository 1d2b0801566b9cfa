//! Rules from itemsets.

use super::measures::Contingency;
use super::subsets::bits;
use super::{Decimal, Subsets, fisher};
use crate::budget::Work;
use crate::dataset::Item;
use crate::error::Result;
use crate::mining::{Group, Lengths, Sink, Stack, binomial};

/// One way to split an itemset into a rule. An itemset with rules has at most 32 items, since all
/// of its subsets are held too.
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
}

/// The shape that a rule must have.
#[derive(Clone, Debug)]
pub struct Sides {
    /// Items that must be on the left, and on the right.
    pub antecedent: Vec<Item>,
    pub consequent: Vec<Item>,
    pub max_antecedent: usize,
    pub max_consequent: usize,
}

impl Sides {
    /// The sizes that the consequent may have in an itemset of `length` items.
    #[inline]
    fn consequent_sizes(&self, length: usize) -> Lengths {
        let least = length.saturating_sub(self.max_antecedent).max(self.consequent.len()).max(1);
        Lengths { least, most: length.saturating_sub(self.antecedent.len().max(1)).min(self.max_consequent) }
    }

    /// How many rules of this shape an itemset of `length` items has, if the number fits.
    pub fn rules_of(&self, length: usize) -> Option<u128> {
        let (right, free) = (self.consequent.len(), length - self.antecedent.len() - self.consequent.len());
        self.consequent_sizes(length)
            .range()
            .try_fold(0u128, |sum, size| sum.checked_add(binomial(free, size - right)?))
    }
}

/// How strong a rule must be. The default admits every rule.
#[derive(Clone, Debug, Default)]
pub struct Criteria {
    pub min_confidence: Decimal,
    pub min_lift: Decimal,
    pub prune_redundant: bool,
    /// Unadjusted.
    pub max_p_value: Option<f64>,
}

impl Criteria {
    pub fn admit_all(&self) -> bool {
        self.min_confidence.is_zero()
            && self.min_lift.is_zero()
            && !self.prune_redundant
            && self.max_p_value.is_none()
    }
}

/// A sink for itemsets that hold the items of `sides`, which passes their rules on.
pub struct Deriver<'a, S> {
    subsets: &'a Subsets,
    sides: &'a Sides,
    criteria: &'a Criteria,
    transactions: u32,
    work: &'a Work,
    pub sink: S,
    splits: Vec<Split>,
    effort: usize,
}

/// The itemset whose rules are being derived.
struct Whole<'a> {
    items: &'a mut Stack,
    count: u32,
    key: u64,
    sizes: Lengths,
}

impl<'a, S: RuleSink> Deriver<'a, S> {
    pub fn new(
        subsets: &'a Subsets,
        sides: &'a Sides,
        criteria: &'a Criteria,
        transactions: u32,
        work: &'a Work,
        sink: S,
    ) -> Self {
        Self { subsets, sides, criteria, transactions, work, sink, splits: Vec::new(), effort: 0 }
    }

    #[inline(always)]
    fn derive(&mut self, items: &mut Stack, count: u32) -> Result<()> {
        let key_of = |key: u64, item: &Item| key.wrapping_add(self.subsets.item(*item).0);
        let positions = |side: &[Item]| {
            side.iter()
                .filter_map(|item| items.iter().position(|own| own == item))
                .fold(0, |mask, at| mask | 1 << at)
        };
        let (left, right) = (positions(&self.sides.antecedent), positions(&self.sides.consequent));
        let free = Split { consequent: left | right, ..Split::default() }.antecedent(items.len());
        let right_key = self.sides.consequent.iter().fold(0, key_of);
        let (key, sizes) = (items.iter().fold(0, key_of), self.sides.consequent_sizes(items.len()));
        let mut whole = Whole { items, count, key, sizes };
        if sizes.least <= sizes.most && (right == 0 || self.try_consequent(&mut whole, right, right_key)?) {
            self.grow(&mut whole, right, right_key, free)?;
        }
        self.flush(&mut whole)
    }

    /// Moves each of the `free` items to the consequent in turn. That can only lower the confidence,
    /// so an item that fails is not tried again with others.
    fn grow(&mut self, whole: &mut Whole, right: u32, right_key: u64, free: u32) -> Result<()> {
        let size = right.count_ones() as usize;
        if size >= whole.sizes.most || size + (free.count_ones() as usize) < whole.sizes.least {
            return Ok(());
        }
        let subsets = self.subsets;
        let with = |whole: &Whole, bit: u32| {
            right_key.wrapping_add(subsets.item(whole.items[bit.trailing_zeros() as usize]).0)
        };
        bits(free).for_each(|bit| subsets.touch(whole.key.wrapping_sub(with(whole, bit))));
        let mut confident = 0;
        for bit in bits(free) {
            let key = with(whole, bit);
            if self.try_consequent(whole, right | bit, key)? {
                if confident != 0 && size + 1 < whole.sizes.most {
                    self.grow(whole, right | bit, key, confident)?;
                }
                confident |= bit;
            }
        }
        Ok(())
    }

    /// Keeps the rule if it meets everything, and says whether it meets the confidence.
    #[inline(always)]
    fn try_consequent(&mut self, whole: &mut Whole, right: u32, right_key: u64) -> Result<bool> {
        self.spend(1)?;
        let mut split = Split { consequent: right, ..Split::default() };
        let left = split.antecedent(whole.items.len());
        split.antecedent_count = self.subsets.count(whole.items, left, whole.key.wrapping_sub(right_key));
        if !self.criteria.min_confidence.is_met_by(whole.count.into(), split.antecedent_count.into()) {
            return Ok(false);
        }
        split.consequent_count = self.subsets.count(whole.items, right, right_key);
        if (whole.sizes.least == 1 || right.count_ones() as usize >= whole.sizes.least)
            && self.is_strong(whole, split)?
        {
            self.splits.push(split);
            if self.splits.len() == 1024 {
                self.flush(whole)?;
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn is_strong(&mut self, whole: &Whole, split: Split) -> Result<bool> {
        let Criteria { min_lift, prune_redundant, max_p_value, .. } = self.criteria;
        let rule = split.contingency(whole.count, self.transactions);
        if !min_lift.is_zero()
            && !min_lift
                .is_met_by(times(rule.count, rule.transactions), times(rule.antecedent, rule.consequent))
        {
            return Ok(false);
        }
        if *prune_redundant && self.is_redundant(whole, split)? {
            return Ok(false);
        }
        Ok(max_p_value.is_none_or(|most| fisher::p_value(rule) <= most))
    }

    fn is_redundant(&mut self, whole: &Whole, split: Split) -> Result<bool> {
        for (count, antecedent) in self.subsets.simpler_rules(whole.items, split) {
            self.spend(2)?;
            if times(count, split.antecedent_count) >= times(whole.count, antecedent) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn spend(&mut self, lookups: usize) -> Result<()> {
        self.effort += lookups;
        if self.effort < 1 << 12 {
            return Ok(());
        }
        self.effort = 0;
        self.work.check()
    }

    #[inline(always)]
    fn flush(&mut self, whole: &mut Whole) -> Result<()> {
        if !self.splits.is_empty() {
            self.sink.rules(whole.items, whole.count, &self.splits)?;
            self.splits.clear();
        }
        Ok(())
    }
}

fn times(a: u32, b: u32) -> u64 {
    u64::from(a) * u64::from(b)
}

impl<S: RuleSink> Sink for Deriver<'_, S> {
    fn group(&mut self, group: Group) -> Result<()> {
        let count = group.count;
        group.expand(|items| self.derive(items, count))
    }
}
