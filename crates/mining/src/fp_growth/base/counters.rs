//! Counting the ranks in the rows of one branch of a wide base.

use super::filter::FrequencyFilter;
use crate::vector::{END, Vector};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;

/// Each array has a slot for [`END`], and then one for each rank. They are all zero between branches.
pub struct RankCounters {
    counts: Buffer<u32>,
    /// For a branch of at most 64 rows: a bit for each row that has the rank.
    words: Buffer<u64>,
    /// The ranks that have become frequent.
    reached: Buffer<u32>,
}

#[inline(always)]
fn slot(cell: u32) -> usize {
    cell.wrapping_sub(END) as usize
}

/// Zeroes the `slots` that `cells` have touched.
#[inline(always)]
fn clear<T: Copy + Default>(slots: &mut [T], cells: &[u32]) {
    if size_of_val(slots) <= 32 * cells.len() {
        slots.fill(T::default());
    } else {
        for &cell in cells {
            slots[slot(cell)] = T::default();
        }
    }
}

impl RankCounters {
    pub fn new(account: &Account) -> Self {
        Self { counts: Buffer::new(account), words: Buffer::new(account), reached: Buffer::new(account) }
    }

    /// Lets `count` add to the counters of the ranks, then keeps the frequent ones.
    pub fn count_with(&mut self, filter: FrequencyFilter, count: impl FnOnce(&mut [u32])) -> Result<()> {
        let counts = &mut self.counts.scratch(filter.width() + 1)?[1..];
        count(counts);
        filter.keep_frequent(|rank| counts[rank]);
        counts.fill(0);
        Ok(())
    }

    /// Counts the ranks in `cells`, and keeps the frequent ones.
    #[inline(always)]
    pub fn count_cells(&mut self, filter: FrequencyFilter, cells: &[u32], vector: Vector) -> Result<()> {
        let (width, least) = (filter.width(), filter.min_count());
        let counts = self.counts.scratch(width + 65)?;
        let mut count = |cell| {
            counts[slot(cell)] += 1;
            counts[slot(cell)] == least
        };
        if width <= 8 * cells.len() {
            for &cell in cells {
                count(cell);
            }
            filter.keep_counted(&counts[1..], vector);
        } else {
            let frequent = reaching(cells, width, &mut self.reached, count)?;
            filter.keep(frequent, |rank| counts[rank + 1]);
        }
        clear(counts, cells);
        Ok(())
    }

    /// The same for at most 64 rows. It leaves each frequent rank's tidset in `tidsets`, so that the rows need
    /// not be read again.
    #[inline(always)]
    pub fn mark_cells(
        &mut self,
        filter: FrequencyFilter,
        cells: &[u32],
        tidsets: &mut Buffer<u64>,
        vector: Vector,
    ) -> Result<()> {
        let (width, least, mut row) = (filter.width(), filter.min_count(), 1u64);
        let (words, tidsets) = (self.words.scratch(width + 65)?, tidsets.scratch(width)?);
        let mut mark = |cell| {
            words[slot(cell)] |= row;
            row <<= u32::from(cell == END);
            words[slot(cell)].count_ones() == least
        };
        let mut save = |rank: usize, word: u64| {
            tidsets[rank] = word;
            word.count_ones()
        };
        if width <= 4 * cells.len() {
            for &cell in cells {
                mark(cell);
            }
            filter.keep_marked(
                #[inline(always)]
                |first| vector.compare_words(&words[first + 1..][..64], u64::MAX, least).0,
                |rank| save(rank, words[rank + 1]),
            );
        } else {
            let frequent = reaching(cells, width, &mut self.reached, mark)?;
            filter.keep(frequent, |rank| save(rank, words[rank + 1]));
        }
        clear(words, cells);
        Ok(())
    }
}

/// The cells at which `add` says that their rank has just become frequent. With few cells, this beats visiting
/// every one of `width` counters afterwards.
#[inline(always)]
fn reaching<'a>(
    cells: &[u32],
    width: usize,
    room: &'a mut Buffer<u32>,
    mut add: impl FnMut(u32) -> bool,
) -> Result<&'a [u32]> {
    let (reached, mut len) = (room.scratch(width + 2)?, 0);
    for &cell in cells {
        reached[len] = cell;
        len += usize::from(add(cell));
    }
    Ok(&reached[..len])
}
