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

    /// Replaces each item with its number in `numbers`.
    pub fn renumber(&mut self, numbers: &[Item]) {
        self.items.iter_mut().for_each(|item| *item = numbers[*item as usize]);
    }

    /// The rows at `positions`, with only the items that are kept.
    pub fn select(
        &self,
        positions: &[u32],
        is_kept: impl Fn(Item) -> bool + Sync,
        work: &Work,
    ) -> Result<Self> {
        const RUN: usize = 1 << 14;
        let kept =
            |position: &u32| self.get(*position as usize).iter().copied().filter(|&item| is_kept(item));
        let mut starts = Buffer::filled(work.account(), 0, positions.len() + 1)?;
        work.map(positions.chunks(RUN).zip(starts[1..].chunks_mut(RUN)), |(run, lengths)| {
            lengths
                .iter_mut()
                .zip(run)
                .for_each(|(length, position)| *length = kept(position).count() as u32);
            Ok(())
        })?;
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);

        let mut items = Buffer::filled(work.account(), 0, starts[positions.len()] as usize)?;
        let mut rest = &mut items[..];
        let tasks = positions.chunks(RUN).zip((0..).step_by(RUN)).map(|(run, first)| {
            let size = (starts[first + run.len()] - starts[first]) as usize;
            (run, rest.split_off_mut(..size).expect("the lengths add up"))
        });
        work.map(Vec::from_iter(tasks), |(run, slots)| {
            run.iter().flat_map(kept).enumerate().for_each(|(at, item)| slots[at] = item);
            Ok(())
        })?;
        Ok(Self { starts, items })
    }

    /// For each of `width` items, the number of rows that hold it.
    pub fn counts(&self, width: usize, work: &Work) -> Result<Buffer<u32>> {
        self.counts_in(0..self.len(), width, work)
    }

    pub(crate) fn counts_in(&self, rows: Range<usize>, width: usize, work: &Work) -> Result<Buffer<u32>> {
        let items = &self.items[self.starts[rows.start] as usize..self.starts[rows.end] as usize];
        let zeros = || Buffer::filled(work.account(), 0, width);
        let mut parts = work.share(items.chunks(1 << 18), zeros, |counts, items| {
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
