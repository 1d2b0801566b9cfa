//! Questions about one dataset. An answer that is a JSON document is kept as it was sent, so asking again costs no
//! query, no thread and no rendering.

use super::rendered::Rendered;
use super::{Delivery, Service};
use crate::jobs::{Key, Task};
use crate::registry::Entry;
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::analysis::{Analysis, ListRelated, Listing, Recommend, Recommendations, Recommender};
use basketry_engine::page::{OFFSET, Paging};
use basketry_engine::params::{Param, Parameters, Params, Shape};
use basketry_engine::view::Selection;
use basketry_formats::write::{Export, OutputFormat, Stream};
use bytes::Bytes;
use serde::Serialize;
use std::sync::Arc;

pub const VERSION: Param = Param::integer(
    "version",
    0..=i64::MAX as u64,
    "Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.",
);

pub const FROM_ITEM: Param = Param::new(
    "from_item",
    Shape::Text,
    "In place of `offset`: the page starts at this item's first row, or else at that of the next item in byte order.",
);

/// A cart of up to this many items takes less time to answer than to hand to another thread.
const ORDINARY_CART: usize = 32;

/// What was asked: the path, and the checked parameters.
pub struct Question {
    pub path: String,
    pub params: Params,
}

impl Question {
    /// Where to ask the same from `offset` on.
    pub fn link(&self, offset: usize) -> String {
        let params = self.params.clone().with(&OFFSET, offset);
        format!(
            "{}?{}",
            self.path,
            form_urlencoded::Serializer::new(String::new()).extend_pairs(params.iter()).finish()
        )
    }

    /// Takes out the parameters of a `T`, and puts them back as that spells them. Requests that mean the same are
    /// then equal, and so are their answers' links.
    pub(super) fn typed<T: Parameters>(&mut self) -> Result<T> {
        let value = T::parse(&self.params)?;
        let others =
            T::params().iter().fold(std::mem::take(&mut self.params), |rest, own| rest.without(own.name));
        self.params = value.to_params().iter().chain(others.iter()).collect();
        Ok(value)
    }

    /// The page of `listing` that this asks for.
    fn page(
        &self,
        listing: &Listing<impl Serialize, impl Serialize>,
        usual_limit: usize,
        memory: Reservation,
    ) -> Result<Rendered> {
        let mut answer = listing.page(Paging::with_default_limit(&self.params, usual_limit));
        answer.page.link(|offset| self.link(offset));
        Rendered::json(&answer, memory)
    }

    pub(super) fn key(&self, entry: &Entry) -> Key {
        Key { version: entry.version, subject: self.path.clone(), params: self.params.clone() }
    }
}

impl Service {
    /// The answer to an `A` about the dataset `id`, as JSON.
    pub async fn analyse<A>(self: &Arc<Self>, id: &str, question: Question) -> Result<Bytes>
    where
        A: Analysis<Answer: Serialize> + Send + Sync + 'static,
    {
        self.answer::<A>(id, question, |answer, _, memory| Rendered::json(&answer, memory)).await
    }

