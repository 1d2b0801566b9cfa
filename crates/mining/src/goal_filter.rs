//! Telling closed and maximal itemsets and generators one at a time, from the index. It is slower than a search
//! for them, but holds nothing, and works whatever found the itemsets.

use crate::fp_growth::{Goal, Search};
use crate::index::ItemIndex;
use crate::intersection::Intersection;
use crate::report::{Group, Prefix, Sink};
use crate::rows::Item;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// A sink that passes on only the itemsets that meet a search's goal. They must have no optional items.
pub struct GoalFilter<'a, S> {
    search: Search<'a>,
    holders: Intersection<'a>,
    /// Zero between itemsets.
    extension_counts: Buffer<u32>,
    items: Buffer<Item>,
    sink: S,
}

impl<'a, S> GoalFilter<'a, S> {
    /// [`Goal::Candidates`] stands for the generators themselves here.
    pub fn new(search: Search<'a>, index: &'a ItemIndex, work: &'a Work, sink: S) -> Result<Self> {
        let extension_counts = Buffer::filled(work.account(), 0, search.counts.len())?;
        Ok(Self {
            search,
            holders: index.intersection(work),
            extension_counts,
            items: Buffer::new(work.account()),
            sink,
        })
    }

    pub fn finish(self) -> S {
        self.sink
    }

    fn admits(&mut self, items: &[Item], count: u32) -> Result<bool> {
        match self.search.goal {
            Goal::Frequent => Ok(true),
            Goal::Closed => Ok(self.best_extension(items)? < count),
            Goal::Maximal => Ok(self.best_extension(items)? < self.search.min_count),
            Goal::Candidates => self.is_generator(items, count),
        }
    }

    /// The highest count of `items` with one more item.
    fn best_extension(&mut self, items: &[Item]) -> Result<u32> {
        let Self { search, holders, extension_counts: counts, items: seen, .. } = self;
        seen.clear();
        holders.each_run(items, |positions| {
            for &item in positions.iter().flat_map(|&position| search.rows.get(position as usize)) {
                if counts[item as usize] == 0 {
                    seen.push(item)?;
                }
                counts[item as usize] += 1;
            }
            Ok(())
        })?;
        items.iter().for_each(|&item| counts[item as usize] = 0);
        Ok(seen.iter().map(|&item| std::mem::take(&mut counts[item as usize])).max().unwrap_or(0))
    }

    fn is_generator(&mut self, items: &[Item], count: u32) -> Result<bool> {
        for at in (0..items.len()).rev() {
            self.items.clear();
            self.items.extend(items[..at].iter().chain(&items[at + 1..]).copied())?;
            if self.holders.count(&self.items)? == count {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<S: Sink> Sink for GoalFilter<'_, S> {
    fn group(&mut self, group: Group) -> Result<()> {
        if self.admits(&group.prefix.items, group.count)? { self.sink.group(group) } else { Ok(()) }
    }

    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        if self.admits(&prefix.items, count)? { self.sink.valued(prefix, count, value) } else { Ok(()) }
    }

    fn value_floor(&self) -> i64 {
        self.sink.value_floor()
    }
}
