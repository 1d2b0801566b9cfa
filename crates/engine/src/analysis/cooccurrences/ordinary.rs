//! The ordinary baskets of a view.

use super::sizes::{CLASSES, Histogram, Sizes, class_of};
use crate::dataset::Item;
use crate::view::View;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::{Intersection, ItemIndex};
use std::hint::black_box;
use std::sync::Arc;

/// The baskets of a view, with the outsized ones set aside.
pub struct Cooccurrences<'a> {
    pub view: &'a View,
    pub work: &'a Work,
    pub sizes: Sizes,
    /// For each item, the number of ordinary baskets that hold it.
    pub counts: Buffer<u32>,
    pub(super) index: Arc<ItemIndex>,
    /// For each class of size, a bit for each of its baskets. There are none where walking rows always costs less.
    pub(super) classes: Vec<(usize, Buffer<u64>)>,
    outsized: ItemIndex,
}

impl<'a> Cooccurrences<'a> {
    pub fn new(view: &'a View, work: &'a Work) -> Result<Self> {
        let (rows, account, sizes) = (view.rows(), work.account(), Sizes::of(view.rows()));
        let outsized =
            rows.iter().zip(0..).filter(|(row, _)| row.len() > sizes.limit).map(|(_, position)| position);
        let outsized = rows.select(&Buffer::collect(account, outsized)?, work)?;
        let mut counts = outsized.counts(view.counts().len(), work)?;
        let outsized = ItemIndex::new(&outsized, &counts, work)?;
        counts.iter_mut().zip(view.counts()).for_each(|(count, all)| *count = all - *count);

        let mut baskets =
            Self { view, work, sizes, counts, index: view.index(work)?, classes: Vec::new(), outsized };
        if baskets.is_dense(baskets.counts.iter().copied().max().unwrap_or(0)) {
            let words = |&baskets: &u32| if baskets > 0 { rows.len().div_ceil(64) } else { 0 };
            let classes =
                baskets.sizes.baskets.iter().map(|baskets| Buffer::filled(account, 0, words(baskets)));
            let mut classes = classes.collect::<Result<Vec<_>>>()?;
            for (position, row) in rows.iter().enumerate().filter(|(_, row)| row.len() <= baskets.sizes.limit)
            {
                classes[class_of(row.len())][position / 64] |= 1 << (position % 64);
            }
            baskets.classes = classes.into_iter().enumerate().filter(|(_, bits)| !bits.is_empty()).collect();
        }
        Ok(baskets)
    }

    /// Whether the partners in so many `baskets` are found sooner by comparing bit sets than by walking the rows.
    pub(super) fn is_dense(&self, baskets: u32) -> bool {
        let (rows, classes) =
            (self.view.rows(), self.sizes.baskets.iter().filter(|&&baskets| baskets > 0).count());
        let row_cost = 16 + rows.occurrences() / rows.len().max(1);
        classes * self.index.overlaps_cost() < baskets as usize * row_cost
    }

    /// Shows `visit` each ordinary basket that holds all of `given`, with its class, and returns their sizes.
    #[inline]
    pub(super) fn visit(
        &self,
        holders: &mut Intersection,
        given: &[Item],
        mut visit: impl FnMut(&[Item], usize),
    ) -> Result<Histogram> {
        let (rows, mut sizes) = (self.view.rows(), [0; CLASSES]);
        holders.each_run(given, |positions| {
            // The baskets lie far apart. Touching a run of them first lets its cache misses overlap.
            let (mut run, mut touched) = ([&[][..]; Intersection::RUN], 0);
            for (row, &position) in run.iter_mut().zip(positions) {
                *row = rows.get(position as usize);
                touched ^= row[0] ^ row[row.len() - 1];
            }
            black_box(touched);
            for row in run[..positions.len()].iter().filter(|row| row.len() <= self.sizes.limit) {
                let class = class_of(row.len());
                sizes[class] += 1;
                visit(row, class);
            }
            Ok(())
        })?;
        Ok(sizes)
    }

    /// The number of ordinary baskets.
    pub fn total(&self) -> u32 {
        self.sizes.baskets.iter().sum()
    }

    /// The sizes of the ordinary baskets that hold all of `items`.
    pub fn holding(&self, items: &[Item]) -> Result<Histogram> {
        if items.is_empty() {
            return Ok(self.sizes.baskets);
        }
        let (rows, mut sizes) = (self.view.rows(), [0; CLASSES]);
        self.index.intersection(self.work).each_run(items, |positions| {
            let lengths = positions.iter().map(|&position| rows.get(position as usize).len());
            lengths
                .filter(|&length| length <= self.sizes.limit)
                .for_each(|length| sizes[class_of(length)] += 1);
            Ok(())
        })?;
        Ok(sizes)
    }

    /// A function that counts the outsized baskets that hold all of some items.
    pub fn outsized_counter(&self) -> impl FnMut(&[Item]) -> Result<u32> + Send {
        let mut intersection = self.outsized.intersection(self.work);
        move |items| intersection.count(items)
    }
}
