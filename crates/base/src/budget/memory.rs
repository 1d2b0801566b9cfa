//! Memory is reserved before it is allocated, so running out is an error and never a crash.

use crate::error::{Code, Result};
use bytesize::ByteSize;
use parking_lot::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

/// How far freed memory may carry the process past its limit.
const MOST_UNTRIMMED: usize = 8 << 20;

/// Something that holds memory it can do without, such as a cache.
pub trait Reclaim: Send + Sync {
    /// Drops one thing, and says whether there was one. Any thread that reserves may call this.
    fn reclaim(&self) -> bool;
}

/// The memory of the whole process.
pub struct Budget {
    limit: usize,
    used: AtomicUsize,
    /// Bytes given back since the allocator was last trimmed, which may still be resident.
    freed: AtomicUsize,
    trim: fn(),
    caches: RwLock<Vec<Weak<dyn Reclaim>>>,
}

impl Budget {
    pub fn new(limit: usize) -> Arc<Self> {
        Self::with_trim(limit, || ())
    }

    /// `trim` asks the allocator to return freed memory to the system. It is called near the limit.
    pub fn with_trim(limit: usize, trim: fn()) -> Arc<Self> {
        let (used, freed, caches) = Default::default();
        Arc::new(Self { limit, used, freed, trim, caches })
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// Caches are emptied under pressure in the order in which they are added.
    pub fn add_cache(&self, cache: Weak<dyn Reclaim>) {
        self.caches.write().push(cache);
    }

    /// What reservations may come to. The rest is for the gaps that the allocator leaves between them.
    fn usable(&self) -> usize {
        self.limit - (self.limit / 16).min(128 << 20)
    }

    /// Large accounts leave this much free, so that a small request still fits beside them.
    fn headroom(&self) -> usize {
        self.limit / 16
    }

    fn take(&self, bytes: usize, ceiling: usize) -> bool {
        let add = |used: usize| used.checked_add(bytes).filter(|&total| total <= ceiling);
        while self.used.fetch_update(Relaxed, Relaxed, add).is_err() {
            let caches = self.caches.read_recursive();
            if !caches.iter().filter_map(Weak::upgrade).any(|cache| cache.reclaim()) {
                return false;
            }
        }
        if (self.used() + self.freed.load(Relaxed)).saturating_sub(self.usable()) > MOST_UNTRIMMED {
            self.freed.store(0, Relaxed);
            (self.trim)();
        }
        true
    }
}

/// The share of the budget that one piece of work holds. It tells work that can never fit
/// (`too_large`) from work that only finds the server crowded (`busy`).
#[derive(Clone)]
pub struct Account(Arc<Ledger>);

struct Ledger {
    budget: Arc<Budget>,
    held: AtomicUsize,
    /// What the work may hold together with the shared things that it uses.
    ceiling: usize,
    most: AtomicUsize,
}

impl Account {
    /// `beside` is memory that the work needs but does not own, such as its dataset.
    pub fn new(budget: &Arc<Budget>, beside: usize) -> Self {
        let ceiling = (budget.usable() - budget.headroom()).saturating_sub(beside);
        Self(Arc::new(Ledger {
            budget: budget.clone(),
            held: AtomicUsize::new(0),
            ceiling,
            most: ceiling.into(),
        }))
    }

    /// A new, empty account that may hold `most` bytes, or as much as this one if that is less.
    pub fn sibling(&self, most: usize) -> Self {
        let (budget, most) = (self.0.budget.clone(), most.min(self.most()).into());
        Self(Arc::new(Ledger { budget, held: AtomicUsize::new(0), ceiling: self.0.ceiling, most }))
    }

    /// Says that the work keeps `bytes` of cached things in memory, in all. Waiting would not free those for it.
    pub fn rely_on(&self, bytes: usize) {
        self.0.most.fetch_min(self.0.ceiling.saturating_sub(bytes), Relaxed);
    }

    pub fn held(&self) -> usize {
        self.0.held.load(Relaxed)
    }

    /// What this account could hold on an idle server.
    pub fn most(&self) -> usize {
        self.0.most.load(Relaxed)
    }

    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = self.nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// An empty reservation, to be resized later.
    pub fn nothing(&self) -> Reservation {
        Reservation { account: self.clone(), bytes: 0 }
    }

    fn take(&self, bytes: usize) -> Result<()> {
        let Ledger { budget, held, .. } = &*self.0;
        let total = held.load(Relaxed).saturating_add(bytes);
        if total > self.most() {
            let limit = ByteSize(budget.limit as u64);
            let error = Code::TooLarge.because(format!("This needs more memory than the limit of {limit}"));
            return Err(error.hint("Use less data, or raise --memory-limit."));
        }
        let is_small = total <= budget.headroom() / 2;
        if !budget.take(bytes, budget.usable() - if is_small { 0 } else { budget.headroom() }) {
            return Err(Code::Busy
                .because("Other work holds the memory that this needs")
                .hint("Try again soon."));
        }
        held.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        self.0.held.fetch_sub(bytes, Relaxed);
        self.0.budget.freed.fetch_add(bytes, Relaxed);
        self.0.budget.used.fetch_sub(bytes, Relaxed);
    }
}

/// Reserved bytes, given back when this is dropped.
pub struct Reservation {
    account: Account,
    bytes: usize,
}

impl Reservation {
    pub(super) fn account(&self) -> &Account {
        &self.account
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.bytes {
            self.account.take(bytes - self.bytes)?;
        } else {
            self.account.give_back(self.bytes - bytes);
        }
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    /// Gives back all but `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let surplus = self.bytes.saturating_sub(bytes);
        self.account.give_back(surplus);
        self.bytes -= surplus;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}
