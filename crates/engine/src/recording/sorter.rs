//! Sorting only what is asked for. A page is found by scanning the held results, and only the rows
//! that rank near it are spelled out and compared by name.

use super::cutoff::Cutoff;
use super::improvements::Improvements;
use super::recorder::Recorder;
use super::set::ResultSet;
use super::window::Window;
use crate::dataset::Item;
use crate::query::{Rank, Sort, SortKey};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Sink, Stack, Tier};
use hashbrown::HashMap;
use std::ops::Range;

/// Ranks held results in one order.
#[derive(Clone, Copy)]
pub struct Sorter<'a> {
    pub held: &'a ResultSet,
    pub sort: Sort,
    pub transactions: u32,
    /// Present when the key needs them.
    pub improvements: Option<&'a Improvements>,
    pub work: &'a Work,
}

impl Sorter<'_> {
    /// A window that covers the non-empty `range`, and usually some of what follows.
    pub fn window(self, range: Range<usize>) -> Result<Window> {
        if range.end <= 1 << 15 {
            return self.collect(Rank::FIRST, Rank::LAST, 4 * range.end);
        }
        // A sample of the ranks brackets the range. The scan counts what comes before, so a miss shows.
        let stride = self.held.total().div_ceil(1 << 17);
        let start = || Ok(Sampler { stride, due: 0, ranks: Buffer::new(self.work.account()) });
        let mut sample = Buffer::new(self.work.account());
        self.scan(start)?.iter().try_for_each(|part| sample.extend_from_slice(&part.ranks))?;
        sample.sort_unstable();
        let mut margin = 2 * sample.len().isqrt() + 1;
        loop {
            let low = (range.start / stride)
                .checked_sub(margin)
                .and_then(|at| sample.get(at))
                .unwrap_or(&Rank::FIRST);
            let high = sample.get((range.end + (1 << 15)) / stride + margin).unwrap_or(&Rank::LAST);
            let window = self.collect(*low, *high, usize::MAX / 2)?;
            if window.covers(&range) {
                return Ok(window);
            }
            margin *= 4;
        }
    }

    /// The first `keep` of the results that rank from `low` to `high`.
    fn collect(self, low: Rank, high: Rank, keep: usize) -> Result<Window> {
        let account = self.work.account();
        let mut parts =
            self.scan(|| Ok(Gatherer { low, high, keep, window: Window::new(account), account }))?;
        let mut all = parts.swap_remove(0).window;
        parts.into_iter().try_for_each(|part| all.join(&part.window))?;
        all.sort(keep, self.work)?;
        Ok(all)
    }

    fn scan<V: Visitor>(self, start: impl Fn() -> Result<V> + Sync) -> Result<Vec<V>> {
        let parts = self.held.share(
            self.work,
            || Ok(Ranker { sorter: self, visitor: start()? }),
            |scan, stretch| {
                let is_past =
                    self.sort == Sort::BY_COUNT && self.sort.of_tier(stretch.best) > scan.visitor.high();
                if is_past { Ok(()) } else { stretch.replay(scan) }
            },
        )?;
        Ok(parts.into_iter().map(|scan| scan.visitor).collect())
    }
}

/// Only the first `wanted` results in the order of their counts.
pub fn most_frequent(held: ResultSet, wanted: usize, work: &Work) -> Result<ResultSet> {
    if held.total() <= wanted {
        return Ok(held);
    }
    let sorter = Sorter { held: &held, sort: Sort::BY_COUNT, transactions: 0, improvements: None, work };
    let cutoff = Cutoff::new(wanted, true);
    for Census(tiers) in sorter.scan(|| Ok(Census(HashMap::new())))? {
        cutoff.raise(tiers.into_iter());
    }
    let last = cutoff.floor();
    let better = held.above(Tier(last.0 - 1), work)?;
    let rank = Sort::BY_COUNT.of_tier(last);
    let (ties, mut recorder) = (sorter.collect(rank, rank, wanted - better.total())?, Recorder::new(work));
    ties.replay(ties.range(), &mut recorder)?;
    ResultSet::new(better.into_parts().into_iter().chain([recorder]).collect())
}

trait Visitor: Send {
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

/// How many results each tier has.
struct Census(HashMap<Tier, u64>);

impl Visitor for Census {
    #[inline(always)]
    fn meet(&mut self, rank: Rank, size: usize) -> Result<bool> {
        *self.0.entry(rank.1).or_default() += size as u64;
        Ok(false)
    }
}

struct Sampler {
    stride: usize,
    due: usize,
    ranks: Buffer<Rank>,
}

impl Visitor for Sampler {
    #[inline(always)]
    fn meet(&mut self, rank: Rank, size: usize) -> Result<bool> {
        self.due += size;
        while self.due >= self.stride {
            self.due -= self.stride;
            self.ranks.push(rank)?;
        }
        Ok(false)
    }
}

struct Gatherer<'a> {
    low: Rank,
    high: Rank,
    keep: usize,
    window: Window,
    account: &'a Account,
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
            self.high = self.window.thin(self.keep, self.account)?;
        }
        Ok(())
    }
}

struct Ranker<'a, V> {
    sorter: Sorter<'a>,
    visitor: V,
}

impl<V: Visitor> Sink for Ranker<'_, V> {
    #[inline(always)]
    fn group(&mut self, mut group: Group) -> Result<()> {
        for length in group.lengths.least..group.lengths.most + 1 {
            let rank = self.sorter.sort.of_tier(Tier::new(group.count, length));
            let part = group.of_length(length);
            if rank <= self.visitor.high() && self.visitor.meet(rank, part.size() as usize)? {
                part.expand(|items| self.visitor.take(rank, items, Split::default()))?;
            }
        }
        Ok(())
    }
}

impl<V: Visitor> RuleSink for Ranker<'_, V> {
    #[inline(always)]
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        let Sorter { sort, transactions, improvements, work, .. } = self.sorter;
        let tier = Tier::new(count, items.len());
        for &split in splits {
            let rule = split.contingency(count, transactions);
            let rank = match (sort.key, improvements) {
                (SortKey::Measure(measure), _) => sort.of_measure(measure.of(rule), tier),
                (SortKey::Improvement, Some(improvements)) => {
                    sort.of_measure(improvements.of(items, split, rule, work)?, tier)
                }
                _ => sort.of_tier(tier),
            };
            if rank <= self.visitor.high() && self.visitor.meet(rank, 1)? {
                self.visitor.take(rank, items, split)?;
            }
        }
        Ok(())
    }
}
