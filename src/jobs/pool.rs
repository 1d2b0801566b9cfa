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
        let trials = trials.iter().copied().map(Seats::new).collect();
        Slots { regular: Seats::new(regular), trials, queue: Seats::new(places) }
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

#[derive(Clone)]
pub struct Pool {
    budget: Arc<Budget>,
    threads: usize,
    lanes: Arc<[Slots; 3]>,
}

struct Slots {
    regular: Seats,
    /// Spare slots for each of [`TRIALS`].
    trials: Vec<Seats>,
    queue: Seats,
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
    pub fn run<T, Task>(&self, terms: Terms, task: Task) -> impl Future<Output = Result<T>> + use<T, Task>
    where
        T: Send + 'static,
        Task: Fn(&Work) -> Result<T> + Send + Sync + 'static,
    {
        let pool = self.clone();
        Box::pin(async move { pool.run_watched(terms, |_| (), task).await })
    }

    /// Like [`Self::run`], and shows `started` the work when its turn has come.
    pub async fn run_watched<T: Send + 'static>(
        &self,
        terms: Terms,
        started: impl FnOnce(&Work),
        task: impl Fn(&Work) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let (slots, task) = (&self.lanes[terms.lane as usize], Arc::new(task));
        let slot = match slots.regular.try_take() {
            Some(slot) => slot,
            None => {
                let _place = slots.queue.try_take().ok_or_else(|| busy("Too many requests are waiting"))?;
                let turn = slots.regular.take_within(terms);
                let trials = async {
                    for (seats, time) in slots.trials.iter().zip(TRIALS) {
                        let slot = seats.take().await;
                        let work = self.work(Terms { time: terms.time.min(time), ..terms });
                        if let Some(outcome) = Some(execute(slot, work, task.clone()).await).filter(settles) {
                            return Some(outcome);
                        }
                    }
                    None
                };
                tokio::select! {
                    slot = turn => slot?,
                    Some(outcome) = trials => return outcome,
                }
            }
        };
        let work = self.work(terms);
        started(&work);
        execute(slot, work, task).await
    }

    fn work(&self, terms: Terms) -> Work {
        let work = Work::new(Account::new(&self.budget, terms.beside), self.threads);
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

async fn execute<T: Send + 'static>(
    slot: OwnedSemaphorePermit,
    work: Work,
    task: Arc<impl Fn(&Work) -> Result<T> + Send + Sync + 'static>,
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

struct Seats {
    free: Arc<Semaphore>,
    all: usize,
}

impl Seats {
    fn new(all: usize) -> Self {
        Self { free: Arc::new(Semaphore::new(all)), all }
    }

    fn taken(&self) -> usize {
        self.all - self.free.available_permits()
    }

    fn try_take(&self) -> Option<OwnedSemaphorePermit> {
        self.free.clone().try_acquire_owned().ok()
    }

    async fn take(&self) -> OwnedSemaphorePermit {
        self.free.clone().acquire_owned().await.expect("the semaphore is never closed")
    }

    /// A request waits no longer than it may run.
    async fn take_within(&self, terms: Terms) -> Result<OwnedSemaphorePermit> {
        if terms.lane != Lane::Request {
            return Ok(self.take().await);
        }
        let slot = tokio::time::timeout(terms.time, self.take()).await;
        slot.map_err(|_| busy("Other requests kept every worker busy"))
    }
}
