//! Rules from itemsets.

use super::measures::Contingency;
use super::subsets::bits;
use super::{Decimal, Subsets, fisher};
use crate::Item;
use crate::{Group, LengthCounts, Lengths, Sink, Stack, Vector, binomial};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use std::hint::select_unpredictable;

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
        self.min_confidence.is_zero() && self.need_only_confidence()
    }

    #[inline]
    fn need_only_confidence(&self) -> bool {
        self.min_lift.is_zero() && !self.prune_redundant && self.max_p_value.is_none()
    }
}

/// A sink for itemsets that hold the items of `sides`, which passes their rules on.
pub struct Deriver<'a, S> {
    subsets: &'a Subsets,
    sides: &'a Sides,
    criteria: &'a Criteria,
    transactions: u32,
    work: &'a Work,
    sink: S,
    /// Itemsets wait here for a few turns, while the counts that they need are fetched from memory.
    waiting: [Itemset; WAITING],
    arrived: usize,
    /// The itemset whose rules are being derived.
    items: Stack,
    splits: Vec<Split>,
    effort: usize,
    vector: Vector,
}

const WAITING: usize = 4;

#[derive(Clone, Copy, Default)]
struct Itemset {
    items: [Item; 32],
    length: usize,
    count: u32,
    key: u64,
}

