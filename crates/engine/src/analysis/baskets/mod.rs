//! Counts what shares a basket with what. Insights and recommendations both stand on this.
//!
//! A [`Tally`] takes one item, or a few, and counts every partner in one flat array, so no table of
//! all pairs ever exists. Outsized baskets are set aside: they would cost the square of their size,
//! and say little about any one pair.

mod bits;
mod lists;
mod sizes;
mod tally;

pub use sizes::{CLASSES, Histogram, Sizes};
pub use tally::Tally;

use crate::dataset::{Covers, Item, Rows, View};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use bits::Bits;
use lists::Lists;

/// The ordinary baskets of a view, indexed by item.
pub struct Baskets<'a> {
    pub view: &'a View<'a>,
    pub work: &'a Work,
    pub sizes: Sizes,
    /// For each item, the number of ordinary baskets that hold it.
    pub counts: Buffer<u32>,
    layout: Layout<'a>,
    /// The outsized baskets, with only the items that ordinary ones hold too.
    outsized: Covers,
}

enum Layout<'a> {
    Lists(Lists<'a>),
    Bits(Bits),
}

impl<'a> Baskets<'a> {
    pub fn new(view: &'a View<'a>, work: &'a Work) -> Result<Self> {
        let (rows, account) = (view.rows(), work.account());
        let sizes = Sizes::of(rows);
        let mut counts = Buffer::collect(account, view.counts().iter().copied())?;
        let mut outsized = Rows::new(account)?;
        for row in rows.iter().filter(|row| row.len() > sizes.limit) {
            work.check()?;
            row.iter().for_each(|&item| counts[item as usize] -= 1);
            outsized.push(row.iter().copied())?;
        }
        let shared = (0..counts.len() as Item).filter(|&item| is_shared(view, &counts, item));
        let outsized = Covers::new(&outsized, counts.len(), shared, work)?;

        // Both costs are in additions to a counter.
        let width = counts.iter().filter(|&&count| count > 0).count() as f64;
        let words: u32 = sizes.baskets.iter().map(|baskets| baskets.div_ceil(64)).sum();
        let layout = if 2.0 * width * width * f64::from(words) < sizes.sum(|size| size * (size + 16.0)) {
            Layout::Bits(Bits::new(rows, &sizes, &counts, work)?)
        } else {
            Layout::Lists(Lists::new(rows, sizes.limit, counts.len(), work)?)
        };
        Ok(Self { view, work, sizes, counts, layout, outsized })
    }

    /// The number of ordinary baskets.
    pub fn total(&self) -> u32 {
        self.sizes.baskets.iter().sum()
    }

    /// The sizes of the ordinary baskets that hold all of `items`.
    pub fn holding(&self, items: &[Item]) -> Result<Histogram> {
        match &self.layout {
            _ if items.is_empty() => Ok(self.sizes.baskets),
            Layout::Lists(lists) => lists.visit(items, self.work, |_, _| ()),
            Layout::Bits(bits) => bits.visit(items, self.work, |_, _| ()),
        }
    }

    /// A function that counts the outsized baskets that hold all of some items.
    pub fn outsized_counter(&self) -> impl FnMut(&[Item]) -> Result<u32> + Send {
        let mut intersection = self.outsized.intersection(self.work.account());
        move |items| {
            let indexed = items.iter().all(|&item| is_shared(self.view, &self.counts, item));
            if indexed { intersection.count(items) } else { Ok(0) }
        }
    }

    /// Tallies each item that `least` ordinary baskets hold, on every thread. What `visit` pushes
    /// comes back in non-empty runs, in the order of the items.
    pub fn each_item<T: Send>(
        &self,
        least: u32,
        visit: impl Fn(Item, &Tally, &mut Buffer<T>) -> Result<()> + Sync,
    ) -> Result<Vec<Buffer<T>>> {
        let width = self.counts.len();
        let step = width / 512 + 1;
        let start = || Ok((Tally::new(self)?, Vec::new()));
        let states = self.work.share((0..width).step_by(step), start, |(tally, runs), first| {
            let mut run = Buffer::new(self.work.account());
            for item in (first..width.min(first + step)).filter(|&item| self.counts[item] >= least) {
                tally.count(&[item as Item])?;
                visit(item as Item, tally, &mut run)?;
            }
            run.shrink_to_fit();
            runs.push((first, run));
            Ok(())
        })?;
        let mut runs: Vec<_> = states.into_iter().flat_map(|(_, runs)| runs).collect();
        runs.sort_unstable_by_key(|(first, _)| *first);
        Ok(runs.into_iter().map(|(_, run)| run).filter(|run| !run.is_empty()).collect())
    }
}

/// Whether both ordinary and outsized baskets hold `item`.
fn is_shared(view: &View, ordinary: &[u32], item: Item) -> bool {
    (1..view.counts()[item as usize]).contains(&ordinary[item as usize])
}
