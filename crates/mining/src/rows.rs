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
        &self.items[self.span(position)]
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

    /// The rows at `positions`.
    pub fn select(&self, positions: &[u32], work: &Work) -> Result<Self> {
        self.gather(positions, work, || Ok(()), |(), row, into| into.push(row.iter().copied()))
    }

    /// The same, with each item replaced by its number in `numbers` and held once. A number from `width` up drops it.
    pub fn select_as(&self, positions: &[u32], numbers: &[Item], width: usize, work: &Work) -> Result<Self> {
        // For each number, the last of this thread's rows that held it.
        let start = || Ok((Buffer::filled(work.account(), 0u32, width + 1)?, 0, Buffer::new(work.account())));
        self.gather(positions, work, start, |(last_rows, current, kept), row, into| {
            *current += 1;
            last_rows[width] = *current;
            let (kept, mut len) = (kept.scratch(row.len())?, 0);
            for &item in row {
                kept[len] = numbers[item as usize];
                len += usize::from(
                    std::mem::replace(&mut last_rows[width.min(kept[len] as usize)], *current) != *current,
                );
            }
            into.push(kept[..len].iter().copied())
        })
    }

    /// Lets `copy` add a row for each of those at `positions`, on every thread.
    fn gather<State: Send>(
        &self,
        positions: &[u32],
        work: &Work,
        start: impl Fn() -> Result<State> + Sync,
        copy: impl Fn(&mut State, &[Item], &mut Self) -> Result<()> + Sync,
    ) -> Result<Self> {
        let (account, runs) = (work.account(), positions.chunks(1 << 14).enumerate());
        let done = work.share(
            runs,
            || Ok((start()?, Vec::new())),
            |(state, done), (at, run)| {
                let mut rows = Self::new(account)?;
                rows.items.reserve(run.iter().map(|&position| self.span(position as usize).len()).sum())?;
                run.iter().try_for_each(|&position| copy(state, self.get(position as usize), &mut rows))?;
                done.push((at, rows));
                Ok(())
            },
        )?;
        let mut runs: Vec<_> = done.into_iter().flat_map(|(_, done)| done).collect();
        runs.sort_unstable_by_key(|(at, _)| *at);
        let mut starts = Buffer::with_capacity(account, positions.len() + 1)?;
        let mut items =
            Buffer::with_capacity(account, runs.iter().map(|(_, rows)| rows.occurrences()).sum())?;
        starts.push(0)?;
        for (_, rows) in runs {
            starts.extend(rows.starts[1..].iter().map(|end| items.len() as u32 + end))?;
            items.extend_from_slice(&rows.items)?;
        }
        Ok(Self { starts, items })
    }

    /// Where the items of one row lie among all the occurrences.
    #[inline]
    pub fn span(&self, position: usize) -> Range<usize> {
        self.starts[position] as usize..self.starts[position + 1] as usize
    }

    /// Cuts a list with an entry for each occurrence into those of every `run` rows.
    pub fn split_runs<'a, T>(&self, mut list: &'a mut [T], run: usize) -> Vec<&'a mut [T]> {
        let size = |first: usize| (self.starts[self.len().min(first + run)] - self.starts[first]) as usize;
        (0..self.len()).step_by(run).filter_map(|first| list.split_off_mut(..size(first))).collect()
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
