//! One thread's working space.

use super::bitmask_rows::BitmaskRows;
use super::counters::RankCounters;
use super::ranked_rows::RankedRows;
use crate::fp_growth::search::{Form, Search};
use crate::rank_map::RankMap;
use crate::vector::Vector;
use basketry_base::budget::{Buffer, Work};
use std::ops::Range;

/// Counting a branch's extensions leaves the branch's rows here, where the projection finds them.
pub struct Scratch<'a> {
    pub(super) vector: Vector,
    pub(super) work: &'a Work,
    pub(super) keeps_eliminated: bool,
    /// The ranks of the items that the current branch adds to the prefix.
    pub(super) ranks: Range<usize>,
    pub(super) counters: RankCounters,
    pub(super) new_ranks: RankMap,
    /// The branch's rows under their new ranks, on their way into the next base.
    pub(super) ranked: RankedRows,
    /// The branch's rows, if its base is occurrence lists.
    pub(super) cells: Buffer<u32>,
    pub(super) cells_used: usize,
    /// If those rows are few enough for a word, then also a tidset for each frequent rank.
    pub(super) words: Buffer<u64>,
    pub(super) is_in_words: bool,
    pub(super) may_use_words: bool,
    /// The intersection of several tidsets.
    pub(super) keep: Buffer<u64>,
    /// The branch's rows, if its base is bitmask rows.
    pub(super) bitmasks: BitmaskRows,
    /// For any step that needs some integers for a moment.
    pub(super) slots: Buffer<u32>,
}

impl<'a> Scratch<'a> {
    pub fn new(search: &Search, work: &'a Work) -> Self {
        let account = work.account();
        Self {
            vector: search.tuning.vector,
            work,
            keeps_eliminated: search.goal.keeps_eliminated(),
            ranks: 0..0,
            counters: RankCounters::new(account),
            new_ranks: RankMap::new(account),
            ranked: RankedRows::new(account),
            cells: Buffer::new(account),
            cells_used: 0,
            words: Buffer::new(account),
            is_in_words: false,
            may_use_words: search.tuning.form.is_none_or(|form| form == Form::Tidsets),
            keep: Buffer::new(account),
            bitmasks: BitmaskRows::new(account),
            slots: Buffer::new(account),
        }
    }
}
