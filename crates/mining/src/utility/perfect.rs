//! Itemsets that add only perfect extensions to a prefix. They all have the same rows, so each item adds
//! a fixed amount, the best that a choice can lead to is known exactly, and no row is read again.

use super::extensions::ValuedExtensions;
use super::reporter::Reporter;
use crate::report::Lengths;
use crate::rows::Item;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use std::cmp::Reverse;

pub struct PerfectExtensions {
    count: u32,
    prefix_value: i64,
    /// How many of the items a result takes.
    added: Lengths,
    /// Each item with what it adds, the most valuable first.
    items: Buffer<(Item, i64)>,
    /// What the first 0, 1, 2… items add together.
    sums: Buffer<i64>,
    /// How many items add more than nothing.
    positive: usize,
}

impl PerfectExtensions {
    pub fn new(account: &Account) -> Self {
        let (items, sums) = (Buffer::new(account), Buffer::new(account));
        Self { count: 0, prefix_value: 0, added: Lengths::ANY, items, sums, positive: 0 }
    }

    pub fn fill(&mut self, extensions: &ValuedExtensions, added: Lengths) -> Result<()> {
        (self.count, self.prefix_value, self.added) =
            (extensions.prefix.count, extensions.prefix.value, added);
        let gains = extensions.perfect().iter().map(|one| (one.item, one.totals.value - self.prefix_value));
        self.items.clear();
        self.items.extend(gains)?;
        self.items.sort_unstable_by_key(|&(_, gain)| Reverse(gain));
        self.positive = self.items.partition_point(|&(_, gain)| gain > 0);
        let sums = self.sums.scratch(self.items.len() + 1)?;
        self.items.iter().enumerate().for_each(|(at, (_, gain))| sums[at + 1] = sums[at] + gain);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The best value among the itemsets whose most valuable item is `first`, if there are any.
    pub fn best_from(&self, first: usize) -> Option<i64> {
        self.best_gain(0, first).map(|gain| self.prefix_value + gain)
    }

    /// The most that `next` and the items after it can add to `taken` items, if they can reach an allowed
    /// length. It only falls as `next` rises.
    #[inline(always)]
    fn best_gain(&self, taken: usize, next: usize) -> Option<i64> {
        let least = self.added.least.saturating_sub(taken).max(1);
        let most = (self.added.most - taken).min(self.items.len() - next);
        let more = self.positive.saturating_sub(next).max(least).min(most);
        (least <= most).then(|| self.sums[next + more] - self.sums[next])
    }

    /// Reports the results whose most valuable item is `first`. An item is taken only if it leads to a
    /// result, so the time follows their number. `pace` is called at every step.
    pub fn report_from(
        &self,
        first: usize,
        reporter: &mut Reporter,
        taken: &mut Buffer<usize>,
        mut pace: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let (length, mut next, mut value) = (reporter.prefix.items.len(), first, self.prefix_value);
        taken.clear();
        loop {
            if self.best_gain(taken.len(), next).is_some_and(|gain| value + gain >= reporter.min_value()) {
                pace()?;
                taken.push(next)?;
                reporter.prefix.items.push(self.items[next].0);
                value += self.items[next].1;
                if taken.len() >= self.added.least {
                    reporter.report(self.count, value)?;
                }
            } else if let Some(last) = taken.pop().filter(|&last| last != first) {
                reporter.prefix.items.truncate(length + taken.len());
                value -= self.items[last].1;
                next = last;
            } else {
                return Ok(());
            }
            next += 1;
        }
    }
}
