//! Sorting only what is asked for. A page is found by scanning the held results, and only the rows
//! that rank near it are spelled out and compared by name.

use super::cutoff::Cutoff;
use super::measurer::{Context, Sources};
use super::ranker::{Gatherer, Ranker, Visitor};
use super::recorder::Recorder;
use super::set::ResultSet;
use super::window::Window;
use crate::query::{Rank, Sort};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::Tier;
use hashbrown::HashMap;
use std::ops::Range;

/// Ranks held results in one order.
#[derive(Clone, Copy)]
pub struct Sorter<'a> {
    pub held: &'a ResultSet,
    pub sort: Sort,
    /// Those that the key needs.
    pub sources: &'a Sources,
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
        Gatherer::join(self.scan(|| Ok(Gatherer::new(low, high, keep, self.work)))?, keep, self.work)
    }

    fn scan<V: Visitor>(self, start: impl Fn() -> Result<V> + Sync) -> Result<Vec<V>> {
        let parts = self.held.share(
            self.work,
            || Ok(Ranker { sort: self.sort, measurer: self.sources.measurer(self.work), visitor: start()? }),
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
pub fn most_frequent(held: ResultSet, wanted: usize, context: &Context, work: &Work) -> Result<ResultSet> {
    if held.total() <= wanted {
        return Ok(held);
    }
    let sources = Sources::for_ranking(context, None, None);
    let sorter = Sorter { held: &held, sort: Sort::BY_COUNT, sources: &sources, work };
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
