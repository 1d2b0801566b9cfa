//! The layout for sparse data: for each item, a list of the baskets that hold it.

use super::sizes::{CLASSES, Histogram, class_of};
use crate::dataset::{Item, Rows};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::hint::black_box;
use std::ops::Range;

/// Baskets that are fetched from memory together.
const GROUP: usize = 32;

pub struct Lists<'a> {
    rows: &'a Rows,
    /// Each part indexes a run of the baskets: its "row" for an item holds their positions.
    parts: Vec<Rows>,
}

impl<'a> Lists<'a> {
    /// Indexes the rows of at most `limit` items, out of `width`.
    pub fn new(rows: &'a Rows, limit: usize, width: usize, work: &Work) -> Result<Self> {
        // A part costs a word for each item, and a visit for each list that is read.
        let parts = work.threads().min(rows.occurrences() / (16 * width + 1) + 1);
        let batches = rows.batches();
        let shares = batches.chunks(batches.len().div_ceil(parts).max(1));
        Ok(Self { rows, parts: work.map(shares, |batches| transpose(rows, batches, limit, width, work))? })
    }

    /// Shows `visit` each basket that holds all of `given`, with its class, and returns their sizes.
    #[inline]
    pub fn visit(
        &self,
        given: &[Item],
        work: &Work,
        mut visit: impl FnMut(&[Item], usize),
    ) -> Result<Histogram> {
        let mut sizes = [0; CLASSES];
        for part in &self.parts {
            let lists = given.iter().map(|&item| part.get(item as usize));
            let shortest = lists.min_by_key(|list| list.len()).unwrap_or_default();
            for (index, positions) in shortest.chunks(GROUP).enumerate() {
                if index % 128 == 0 {
                    work.check()?;
                }
                // The baskets lie far apart. Touching a group first lets its cache misses overlap.
                let (mut group, mut touched) = ([&[][..]; GROUP], 0);
                for (row, &position) in group.iter_mut().zip(positions) {
                    *row = self.rows.get(position as usize);
                    touched ^= row[0] ^ row[row.len() - 1];
                }
                black_box(touched);
                for row in &group[..positions.len()] {
                    if given.len() == 1 || given.iter().all(|item| row.contains(item)) {
                        let class = class_of(row.len());
                        sizes[class] += 1;
                        visit(row, class);
                    }
                }
            }
        }
        Ok(sizes)
    }
}

fn transpose(rows: &Rows, batches: &[Range<usize>], limit: usize, width: usize, work: &Work) -> Result<Rows> {
    let ordinary = |batch: &Range<usize>| {
        batch.clone().zip(rows.range(batch.clone())).filter(|(_, row)| row.len() <= limit)
    };
    // First each item's count, then where its list begins, and at last where it ends.
    let mut starts = Buffer::filled(work.account(), 0_u32, width + 1)?;
    let cursors = &mut starts[1..];
    for batch in batches {
        work.check()?;
        ordinary(batch).for_each(|(_, row)| row.iter().for_each(|&item| cursors[item as usize] += 1));
    }
    let total = cursors.iter_mut().fold(0, |start, cursor| start + std::mem::replace(cursor, start));
    let mut positions = Buffer::filled(work.account(), 0, total as usize)?;
    let slots = &mut *positions;
    for batch in batches {
        work.check()?;
        for (position, row) in ordinary(batch) {
            for &item in row {
                let cursor = &mut cursors[item as usize];
                slots[*cursor as usize] = position as u32;
                *cursor += 1;
            }
        }
    }
    Ok(Rows::from_parts(starts, positions))
}
