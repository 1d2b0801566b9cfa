//! Rules from itemsets.

use super::counts::SubsetCounts;
use super::criteria::Criteria;
use super::split::{RuleShape, RuleSink, Split, bits};
use crate::report::{Group, Lengths, Sink, Stack};
use crate::rows::Item;
use crate::vector::Vector;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use std::hint::select_unpredictable;

/// A sink for itemsets that hold the items of `shape`, which passes their rules on.
pub struct Deriver<'a, Counts, S> {
    subsets: Counts,
    shape: &'a RuleShape,
    criteria: &'a Criteria,
    transactions: u32,
    work: &'a Work,
    sink: S,
    /// Itemsets wait here for a few turns, while the counts that they need are fetched from memory.
    waiting: [Waiting; WAITING],
    arrived: usize,
    /// The itemset whose rules are being derived.
    items: Stack,
    splits: Vec<Split>,
    effort: usize,
    vector: Vector,
}

const WAITING: usize = 4;

#[derive(Clone, Copy, Default)]
struct Waiting {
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
    /// With a higher count, the antecedent would make the confidence too low, or the rule of no use to the sink.
    most_antecedent: u32,
}

impl<'a, Counts: SubsetCounts, S: RuleSink> Deriver<'a, Counts, S> {
    pub fn new(
        subsets: Counts,
        shape: &'a RuleShape,
        criteria: &'a Criteria,
        transactions: u32,
        work: &'a Work,
        sink: S,
    ) -> Self {
        let (waiting, arrived, items, splits, effort, vector) = Default::default();
        Self {
            subsets,
            shape,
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
        let (subsets, turn) = (&self.subsets, self.arrived % WAITING);
        let (key, next) = (subsets.key(items), &mut self.waiting[turn]);
        self.items.set(&next.items[..next.length]);
        let (due_count, due_key) = (next.count, next.key);
        (next.length, next.count, next.key) = (items.len(), count, key);
        for (own, &item) in next.items.iter_mut().zip(items) {
            *own = item;
            subsets.prefetch(key.wrapping_sub(subsets.item_key(item)));
        }
        self.arrived += 1;
        if self.items.is_empty() { Ok(()) } else { self.derive(due_count, due_key) }
    }

    #[inline(always)]
    fn derive(&mut self, count: u32, key: u64) -> Result<()> {
        let position = |item: &Item| self.items.iter().position(|own| own == item);
        let positions = |side: &[Item]| side.iter().filter_map(position).fold(0, |mask, at| mask | 1 << at);
        let (left, right) = (positions(&self.shape.antecedent), positions(&self.shape.consequent));
        let free = Split { consequent: left | right, ..Split::default() }.antecedent(self.items.len());
        let sizes = self.shape.consequent_sizes(self.items.len());
        let most_antecedent =
            self.criteria.min_confidence.largest_total(count).min(self.sink.most_antecedent(count));
        let whole = Whole { count, key, sizes, most_antecedent };
        let right_key = self.subsets.key(&self.shape.consequent);
        if sizes.least > sizes.most || most_antecedent < count {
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
        self.subsets.item_key(self.items[bit.trailing_zeros() as usize])
    }

    /// Adds each of the `free` items alone to the consequent, keeps the rules that meet everything, and
    /// gives the items with which the confidence holds.
    #[inline(always)]
    fn try_each(&mut self, whole: &Whole, right: u32, right_key: u64, free: u32) -> Result<u32> {
        let (items, first) = (&*self.items, self.splits.len());
        let (mut end, mut confident) = (first, 0);
        self.splits.resize(first + free.count_ones() as usize, Split::default());
        for bit in bits(free) {
            let (consequent, key) = (right | bit, right_key.wrapping_add(self.key_at(bit)));
            let mut split = Split {
                consequent,
                antecedent_count: 0,
                consequent_count: self.subsets.count(items, consequent, key)?,
            };
            split.antecedent_count =
                self.subsets.count(items, split.antecedent(items.len()), whole.key.wrapping_sub(key))?;
            let is_confident = split.antecedent_count <= whole.most_antecedent;
            self.splits[end] = split;
            end += usize::from(is_confident);
            confident |= select_unpredictable(is_confident, bit, 0);
        }
        if right.count_ones() as usize + 1 < whole.sizes.least {
            end = first;
        } else if !self.criteria.need_only_confidence() || self.shape.limits.is_some() {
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
        let Self { subsets, items, criteria, effort, work, .. } = self;
        let rule = split.contingency(whole.count, self.transactions);
        let (left, right) =
            (Split::side(split.antecedent(items.len()), items), Split::side(split.consequent, items));
        if self.shape.limits.as_ref().is_some_and(|limits| !limits.allow(left, right))
            || !criteria.admit_cheap(items, split, rule)
        {
            return Ok(false);
        }
        Ok(!criteria.are_costly()
            || self.sink.may_want(rule, items.len())
                && criteria.admit_costly(subsets, items, split, rule, || spend(effort, 2, work))?)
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

impl<Counts: SubsetCounts, S: RuleSink> Sink for Deriver<'_, Counts, S> {
    fn group(&mut self, group: Group) -> Result<()> {
        if group.lengths.most > 32 {
            return Err(Code::TooManyResults.because("An itemset of more than 32 items has too many rules"));
        }
        let count = group.count;
        group.expand(|items| {
            self.vector.run(
                #[inline(always)]
                || self.arrive(items, count),
            )
        })
    }

    fn value_floor(&self) -> i64 {
        self.sink.least_value()
    }
}
