//! Sharing one depth-first search between threads. Its branches are independent, so any thread can
//! take any of them, and a busy thread hands some back when another is about to run out.

use crate::report::Prefix;
use basketry_base::budget::Work;
use basketry_base::error::{Error, Result};
use parking_lot::{Condvar, Mutex};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A node of the search whose branches are open to every thread.
pub struct Subtree<Base> {
    pub prefix: Prefix,
    /// The rows that hold the prefix, in whatever form the search keeps them.
    pub base: Base,
    pub branches: usize,
    /// The part of the whole search that lies under this node. To report progress, every branch is
    /// taken to be an equal part of it.
    pub share: f64,
}

struct Agenda<Base> {
    /// Each subtree with its next branch. The newest is served first, so few are alive at once.
    subtrees: Vec<(Arc<Subtree<Base>>, usize)>,
    /// How many threads are in a branch, and so may still offer more.
    busy: usize,
    /// The part of the whole search that is finished.
    done: f64,
}

pub struct Scheduler<'a, Base> {
    work: &'a Work,
    agenda: Mutex<Agenda<Base>>,
    changed: Condvar,
    open_branches: AtomicUsize,
    failure: OnceLock<Error>,
}

/// One branch of a subtree, taken by a thread. Dropping it, in a panic too, tells the others.
pub struct BranchTask<'a, Base> {
    scheduler: &'a Scheduler<'a, Base>,
    pub subtree: Arc<Subtree<Base>>,
    pub branch: usize,
    /// The part of the whole search that is done when this task is.
    pub share: f64,
}

impl<'a, Base> Scheduler<'a, Base> {
    pub fn new(root: Subtree<Base>, work: &'a Work) -> Self {
        let agenda = Mutex::new(Agenda { subtrees: Vec::new(), busy: 0, done: 0.0 });
        let (changed, open_branches, failure) = Default::default();
        let scheduler = Self { work, agenda, changed, open_branches, failure };
        scheduler.offer(root, 0);
        scheduler
    }

    /// Whether a thread is about to run out of work, and could use the `branches` that another has left
    /// in a base `depth` steps below its task. Deeper bases, and the last few branches, are too small
    /// to be worth moving.
    #[inline]
    pub fn needs_work(&self, depth: usize, branches: usize) -> bool {
        depth == 1 && branches >= 4 && self.open_branches.load(Relaxed) + 1 < self.work.threads()
    }

    /// Takes back the branches of `subtree` from `next` on, and gives the share of those before them.
    pub fn hand_back(&self, subtree: Subtree<Base>, next: usize) -> f64 {
        let kept = subtree.share * next as f64 / subtree.branches as f64;
        self.offer(subtree, next);
        kept
    }

    /// Opens the branches of `subtree` from `first` on. There must be at least one.
    fn offer(&self, subtree: Subtree<Base>, first: usize) {
        self.open_branches.fetch_add(subtree.branches - first, Relaxed);
        self.agenda.lock().subtrees.push((Arc::new(subtree), first));
        self.changed.notify_all();
    }

    /// The next branch, or none when the search is over.
    pub fn take(&'a self) -> Option<BranchTask<'a, Base>> {
        let must_wait = |agenda: &mut Agenda<Base>| agenda.subtrees.is_empty() && agenda.busy > 0;
        let mut agenda = self.agenda.lock();
        self.changed.wait_while(&mut agenda, must_wait);
        let (subtree, branch) = agenda.subtrees.pop().filter(|_| self.failure.get().is_none())?;
        if branch + 1 < subtree.branches {
            agenda.subtrees.push((subtree.clone(), branch + 1));
        }
        agenda.busy += 1;
        self.open_branches.fetch_sub(1, Relaxed);
        let share = subtree.share / subtree.branches as f64;
        Some(BranchTask { scheduler: self, subtree, branch, share })
    }

    /// Stops the other threads with the same error.
    pub fn fail(&self, error: Error) -> Error {
        self.failure.get_or_init(|| error).clone()
    }

    /// Fails once another thread has, or once the work is canceled or out of time.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or_else(|| self.work.check(), |error| Err(error.clone()))
    }
}

impl<Base> Drop for BranchTask<'_, Base> {
    fn drop(&mut self) {
        let mut agenda = self.scheduler.agenda.lock();
        agenda.busy -= 1;
        agenda.done += self.share;
        self.scheduler.work.report(agenda.done * 0.99);
        if agenda.busy == 0 {
            self.scheduler.changed.notify_all();
        }
    }
}

/// Spaces out the readings of the stop signal, which cost too much to make at every step.
#[derive(Default)]
pub struct Pacer {
    effort: usize,
}

impl Pacer {
    /// Notes `effort`, very roughly in processor cycles, and calls `check` once enough has built up.
    #[inline(always)]
    pub fn spend(&mut self, effort: usize, check: impl FnOnce() -> Result<()>) -> Result<()> {
        self.effort += effort;
        if self.effort <= 1 << 18 {
            return Ok(());
        }
        self.effort = 0;
        check()
    }
}
