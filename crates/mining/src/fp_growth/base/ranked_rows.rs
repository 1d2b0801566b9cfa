//! Rows of ranks in one flat array: the step between a wide base and the next one.

use crate::rank_map::RankMap;
use crate::rows::Rows;
use crate::vector::{DROPPED, END, SLACK, Vector};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use std::ops::Range;

/// Each row is followed by [`END`], so that loops over many short rows need no branch at their ends.
pub struct RankedRows {
    pub cells: Buffer<u32>,
    /// How many of `cells` are in use.
    pub len: usize,
    pub rows: usize,
    /// How many transactions each row stands for; empty if each stands for one.
    pub weights: Buffer<u32>,
    spare: Buffer<u32>,
}

impl RankedRows {
    pub fn new(account: &Account) -> Self {
        Self {
            cells: Buffer::new(account),
            len: 0,
            rows: 0,
            weights: Buffer::new(account),
            spare: Buffer::new(account),
        }
    }

    pub fn clear(&mut self) {
        (self.len, self.rows) = (0, 0);
        self.weights.clear();
    }

    pub fn cells(&self) -> &[u32] {
        &self.cells[..self.len]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u32], u32)> {
        let weights = self.weights.iter().copied().chain(std::iter::repeat(1));
        self.cells().split(|&cell| cell == END).take(self.rows).zip(weights)
    }

    /// Adds a row of new ranks.
    pub fn push(&mut self, row: &[u32], weight: u32) -> Result<()> {
        self.cells.truncate(self.len);
        self.cells.extend_from_slice(row)?;
        self.cells.push(END)?;
        (self.len, self.rows) = (self.cells.len(), self.rows + 1);
        self.weights.push(weight)
    }

    /// Adds those of a dataset's `rows` in `range` that have at least `least` ranked items. One loop over the items and
    /// one over the rows leave no branch to mispredict at the end of each row.
    pub fn append(&mut self, rows: &Rows, range: Range<usize>, ranks: &RankMap, least: usize) -> Result<()> {
        const RUN: usize = 128;
        let (starts, items) = rows.parts();
        let most = (starts[range.end] - starts[range.start]) as usize + range.len();
        let cells = self.cells.scratch(self.len + most + SLACK)?;
        for first in range.clone().step_by(RUN) {
            let starts = &starts[first..=range.end.min(first + RUN)];
            let items = &items[starts[0] as usize..starts[starts.len() - 1] as usize];
            // For each item, how many before it have a rank; and those ranks.
            let (before, ranked) =
                self.spare.scratch(2 * items.len() + 1 + SLACK)?.split_at_mut(items.len() + 1);
            let mut kept = 0;
            for (&item, before) in items.iter().zip(&mut *before) {
                let rank = ranks.get(item);
                (*before, ranked[kept]) = (kept as u32, rank);
                kept += usize::from(rank != DROPPED);
            }
            before[items.len()] = kept as u32;
            let (mut len, mut count, mut from) = (self.len, 0, 0);
            for &end in &starts[1..] {
                let to = before[(end - starts[0]) as usize] as usize;
                cells[len..][..SLACK].copy_from_slice(&ranked[from..][..SLACK]);
                if to - from > SLACK {
                    cells[len..][..to - from].copy_from_slice(&ranked[from..to]);
                }
                cells[len + to - from] = END;
                let is_kept = to - from >= least;
                len = std::hint::select_unpredictable(is_kept, len + to - from + 1, len);
                (count, from) = (count + usize::from(is_kept), to);
            }
            (self.len, self.rows) = (len, self.rows + count);
        }
        Ok(())
    }

    /// Becomes the rows in `old` under their new ranks, without those that this empties.
    pub fn rerank(&mut self, old: &[u32], ranks: &RankMap, vector: Vector) -> Result<()> {
        self.clear();
        (self.rows, self.len) = vector.rerank(old, ranks.slots(), self.cells.scratch(old.len() + SLACK)?);
        Ok(())
    }
}
