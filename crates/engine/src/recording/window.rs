//! Some results, spelled out so that they can be compared by name.

use super::recorder::Receiver;
use crate::dataset::Item;
use crate::query::Rank;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::Split;
use basketry_mining::{Group, Lengths, Prefix};
use std::cmp::Ordering;
use std::ops::Range;

/// A result spelled out. Its items are the antecedent's and then the consequent's, each in order.
#[derive(Clone, Copy)]
struct SpelledRow {
    rank: Rank,
    /// The first two items, which settle most ties without a look at the rest.
    first_items: u64,
    start: usize,
    /// All zero for an itemset.
    split: Split,
}

impl SpelledRow {
    fn sides<'a>(&self, items: &'a [Item]) -> (&'a [Item], &'a [Item]) {
        let length = self.rank.1.length();
        items[self.start..][..length].split_at(length - self.split.consequent.count_ones() as usize)
    }

    #[inline]
    fn cmp(&self, other: &Self, items: &[Item]) -> Ordering {
        (self.rank, self.first_items)
            .cmp(&(other.rank, other.first_items))
            .then_with(|| self.sides(items).cmp(&other.sides(items)))
    }
}

/// A stretch of the results, in order.
pub struct Window {
    /// How many results come before it.
    pub(super) before: usize,
    rows: Buffer<SpelledRow>,
    items: Buffer<Item>,
}

impl Window {
    pub(super) fn new(account: &Account) -> Self {
        Self { before: 0, rows: Buffer::new(account), items: Buffer::new(account) }
    }

    /// The positions that it covers.
    pub fn range(&self) -> Range<usize> {
        self.before..self.before + self.rows.len()
    }

    pub fn covers(&self, range: &Range<usize>) -> bool {
        range.is_empty() || (self.range().start <= range.start && range.end <= self.range().end)
    }

    pub fn bytes(&self) -> usize {
        self.rows.bytes() + self.items.bytes()
    }

    pub(super) fn rank_at(&self, position: usize) -> Option<Rank> {
        self.rows.get(position - self.before).map(|row| row.rank)
    }

    /// The items, the count and the split of the result at `position`. A rule's consequent comes last.
    pub(crate) fn get(&self, position: usize) -> (&[Item], u32, Split) {
        let row = &self.rows[position - self.before];
        (&self.items[row.start..][..row.rank.1.length()], row.rank.1.count(), row.split)
    }

    /// Reports the results at `range`, one by one.
    pub fn replay(&self, range: Range<usize>, receiver: &mut impl Receiver) -> Result<()> {
        let mut prefix = Prefix::default();
        for (items, count, split) in range.map(|position| self.get(position)) {
            prefix.items.set(items);
            match split.consequent {
                0 => receiver.group(Group {
                    prefix: &mut prefix,
                    count,
                    lengths: Lengths::exactly(items.len()),
                })?,
                _ => receiver.rules(&mut prefix.items, count, &[split])?,
            }
        }
        Ok(())
    }

    pub(super) fn push(&mut self, rank: Rank, items: &[Item], mut split: Split) -> Result<()> {
        let start = self.items.len();
        self.items.extend_from_slice(items)?;
        let own = &mut self.items[start..];
        let mut left = own.len();
        if split.consequent != 0 {
            let all = split.consequent | split.antecedent(own.len());
            for at in (0..own.len()).rev().filter(|at| split.consequent >> at & 1 == 1) {
                left -= 1;
                own.swap(at, left);
            }
            split.consequent = all >> left << left;
        }
        own[left..].sort_unstable();
        own[..left].sort_unstable();
        let first_items = u64::from(own[0]) << 32 | own[..left].get(1).map_or(0, |&second| second.into());
        self.rows.push(SpelledRow { rank, first_items, start, split })
    }

    /// Adds `rows`, whose items are in `items`.
    fn append(&mut self, rows: &[SpelledRow], items: &[Item]) -> Result<()> {
        self.rows.reserve(rows.len())?;
        self.items.reserve(rows.iter().map(|row| row.rank.1.length()).sum())?;
        for row in rows {
            self.rows.push(SpelledRow { start: self.items.len(), ..*row })?;
            self.items.extend_from_slice(&items[row.start..][..row.rank.1.length()])?;
        }
        Ok(())
    }

    /// Takes in the rows of `other`, and those that came before it.
    pub(super) fn join(&mut self, other: &Self) -> Result<()> {
        self.before += other.before;
        self.append(&other.rows, &other.items)
    }

    /// Drops all but the first `keep` rows, in no order, and gives the rank of the last of those.
    pub(super) fn thin(&mut self, keep: usize, account: &Account) -> Result<Rank> {
        let Self { mut rows, items, .. } =
            std::mem::replace(self, Self { before: self.before, ..Self::new(account) });
        let last = rows.select_nth_unstable_by(keep - 1, |a, b| a.cmp(b, &items)).1.rank;
        self.append(&rows[..keep], &items).map(|()| last)
    }

    /// Puts the rows in order, and keeps the first `keep`.
    pub(super) fn sort(&mut self, keep: usize, work: &Work) -> Result<()> {
        work.sort(&mut self.rows, |a, b| a.cmp(b, &self.items))?;
        self.rows.truncate(keep);
        self.rows.shrink_to_fit();
        self.items.shrink_to_fit();
        Ok(())
    }
}
