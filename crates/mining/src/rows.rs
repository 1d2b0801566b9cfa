//! Transactions as integers.

use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Code, Result};
use std::ops::Range;

/// An item's position among the dataset's names.
pub type Item = u32;

/// Rows of distinct items, each in no particular order: sorting them would slow every upload.
pub struct Rows {
    /// Where each row starts in `items`, and then where the last one ends.
    starts: Buffer<u32>,
    items: Buffer<Item>,
}

impl Rows {
    pub fn new(account: &Account) -> Result<Self> {
        Ok(Self { starts: Buffer::filled(account, 0, 1)?, items: Buffer::new(account) })
    }

    /// `starts` holds where each row starts in `items`, and then `items.len()`.
    pub fn from_parts(starts: Buffer<u32>, items: Buffer<Item>) -> Self {
        assert_eq!(starts.last().map(|&end| end as usize), Some(items.len()));
        Self { starts, items }
    }

    /// The two arrays of [`Self::from_parts`].
    pub fn parts(&self) -> (&[u32], &[Item]) {
        (&self.starts, &self.items)
    }

    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = Item>) -> Result<()> {
        self.items.extend(row)?;
        let end = u32::try_from(self.items.len());
        self.starts
            .push(end.map_err(|_| Code::TooLarge.because("A dataset holds at most 2^32 item occurrences"))?)
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn occurrences(&self) -> usize {
        self.items.len()
    }

    pub fn bytes(&self) -> usize {
        self.starts.bytes() + self.items.bytes()
    }

    #[inline]
    pub fn get(&self, position: usize) -> &[Item] {
        &self.items[self.starts[position] as usize..self.starts[position + 1] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Item]> + Clone {
        self.range(0..self.len())
    }

    pub fn range(&self, rows: Range<usize>) -> impl ExactSizeIterator<Item = &[Item]> + Clone {
        self.starts[rows.start..=rows.end]
            .windows(2)
            .map(|ends| &self.items[ends[0] as usize..ends[1] as usize])
    }

    /// Runs of rows short enough to scan between two checks of the stop signal.
    pub fn batches(&self) -> Vec<Range<usize>> {
        const MOST: usize = 1 << 17;
        let (mut batches, mut start) = (Vec::new(), 0);
        while start < self.len() {
            let starts = &self.starts[start..self.len().min(start + MOST)];
            let end = start + starts.partition_point(|&at| ((at - starts[0]) as usize) < MOST);
            batches.push(start..end);
            start = end;
        }
        batches
    }

    /// For each of `width` items, the number of rows that hold it.
    pub fn counts(&self, width: usize, work: &Work) -> Result<Buffer<u32>> {
        let zeros = || Buffer::filled(work.account(), 0, width);
        let mut parts = work.share(self.items.chunks(1 << 18), zeros, |counts, items| {
            items.iter().for_each(|&item| counts[item as usize] += 1);
            Ok(())
        })?;
        let mut total = parts.swap_remove(0);
        for part in parts {
            total.iter_mut().zip(part.iter()).for_each(|(total, count)| *total += count);
        }
        Ok(total)
    }
}
