//! The value of any itemset: the sum of its own items' values over the rows that hold all of it.

use crate::index::{Cover, ItemIndex};
use crate::intersection::{Intersection, Word, gallop};
use crate::rows::{Item, Rows};
use crate::vector::Vector;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::sync::Arc;

/// An [`ItemIndex`], with each item's value in each row of its cover.
pub struct ValueIndex {
    index: Arc<ItemIndex>,
    /// Where each item's values start in `values`, which has them in the order of their rows.
    starts: Buffer<u32>,
    values: Buffer<i64>,
}

impl ValueIndex {
    /// `values` has one for each occurrence in `rows`, which `index` was made from.
    pub fn new(index: Arc<ItemIndex>, rows: &Rows, values: &[i64], work: &Work) -> Result<Self> {
        let mut total = 0;
        let ends = index.counts().iter().map(|count| {
            total += count;
            total
        });
        // Filling each list from its end leaves its cursor at its start.
        let mut starts = Buffer::collect(work.account(), ends)?;
        let mut by_item = Buffer::filled(work.account(), 0, values.len())?;
        for (items, values) in rows.parts().1.rchunks(1 << 18).zip(values.rchunks(1 << 18)) {
            work.check()?;
            for (&item, &value) in items.iter().zip(values).rev() {
                starts[item as usize] -= 1;
                by_item[starts[item as usize] as usize] = value;
            }
        }
        Ok(Self { index, starts, values: by_item })
    }

    /// The memory that it holds, with its item index.
    pub fn bytes(&self) -> usize {
        self.index.bytes() + self.starts.bytes() + self.values.bytes()
    }

    pub fn appraiser<'a>(&'a self, work: &'a Work) -> Appraiser<'a> {
        Appraiser { of: self, rows: self.index.intersection(work), items: Vec::new(), totals: Vec::new() }
    }

    /// The sum of an item's values in some rows that all hold it.
    #[inline(always)]
    fn total(&self, item: Item, rows: &[Word]) -> i64 {
        let (mut values, mut total) = (&self.values[self.starts[item as usize] as usize..], 0);
        match self.index.cover(item) {
            Cover::List(mut own) => {
                for &Word { index, bits } in rows {
                    values = &values[gallop(&mut own, |row| row / 64 < index).len()..];
                    let in_word = own.iter().take_while(|&&row| row / 64 == index).zip(values);
                    total += in_word.map(|(row, value)| value * (bits >> (row % 64) & 1) as i64).sum::<i64>();
                }
            }
            Cover::Bits(own) => {
                let mut passed = 0;
                for &Word { index, mut bits } in rows {
                    let before: u32 = own[passed..index as usize].iter().map(|word| word.count_ones()).sum();
                    (values, passed) = (&values[before as usize..], index as usize);
                    while bits != 0 {
                        total += values[(own[passed] & (bits - 1) & !bits).count_ones() as usize];
                        bits &= bits - 1;
                    }
                }
            }
        }
        total
    }
}

/// Works out values on one thread. Asking again about the same items costs nothing.
pub struct Appraiser<'a> {
    of: &'a ValueIndex,
    rows: Intersection<'a>,
    items: Vec<Item>,
    totals: Vec<i64>,
}

impl Appraiser<'_> {
    /// For each of `items`, the sum of its values in the rows that hold all of them.
    pub fn totals(&mut self, items: &[Item]) -> Result<&[i64]> {
        if self.items != items {
            self.items.clear();
            self.totals.clear();
            let (of, rows, totals) = (self.of, self.rows.intersect(items)?, &mut self.totals);
            Vector::default().run(
                #[inline(always)]
                || {
                    for &item in items {
                        totals.push(of.total(item, rows));
                    }
                },
            );
            self.items.extend(items);
        }
        Ok(&self.totals)
    }
}
