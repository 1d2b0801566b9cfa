//! What was computed from a dataset, kept until its memory is needed, and computed once however many ask.

use super::Flights;
use super::pool::{Pool, Task, Terms};
use crate::registry::Entry;
use basketry_base::budget::{Account, Budget, Reclaim, Reservation, Work};
use basketry_base::error::Result;
use basketry_engine::params::{Parameters, Params};
use dashmap::DashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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
    /// For what `asked` gives on the dataset of `entry`. It holds every parameter, so none can be forgotten.
    pub fn new(entry: &Entry, asked: &impl Parameters) -> Self {
        Self { version: entry.version, subject: String::new(), params: asked.to_params() }
    }

    /// Generous, to cover the small allocations around a value too.
    fn bytes(&self) -> usize {
        1024 + self.params.iter().map(|(name, value)| 128 + name.len() + value.len()).sum::<usize>()
    }
}

/// Values hold their own reservations.
pub struct Cache<V> {
    kept: DashMap<Key, Kept<V>, foldhash::fast::RandomState>,
    flights: Flights<Key, Arc<V>>,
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
    pub fn new(budget: &Arc<Budget>, pool: &Pool, is_worth_keeping: fn(&V) -> bool) -> Arc<Self> {
        let ((kept, hits, misses), flights) = (Default::default(), Flights::new(pool));
        let cache = Arc::new(Self { kept, flights, is_worth_keeping, budget: budget.clone(), hits, misses });
        budget.add_cache(Arc::<Self>::downgrade(&cache));
        cache
    }

    pub fn get(&self, key: &Key) -> Option<Arc<V>> {
        let kept = self.kept.get(key);
        if kept.is_some() { &self.hits } else { &self.misses }.fetch_add(1, Relaxed);
        kept.inspect(|kept| kept.used.store(self.clock(), Relaxed)).map(|kept| kept.value.clone())
    }

    /// The value for `key`: the one that is kept, or else as [`Self::make`] gives it.
    pub async fn get_or_make(
        self: &Arc<Self>,
        entry: &Arc<Entry>,
        key: Key,
        terms: Terms,
        make: impl Task<V>,
    ) -> Result<Arc<V>> {
        match self.get(&key) {
            Some(value) => Ok(value),
            None => self.make(entry, key, terms, |_| (), make).await,
        }
    }

    /// Makes the value for `key` from `entry` and keeps it, sharing the work as [`Flights::share`] does.
    pub fn make(
        self: &Arc<Self>,
        entry: &Arc<Entry>,
        key: Key,
        terms: Terms,
        started: impl FnOnce(&Work),
        make: impl Task<V>,
    ) -> impl Future<Output = Result<Arc<V>>> {
        let (cache, entry, name) = (self.clone(), entry.clone(), key.clone());
        let task = move |work: &Work| {
            // Equal work may have ended since the caller looked.
            if let Some(kept) = cache.kept.get(&key) {
                return Ok(kept.value.clone());
            }
            let value = make(work)?;
            // Work that is stopped may cut its advice short, and that must not be kept.
            work.check()?;
            Ok(cache.keep(&entry, key.clone(), value))
        };
        // Boxed, so that a request for a kept value does not carry this future's size around.
        Box::pin(self.flights.share(name, terms, started, task))
    }

    /// Keeps `value`, which was made from `entry`, if there is room.
    fn keep(&self, entry: &Entry, key: Key, value: V) -> Arc<V> {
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
