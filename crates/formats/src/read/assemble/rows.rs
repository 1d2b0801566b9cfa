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
    let unseen =
        || Ok((Buffer::filled(work.account(), Seen::default(), width)?, Buffer::new(work.account())));
    let seen = work.share(&mut batches, unseen, |(seen, marks), batch| {
        batch.drop_repeats(seen, marks.scratch(batch.items.len() + 1)?);
        Ok(())
    })?;
    let total = |item: usize| seen.iter().map(|(seen, _)| seen[item].rows).sum();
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
    /// A number, from 1, for the last row that held the item.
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
    /// Marking where rows begin leaves one loop over the items, with no branch to mispredict at the end of each row.
    fn drop_repeats(&mut self, seen: &mut [Seen], begins_row: &mut [bool]) {
        begins_row.fill(false);
        self.ends.iter().for_each(|end| begins_row[(end - self.start) as usize] = true);
        begins_row[0] = true;
        let (mut row, mut repeats) = (self.first_row, 0);
        for (item, &begins_row) in self.items.iter_mut().zip(&*begins_row) {
            row += u32::from(begins_row);
            let seen = &mut seen[*item as usize];
            if seen.last_row == row {
                std::hint::cold_path();
                (*item, repeats) = (NOTHING, repeats + 1);
            } else {
                *seen = Seen { last_row: row, rows: seen.rows + 1 };
            }
        }
        self.kept = self.items.len() as u32 - repeats;
        if repeats == 0 {
            return;
        }
        let (mut kept, mut next) = (0, 0);
        for end in self.ends.iter_mut() {
            for at in std::mem::replace(&mut next, *end - self.start)..next {
                self.items[kept] = self.items[at as usize];
                kept += usize::from(self.items[kept] != NOTHING);
            }
            *end = self.start + kept as u32;
        }
    }
}
