//! What the library may spend.

use basketry_base::budget::{Account, Budget, Work};
use bytesize::ByteSize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Limits on reading and on each question. By default there are none, and every core is used.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(crate) memory: Option<usize>,
    time: Option<Duration>,
    threads: Option<usize>,
    cancellation: Cancellation,
    progress: Progress,
}

impl Limits {
    /// A smaller memory limit would refuse all work, and is most likely a number that lacks its unit.
    pub const LEAST_MEMORY: ByteSize = ByteSize::mib(1);

    /// The service's memory limit by default: half of what the machine has, or this process's control group if that
    /// is less. None where that cannot be found out.
    pub fn usual_memory() -> Option<usize> {
        let (mut system, pid) = (sysinfo::System::new().ok()?, sysinfo::get_current_pid().ok()?);
        system.refresh_memory();
        system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), false);
        let groups = [system.cgroup_limits(), system.process(pid).and_then(sysinfo::Process::cgroup_limits)];
        let least = groups
            .into_iter()
            .flatten()
            .map(|group| group.total_memory)
            .fold(system.total_memory(), u64::min);
        Some(least as usize / 2)
    }

    /// Bytes for the data and all work on it together. Past them a call fails, as `too_large` or `too_many_results`.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// How long one call may take before it fails as `time_limit`.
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

    #[must_use]
    pub fn progress(self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self }
    }

    /// One call's work, whose clock has not started. `beside` is the memory of its dataset.
    pub(crate) fn untimed_work(&self, budget: &Arc<Budget>, beside: usize) -> Work {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let work = Work::new(Account::new(budget, beside), self.threads.unwrap_or_else(cores));
        self.progress.0.store(0, Relaxed);
        work.stopped_by(self.cancellation.0.clone()).watched_in(self.progress.0.clone())
    }

    pub(crate) fn work(&self, budget: &Arc<Budget>, beside: usize) -> Work {
        let work = self.untimed_work(budget, beside);
        self.time.into_iter().for_each(|time| work.limit_time(time));
        work
    }
}

/// Lets another thread stop calls, which then fail as `canceled`.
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

/// Lets another thread see how far the latest call has come.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<AtomicU64>);

impl Progress {
    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }
}

/// Parses a size like `512MiB`, which must be at least `least`.
pub fn parse_size(text: &str, least: ByteSize) -> Result<ByteSize, String> {
    match text.parse()? {
        size if size >= least => Ok(size),
        size => Err(format!("{size} is too small: give at least {least}, with a unit, as in 512MiB")),
    }
}
