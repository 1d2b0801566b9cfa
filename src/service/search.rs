//! Mining a dataset, and showing the results as a page or a stream.

use super::rendered::Rendered;
use super::{Question, Service};
use crate::jobs::{Key, Lane, Terms};
use crate::registry::Entry;
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::query::{Kind, Plan, Purpose, Query};
use basketry_engine::results::Results;
use basketry_formats::write::{self, Presentation};
use bytes::Bytes;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::mpsc;

/// A stream's chunks that exist at once: one being made or waiting, and two that the connection holds.
const CHUNKS_IN_FLIGHT: usize = 3;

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

/// Results, as they were asked for.
pub enum Delivery {
    Page(Bytes),
    Stream { chunks: Chunks, content_type: &'static str, file_name: String },
}

/// The pieces of a stream. Dropping this stops their making.
pub struct Chunks {
    receiver: mpsc::Receiver<Result<Option<Vec<u8>>>>,
    _memory: Reservation,
}

impl Chunks {
    /// `None` only when the stream is whole.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        self.receiver.recv().await.unwrap_or_else(|| Err(Code::Canceled.because("The service stopped")))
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
        if presentation.purpose() == Purpose::Stream {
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

    /// The first chunk is made before the answer begins, so that most failures are still a problem document.
    async fn stream(&self, search: MiningTask, presentation: Presentation) -> Result<Delivery> {
        let file_name = format!(
            "{}-{}.{}",
            search.entry.id,
            search.query.kind.unwrap_or_default().name(),
            presentation.extension()
        );
        let content_type = presentation.content_type();
        let (results, terms) = self.results_to_show(search).await?;
        let _memory = self.reserve(CHUNKS_IN_FLIGHT * results.total().saturating_mul(256).min(1 << 20))?;
        let (stream, pool) =
            (Arc::new(Mutex::new(write::Stream::new(results, presentation))), self.pool.clone());
        let next = move || {
            let stream = stream.clone();
            pool.run(Terms { lane: Lane::Chunk, ..terms }, move |work: &Work| stream.lock().next_chunk(work))
        };
        let mut chunk = Ok(next().await?);
        let (sender, receiver) = mpsc::channel(1);
        tokio::spawn(async move {
            while let Ok(Some(_)) = chunk {
                // Waiting for room here, and not in the pool, is why a slow client holds no worker.
                if sender.send(chunk).await.is_err() || sender.reserve().await.is_err() {
                    return;
                }
                chunk = tokio::select! { chunk = next() => chunk, () = sender.closed() => return };
            }
            drop(sender.send(chunk).await);
        });
        Ok(Delivery::Stream { chunks: Chunks { receiver, _memory }, content_type, file_name })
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
