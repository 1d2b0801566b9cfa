//! Sharing one search between threads. Branches are independent, so any thread can take any of them.

use super::Prefix;
use super::base::Base;
use basketry_base::budget::Work;
use basketry_base::error::{Error, Result};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A conditional base whose branches are open to every thread.
pub struct Fork {
    pub prefix: Prefix,
    pub base: Base,
    /// The part of the whole search that lies under this base, for reporting progress.
    pub share: f64,
}

impl Fork {
    /// A guess at the part of a base's work that lies in its first `turns`.
    pub fn part(base: &Base, turns: usize) -> f64 {
        turns as f64 / base.turns() as f64
    }
}

#[derive(Default)]
struct Queue {
    /// Each fork with its next branch. The newest is served first, so few are alive at once.
    forks: Vec<(Arc<Fork>, usize)>,
    busy: usize,
    done: f64,
}

pub struct Crew<'a> {
    work: &'a Work,
    queue: Mutex<Queue>,
    changed: Condvar,
    open_branches: AtomicUsize,
    failure: OnceLock<Error>,
}

/// One branch of a fork, taken by a thread. Dropping it, in a panic too, tells the others.
pub struct Task<'a> {
    crew: &'a Crew<'a>,
    pub fork: Arc<Fork>,
    pub turn: usize,
    /// The part of the whole search that is done when this task is.
    pub share: f64,
}

impl<'a> Crew<'a> {
    pub fn new(root: Fork, work: &'a Work) -> Self {
        let (queue, changed, open_branches, failure) = Default::default();
        let crew = Self { work, queue, changed, open_branches, failure };
        crew.offer(root, 0);
        crew
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock()
    }

    /// Whether a thread is about to run out of work.
    #[inline]
    pub fn is_hungry(&self) -> bool {
        self.open_branches.load(Relaxed) + 1 < self.work.threads()
    }

    /// Opens the branches of `fork` from `first` on.
    pub fn offer(&self, fork: Fork, first: usize) {
        self.open_branches.fetch_add(fork.base.turns() - first, Relaxed);
        self.queue().forks.push((Arc::new(fork), first));
        self.changed.notify_all();
    }

    /// The next branch, or none when the search is over.
    pub fn take(&'a self) -> Option<Task<'a>> {
        let is_idle = |queue: &mut Queue| queue.forks.is_empty() && queue.busy > 0;
        let mut queue = self.queue();
        self.changed.wait_while(&mut queue, is_idle);
        let (fork, turn) = queue.forks.pop().filter(|_| self.failure.get().is_none())?;
        if turn + 1 < fork.base.turns() {
            queue.forks.push((fork.clone(), turn + 1));
        }
        queue.busy += 1;
        self.open_branches.fetch_sub(1, Relaxed);
        let share = fork.share * (Fork::part(&fork.base, turn + 1) - Fork::part(&fork.base, turn));
        Some(Task { crew: self, fork, turn, share })
    }

    /// Stops the other threads with the same error.
    pub fn fail(&self, error: Error) -> Error {
        self.failure.get_or_init(|| error).clone()
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or_else(|| self.work.check(), |error| Err(error.clone()))
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        let mut queue = self.crew.queue();
        queue.busy -= 1;
        queue.done += self.share;
        self.crew.work.report(queue.done * 0.99);
        if queue.busy == 0 {
            self.crew.changed.notify_all();
        }
    }
}