/// What holds for every rule of one itemset.
struct Whole {
    count: u32,
    key: u64,
    sizes: Lengths,
    /// With a higher count, the antecedent would make the confidence too low.
    most_antecedent: u32,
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
        let (waiting, arrived, items, splits, effort, vector) = Default::default();
        Self {
            subsets,
            sides,
            criteria,
            transactions,
            work,
            sink,
            waiting,
            arrived,
            items,
            splits,
            effort,
            vector,
        }
    }

    /// Derives the rules of the itemsets that still wait.
    pub fn finish(mut self) -> Result<S> {
        (0..WAITING).try_for_each(|_| self.arrive(&[], 0))?;
        Ok(self.sink)
    }

    #[inline(always)]
    fn arrive(&mut self, items: &[Item], count: u32) -> Result<()> {
        let (subsets, turn) = (self.subsets, self.arrived % WAITING);
        let (key, next) = (subsets.key(items), &mut self.waiting[turn]);
        self.items.set(&next.items[..next.length]);
        let (due_count, due_key) = (next.count, next.key);
        (next.length, next.count, next.key) = (items.len(), count, key);
        for (own, &item) in next.items.iter_mut().zip(items) {
            *own = item;
            subsets.prefetch(key.wrapping_sub(subsets.item(item).0));
        }
        self.arrived += 1;
        if self.items.is_empty() { Ok(()) } else { self.derive(due_count, due_key) }
    }

    #[inline(always)]
    fn derive(&mut self, count: u32, key: u64) -> Result<()> {
        let position = |item: &Item| self.items.iter().position(|own| own == item);
        let positions = |side: &[Item]| side.iter().filter_map(position).fold(0, |mask, at| mask | 1 << at);
        let (left, right) = (positions(&self.sides.antecedent), positions(&self.sides.consequent));
        let free = Split { consequent: left | right, ..Split::default() }.antecedent(self.items.len());
        let sizes = self.sides.consequent_sizes(self.items.len());
        let whole =
            Whole { count, key, sizes, most_antecedent: self.criteria.min_confidence.largest_total(count) };
        let right_key = self.subsets.key(&self.sides.consequent);
        if sizes.least > sizes.most {
            return Ok(());
        }
        // A required consequent is a rule by itself: its last item, added to its others.
        let last = right & right.wrapping_neg();
        if right == 0
            || self.try_each(&whole, right ^ last, right_key.wrapping_sub(self.key_at(last)), last)? != 0
        {
            self.grow(&whole, right, right_key, free)?;
        }
        self.flush(count)
    }

    /// Moves each of the `free` items to the consequent in turn. That can only lower the confidence,
    /// so an item that fails is not tried again with others.
    #[inline(always)]
    fn grow(&mut self, whole: &Whole, right: u32, right_key: u64, free: u32) -> Result<()> {
        let size = right.count_ones() as usize;
        if size >= whole.sizes.most || size + (free.count_ones() as usize) < whole.sizes.least {
            return Ok(());
        }
        let confident = self.try_each(whole, right, right_key, free)?;
        if size + 1 < whole.sizes.most {
            for bit in bits(confident).skip(1) {
                self.grow_further(
                    whole,
                    right | bit,
                    right_key.wrapping_add(self.key_at(bit)),
                    confident & (bit - 1),
                )?;
            }
        }
        Ok(())
    }

    fn grow_further(&mut self, whole: &Whole, right: u32, right_key: u64, free: u32) -> Result<()> {
        self.vector.run(
            #[inline(always)]
            || self.grow(whole, right, right_key, free),
        )
    }

    #[inline(always)]
    fn key_at(&self, bit: u32) -> u64 {
        self.subsets.item(self.items[bit.trailing_zeros() as usize]).0
    }

    /// Adds each of the `free` items alone to the consequent, keeps the rules that meet everything, and
    /// gives the items with which the confidence holds.
    #[inline(always)]
    fn try_each(&mut self, whole: &Whole, right: u32, right_key: u64, free: u32) -> Result<u32> {
        let (subsets, items, first) = (self.subsets, &*self.items, self.splits.len());
        let (mut end, mut confident) = (first, 0);
        self.splits.resize(first + free.count_ones() as usize, Split::default());
        for bit in bits(free) {
            let (consequent, key) = (right | bit, right_key.wrapping_add(self.key_at(bit)));
            let mut split = Split {
                consequent,
                antecedent_count: 0,
                consequent_count: subsets.count(items, consequent, key),
            };
            split.antecedent_count =
                subsets.count(items, split.antecedent(items.len()), whole.key.wrapping_sub(key));
            let is_confident = split.antecedent_count <= whole.most_antecedent;
            self.splits[end] = split;
            end += usize::from(is_confident);
            confident |= select_unpredictable(is_confident, bit, 0);
        }
        if right.count_ones() as usize + 1 < whole.sizes.least {
            end = first;
        } else if !self.criteria.need_only_confidence() {
            for at in first..std::mem::replace(&mut end, first) {
                self.splits[end] = self.splits[at];
                end += usize::from(self.is_strong(whole, self.splits[at])?);
            }
        }
        self.splits.truncate(end);
        if first >= 1024 {
            self.flush(whole.count)?;
        }
        spend(&mut self.effort, 16, self.work).map(|()| confident)
    }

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
        for (count, antecedent) in self.subsets.simpler_rules(&self.items, split) {
            spend(&mut self.effort, 2, self.work)?;
            if times(count, split.antecedent_count) >= times(whole.count, antecedent) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn flush(&mut self, count: u32) -> Result<()> {
        if !self.splits.is_empty() {
            self.sink.rules(&mut self.items, count, &self.splits)?;
            self.splits.clear();
        }
        Ok(())
    }
}

/// Reads the stop signal once in a few thousand lookups.
#[inline(always)]
fn spend(effort: &mut usize, lookups: usize, work: &Work) -> Result<()> {
    *effort += lookups;
    if *effort < 1 << 12 {
        return Ok(());
    }
    *effort = 0;
    work.check()
}

fn times(a: u32, b: u32) -> u64 {
    u64::from(a) * u64::from(b)
}

impl<S: RuleSink> Sink for Deriver<'_, S> {
    fn group(&mut self, group: Group) -> Result<()> {
        let count = group.count;
        group.expand(|items| {
            self.vector.run(
                #[inline(always)]
                || self.arrive(items, count),
            )
        })
    }
}

impl RuleSink for LengthCounts {
    fn rules(&mut self, items: &mut Stack, _: u32, splits: &[Split]) -> Result<()> {
        self.add(items.len(), splits.len() as u64);
        Ok(())
    }
}
