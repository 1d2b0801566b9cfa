//! What was computed from a dataset, kept until its memory is needed, and computed once however many ask.

use crate::registry::Entry;
use basketry_base::budget::{Account, Budget, Reclaim, Reservation};
use basketry_base::error::Result;
use basketry_engine::params::Params;
use dashmap::DashMap;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, WeakShared};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Few enough that finding the oldest by a scan costs less than making any of them did.
const MOST_KEPT: usize = 1024;

/// Datasets are immutable and mining is deterministic, so this decides a value for good.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub version: u64,
    pub subject: String,
    pub params: Params,
}

impl Key {
    /// Generous, to cover the small allocations around a value too.
    fn bytes(&self) -> usize {
        1024 + self.params.iter().map(|(name, value)| 128 + name.len() + value.len()).sum::<usize>()
    }
}

/// A value being made. The waiters own it, so it stops when the last of them leaves.
type Flight<V> = WeakShared<BoxFuture<'static, Result<Arc<V>>>>;

/// Values hold their own reservations.
pub struct Cache<V> {
    kept: DashMap<Key, Kept<V>, foldhash::fast::RandomState>,
    flights: Mutex<HashMap<(Key, Duration), Flight<V>>>,
    is_worth_keeping: fn(&V) -> bool,
    budget: Arc<Budget>,
    hits: AtomicU64,
    misses: AtomicU64,
}

struct Kept<V> {
    value: Arc<V>,
    /// The number of look-ups there had been at its last use.
    used: AtomicU64,
    _key: Reservation,
}

pub struct CacheUse {
    pub entries: usize,
    pub hits: u64,
    pub misses: u64,
}

impl<V: Send + Sync + 'static> Cache<V> {
    /// A cache that `budget` empties after those made before it.
    pub fn new(budget: &Arc<Budget>, is_worth_keeping: fn(&V) -> bool) -> Arc<Self> {
        let (kept, flights, hits, misses) = Default::default();
        let cache = Arc::new(Self { kept, flights, is_worth_keeping, budget: budget.clone(), hits, misses });
        budget.add_cache(Arc::<Self>::downgrade(&cache));
        cache
    }

    pub fn get(&self, key: &Key) -> Option<Arc<V>> {
        let kept = self.kept.get(key);
        if kept.is_some() { &self.hits } else { &self.misses }.fetch_add(1, Relaxed);
        kept.inspect(|kept| kept.used.store(self.clock(), Relaxed)).map(|kept| kept.value.clone())
    }

    /// The value for `key`: the one kept, the one that an equal request with the same time limit is
    /// making, or else a new one.
    pub async fn get_or_make<Making>(
        self: &Arc<Self>,
        entry: &Arc<Entry>,
        key: Key,
        time: Duration,
        make: impl FnOnce() -> Making,
    ) -> Result<Arc<V>>
    where
        Making: Future<Output = Result<V>> + Send + 'static,
    {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let flight = {
            let mut flights = self.flights.lock();
            flights.retain(|_, flight| flight.upgrade().is_some_and(|flight| flight.peek().is_none()));
            let name = (key.clone(), time);
            flights.get(&name).and_then(WeakShared::upgrade).unwrap_or_else(|| {
                let (cache, entry, making) = (self.clone(), entry.clone(), make());
                let flight = async move { Ok(cache.keep(&entry, key, making.await?)) }.boxed().shared();
                flights.extend(flight.downgrade().map(|flight| (name, flight)));
                flight
            })
        };
        flight.await
    }

    /// Keeps `value`, which was made from `entry`, if there is room.
    pub fn keep(&self, entry: &Entry, key: Key, value: V) -> Arc<V> {
        let value = Arc::new(value);
        if (self.is_worth_keeping)(&value)
            && (self.kept.len() < MOST_KEPT || self.reclaim())
            && let Ok(_key) = Account::new(&self.budget, 0).reserve(key.bytes())
        {
            self.kept.insert(key, Kept { value: value.clone(), used: self.clock().into(), _key });
            if !entry.is_current() {
                self.forget(entry.version);
            }
        }
        value
    }

    /// Drops what was made from a version that is gone.
    pub fn forget(&self, version: u64) {
        self.kept.retain(|key, _| key.version != version);
    }

    pub fn usage(&self) -> CacheUse {
        CacheUse {
            entries: self.kept.len(),
            hits: self.hits.load(Relaxed),
            misses: self.misses.load(Relaxed),
        }
    }

    fn clock(&self) -> u64 {
        self.hits.load(Relaxed) + self.misses.load(Relaxed)
    }
}

impl<V: Send + Sync> Reclaim for Cache<V> {
    /// Drops the value that has been unused for longest. Dropping one that is in use would free nothing.
    fn reclaim(&self) -> bool {
        let mut oldest: Option<(u64, Key)> = None;
        for kept in self.kept.iter().filter(|kept| Arc::strong_count(&kept.value) == 1) {
            let used = kept.used.load(Relaxed);
            if oldest.as_ref().is_none_or(|(least, _)| used < *least) {
                oldest = Some((used, kept.key().clone()));
            }
        }
        oldest.map(|(_, key)| self.kept.remove(&key)).is_some()
    }
}
