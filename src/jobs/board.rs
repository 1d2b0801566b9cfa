//! The jobs that exist. Reads come from memory; a change is in the catalog before anyone sees it.

use super::Job;
use super::pool::busy;
use crate::registry::{Entry, Registry};
use crate::store::{JobInfo, Store};
use basketry_base::budget::{Account, Budget, Reservation};
use basketry_base::error::{Code, Result};
use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::sync::Arc;
use tokio::sync::Mutex;

const MOST_UNFINISHED: usize = 128;

/// The methods that change it must run to their end.
pub struct Board {
    store: Arc<Store>,
    budget: Arc<Budget>,
    /// Oldest first.
    jobs: RwLock<Vec<Arc<Job>>>,
    most_ended: usize,
    changing: Mutex<()>,
}

impl Board {
    /// Jobs that a stop interrupted are queued again, once: one that kills the process must not do so for ever.
    pub async fn open(
        store: Arc<Store>,
        registry: &Registry,
        budget: Arc<Budget>,
        most_ended: usize,
    ) -> Result<Self> {
        let board = Self { store, budget, jobs: RwLock::default(), most_ended, changing: Mutex::default() };
        let stored = board.store.catalog.jobs().await?;
        if stored.iter().any(|job| !job.info.status.has_ended())
            && let Err(error) = board.store.catalog.count_restart().await
        {
            tracing::warn!(error = error.to_string(), "this start was not counted against unfinished jobs");
        }
        for stored in stored {
            let (entry, memory) = (registry.get(&stored.info.dataset)?, board.reserve(&stored.info)?);
            let job = Job::new(stored.info, entry, memory);
            board.write().push(job.clone());
            if stored.restarts > 0 {
                let error = Code::Internal.because("The service stopped twice before this job could finish");
                board.finish(&job, Err(error.hint("Submit it again."))).await;
            }
        }
        Ok(board)
    }

    pub fn get(&self, id: &str) -> Result<Arc<Job>> {
        self.read().iter().rfind(|job| job.id == id).cloned().ok_or_else(|| {
            Code::NotFound.because(format!("There is no job {id:?}")).hint(format!(
                "A job goes when its dataset is changed or deleted, or when {} later ones have ended.",
                self.most_ended
            ))
        })
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<Arc<Job>> {
        self.read().clone()
    }

    pub async fn add(&self, info: JobInfo, entry: Arc<Entry>) -> Result<Arc<Job>> {
        let _changing = self.changing.lock().await;
        if self.read().iter().filter(|job| !job.status().has_ended()).count() >= MOST_UNFINISHED {
            return Err(busy(&format!("{MOST_UNFINISHED} jobs are already queued or running")));
        }
        let memory = self.reserve(&info)?;
        self.store.catalog.add_job(&info, entry.version).await?;
        let job = Job::new(info, entry, memory);
        self.write().push(job.clone());
        Ok(job)
    }

    /// Ends `job`, unless it has ended. If the catalog cannot take that, a restart runs it again.
    pub async fn finish(&self, job: &Job, outcome: Result<usize>) {
        let _changing = self.changing.lock().await;
        if job.status().has_ended() {
            return;
        }
        let info = job.conclusion(outcome);
        tracing::info!(job = job.id, dataset = info.dataset, status = info.status.name(), "job ended");
        if let Err(error) = self.store.catalog.update_job(&info).await.and(self.make_room().await) {
            tracing::warn!(job = job.id, error = error.to_string(), "the end of a job was not recorded");
        }
        job.end(info);
    }

    pub async fn cancel(&self, job: &Job) {
        self.finish(job, canceled()).await;
    }

    pub async fn delete(&self, id: &str) -> Result<()> {
        let _changing = self.changing.lock().await;
        self.erase(&*self.get(id)?).await
    }

    /// Drops the jobs of a version that is gone, as the catalog has done already.
    pub async fn forget(&self, version: u64) {
        let _changing = self.changing.lock().await;
        self.drop_where(|job| job.entry.version == version);
    }

    /// Deletes the jobs that ended first, until one more may end.
    async fn make_room(&self) -> Result<()> {
        let mut ended: Vec<_> = self.read().iter().filter(|job| job.status().has_ended()).cloned().collect();
        ended.sort_by_cached_key(|job| job.finished_at());
        for job in &ended[..(ended.len() + 1).saturating_sub(self.most_ended).min(ended.len())] {
            self.erase(job).await?;
        }
        Ok(())
    }

    async fn erase(&self, job: &Job) -> Result<()> {
        self.store.catalog.delete_job(&job.id).await?;
        self.drop_where(|other| other.id == job.id);
        Ok(())
    }

    fn drop_where(&self, is_gone: impl Fn(&Job) -> bool) {
        for job in self.write().extract_if(.., |job| is_gone(job)).filter(|job| !job.status().has_ended()) {
            job.end(job.conclusion(canceled()));
        }
    }

    fn reserve(&self, info: &JobInfo) -> Result<Reservation> {
        Account::new(&self.budget, 0).reserve(2048 + info.parameters.get().len())
    }

    fn read(&self) -> RwLockReadGuard<'_, Vec<Arc<Job>>> {
        self.jobs.read()
    }

    fn write(&self) -> RwLockWriteGuard<'_, Vec<Arc<Job>>> {
        self.jobs.write()
    }
}

fn canceled() -> Result<usize> {
    Err(Code::Canceled.because("The job was canceled"))
}
