//! Gives each result its rank in one order, as it comes from a search or from a recording.

use super::measurer::Measurer;
use super::window::Window;
use crate::columns::Measures;
use crate::dataset::Item;
use crate::query::{Rank, Sort, SortKey};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Prefix, Sink, Stack, Tier};

/// Takes ranked results.
pub trait Visitor: Send {
    /// Nothing that ranks after this is of interest.
    fn high(&self) -> Rank {
        Rank::LAST
    }

    /// Meets `size` results of one rank, and says whether it wants them spelled out.
    fn meet(&mut self, rank: Rank, size: usize) -> Result<bool>;
    fn take(&mut self, _: Rank, _: &[Item], _: Split) -> Result<()> {
        Ok(())
    }
}

/// Keeps the first `keep` of the results that rank from `low` to `high`, and counts those before them.
pub struct Gatherer<'a> {
    low: Rank,
    high: Rank,
    keep: usize,
    window: Window,
    work: &'a Work,
}

impl Visitor for Gatherer<'_> {
    #[inline(always)]
    fn high(&self) -> Rank {
        self.high
    }

    #[inline(always)]
    fn meet(&mut self, rank: Rank, size: usize) -> Result<bool> {
        self.window.before += if rank < self.low { size } else { 0 };
        Ok((self.low <= rank) & (rank <= self.high))
    }

    fn take(&mut self, rank: Rank, items: &[Item], split: Split) -> Result<()> {
        self.window.push(rank, items, split)?;
        if self.window.range().len() > 2 * self.keep {
            self.work.check()?;
            self.high = self.window.thin(self.keep, self.work.account())?;
        }
        Ok(())
    }
}

impl<'a> Gatherer<'a> {
    pub(super) fn new(low: Rank, high: Rank, keep: usize, work: &'a Work) -> Self {
        Self { low, high, keep, window: Window::new(work.account()), work }
    }

    /// What all threads kept, in order.
    pub(super) fn join(parts: impl IntoIterator<Item = Self>, keep: usize, work: &Work) -> Result<Window> {
        let mut windows = parts.into_iter().map(|part| part.window);
        let mut all = windows.next().unwrap_or_else(|| Window::new(work.account()));
        windows.try_for_each(|window| all.join(&window))?;
        all.sort(keep, work).map(|()| all)
    }
}

/// A sink that ranks what it takes, for a visitor.
pub struct Ranker<'a, V> {
    pub(super) sort: Sort,
    pub(super) measurer: Measurer<'a>,
    pub(super) visitor: V,
}

impl<V: Visitor> Ranker<'_, V> {
    #[inline(always)]
    pub(super) fn rank(&self, measures: &Measures, length: usize) -> Rank {
        let tier = Tier::new(measures.counts.count, length);
        match self.sort.key.figure() {
            Some(figure) if self.sort.key != SortKey::Count => self.sort.of_amount(figure.of(measures), tier),
            _ => self.sort.of_tier(tier),
        }
    }

    #[inline(always)]
    fn offer(&mut self, items: &[Item], split: Split, measures: &Measures) -> Result<()> {
        let rank = self.rank(measures, items.len());
        if rank <= self.visitor.high() && self.visitor.meet(rank, 1)? {
            self.visitor.take(rank, items, split)
        } else {
            Ok(())
        }
    }

    fn itemset(&mut self, items: &[Item], count: u32, value: Option<i64>) -> Result<()> {
        let measures = self.measurer.itemset(items, count, value)?;
        self.offer(items, Split::default(), &measures)
    }
}

impl<V: Visitor> Sink for Ranker<'_, V> {
    #[inline(always)]
    fn group(&mut self, mut group: Group) -> Result<()> {
        let count = group.count;
        if self.sort.key == SortKey::Value {
            return group.expand(|items| self.itemset(items, count, None));
        }
        // The itemsets of one length rank alike, so they are spelled out only if they are wanted.
        for length in group.lengths.least..group.lengths.most + 1 {
            let rank = self.sort.of_tier(Tier::new(count, length));
            let part = group.of_length(length);
            if rank <= self.visitor.high() && self.visitor.meet(rank, part.size() as usize)? {
                part.expand(|items| self.visitor.take(rank, items, Split::default()))?;
            }
        }
        Ok(())
    }

    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        self.itemset(&prefix.items, count, Some(value))
    }
}

impl<V: Visitor> RuleSink for Ranker<'_, V> {
    #[inline(always)]
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        for &split in splits {
            let measures = self.measurer.rule(items, count, split)?;
            self.offer(items, split, &measures)?;
        }
        Ok(())
    }
}
