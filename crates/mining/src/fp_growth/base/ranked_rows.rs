//! Rows of ranks in one flat array: the step between a wide base and the next one.

use crate::rank_map::RankMap;
use crate::rows::Item;
use crate::vector::{DROPPED, END, SLACK, Vector};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;

/// Each row is followed by [`END`], so that loops over many short rows need no branch at their ends.
pub struct RankedRows {
    pub cells: Buffer<u32>,
    /// How many of `cells` are in use.
    pub len: usize,
    pub rows: usize,
    /// How many transactions each row stands for; empty if each stands for one.
    pub weights: Buffer<u32>,
}

impl RankedRows {
    pub fn new(account: &Account) -> Self {
        Self { cells: Buffer::new(account), len: 0, rows: 0, weights: Buffer::new(account) }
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

    /// Adds those of a dataset's `rows` that have at least `least` ranked items.
    pub fn append<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a [Item]> + Clone,
        ranks: &RankMap,
        least: usize,
    ) -> Result<()> {
        let most: usize = rows.clone().map(|row| row.len() + 1).sum();
        let (cells, mut len) = (self.cells.scratch(self.len + most)?, self.len);
        for row in rows {
            let mut end = len;
            for &item in row {
                let rank = ranks.get(item);
                cells[end] = rank;
                end += usize::from(rank != DROPPED);
            }
            cells[end] = END;
            let is_kept = end - len >= least;
            len = std::hint::select_unpredictable(is_kept, end + 1, len);
            self.rows += usize::from(is_kept);
        }
        self.len = len;
        Ok(())
    }

    /// Becomes the rows in `old` under their new ranks, without those that this empties.
    pub fn rerank(&mut self, old: &[u32], ranks: &RankMap, vector: Vector) -> Result<()> {
        self.clear();
        (self.rows, self.len) = vector.rerank(old, ranks.slots(), self.cells.scratch(old.len() + SLACK)?);
        Ok(())
    }
}
