//! The one place where blocking work runs.
//!
//! Every piece of work may use every core, and the operating system shares them out, so the pool only
//! has to bound how many run at once. When a lane is full, newcomers get short trials in spare slots
//! while they wait: small work finishes there, and big work starts again when its turn comes.

use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::{Code, Error, Result};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

/// The first is short, so that a crowd gets through it soon. The second is for small work that the
/// crowd slowed.
const TRIALS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(3)];
/// Requests that may wait for a slot. Jobs are bounded by the board, and chunks by their streams.
const MOST_WAITING: usize = 256;

/// Lanes have their own slots, so none can starve another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// A client is waiting for it.
    Request,
    Job,
    /// The next piece of a stream. It cannot start again, so it gets no trial.
    Chunk,
}

impl Lane {
    pub const ALL: [Self; 3] = [Self::Request, Self::Job, Self::Chunk];

    fn slots(self) -> Slots {
        let (regular, trials, places): (_, &[_], _) = match self {
            Self::Request => (16, &[8, 4], MOST_WAITING),
            Self::Job => (4, &[1, 1], Semaphore::MAX_PERMITS),
            Self::Chunk => (8, &[], Semaphore::MAX_PERMITS),
        };
        let trials = trials.iter().copied().map(Permits::new).collect();
        Slots { regular: Permits::new(regular), trials, queue: Permits::new(places) }
    }
}

/// The terms that a piece of work runs on.
#[derive(Clone, Copy)]
pub struct Terms {
    pub lane: Lane,
    pub time: Duration,
    /// Memory that the work needs but does not own, such as its dataset.
    pub beside: usize,
}

/// Blocking work. It may be run more than once: in trials, and then in full.
pub trait Task<T>: Fn(&Work) -> Result<T> + Send + Sync + 'static {}

impl<T, F: Fn(&Work) -> Result<T> + Send + Sync + 'static> Task<T> for F {}

pub(super) type Slot = OwnedSemaphorePermit;

/// How a wait for a slot ends.
pub(super) enum Admission<T> {
    Turn(Slot),
    /// A trial has done the work.
    Settled(Result<T>),
}

#[derive(Clone)]
pub struct Pool {
    budget: Arc<Budget>,
    threads: usize,
    lanes: Arc<[Slots; 3]>,
}

struct Slots {
    regular: Permits,
    /// Spare slots for each of [`TRIALS`].
    trials: Vec<Permits>,
    queue: Permits,
}

impl Pool {
    pub fn new(budget: Arc<Budget>, threads: usize) -> Self {
        Self { budget, threads, lanes: Arc::new(Lane::ALL.map(Lane::slots)) }
    }

    /// How much work is running in a lane, and how much is waiting.
    pub fn load(&self, lane: Lane) -> (usize, usize) {
        let slots = &self.lanes[lane as usize];
        (slots.regular.taken(), slots.queue.taken())
    }

    /// Runs `task`, perhaps more than once. Dropping the future cancels it, and a panic is its own failure.
    pub fn run<T: Send + 'static, F: Task<T>>(
        &self,
        terms: Terms,
        task: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let (pool, task) = (self.clone(), Arc::new(task));
        Box::pin(async move {
            match pool.admit(terms, &task).await? {
                Admission::Turn(slot) => execute(slot, pool.timed_work(terms), task).await,
                Admission::Settled(outcome) => outcome,
            }
        })
    }

    /// Waits for a slot, and gives `task` its trials meanwhile.
    pub(super) async fn admit<T: Send + 'static>(
        &self,
        terms: Terms,
        task: &Arc<impl Task<T>>,
    ) -> Result<Admission<T>> {
        let slots = &self.lanes[terms.lane as usize];
        if let Some(slot) = slots.regular.try_take() {
            return Ok(Admission::Turn(slot));
        }
        let _place = slots.queue.try_take().ok_or_else(|| busy("Too many requests are waiting"))?;
        let trials = async {
            for (spare, time) in slots.trials.iter().zip(TRIALS) {
                let slot = spare.take().await;
                let work = self.timed_work(Terms { time: terms.time.min(time), ..terms });
                if let Some(outcome) = Some(execute(slot, work, task.clone()).await).filter(settles) {
                    return Some(outcome);
                }
            }
            None
        };
        tokio::select! {
            slot = slots.regular.take_within(terms) => slot.map(Admission::Turn),
            Some(outcome) = trials => Ok(Admission::Settled(outcome)),
        }
    }

    /// Work with no time limit.
    pub(super) fn work(&self, terms: Terms) -> Work {
        Work::new(Account::new(&self.budget, terms.beside), self.threads)
    }

    fn timed_work(&self, terms: Terms) -> Work {
        let work = self.work(terms);
        work.limit_time(terms.time);
        work
    }
}

/// Whether a full run would end as this trial did. It would have more time, also to suggest a threshold.
fn settles<T>(outcome: &Result<T>) -> bool {
    let may_differ =
        |error: &Error| matches!(error.code(), Code::TimeLimit | Code::TooManyResults | Code::Busy);
    !outcome.as_ref().is_err_and(may_differ)
}

/// Runs `task` on a thread, which holds `slot` meanwhile.
pub(super) async fn execute<T: Send + 'static>(
    slot: impl Send + 'static,
    work: Work,
    task: Arc<impl Task<T>>,
) -> Result<T> {
    let mut interest = Interest(Some(work.clone()));
    let (answer, answered) = oneshot::channel();
    tokio::task::spawn_blocking(move || {
        let outcome = task(&work);
        // The slot is free when the thread is, which may be a little after a cancel.
        drop(slot);
        // The answer does not wait for what the task holds, such as a large spool, to be freed.
        drop(answer.send(outcome));
    });
    let outcome = answered.await;
    interest.0 = None;
    outcome.map_err(|_| Error::panicked())?
}

/// Cancels work that nobody waits for any more.
struct Interest(Option<Work>);

impl Drop for Interest {
    fn drop(&mut self) {
        self.0.iter().for_each(Work::cancel);
    }
}

/// Runs a change to its end, even if the client that asked for it hangs up.
pub async fn detach<T: Send + 'static>(
    change: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    tokio::spawn(change).await.map_err(|_| Error::panicked())?
}

pub(super) fn busy(detail: &str) -> Error {
    Code::Busy.because(detail).hint("Try again soon.")
}

struct Permits {
    free: Arc<Semaphore>,
    all: usize,
}

impl Permits {
    fn new(all: usize) -> Self {
        Self { free: Arc::new(Semaphore::new(all)), all }
    }

    fn taken(&self) -> usize {
        self.all - self.free.available_permits()
    }

    fn try_take(&self) -> Option<Slot> {
        self.free.clone().try_acquire_owned().ok()
    }

    async fn take(&self) -> Slot {
        self.free.clone().acquire_owned().await.expect("the semaphore is never closed")
    }

    /// A request waits no longer than it may run.
    async fn take_within(&self, terms: Terms) -> Result<Slot> {
        if terms.lane != Lane::Request {
            return Ok(self.take().await);
        }
        let slot = tokio::time::timeout(terms.time, self.take()).await;
        slot.map_err(|_| busy("Other requests kept every worker busy"))
    }
}
