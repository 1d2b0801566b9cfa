//! Which rows hold each item: the data in vertical form.

use crate::rows::{Item, Rows};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// For each item, its *cover*: the rows that hold it. A rare item has a list of them and a common one a bit
/// set, whichever is smaller, so the index takes at most four bytes for each occurrence.
pub struct ItemIndex {
    rows: usize,
    counts: Buffer<u32>,
    /// Where each item's list starts in `positions`, and then where the last one ends.
    starts: Buffer<u32>,
    positions: Buffer<u32>,
    /// The common items in ascending order, each with a bit set in `bits`.
    common: Buffer<Item>,
    /// For each item, its place in `common`, or [`RARE`].
    places: Buffer<u32>,
    bits: Buffer<u64>,
}

const RARE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub enum Cover<'a> {
    /// The rows, in ascending order.
    List(&'a [u32]),
    Bits(&'a [u64]),
}

impl ItemIndex {
    /// `counts` has, for each item, the number of `rows` that hold it.
    pub fn new(rows: &Rows, counts: &[u32], work: &Work) -> Result<Self> {
        let (account, words) = (work.account(), rows.len().div_ceil(64));
        let (mut starts, mut common) = (Buffer::filled(account, 0, counts.len() + 1)?, Buffer::new(account));
        let mut places = Buffer::filled(account, RARE, counts.len())?;
        for (item, &count) in counts.iter().enumerate() {
            let is_common = count > 0 && count as usize >= 2 * words;
            if is_common {
                places[item] = common.len() as u32;
                common.push(item as Item)?;
            }
            starts[item + 1] = starts[item] + if is_common { 0 } else { count };
        }

        // Each thread takes a run of rows. It needs a cursor for each item, so with many items there are fewer runs.
        let runs = work.threads().min(rows.occurrences() / (8 * counts.len() + (1 << 16)) + 1);
        let run_words = words.div_ceil(runs).max(1);
        let runs: Vec<_> = (0..rows.len())
            .step_by(64 * run_words)
            .map(|row| row..rows.len().min(row + 64 * run_words))
            .collect();
        let mut bits = Buffer::filled(account, 0, common.len() * words)?;
        let mut shares: Vec<Vec<&mut [u64]>> = runs.iter().map(|_| Vec::new()).collect();
        for set in bits.chunks_mut(words.max(1)) {
            shares.iter_mut().zip(set.chunks_mut(run_words)).for_each(|(share, part)| share.push(part));
        }
        let positions = Buffer::collect(account, (0..starts[counts.len()]).map(|_| AtomicU32::new(0)))?;
        let tasks = runs.iter().zip(shares).zip(cursors(rows, &runs, &starts, work)?);
        work.map(tasks, |((run, mut sets), mut cursors)| {
            for (offset, row) in rows.range(run.clone()).enumerate() {
                if offset % (1 << 14) == 0 {
                    work.check()?;
                }
                for &item in row {
                    if let Some(set) = sets.get_mut(places[item as usize] as usize) {
                        set[offset / 64] |= 1 << (offset % 64);
                    } else {
                        let cursor = &mut cursors[item as usize];
                        positions[*cursor as usize].store((run.start + offset) as u32, Relaxed);
                        *cursor += 1;
                    }
                }
            }
            Ok(())
        })?;
        Ok(Self {
            rows: rows.len(),
            counts: Buffer::collect(account, counts.iter().copied())?,
            positions: positions.map(AtomicU32::into_inner),
            starts,
            common,
            places,
            bits,
        })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.counts.bytes()
            + self.starts.bytes()
            + self.positions.bytes()
            + self.common.bytes()
            + self.places.bytes()
            + self.bits.bytes()
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    /// For each item, the number of rows that hold it.
    pub(crate) fn counts(&self) -> &[u32] {
        &self.counts
    }

    #[inline]
    pub(crate) fn cover(&self, item: Item) -> Cover<'_> {
        let (item, words) = (item as usize, self.rows.div_ceil(64));
        match self.places[item] {
            RARE => Cover::List(&self.positions[self.starts[item] as usize..self.starts[item + 1] as usize]),
            place => Cover::Bits(&self.bits[place as usize * words..][..words]),
        }
    }

    /// The rows that hold `item`, from the last to the first.
    pub fn latest(&self, item: Item) -> impl Iterator<Item = u32> {
        let (list, words) = match self.cover(item) {
            Cover::List(list) => (list, &[][..]),
            Cover::Bits(words) => (&[][..], words),
        };
        let set = words.iter().enumerate().rev().flat_map(|(index, &(mut word))| {
            std::iter::from_fn(move || {
                let bit = word.checked_ilog2()?;
                word ^= 1 << bit;
                Some(64 * index as u32 + bit)
            })
        });
        list.iter().rev().copied().chain(set)
    }

    /// What [`Intersection::overlaps`](crate::Intersection::overlaps) costs, in additions to a counter.
    pub fn overlaps_cost(&self) -> usize {
        self.bits.len() / 2 + self.positions.len() + 4 * self.counts.len()
    }
}

/// For each run of rows, where in the lists it starts to write each item.
fn cursors(rows: &Rows, runs: &[Range<usize>], starts: &[u32], work: &Work) -> Result<Vec<Buffer<u32>>> {
    let mut cursors = vec![Buffer::collect(work.account(), starts.iter().copied())?];
    for run in &runs[..runs.len().saturating_sub(1)] {
        let mut next = rows.counts_in(run.clone(), starts.len(), work)?;
        next.iter_mut()
            .zip(&*cursors[cursors.len() - 1])
            .for_each(|(next, start)| *next = next.wrapping_add(*start));
        cursors.push(next);
    }
    Ok(cursors)
}
