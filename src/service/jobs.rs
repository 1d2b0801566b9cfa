//! Searches that run without a client waiting.

use super::datasets::new_id;
use super::rendered::Rendered;
use super::search::MiningTask;
use super::submission::{DATASET, Submission};
use super::{Delivery, Question, Service};
use crate::jobs::{Job, Lane, detach};
use crate::registry::Entry;
use crate::store::{JobInfo, Status, now};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::page::Paging;
use basketry_engine::params::{Param, Parameters, Params};
use basketry_engine::query::{Purpose, Query};
use basketry_formats::write::Presentation;
use bytes::Bytes;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const WAIT: Param =
    Param::integer("wait", 0..=3600, "Hold the answer up to this many seconds for the job to end.");

impl Service {
    /// Refuses at once whatever the `GET` would refuse before it searches.
    pub async fn submit(self: Arc<Self>, body: &[u8]) -> Result<JobInfo> {
        let submission = Submission::parse(body)?;
        let params = submission.params()?;
        let dataset =
            params.text(&DATASET).ok_or_else(|| DATASET.invalid("is missing").hint(DATASET.about))?;
        let info = JobInfo {
            id: new_id(),
            dataset: dataset.to_owned(),
            kind: Query::parse(&params)?.kind.unwrap_or_default(),
            parameters: submission.into_parameters(),
            status: Status::Queued,
            progress: 0.0,
            total: None,
            error: None,
            created_at: now(),
            started_at: None,
            finished_at: None,
        };
        let entry = self.registry.get(dataset)?;
        let search = self.search_of(&info, &entry)?;
        self.pool
            .run(self.request_terms(entry.bytes), move |work: &Work| search.plan(work).map(drop))
            .await?;
        detach(async move {
            let job = self.board.add(info.clone(), entry).await?;
            tokio::spawn(self.carry_out(job));
            Ok(info)
        })
        .await
    }

    pub async fn job(&self, id: &str, params: &Params) -> Result<JobInfo> {
        let job = self.board.get(id)?;
        if let Some(seconds) = params.value(&WAIT) {
            tokio::select! {
                () = job.ended() => (),
                () = self.stopping() => (),
                () = tokio::time::sleep(Duration::from_secs(seconds)) => (),
            }
        }
        Ok(job.info())
    }

    /// A page of [`JobInfo`], newest first, as JSON.
    pub fn jobs(&self, question: &Question) -> Result<Bytes> {
        let (jobs, paging) = (self.board.all(), Paging::new(&question.params));
        let shown = jobs.iter().rev().skip(paging.offset).take(paging.limit);
        let mut page = paging.page(shown.map(|job| job.info()).collect(), jobs.len());
        page.link(|offset| question.link(offset));
        Rendered::json(&page, self.reserve(0)?).map(Bytes::from_owner)
    }

    /// Results that are no longer in the cache are mined again.
    pub async fn job_results(self: &Arc<Self>, id: &str, question: Question) -> Result<Delivery> {
        let job = self.board.get(id)?;
        let info = job.info();
        let task = self.search_of(&info, &job.entry)?;
        let presentation = Presentation::new(&task.query, &question.params)?;
        let path = format!("{}/v1/jobs/{id}", self.settings.base_path);
        let hint = match info.status {
            Status::Succeeded => {
                return self.deliver(task, presentation, question).await;
            }
            Status::Queued | Status::Running => format!("Wait for it with GET {path}?wait=30."),
            Status::Failed => format!("GET {path} says why, in `error`."),
            Status::Canceled => "Submit it again.".to_owned(),
        };
        Err(Code::NoResults
            .because(format!("The status of job {id:?} is `{}`", info.status.name()))
            .hint(hint))
    }

    pub async fn cancel_job(self: Arc<Self>, id: &str) -> Result<JobInfo> {
        let job = self.board.get(id)?;
        detach(async move {
            self.board.cancel(&job).await;
            Ok(job.info())
        })
        .await
    }

    pub async fn delete_job(self: Arc<Self>, id: String) -> Result<()> {
        detach(async move { self.board.delete(&id).await }).await
    }

    /// Runs `job` until it ends, by its own doing or another's.
    pub(super) async fn carry_out(self: Arc<Self>, job: Arc<Job>) {
        tokio::select! {
            outcome = self.persevere(&job) => self.board.finish(&job, outcome).await,
            () = job.ended() => (),
            () = self.stopping() => (),
        }
    }

    /// A job has no client to try again when other work holds the memory, so it does that itself.
    async fn persevere(&self, job: &Job) -> Result<usize> {
        let (mut pause, mut first_refusal) = (Duration::from_millis(250), None);
        loop {
            let outcome = self.attempt(job).await;
            let is_crowded = outcome.as_ref().is_err_and(|error| error.code() == Code::Busy);
            if !is_crowded
                || first_refusal.get_or_insert_with(Instant::now).elapsed() >= self.settings.job_time_limit
            {
                return outcome;
            }
            // Jobs that crowded each other out must not come back together.
            tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64())).await;
            pause = (pause * 2).min(Duration::from_secs(30));
        }
    }

    async fn attempt(&self, job: &Job) -> Result<usize> {
        let search = self.search_of(&job.info(), &job.entry)?;
        Ok(self.results(search, Lane::Job, |work| job.start(work)).await?.total())
    }

    fn search_of(&self, info: &JobInfo, entry: &Arc<Entry>) -> Result<MiningTask> {
        let params = Submission::parse(info.parameters.get().as_bytes())?.params()?;
        let (entry, time) = (entry.clone(), self.settings.job_time_limit);
        Ok(MiningTask { entry, query: Query::parse(&params)?.kind(info.kind), purpose: Purpose::Page, time })
    }
}
