//! The count of every subset of the itemsets that rules are made from.

use super::Split;
use crate::{Group, Sink, prefetch};
use crate::{Intersection, Item};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

/// Each item has a random key, and an itemset's key is the sum of its items', so a subset's key is
/// one subtraction away and no itemset is stored.
///
/// This is exact, not merely likely to be right: only itemsets that were put in are looked up, and if
/// two of those ever share a key, [`Self::has_clash`] says so and the table is made again.
pub struct Subsets {
    /// The key and the count of each item.
    items: Buffer<(u64, u32)>,
    buckets: Buffer<Bucket>,
    clash: AtomicBool,
}

/// One cache line. What does not fit goes to the next bucket.
#[derive(Default)]
#[repr(align(64))]
struct Bucket {
    keys: [AtomicU64; Bucket::SLOTS],
    counts: [AtomicU32; Bucket::SLOTS],
}

impl Bucket {
    const SLOTS: usize = 5;
    /// The key of a free slot.
    const FREE: u64 = 0;
}

impl Subsets {
    /// Room for `itemsets` of two or more items, in data whose items have these `counts`.
    pub fn new(itemsets: usize, counts: &[u32], work: &Work) -> Result<Self> {
        let mut random = fastrand::Rng::new();
        let items = Buffer::collect(work.account(), counts.iter().map(|&count| (random.u64(..), count)))?;
        let len = itemsets / 3 + 1;
        let mut buckets = Buffer::with_capacity(work.account(), len)?;
        while buckets.len() < len {
            work.check()?;
            buckets.extend((buckets.len()..len.min(buckets.len() + (1 << 18))).map(|_| Bucket::default()))?;
        }
        Ok(Self { items, buckets, clash: AtomicBool::new(false) })
    }

    pub fn has_clash(&self) -> bool {
        self.clash.load(Relaxed)
    }

    /// A sink that enters itemsets. When all of them hold some `required` items, their subsets
    /// without those are not among them, and are counted in `rows`.
    pub fn filler<'a>(
        &'a self,
        required: &'a [Item],
        rows: Option<Intersection<'a>>,
        work: &'a Work,
    ) -> Filler<'a> {
        Filler { subsets: self, required, rows, work, pending: Vec::new(), subset: Vec::new() }
    }

    /// An item's key and count.
    #[inline(always)]
    pub(super) fn item(&self, item: Item) -> (u64, u32) {
        self.items[item as usize]
    }

    #[inline(always)]
    pub(super) fn key(&self, items: &[Item]) -> u64 {
        items.iter().fold(0, |key, &item| key.wrapping_add(self.item(item).0))
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    /// Starts to fetch a key's bucket, so that the cache misses of several lookups overlap.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.buckets[self.home(key)]);
    }

    #[inline(always)]
    fn insert(&self, key: u64, count: u32) {
        for at in (self.home(key)..self.buckets.len()).chain(0..self.buckets.len()) {
            let bucket = &self.buckets[at];
            for (own_key, own_count) in bucket.keys.iter().zip(&bucket.counts) {
                let mut found = own_key.load(Relaxed);
                if found == Bucket::FREE {
                    found =
                        own_key.compare_exchange(found, key, Relaxed, Relaxed).unwrap_or_else(|other| other);
                }
                if found == key {
                    return self.clash.store(true, Relaxed);
                } else if found == Bucket::FREE {
                    return own_count.store(count, Relaxed);
                }
            }
        }
    }

    /// The count of the non-empty `part` of `items`, whose key is `key`.
    #[inline(always)]
    pub(super) fn count(&self, items: &[Item], part: u32, key: u64) -> u32 {
        if part.is_power_of_two() {
            return self.item(items[part.trailing_zeros() as usize]).1;
        }
        let mut at = self.home(key);
        loop {
            let (bucket, mut count) = (&self.buckets[at], 0);
            for slot in 0..Bucket::SLOTS {
                count = select_unpredictable(
                    bucket.keys[slot].load(Relaxed) == key,
                    bucket.counts[slot].load(Relaxed),
                    count,
                );
            }
            if count != 0 {
                return count;
            }
            assert_ne!(bucket.keys[Bucket::SLOTS - 1].load(Relaxed), Bucket::FREE, "every subset was put in");
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
    }

    /// For each non-empty proper subset of a rule's antecedent, the count with the consequent and the
    /// count without. Subsets one item short come first, as the likeliest to be as confident.
    pub fn simpler_rules<'a>(
        &'a self,
        items: &'a [Item],
        split: Split,
    ) -> impl Iterator<Item = (u32, u32)> + 'a {
        let key_of = |part: u32| {
            bits(part).fold(0u64, |key, bit| key.wrapping_add(self.item(items[bit.ilog2() as usize]).0))
        };
        let antecedent = split.antecedent(items.len());
        let (left_key, right_key) = (key_of(antecedent), key_of(split.consequent));
        let smaller = std::iter::successors(Some(antecedent), move |part| {
            part.checked_sub(1).map(|less| less & antecedent)
        });
        let dropped = bits(antecedent).chain(smaller.filter(|part| part.count_ones() > 1));
        dropped.filter(move |&dropped| dropped != antecedent).map(move |dropped| {
            let (part, key) = (antecedent ^ dropped, left_key.wrapping_sub(key_of(dropped)));
            (
                self.count(items, part | split.consequent, key.wrapping_add(right_key)),
                self.count(items, part, key),
            )
        })
    }
}

/// Each set bit of `mask`, alone.
#[inline(always)]
pub(super) fn bits(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// Enters what is still pending when it is dropped.
pub struct Filler<'a> {
    subsets: &'a Subsets,
    required: &'a [Item],
    rows: Option<Intersection<'a>>,
    work: &'a Work,
    pending: Vec<(u64, u32)>,
    subset: Vec<Item>,
}

impl Filler<'_> {
    fn add(&mut self, key: u64, count: u32) {
        self.subsets.prefetch(key);
        self.pending.push((key, count));
        if self.pending.len() == 64 {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.pending.drain(..).for_each(|(key, count)| self.subsets.insert(key, count));
    }

    /// Enters the itemset's other items with each proper subset of the required ones.
    fn add_outside(&mut self, items: &[Item]) -> Result<()> {
        self.subset.clear();
        self.subset.extend(items.iter().filter(|item| !self.required.contains(item)));
        let others = self.subset.len();
        for chosen in 0..(1u64 << self.required.len()) - 1 {
            self.subset.truncate(others);
            self.subset.extend(bits(chosen as u32).map(|bit| self.required[bit.ilog2() as usize]));
            if let Some(rows) = self.rows.as_mut().filter(|_| self.subset.len() > 1) {
                let count = rows.count(&self.subset)?;
                if self.pending.len() < 2 {
                    self.work.check()?;
                }
                self.add(self.subsets.key(&self.subset), count);
            }
        }
        Ok(())
    }
}

impl Sink for Filler<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let count = group.count;
        group.expand(|items| {
            self.add(self.subsets.key(items), count);
            if self.required.is_empty() { Ok(()) } else { self.add_outside(items) }
        })
    }
}

impl Drop for Filler<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
