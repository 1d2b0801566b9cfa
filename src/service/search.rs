//! Mining a dataset, and showing the results as a page or a stream.

use super::rendered::Rendered;
use super::{Delivery, Question, Service};
use crate::jobs::{Key, Lane, Terms};
use crate::registry::Entry;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::params::Parameters;
use basketry_engine::query::{Kind, Plan, Purpose, Query};
use basketry_engine::results::Results;
use basketry_formats::write::{self, OutputFormat, Presentation, Stream};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// What to mine, and how long that may take.
pub(super) struct MiningTask {
    pub entry: Arc<Entry>,
    pub query: Query,
    pub purpose: Purpose,
    pub time: Duration,
}

impl MiningTask {
    /// It blocks, because the dataset may have to be loaded.
    pub fn plan(&self, work: &Work) -> Result<Plan> {
        Plan::new(&self.entry.load(work)?, &self.query, self.purpose)
    }

    fn terms(&self, lane: Lane) -> Terms {
        Terms { lane, time: self.time, beside: self.entry.bytes }
    }
}

impl Service {
    /// `kind` is the one that the route implies, if it does.
    pub async fn mine(
        self: &Arc<Self>,
        id: &str,
        kind: Option<Kind>,
        mut question: Question,
    ) -> Result<Delivery> {
        let mut query: Query = question.typed()?;
        query.kind = kind.or(query.kind);
        let (entry, question) = self.pin(id, question)?;
        let presentation = Presentation::new(&query, &question.params)?;
        let search =
            MiningTask { entry, query, purpose: presentation.purpose(), time: self.settings.time_limit };
        self.deliver(search, presentation, question).await
    }

    pub(super) async fn deliver(
        self: &Arc<Self>,
        search: MiningTask,
        presentation: Presentation,
        question: Question,
    ) -> Result<Delivery> {
        if presentation.format() != OutputFormat::Json {
            // Boxed, so that a cached page does not carry this future's size around.
            return Box::pin(self.stream(search, presentation)).await;
        }
        let key = question.key(&search.entry);
        let page = match self.answers.get(&key) {
            Some(page) => page,
            None => Box::pin(self.page(key, search, presentation, question)).await?,
        };
        Ok(Delivery::Page(page.share()))
    }

    async fn page(
        &self,
        key: Key,
        search: MiningTask,
        presentation: Presentation,
        question: Question,
    ) -> Result<Arc<Rendered>> {
        let entry = search.entry.clone();
        let (results, terms) = self.results_to_show(search).await?;
        let render = move |work: &Work| {
            let page = write::page(&results, &presentation, |offset| question.link(offset), work)?;
            Rendered::new(page, work.account().nothing())
        };
        self.answers.make(&entry, key, terms, |_| (), render).await
    }

    async fn stream(&self, search: MiningTask, presentation: Presentation) -> Result<Delivery> {
        let stem = format!("{}-{}", search.entry.id, search.query.kind.unwrap_or_default().name());
        // A job's own parameters are not among those of the request for its results.
        let presentation =
            presentation.noting(search.query.to_params().iter()).noting([("dataset", &*search.entry.id)]);
        let (format, (results, terms)) = (presentation.format(), self.results_to_show(search).await?);
        self.send(Stream::new(results, presentation)?, format, &stem, terms).await
    }

    /// The results of `search`, and the terms for work that reads them.
    async fn results_to_show(&self, search: MiningTask) -> Result<(Arc<Results>, Terms)> {
        let terms = search.terms(Lane::Request);
        let results = self.results(search, Lane::Request, |_| ()).await?;
        let beside = terms.beside + results.bytes();
        Ok((results, Terms { beside, ..terms }))
    }

    /// The results that are kept, or those of the one search that equal requests and jobs share.
    /// `started` is shown that search, for its progress.
    pub(super) async fn results(
        &self,
        search: MiningTask,
        lane: Lane,
        started: impl FnOnce(&Work),
    ) -> Result<Arc<Results>> {
        search.query.check_for(search.purpose)?;
        let (entry, terms) = (search.entry.clone(), search.terms(lane));
        let key = Key::new(&entry, &search.query.clone().canonical());
        if let Some(results) = self.results.get(&key) {
            return Ok(results);
        }
        let searches = self.searches.clone();
        let mine = move |work: &Work| {
            let plan = search.plan(work)?;
            searches.fetch_add(1, Relaxed);
            plan.run(work)
        };
        self.results.make(&entry, key, terms, started, mine).await
    }
}
