//! Mining a dataset, and showing the results as a page or a stream.

use super::rendered::Rendered;
use super::{Question, Service};
use crate::jobs::{Key, Lane, Terms};
use crate::registry::Entry;
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::params::Params;
use basketry_engine::query::{Kind, Plan, Purpose, Results};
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
pub(super) struct Search {
    pub entry: Arc<Entry>,
    pub kind: Kind,
    pub params: Params,
    pub purpose: Purpose,
    pub time: Duration,
}

impl Search {
    /// It blocks, because the dataset may have to be loaded.
    pub fn plan(&self, work: &Work) -> Result<Plan> {
        Plan::new(self.entry.load(work)?, self.kind, &self.params, self.purpose)
    }

    fn key(&self, (kind, params): (Kind, Params)) -> Key {
        Key { version: self.entry.version, subject: kind.name().to_owned(), params }
    }

    fn terms(&self, lane: Lane) -> Terms {
        Terms { lane, time: self.time, beside: self.entry.bytes }
    }
}

/// Results, as they were asked for.
pub enum View {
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
    pub async fn mine(self: &Arc<Self>, id: &str, kind: Kind, question: Question) -> Result<View> {
        let (entry, question) = self.pin(id, question)?;
        let presentation = Presentation::new(kind, &question.params)?;
        let (params, purpose) = (question.params.clone(), presentation.purpose());
        let search = Search { entry, kind, params, purpose, time: self.settings.time_limit };
        self.view(search, presentation, question).await
    }

    /// A [`basketry_engine::query::Counts`], as JSON.
    pub async fn count(self: &Arc<Self>, id: &str, question: Question) -> Result<Bytes> {
        self.analyse(id, question, |dataset, Question { params, .. }, work| {
            Plan::new(dataset.clone(), Kind::new(params), params, Purpose::Count)?.count(work)
        })
        .await
    }

    pub(super) async fn view(
        self: &Arc<Self>,
        search: Search,
        presentation: Presentation,
        question: Question,
    ) -> Result<View> {
        if presentation.purpose() == Purpose::Stream {
            // Boxed, so that a cached page does not carry this future's size around.
            return Box::pin(self.stream(search, presentation)).await;
        }
        let key = question.key(&search.entry);
        let page = match self.answers.get(&key) {
            Some(page) => page,
            None => Box::pin(self.page(key, search, presentation, question)).await?,
        };
        Ok(View::Page(page.share()))
    }

    async fn page(
        &self,
        key: Key,
        search: Search,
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
    async fn stream(&self, search: Search, presentation: Presentation) -> Result<View> {
        let file_name = format!("{}-{}.{}", search.entry.id, search.kind.name(), presentation.extension());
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
        Ok(View::Stream { chunks: Chunks { receiver, _memory }, content_type, file_name })
    }

    /// The results of `search`, and the terms for work that reads them.
    async fn results_to_show(&self, search: Search) -> Result<(Arc<Results>, Terms)> {
        let terms = search.terms(Lane::Request);
        let results = self.results(search, Lane::Request, |_| ()).await?;
        let beside = terms.beside + results.bytes();
        Ok((results, Terms { beside, ..terms }))
    }

    /// The results that are kept, or those of the one search that equal requests and jobs share.
    /// `started` is shown that search, for its progress.
    pub(super) async fn results(
        &self,
        search: Search,
        lane: Lane,
        started: impl FnOnce(&Work),
    ) -> Result<Arc<Results>> {
        let (entry, terms, search) = (search.entry.clone(), search.terms(lane), Arc::new(search));
        // A crowd of equal requests must not fill the queue just to have its parameters checked.
        let asked = (search.key((search.kind, search.params.clone())), search.purpose == Purpose::Stream);
        let checked = search.clone();
        let check = move |work: &Work| Ok(checked.key(checked.plan(work)?.key()));
        let key = self.checks.share(asked, terms, |_| (), check).await?;
        if let Some(results) = self.results.get(&key) {
            return Ok(results);
        }
        let searches = self.searches.clone();
        let mine = move |work: &Work| {
            searches.fetch_add(1, Relaxed);
            // It plans again, because a plan would have held the dataset in memory during the wait for a slot.
            search.plan(work)?.run(work)
        };
        self.results.make(&entry, key, terms, started, mine).await
    }
}
