//! What the library may spend.

use basketry_base::budget::{Account, Budget, Work};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Limits on reading and on each question. By default there are none, and every core is used.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(crate) memory: Option<usize>,
    time: Option<Duration>,
    threads: Option<usize>,
    cancellation: Cancellation,
}

impl Limits {
    /// Bytes for the data and all work on it together. Past them a call fails, with
    /// [`Code::TooLarge`](crate::Code::TooLarge) or [`Code::TooManyResults`](crate::Code::TooManyResults).
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// How long one call may take before it fails with [`Code::TimeLimit`](crate::Code::TimeLimit).
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    #[must_use]
    pub fn cancellation(self, cancellation: &Cancellation) -> Self {
        Self { cancellation: cancellation.clone(), ..self }
    }

    /// One call's work, whose clock has not started. `beside` is the memory of its dataset.
    pub(crate) fn untimed_work(&self, budget: &Arc<Budget>, beside: usize) -> Work {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let work = Work::new(Account::new(budget, beside), self.threads.unwrap_or_else(cores));
        work.stopped_by(self.cancellation.0.clone())
    }

    pub(crate) fn work(&self, budget: &Arc<Budget>, beside: usize) -> Work {
        let work = self.untimed_work(budget, beside);
        self.time.into_iter().for_each(|time| work.limit_time(time));
        work
    }
}

/// Lets another thread stop calls, which then fail with [`Code::Canceled`](crate::Code::Canceled).
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Stops the calls that are running, and any that are made before [`Self::reset`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }
}
