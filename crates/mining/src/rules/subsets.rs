//! The count of every subset of the itemsets that rules are made from.

use super::counts::SubsetCounts;
use crate::rows::Item;
use crate::vector::prefetch;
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

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub(super) fn insert(&self, key: u64, count: u32) {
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

    /// The count of the itemset with this key, or 0 if it was not put in.
    #[inline(always)]
    pub(super) fn find(&self, key: u64) -> u32 {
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
            if count != 0 || bucket.keys[Bucket::SLOTS - 1].load(Relaxed) == Bucket::FREE {
                return count;
            }
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
    }
}

impl SubsetCounts for &Subsets {
    #[inline(always)]
    fn count(&mut self, items: &[Item], part: u32, key: u64) -> Result<u32> {
        if part.is_power_of_two() {
            return Ok(self.items[items[part.trailing_zeros() as usize] as usize].1);
        }
        let count = self.find(key);
        assert_ne!(count, 0, "every subset was put in");
        Ok(count)
    }

    #[inline(always)]
    fn item_key(&self, item: Item) -> u64 {
        self.items[item as usize].0
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        prefetch(&self.buckets[self.home(key)]);
    }
}
