//! Work that runs once, however many requests and jobs wait for it.
//!
//! The work itself has no time limit. Each waiter has its own, and the work stops when the last one
//! leaves. The waiters of one lane share one slot of that lane, so work that a request began stops
//! taking a request's slot when only jobs are left.

use super::pool::{Admission, Lane, Pool, Slot, Task, Terms, execute};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::sync::watch;

/// The unfinished work that makes a `T`, by a key that is equal for equal work.
pub struct Flights<K, T> {
    pool: Pool,
    flights: Mutex<HashMap<K, Weak<Flight<T>>>>,
}

type Flight<T> = watch::Sender<State<T>>;

struct State<T> {
    seats: [Weak<Seat<T>>; Lane::ALL.len()],
    /// For those who are still queued when the work ends.
    outcome: Option<Result<T>>,
}

/// One lane's part in a run. The waiters of that lane own it.
struct Seat<T> {
    run: Arc<Run<T>>,
    slot: Option<Slot>,
}

/// The work on its thread. Dropping this cancels it.
struct Run<T> {
    work: Work,
    outcome: Shared<BoxFuture<'static, Result<T>>>,
    /// The last seat leaves its slot here, so that it stays taken until the thread has stopped.
    last_slot: Arc<Mutex<Option<Slot>>>,
}

impl<K: Eq + Hash, T: Clone + Send + Sync + 'static> Flights<K, T> {
    pub fn new(pool: &Pool) -> Self {
        Self { pool: pool.clone(), flights: Mutex::default() }
    }

    /// The outcome of `task`, or of the equal one that is under way. `started` is shown the work when
    /// this waiter's turn has come, which is also when its time begins.
    pub async fn share(
        &self,
        key: K,
        terms: Terms,
        started: impl FnOnce(&Work),
        task: impl Task<T>,
    ) -> Result<T> {
        let (flight, task, lane) = (self.flight(key), Arc::new(task), terms.lane as usize);
        let publish = |outcome: Result<T>| {
            flight.send_modify(|state| state.outcome = Some(outcome.clone()));
            outcome
        };
        let seat = tokio::select! {
            biased;
            found = seat_or_outcome(&flight, lane) => match found {
                Ok(seat) => seat,
                Err(outcome) => return outcome,
            },
            admission = self.pool.admit(terms, &task) => match admission? {
                Admission::Turn(slot) => sit(&flight, lane, slot, || Run::new(self.pool.work(terms), task)),
                Admission::Settled(outcome) => return publish(outcome),
            },
        };
        started(&seat.run.work);
        match tokio::time::timeout(terms.time, seat.run.outcome.clone()).await {
            Ok(outcome) => publish(outcome),
            Err(_) => give_up(seat, terms.time).await,
        }
    }

    fn flight(&self, key: K) -> Arc<Flight<T>> {
        let mut flights = self.flights.lock();
        flights.retain(|_, flight| flight.upgrade().is_some_and(|flight| flight.borrow().outcome.is_none()));
        flights.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            let flight = Arc::new(Flight::new(State { seats: Default::default(), outcome: None }));
            flights.insert(key, Arc::downgrade(&flight));
            flight
        })
    }
}

/// Waits until another waiter has got a seat for `lane`, or the work has ended without one.
async fn seat_or_outcome<T: Clone>(flight: &Flight<T>, lane: usize) -> Result<Arc<Seat<T>>, Result<T>> {
    let mut changes = flight.subscribe();
    loop {
        {
            let state = changes.borrow_and_update();
            if let Some(found) =
                state.outcome.clone().map(Err).or_else(|| state.seats[lane].upgrade().map(Ok))
            {
                return found;
            }
        }
        changes.changed().await.expect("the flight outlives this borrow of it");
    }
}

/// Takes a seat in the run that is under way, or else in a new one.
fn sit<T>(flight: &Flight<T>, lane: usize, slot: Slot, start: impl FnOnce() -> Run<T>) -> Arc<Seat<T>> {
    let mut taken = None;
    flight.send_modify(|State { seats, .. }| {
        let seat = seats[lane].upgrade().unwrap_or_else(|| {
            let running = seats.iter().find_map(Weak::upgrade).map(|seat| seat.run.clone());
            Arc::new(Seat { run: running.unwrap_or_else(|| Arc::new(start())), slot: Some(slot) })
        });
        seats[lane] = Arc::downgrade(&seat);
        taken = Some(seat);
    });
    taken.expect("the closure has run")
}

/// The last waiter stops the work and hears it out: a search that was already preparing to refuse
/// has a better error than the time limit.
async fn give_up<T: Clone>(seat: Arc<Seat<T>>, time: Duration) -> Result<T> {
    if let Some(seat) = Arc::into_inner(seat).filter(Seat::is_last) {
        seat.run.work.cancel();
        let outcome = seat.run.outcome.clone().await;
        if !outcome.as_ref().is_err_and(|error| error.code() == Code::Canceled) {
            return outcome;
        }
    }
    Err(Error::out_of_time(time))
}

impl<T: Clone + Send + 'static> Run<T> {
    fn new(work: Work, task: Arc<impl Task<T>>) -> Self {
        let last_slot = Arc::new(Mutex::new(None));
        Self { outcome: execute(last_slot.clone(), work.clone(), task).boxed().shared(), work, last_slot }
    }
}

impl<T> Seat<T> {
    fn is_last(&self) -> bool {
        Arc::strong_count(&self.run) == 1
    }
}

impl<T> Drop for Seat<T> {
    fn drop(&mut self) {
        if self.is_last() {
            *self.run.last_slot.lock() = self.slot.take();
        }
    }
}
