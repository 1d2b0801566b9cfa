//! One job's state, which any number of clients may watch.

use crate::registry::Entry;
use crate::store::{JobInfo, Status, now};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Result};
use std::sync::Arc;
use tokio::sync::watch;

pub struct Job {
    pub id: String,
    pub entry: Arc<Entry>,
    state: watch::Sender<State>,
    _memory: Reservation,
}

struct State {
    info: JobInfo,
    /// While it runs, the work that knows its progress.
    work: Option<Work>,
}

impl Job {
    pub(super) fn new(info: JobInfo, entry: Arc<Entry>, memory: Reservation) -> Arc<Self> {
        let id = info.id.clone();
        Arc::new(Self { id, entry, state: watch::Sender::new(State { info, work: None }), _memory: memory })
    }

    pub fn info(&self) -> JobInfo {
        let State { info, work } = &*self.state.borrow();
        JobInfo { progress: work.as_ref().map_or(0.0, Work::progress).max(info.progress), ..info.clone() }
    }

    pub fn status(&self) -> Status {
        self.state.borrow().info.status
    }

    pub(super) fn finished_at(&self) -> Option<jiff::Timestamp> {
        self.state.borrow().info.finished_at
    }

    pub fn start(&self, work: &Work) {
        self.state.send_modify(|state| {
            if !state.info.status.has_ended() {
                state.info.status = Status::Running;
                state.info.started_at.get_or_insert_with(now);
                // A second try does not take back the progress that the first has shown.
                let earlier = state.work.replace(work.clone());
                earlier.inspect(|earlier| work.report(earlier.progress()));
            }
        });
    }

    pub async fn ended(&self) {
        // The sender outlives this borrow of it, so the wait cannot fail.
        let _ = self.state.subscribe().wait_for(|state| state.info.status.has_ended()).await;
    }

    /// What the job would be if it ended now, with this number of results or this error.
    pub(super) fn conclusion(&self, outcome: Result<usize>) -> JobInfo {
        let info = JobInfo { finished_at: Some(now()), ..self.info() };
        let started_at = info.started_at.or(info.finished_at);
        match outcome {
            Ok(total) => {
                JobInfo { status: Status::Succeeded, progress: 1.0, total: Some(total), started_at, ..info }
            }
            Err(error) if error.code() == Code::Canceled => JobInfo { status: Status::Canceled, ..info },
            Err(error) => JobInfo { status: Status::Failed, error: Some(error.into()), started_at, ..info },
        }
    }

    pub(super) fn end(&self, info: JobInfo) {
        self.state.send_replace(State { info, work: None });
    }
}
