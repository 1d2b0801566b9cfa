//! Copies the transactions that pass a filter, with each product turned into its item.

use super::filter::Filter;
use crate::dataset::{Item, Level, Product, Rows};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// Rows in one task.
const RUN: usize = 1 << 14;

pub(super) struct Projection {
    pub rows: Rows,
    pub counts: Buffer<u32>,
    /// Where each row is in the dataset.
    pub positions: Buffer<u32>,
    /// For each product, its item or [`Level::NO_VALUE`].
    items: Buffer<Item>,
}

impl Projection {
    /// The transactions at `positions`.
    pub fn new(filter: &Filter, positions: Buffer<u32>, work: &Work) -> Result<Self> {
        let (dataset, account, width) = (filter.dataset(), work.account(), filter.names().len());
        let mut items = Buffer::collect(
            account,
            (0..dataset.names.len() as Product).map(|product| filter.level().of(product)),
        )?;
        let removed = &filter.conditions.removed;
        for (at, level) in
            filter.levels().iter().enumerate().filter(|(at, _)| removed.keys().any(|key| key.0 == *at))
        {
            let is_removed = |(product, _): &(Product, _)| removed.contains_key(&(at, level.of(*product)));
            (0..).zip(items.iter_mut()).filter(is_removed).for_each(|(_, item)| *item = Level::NO_VALUE);
        }
        let rows = dataset.rows.select_as(&positions, &items, width, work)?;
        Ok(Self { counts: rows.counts(width, work)?, rows, positions, items })
    }

    /// The positions of the transactions that `filter` admits.
    pub fn admitted(filter: &Filter, work: &Work) -> Result<Buffer<u32>> {
        let (dataset, account) = (filter.dataset(), work.account());
        let admitted = work.map(dataset.rows.batches(), |batch| {
            let admitted =
                batch.filter(|&position| filter.conditions.admit(dataset, filter.levels(), position));
            Buffer::collect(account, admitted.map(|position| position as u32))
        })?;
        let mut positions = Buffer::with_capacity(account, admitted.iter().map(|batch| batch.len()).sum())?;
        admitted.into_iter().try_for_each(|batch| positions.extend_from_slice(&batch))?;
        Ok(positions)
    }

    /// The value of each item in each row: the sum over its products, which have `values` in `products`.
    pub fn values(&self, products: &Rows, values: &[i64], work: &Work) -> Result<Buffer<i64>> {
        let mut sums = Buffer::filled(work.account(), 0, self.rows.occurrences())?;
        let runs = (0..).step_by(RUN).zip(self.rows.split_runs(&mut sums, RUN));
        let start = || Buffer::filled(work.account(), 0, self.counts.len());
        work.share(runs, start, |places, (first, mut sums)| {
            for (row, &position) in (first..).zip(&self.positions[first..]).take(RUN) {
                let (row, span) = (self.rows.get(row), products.span(position as usize));
                let own = sums.split_off_mut(..row.len()).expect("a run has a sum for each of its items");
                row.iter().zip(0u32..).for_each(|(&item, place)| places[item as usize] = place);
                for (&product, value) in products.get(position as usize).iter().zip(&values[span]) {
                    if let Some(&place) = places.get(self.items[product as usize] as usize) {
                        own[place as usize] += value;
                    }
                }
            }
            Ok(())
        })?;
        Ok(sums)
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.counts.bytes() + self.positions.bytes() + self.items.bytes()
    }
}
