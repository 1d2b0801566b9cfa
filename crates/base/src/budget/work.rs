//! The handle that long work carries: its memory account, its threads, its stop signal and its progress.

use super::{Account, Budget};
use crate::error::{Code, Error, Result};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Clones share everything, so one clone can cancel or watch the work that another does.
#[derive(Clone)]
pub struct Work {
    account: Account,
    threads: usize,
    canceled: Arc<AtomicBool>,
    progress: Arc<AtomicU64>,
    /// The start and the size of the part of the progress that this handle reports.
    stage: (f64, f64),
    /// When the clock started, and how long it may run.
    clock: Arc<OnceLock<(Instant, Duration)>>,
}

impl Work {
    pub fn new(account: Account, threads: usize) -> Self {
        let (canceled, progress, clock) = Default::default();
        Self { account, threads: threads.max(1), canceled, progress, stage: (0.0, 1.0), clock }
    }

    /// Work with no limit on memory or time.
    pub fn unlimited(threads: usize) -> Self {
        Self::new(Account::new(&Budget::new(isize::MAX as usize), 0), threads)
    }

    /// Starts the clock. Only the first call counts.
    pub fn limit_time(&self, limit: Duration) {
        self.clock.get_or_init(|| (Instant::now(), limit));
    }

    /// A trial run within this work: it is canceled with it, but has less memory and time.
    pub fn trial(&self, memory: usize, time: Duration) -> Self {
        let trial =
            Self { canceled: self.canceled.clone(), ..Self::new(self.account.sibling(memory), self.threads) };
        let left = self.clock.get().map(|(start, limit)| limit.saturating_sub(start.elapsed()));
        trial.limit_time(left.map_or(time, |left| left.min(time)));
        trial
    }

    /// This work, for a step that may hold at most `memory`.
    pub fn within(&self, memory: usize) -> Self {
        Self { account: self.account.sibling(memory), ..self.clone() }
    }

    /// This work, for making something that a cache keeps after it.
    pub fn apart(&self) -> Self {
        self.within(self.account.most().saturating_sub(self.account.held()))
    }

    /// This work, which also stops once `signal` is set.
    pub fn stopped_by(self, signal: Arc<AtomicBool>) -> Self {
        Self { canceled: signal, ..self }
    }

    /// This work, whose progress another thread can read in `progress`, as the bits of an `f64`.
    pub fn watched_in(self, progress: Arc<AtomicU64>) -> Self {
        Self { progress, ..self }
    }

    /// This work on one thread, for a step too small to be worth starting others.
    pub fn alone(&self) -> Self {
        Self { threads: 1, ..self.clone() }
    }

    pub fn account(&self) -> &Account {
        &self.account
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn cancel(&self) {
        self.canceled.store(true, Relaxed);
    }

    /// Fails once the work is canceled or out of time. It reads the clock, so call it every
    /// millisecond or so, not for every row.
    pub fn check(&self) -> Result<()> {
        if self.canceled.load(Relaxed) {
            return Err(Code::Canceled.because("The work was canceled"));
        }
        match self.clock.get() {
            Some((start, limit)) if start.elapsed() >= *limit => Err(Error::out_of_time(*limit)),
            _ => Ok(()),
        }
    }

    /// How much is done, from 0 to 1. It never goes back.
    pub fn progress(&self) -> f64 {
        f64::from_bits(self.progress.load(Relaxed))
    }

    /// The same work, for a step whose own progress runs from `from` to `to` of this handle's.
    pub fn stage(&self, from: f64, to: f64) -> Self {
        let (start, size) = self.stage;
        Self { stage: (start + size * from, size * (to - from)), ..self.clone() }
    }

    pub fn report(&self, progress: f64) {
        let progress = self.stage.0 + self.stage.1 * progress;
        // Positive floats order as their bits do.
        self.progress.fetch_max(progress.clamp(0.0, 1.0).abs().to_bits(), Relaxed);
    }

    /// Hands out `tasks`, in order, to threads that each have a state from `start`, and returns the
    /// states. The first failure stops the handing out.
    ///
    /// The threads belong to this call alone, so the operating system shares the cores between
    /// requests and a big one cannot starve a small one.
    pub fn share<Task, State: Send>(
        &self,
        tasks: impl IntoIterator<Item = Task, IntoIter: Send>,
        start: impl Fn() -> Result<State> + Sync,
        run: impl Fn(&mut State, Task) -> Result<()> + Sync,
    ) -> Result<Vec<State>> {
        let tasks = tasks.into_iter();
        let threads = self.threads.min(tasks.size_hint().1.unwrap_or(usize::MAX));
        let (tasks, failure) = (Mutex::new(tasks), OnceLock::new());
        let next = || tasks.lock().next();
        let drain = || -> Result<State> {
            let mut state = start()?;
            while let Some(task) = next().filter(|_| failure.get().is_none()) {
                self.check()?;
                run(&mut state, task)?;
            }
            Ok(state)
        };
        let worker = || drain().map_err(|error| failure.set(error)).ok();
        let states = std::thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(worker)).collect();
            let own = worker();
            let joined = others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(own).chain(joined).flatten().collect()
        });
        failure.into_inner().map_or(Ok(states), Err)
    }

    /// Maps `tasks` on every thread, keeping their order.
    pub fn map<Task, Output: Send>(
        &self,
        tasks: impl IntoIterator<Item = Task, IntoIter: Send>,
        run: impl Fn(Task) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        let keep = |done: &mut Vec<_>, (index, task)| run(task).map(|output| done.push((index, output)));
        let done = self.share(tasks.into_iter().enumerate(), || Ok(Vec::new()), keep)?;
        let mut done: Vec<_> = done.into_iter().flatten().collect();
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, output)| output).collect())
    }

    /// Sorts on every thread, and reads the stop signal between the pieces.
    pub fn sort<T: Send>(
        &self,
        values: &mut [T],
        order: impl Fn(&T, &T) -> std::cmp::Ordering + Sync,
    ) -> Result<()> {
        let longest = values.len().div_ceil(self.threads).clamp(1 << 13, 1 << 18);
        let mut pieces = vec![values];
        while pieces[0].len() > longest {
            let halves = self.map(pieces, |piece| {
                piece.select_nth_unstable_by(piece.len() / 2, &order);
                let (low, high) = piece.split_at_mut(piece.len() / 2);
                Ok([high, low])
            })?;
            pieces = halves.into_iter().flatten().collect();
        }
        let sort = |piece: &mut [T]| {
            piece.sort_unstable_by(&order);
            Ok(())
        };
        self.map(pieces, sort).map(drop)
    }
}
