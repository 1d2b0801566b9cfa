//! A base of at most 64 rows and 64 items, in which most branches of sparse data end. A set of its rows is one word,
//! and so is a set of its items, so the search goes on below it without building another base.

use super::extensions::{Extension, Extensions};
use crate::rows::Item;
use crate::vector::{Vector, first_bits, ones};

#[derive(Clone, Copy)]
pub struct Square<'a> {
    extensions: &'a [Extension],
    candidates: usize,
    /// One word for each extension, and padding.
    tidsets: &'a [u64],
}

/// An itemset within a square: its rows, and the ranks that are frequent in them.
#[derive(Clone, Copy)]
pub struct SquareNode<'a> {
    square: &'a Square<'a>,
    rows: u64,
    pub candidates: u64,
    eliminated: u64,
    /// The ranks that are in all its rows.
    perfect: u64,
}

impl<'a> Square<'a> {
    #[inline(always)]
    pub(super) fn new(extensions: &'a [Extension], candidates: usize, tidsets: &'a [u64]) -> Self {
        Self { extensions, candidates, tidsets }
    }

    /// The prefix whose base this is.
    #[inline(always)]
    pub fn top(&self) -> SquareNode<'_> {
        let candidates = first_bits(self.candidates);
        let eliminated = first_bits(self.extensions.len()) & !candidates;
        SquareNode { square: self, rows: u64::MAX, candidates, eliminated, perfect: 0 }
    }
}

impl SquareNode<'_> {
    /// The item of the candidate at `rank`, and the count of the itemset with it.
    #[inline(always)]
    pub fn counted(&self, rank: usize) -> (Item, u32) {
        (self.square.extensions[rank].item, (self.rows & self.square.tidsets[rank]).count_ones())
    }

    /// The branch of the candidate at `rank`, with what reaches `min_count` there.
    #[inline(always)]
    pub fn branch(&self, rank: usize, min_count: u32, keeps_eliminated: bool, vector: Vector) -> Self {
        let (rows, earlier) = (self.rows & self.square.tidsets[rank], self.candidates & ((1 << rank) - 1));
        let (frequent, perfect) = vector.compare_words(self.square.tidsets, rows, min_count);
        let later =
            if keeps_eliminated { (self.candidates ^ earlier ^ 1 << rank) | self.eliminated } else { 0 };
        Self { rows, candidates: earlier & frequent, eliminated: later & frequent, perfect, ..*self }
    }
}

impl Extensions for SquareNode<'_> {
    #[inline(always)]
    fn has_perfect_eliminated(&self, _: u32) -> bool {
        self.eliminated & self.perfect != 0
    }

    #[inline(always)]
    fn has_eliminated(&self) -> bool {
        self.eliminated != 0
    }

    #[inline(always)]
    fn remove_perfect(&mut self, _: u32, mut take: impl FnMut(Item)) {
        ones(self.candidates & self.perfect).for_each(|rank| take(self.square.extensions[rank].item));
        self.candidates &= !self.perfect;
    }

    #[inline(always)]
    fn candidate_count(&self) -> usize {
        self.candidates.count_ones() as usize
    }

    #[inline(always)]
    fn counted_candidates(&self) -> impl Iterator<Item = (Item, u32)> {
        ones(self.candidates).map(|rank| self.counted(rank))
    }
}
