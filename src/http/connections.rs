//! The open connections. When room is short, the one that has been idle for longest makes way.
//!
//! A connection is busy from the arrival of a request's head until the last byte of its answer has
//! left, and idle otherwise.

use basketry_base::budget::Reservation;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

/// What a connection may buffer of a request's head, and so what it reserves.
pub const MOST_HEADER_BYTES: usize = 64 << 10;
/// The buffers of this many connections are outside the budget, so that a crowded server still answers.
const FREE_CONNECTIONS: usize = 256;
/// A new connection has at least this long to send its request.
const LEAST_IDLE: Duration = Duration::from_millis(100);

pub struct Connections {
    table: Mutex<Table>,
    /// As many as take an eighth of the memory limit.
    most_for_memory: usize,
    next_number: AtomicU64,
}

struct Table {
    open: usize,
    /// By the time since which each has been idle, and then by its number. Each has its eviction signal.
    idle: BTreeMap<(Instant, u64), watch::Sender<bool>>,
    memory: Reservation,
}

impl Table {
    /// Counts `open` connections, if there is memory for them.
    fn resize(&mut self, open: usize) -> bool {
        let fits = self.memory.resize(open.saturating_sub(FREE_CONNECTIONS) * MOST_HEADER_BYTES).is_ok();
        if fits {
            self.open = open;
        }
        fits
    }
}

impl Connections {
    /// `memory` grows and shrinks with their number.
    pub fn new(memory: Reservation, memory_limit: usize) -> Arc<Self> {
        Arc::new(Self {
            table: Mutex::new(Table { open: 0, idle: BTreeMap::new(), memory }),
            most_for_memory: FREE_CONNECTIONS + memory_limit / 8 / MOST_HEADER_BYTES,
            next_number: AtomicU64::new(0),
        })
    }

    /// A place for one more, unless memory is short and every connection is busy.
    pub async fn admit(self: &Arc<Self>) -> Option<Arc<Place>> {
        while !self.try_add() {
            if !self.evict().await {
                return None;
            }
        }
        let place = Place {
            connections: self.clone(),
            number: self.next_number.fetch_add(1, Relaxed),
            idle_since: Mutex::new(None),
            is_answered: AtomicBool::new(false),
            eviction: watch::Sender::new(false),
        };
        place.mark_idle();
        Some(Arc::new(place))
    }

    fn try_add(&self) -> bool {
        // The other half of the descriptors is for uploads and datasets' files.
        let descriptors = rlimit::Resource::NOFILE.get_soft().unwrap_or(u64::MAX);
        let most = self.most_for_memory.min((descriptors / 2) as usize);
        let mut table = self.table.lock();
        // If few are idle, they are newcomers or between two requests, and no cause of the crowd.
        let (open, is_crowded) = (table.open, table.open >= most && table.idle.len() > most / 4);
        !is_crowded && table.resize(open + 1)
    }

    /// Closes the connection that has been idle for longest, unless it becomes busy first. False if none is idle.
    pub async fn evict(&self) -> bool {
        let Some(oldest @ (since, _)) = self.table.lock().idle.keys().next().copied() else { return false };
        if since.elapsed() < LEAST_IDLE {
            sleep_until(since + LEAST_IDLE).await;
        }
        let Some(eviction) = self.table.lock().idle.remove(&oldest) else { return true };
        eviction.send_replace(true);
        // One whose request has come at this very moment answers it first, which may take long.
        let _ = timeout(LEAST_IDLE, eviction.closed()).await;
        true
    }
}

/// One connection's entry, which goes when this is dropped.
pub struct Place {
    connections: Arc<Connections>,
    number: u64,
    idle_since: Mutex<Option<Instant>>,
    /// Whether an answer is complete, but may still lie in the connection's buffer.
    is_answered: AtomicBool,
    eviction: watch::Sender<bool>,
}

impl Place {
    /// Becomes true when the connection must make way. Drop it once the connection is closed.
    pub fn eviction(&self) -> watch::Receiver<bool> {
        self.eviction.subscribe()
    }

    pub fn is_idle(&self) -> bool {
        self.idle_since.lock().is_some()
    }

    /// Makes it the latest of the idle connections.
    pub fn mark_idle(&self) {
        self.set_idle_since(Some(Instant::now()));
    }

    /// It is busy until the exchange has been dropped and then [`Self::flushed`].
    pub fn begin_exchange(self: &Arc<Self>) -> Exchange {
        self.is_answered.store(false, Relaxed);
        self.set_idle_since(None);
        Exchange(self.clone())
    }

    /// Call when nothing is left in the connection's buffer.
    pub fn flushed(&self) {
        if self.is_answered.swap(false, Relaxed) {
            self.mark_idle();
        }
    }

    fn set_idle_since(&self, since: Option<Instant>) {
        let before = std::mem::replace(&mut *self.idle_since.lock(), since);
        let idle = &mut self.connections.table.lock().idle;
        if let Some(before) = before {
            idle.remove(&(before, self.number));
        }
        idle.extend(since.map(|since| ((since, self.number), self.eviction.clone())));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.set_idle_since(None);
        let mut table = self.connections.table.lock();
        let open = table.open;
        table.resize(open - 1);
    }
}

/// A request and its answer.
pub struct Exchange(Arc<Place>);

impl Drop for Exchange {
    fn drop(&mut self) {
        self.0.is_answered.store(true, Relaxed);
    }
}