    /// The answer to an `A`: all of it in a `format`, or one page. That has `usual_limit` rows unless the question says otherwise.
    pub async fn list<A, Row, Summary>(
        self: &Arc<Self>,
        id: &str,
        question: Question,
        usual_limit: usize,
    ) -> Result<Delivery>
    where
        A: Analysis<Answer = Listing<Row, Summary>> + Send + Sync + 'static,
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        let export = Export::of_listing(&question.params)?;
        if export.format != OutputFormat::Json {
            let analysis = A::parse(&question.params)?;
            analysis.check_for(export.format.purpose())?;
            let (entry, question) = self.pin(id, question)?;
            let source = entry.clone();
            let make = move |work: &Work| analysis.run(&source.load(work)?, work);
            // Boxed, so that a cached page does not carry this future's size around.
            return Box::pin(self.export(&entry, &question, export, make)).await;
        }
        let render = move |listing, question: &Question, memory| question.page(&listing, usual_limit, memory);
        self.answer::<A>(id, question, render).await.map(Delivery::Page)
    }

    /// Streams the listing that `make` gives.
    async fn export<Row, Summary>(
        &self,
        entry: &Entry,
        question: &Question,
        export: Export,
        make: impl Task<Listing<Row, Summary>>,
    ) -> Result<Delivery>
    where
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        let (format, terms) = (export.format, self.request_terms(entry.bytes));
        let route = question.path.rsplit('/').next().unwrap_or_default();
        let export = export.noting(question.params.iter()).noting([("dataset", &*entry.id), ("list", route)]);
        let stream = Stream::of_listing(Arc::new(self.pool.run(terms, make).await?), export)?;
        self.send(stream, format, &format!("{}-{route}", entry.id), terms).await
    }

    async fn answer<A: Analysis + Send + Sync + 'static>(
        self: &Arc<Self>,
        id: &str,
        mut question: Question,
        render: impl Fn(A::Answer, &Question, Reservation) -> Result<Rendered> + Send + Sync + 'static,
    ) -> Result<Bytes> {
        let analysis: A = question.typed()?;
        let (entry, question) = self.pin(id, question)?;
        let (key, terms, source) = (question.key(&entry), self.request_terms(entry.bytes), entry.clone());
        let make = move |work: &Work| {
            render(analysis.run(&source.load(work)?, work)?, &question, work.account().nothing())
        };
        self.answers.get_or_make(&entry, key, terms, make).await.map(Rendered::share)
    }

    pub async fn recommend(self: &Arc<Self>, id: &str, question: Question) -> Result<Recommendations> {
        let (entry, request) = (self.entry(id, &question.params)?, Recommend::parse(&question.params)?);
        let (recommender, terms) =
            (self.recommender(&entry, &request.selection).await?, self.request_terms(entry.bytes));
        // A misspelt `exclude` starts a search for near names, which is too slow for an async thread.
        let is_quick = request.item.len() <= ORDINARY_CART && request.selection.exclude.is_empty();
        let recommend = move || recommender.recommend(&request);
        if is_quick { recommend() } else { self.pool.run(terms, move |_: &Work| recommend()).await }
    }

    /// Every item's related items, as [`Self::list`] gives them. All pages are read from one recommender.
    pub async fn related(self: &Arc<Self>, id: &str, mut question: Question) -> Result<Delivery> {
        let (request, export) = (question.typed::<ListRelated>()?, Export::of_listing(&question.params)?);
        if question.params.has(&FROM_ITEM)
            && (question.params.has(&OFFSET) || export.format != OutputFormat::Json)
        {
            return Err(
                FROM_ITEM.invalid("says where a page starts, so it cannot go with `offset` or `format`")
            );
        }
        let (entry, question) = self.pin(id, question)?;
        let recommender = self.recommender(&entry, &request.selection).await?;
        let list = move |work: &Work| recommender.clone().related(&request, work);
        if export.format != OutputFormat::Json {
            return Box::pin(self.export(&entry, &question, export, list)).await;
        }
        let (key, terms) = (question.key(&entry), self.request_terms(entry.bytes));
        let make = move |work: &Work| {
            let (listing, mut params) = (list(work)?, question.params.clone());
            if let Some(item) = question.params.text(&FROM_ITEM) {
                let before = listing.iter().take_while(|row| row.item.as_str() < item).count();
                params = params.without(FROM_ITEM.name).with(&OFFSET, before);
            }
            Question { path: question.path.clone(), params }.page(
                &listing,
                Paging::USUAL_LIMIT,
                work.account().nothing(),
            )
        };
        Ok(Delivery::Page(self.answers.get_or_make(&entry, key, terms, make).await?.share()))
    }

    /// The recommender that answers questions about `selection`, learnt once for each version.
    async fn recommender(&self, entry: &Arc<Entry>, selection: &Selection) -> Result<Arc<Recommender>> {
        let (source, training) = (entry.clone(), Recommender::training(selection));
        let (key, terms) = (Key::new(entry, &training), self.request_terms(entry.bytes));
        let learn = move |work: &Work| Recommender::new(&*source.load(work)?, &training, work);
        self.recommenders.get_or_make(entry, key, terms, learn).await
    }

    /// The dataset `id`, and `question` tied to its present version.
    pub(super) fn pin(&self, id: &str, question: Question) -> Result<(Arc<Entry>, Question)> {
        let entry = self.entry(id, &question.params)?;
        let params = question.params.with(&VERSION, entry.version);
        Ok((entry, Question { params, ..question }))
    }

    fn entry(&self, id: &str, params: &Params) -> Result<Arc<Entry>> {
        let entry = self.registry.get(id)?;
        match params.value::<u64>(&VERSION) {
            Some(version) if version != entry.version => Err(Code::StaleVersion
                .because(format!("Dataset {id:?} has `version` {}, not {version}", entry.version))
                .hint("Start again from the first page, without `version`.")),
            _ => Ok(entry),
        }
    }
}
