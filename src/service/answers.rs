//! Questions about one dataset whose answer is a JSON document. An answer is kept as it was sent, so
//! asking again costs no query, no thread and no rendering.

use super::Service;
use super::rendered::Rendered;
use crate::jobs::Key;
use crate::registry::Entry;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::analysis::{Recommendations, Recommender};
use basketry_engine::dataset::{Dataset, EXCLUDE};
use basketry_engine::page::OFFSET;
use basketry_engine::params::{Param, Params};
use bytes::Bytes;
use serde::Serialize;
use std::sync::Arc;

pub const VERSION: Param = Param::integer(
    "version",
    0..=i64::MAX as u64,
    "Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.",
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

    pub(super) fn key(&self, entry: &Entry) -> Key {
        Key { version: entry.version, subject: self.path.clone(), params: self.params.clone() }
    }
}

impl Service {
    /// Answers `question` with what `analyse` makes of the dataset `id`.
    pub async fn analyse<T: Serialize>(
        self: &Arc<Self>,
        id: &str,
        question: Question,
        analyse: impl Fn(&Arc<Dataset>, &Question, &Work) -> Result<T> + Send + Sync + 'static,
    ) -> Result<Bytes> {
        let (entry, question) = self.pin(id, question)?;
        let (key, terms) = (question.key(&entry), self.request_terms(entry.bytes));
        let source = entry.clone();
        let make = move |work: &Work| {
            Rendered::json(&analyse(&source.load(work)?, &question, work)?, work.account().nothing())
        };
        self.answers.get_or_make(&entry, key, terms, make).await.map(Rendered::share)
    }

    pub async fn recommend(self: &Arc<Self>, id: &str, question: Question) -> Result<Recommendations> {
        let (entry, params) = (self.entry(id, &question.params)?, question.params);
        let key = Key { version: entry.version, subject: String::new(), params: Recommender::key(&params) };
        let terms = self.request_terms(entry.bytes);
        let (source, selection) = (entry.clone(), key.params.clone());
        let build = move |work: &Work| {
            let dataset = source.load(work)?;
            Ok((Recommender::build(&dataset, &selection, work)?, dataset))
        };
        let index = self.recommenders.get_or_make(&entry, key, terms, build).await?;
        // A misspelt `exclude` starts a search for near names, which is too slow for an async thread.
        let is_quick = params.iter().count() <= ORDINARY_CART && !params.has(&EXCLUDE);
        let recommend = move || index.0.recommend(&index.1, &params);
        if is_quick { recommend() } else { self.pool.run(terms, move |_: &Work| recommend()).await }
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
