//! The sinks that fill a table of [`Subsets`].

use super::counts::SubsetCounts;
use super::split::bits;
use super::subsets::Subsets;
use crate::fp_growth::Required;
use crate::intersection::Intersection;
use crate::report::{Group, Sink};
use crate::rows::Item;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};

/// Keys wait in batches of this many, while their buckets are fetched from memory.
const BATCH: usize = 64;

impl Subsets {
    /// A sink that enters itemsets. With `required`, which they all hold, it also enters their subsets that lack
    /// some of those items, by counting each in the index.
    pub fn filler<'a>(&'a self, required: Option<Required<'a>>, work: &'a Work) -> impl Sink {
        let outside = required.map(|Required { items, index }| (items, index.intersection(work)));
        Filler { pending: Pending { table: self, entries: Vec::new() }, outside, subset: Vec::new() }
    }
}

struct Filler<'a> {
    pending: Pending<'a>,
    outside: Option<(&'a [Item], Intersection<'a>)>,
    subset: Vec<Item>,
}

impl Sink for Filler<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let (Self { pending, outside, subset }, count) = (self, group.count);
        group.expand(|items| {
            pending.add(pending.table.key(items), count);
            let Some((required, rows)) = outside else { return Ok(()) };
            subset.clear();
            subset.extend(items.iter().filter(|item| !required.contains(item)));
            let others = subset.len();
            for chosen in 0..(1u64 << required.len()) - 1 {
                subset.truncate(others);
                subset.extend(bits(chosen as u32).map(|bit| required[bit.ilog2() as usize]));
                if subset.len() > 1 {
                    pending.add(pending.table.key(subset), rows.count(subset)?);
                }
            }
            Ok(())
        })
    }
}

/// Keys and counts on their way into a table. Dropping this enters the last of them.
struct Pending<'a> {
    table: &'a Subsets,
    entries: Vec<(u64, u32)>,
}

impl Pending<'_> {
    #[inline]
    fn add(&mut self, key: u64, count: u32) {
        self.table.prefetch(key);
        self.entries.push((key, count));
        if self.entries.len() == BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.entries.drain(..).for_each(|(key, count)| self.table.insert(key, count));
    }
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// A sink for a search that requires nothing. Each table already has itemsets that hold its required items;
/// this adds the itemsets that are one of those without some of the required items.
pub struct OutsideSink<'a> {
    tables: Vec<OutsideTable<'a>>,
    /// How many more itemsets it takes before it gives up, with `too_many_results`.
    allowance: u64,
}

struct OutsideTable<'a> {
    required: &'a [Item],
    /// For each itemset that waits: its key with the required items, its own key, and its count.
    probes: Vec<(u64, u64, u32)>,
    pending: Pending<'a>,
}

impl<'a> OutsideSink<'a> {
    pub fn new(tables: &[(&'a Subsets, &'a [Item])], allowance: u64) -> Self {
        let outside = |&(table, required)| OutsideTable {
            required,
            probes: Vec::new(),
            pending: Pending { table, entries: Vec::new() },
        };
        Self { tables: tables.iter().map(outside).collect(), allowance }
    }
}

impl Sink for OutsideSink<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let left = self.allowance.checked_sub(group.size());
        self.allowance =
            left.ok_or_else(|| Code::TooManyResults.because("The subsets are too many to search"))?;
        let count = group.count;
        group.expand(|items| {
            self.tables.iter_mut().for_each(|table| table.offer(items, count));
            Ok(())
        })
    }
}

impl OutsideTable<'_> {
    #[inline]
    fn offer(&mut self, items: &[Item], count: u32) {
        let (table, key) = (self.pending.table, self.pending.table.key(items));
        let lacking = self.required.iter().filter(|item| !items.contains(item));
        if let Some(lacking) = lacking.map(|&item| table.item_key(item)).reduce(u64::wrapping_add) {
            table.prefetch(key.wrapping_add(lacking));
            self.probes.push((key.wrapping_add(lacking), key, count));
        }
        if self.probes.len() == BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let table = self.pending.table;
        let wanted = self.probes.drain(..).filter(|&(whole, ..)| table.find(whole) != 0);
        wanted.for_each(|(_, key, count)| self.pending.add(key, count));
    }
}

impl Drop for OutsideTable<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
