//! Transactions into a dataset's rows, which hold each item once.

use super::vocabulary::NOTHING;
use crate::read::notes::{Event, Tally};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::Rows;

/// How many groups or items are handled between two checks of the stop signal.
pub const STRIDE: usize = 1 << 17;

/// The rows, each item once in each, and for each of the `width` items how many rows hold it.
pub fn into_rows(
    mut starts: Buffer<u32>,
    mut all: Buffer<u32>,
    width: usize,
    tally: &mut Tally,
    work: &Work,
) -> Result<(Rows, Buffer<u32>)> {
    let (mut ends, mut items) = (&mut starts[1..], &mut all[..]);
    let (mut batches, mut start, mut row) = (Vec::new(), 0, 0);
    while !ends.is_empty() {
        let rows = ends.partition_point(|&end| ((end - start) as usize) < STRIDE).clamp(1, STRIDE);
        let ends = ends.split_off_mut(..rows).unwrap_or_default();
        let end = ends[rows - 1];
        let items = items.split_off_mut(..(end - start) as usize).unwrap_or_default();
        batches.push(Batch { ends, items, start, first_row: row, kept: 0 });
        (start, row) = (end, row + rows as u32);
    }
    let unseen = || Buffer::filled(work.account(), Seen::default(), width);
    let seen = work.share(&mut batches, unseen, |seen, batch| {
        batch.drop_repeats(seen);
        Ok(())
    })?;
    let total = |item: usize| seen.iter().map(|seen| seen[item].rows).sum();
    let mut counts = Buffer::collect(work.account(), (0..width).map(total))?;
    // Closes the gaps that repeats have left at the end of their batches.
    let (mut moves, mut kept) = (Vec::new(), 0);
    for batch in batches {
        if batch.start > kept {
            batch.ends.iter_mut().for_each(|end| *end -= batch.start - kept);
            moves.push((batch.start as usize..(batch.start + batch.kept) as usize, kept as usize));
        }
        kept += batch.kept;
    }
    moves.into_iter().for_each(|(from, to)| all.copy_within(from, to));
    tally.add(Event::RepeatedItem, all.len() - kept as usize);
    all.truncate(kept as usize);
    [&mut starts, &mut all, &mut counts].into_iter().for_each(Buffer::shrink_to_fit);
    Ok((Rows::from_parts(starts, all), counts))
}

#[derive(Clone, Copy, Default)]
struct Seen {
    /// The last row, from 1, that held the item.
    last_row: u32,
    rows: u32,
}

struct Batch<'a> {
    ends: &'a mut [u32],
    items: &'a mut [u32],
    /// Where `items` is among all items.
    start: u32,
    first_row: u32,
    kept: u32,
}

impl Batch<'_> {
    fn drop_repeats(&mut self, seen: &mut [Seen]) {
        let (mut rest, mut row_start, mut repeats) = (&mut *self.items, self.start, 0);
        for (end, row) in self.ends.iter_mut().zip(self.first_row + 1..) {
            for item in rest.split_off_mut(..(*end - row_start) as usize).unwrap_or_default() {
                let seen = &mut seen[*item as usize];
                if seen.last_row == row {
                    std::hint::cold_path();
                    (*item, repeats) = (NOTHING, repeats + 1);
                } else {
                    *seen = Seen { last_row: row, rows: seen.rows + 1 };
                }
            }
            row_start = std::mem::replace(end, *end - repeats);
        }
        self.kept = self.items.len() as u32 - repeats;
        if repeats > 0 {
            let mut kept = 0;
            for at in 0..self.items.len() {
                self.items[kept] = self.items[at];
                kept += usize::from(self.items[at] != NOTHING);
            }
        }
    }
}
