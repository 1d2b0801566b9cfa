//! Generators. Whether an itemset is one depends on its subsets, which lie in other branches, so the
//! search finds candidates and they are judged here, together.

use super::search::Search;
use crate::intersection::Intersection;
use crate::report::{Group, Lengths, Prefix, Sink};
use crate::rows::Item;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use hashbrown::HashTable;

/// The results of a search for [`Goal::Candidates`](crate::Goal::Candidates), of every length from 1.
/// They are the itemsets that took no perfect extension, so every generator is among them.
pub struct Candidates {
    /// Each candidate's count, its length, and its items in ascending order.
    cells: Buffer<u32>,
    starts: Buffer<usize>,
}

/// An itemset's hash is the sum of its items', so a subset's is one subtraction away.
fn hash(item: Item) -> u64 {
    use std::hash::BuildHasher;
    foldhash::quality::FixedState::default().hash_one(item)
}

fn hash_all(items: &[Item]) -> u64 {
    items.iter().fold(0, |sum, &item| sum.wrapping_add(hash(item)))
}

impl Candidates {
    pub fn new(account: &Account) -> Self {
        Self { cells: Buffer::new(account), starts: Buffer::new(account) }
    }

    pub fn push(&mut self, items: &[Item], count: u32) -> Result<()> {
        let start = self.cells.len();
        self.starts.push(start)?;
        self.cells.extend_from_slice(&[count, items.len() as u32])?;
        self.cells.extend_from_slice(items)?;
        self.cells[start + 2..].sort_unstable();
        Ok(())
    }

    fn get(&self, start: usize) -> (&[Item], u32) {
        (&self.cells[start + 2..][..self.cells[start + 1] as usize], self.cells[start])
    }

    /// Reports the generators within `lengths`. `search` is the one that found the candidates.
    pub fn judge<S: Sink>(
        &self,
        search: &Search,
        lengths: Lengths,
        work: &Work,
        new_sink: impl Fn() -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        let _memory = work.account().reserve(self.starts.len() * 21)?;
        let mut table = HashTable::with_capacity(self.starts.len());
        for starts in self.starts.chunks(1 << 14) {
            work.check()?;
            for &start in starts {
                table.insert_unique(hash_all(self.get(start).0), start, |&start| hash_all(self.get(start).0));
            }
        }
        // A subset without a required item is outside the search, and is counted in the index instead.
        let start =
            || Ok((new_sink()?, Prefix::default(), search.required.map(|it| it.index.intersection(work))));
        let judged = work.share(self.starts.chunks(1 << 10), start, |(sink, prefix, rows), starts| {
            for (items, count) in starts.iter().map(|&start| self.get(start)) {
                if self.is_generator(items, count, search, &table, rows.as_mut())? {
                    prefix.items.set(items);
                    Group::new(prefix, count, lengths).map_or(Ok(()), |group| sink.group(group))?;
                }
            }
            Ok(())
        })?;
        Ok(judged.into_iter().map(|(sink, ..)| sink).collect())
    }

    fn is_generator(
        &self,
        items: &[Item],
        count: u32,
        search: &Search,
        table: &HashTable<usize>,
        mut rows: Option<&mut Intersection>,
    ) -> Result<bool> {
        let whole = hash_all(items);
        for (at, &item) in items.iter().enumerate() {
            let (before, after) = (&items[..at], &items[at + 1..]);
            let subset_count = if items.len() == 1 {
                Some(search.rows.len() as u32)
            } else if let Some(rows) =
                rows.as_mut().filter(|_| search.required.is_some_and(|it| it.items.contains(&item)))
            {
                Some(rows.count(&[before, after].concat())?)
            } else {
                let is_subset =
                    |&start: &usize| self.get(start).0.split_at_checked(at) == Some((before, after));
                table.find(whole.wrapping_sub(hash(item)), is_subset).map(|&start| self.get(start).1)
            };
            // A subset that is no candidate is no generator, and then neither is any superset of it.
            if subset_count.is_none_or(|subset_count| subset_count == count) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
