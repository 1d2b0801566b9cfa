//! Uploading, describing and deleting datasets.

use super::rendered::Rendered;
use super::{Question, Service};
use crate::jobs::{Terms, detach};
use crate::registry::Entry;
use crate::store::{DatasetInfo, Spool};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::page::Paging;
use basketry_engine::params::{Param, Params, Shape};
use basketry_formats::read::{self, Options};
use bytes::Bytes;
use parking_lot::Mutex;
use std::sync::Arc;

pub const ID: Param = Param::new(
    "id",
    Shape::Text,
    "A name for the dataset: up to 64 letters, digits, `.`, `_` and `-`, starting with a letter or digit. \
     One is made up by default.",
);
pub const DRY_RUN: Param =
    Param::new("dry_run", Shape::Boolean, "Read the data and say how it was read, but store nothing.");

/// An upload whose parameters are good, so that its body is worth receiving.
pub struct Upload {
    pub spool: Spool,
    pub options: Options,
    id: String,
    may_replace: bool,
    is_dry_run: bool,
}

pub enum Outcome {
    Created,
    Replaced,
    DryRun,
}

impl Service {
    /// Begins an upload that may replace the dataset `replacing`, or else must be a new one.
    pub fn begin_upload(&self, replacing: Option<&str>, params: &Params) -> Result<Upload> {
        let id = replacing.or(params.text(&ID)).map_or_else(new_id, str::to_owned);
        if !is_valid_id(&id) {
            return Err(ID.invalid(format!("cannot be {id:?}")).hint(ID.about));
        }
        let (options, is_dry_run) = (Options::new(params)?, params.value(&DRY_RUN).unwrap_or(false));
        let may_replace = replacing.is_some();
        if !may_replace && !is_dry_run {
            self.registry.ensure_free(&id)?;
        }
        Ok(Upload {
            spool: self.store.spool(self.settings.max_upload)?,
            id,
            options,
            may_replace,
            is_dry_run,
        })
    }

    /// Reads what was spooled and stores it. It is on disk when this returns.
    pub async fn finish_upload(self: Arc<Self>, upload: Upload) -> Result<(DatasetInfo, Outcome)> {
        let Upload { spool, id, options, may_replace, is_dry_run } = upload;
        // A canceled trial may still be reading when the full run begins, and they share the file's position.
        let (spool, most) = (Mutex::new(spool), self.settings.max_upload);
        let read = move |work: &Work| read::read(spool.lock().rewound()?, &options, most, work);
        // The largest uploads take longer than a search may.
        let time = self.settings.job_time_limit.max(self.settings.time_limit);
        let (terms, registry) = (Terms { time, ..self.request_terms(0) }, self.registry.clone());
        if is_dry_run {
            let info = self.pool.run(terms, move |work| Ok(registry.describe(&id, &read(work)?))).await?;
            return Ok((info, Outcome::DryRun));
        }
        let draft = self.pool.run(terms, move |work| registry.draft(&id, read(work)?, work)).await?;
        detach(async move {
            let (info, old) = self.registry.commit(draft, may_replace).await?;
            let Some(old) = old else { return Ok((info, Outcome::Created)) };
            self.forget(old).await;
            Ok((info, Outcome::Replaced))
        })
        .await
    }

    /// A [`DatasetInfo`], as JSON.
    pub async fn dataset(&self, id: &str) -> Result<Bytes> {
        let document = self.registry.document(id).await?;
        Rendered::new(document.into_bytes(), self.reserve(0)?).map(Bytes::from_owner)
    }

    /// A page of [`DatasetInfo`], as JSON.
    pub async fn datasets(&self, question: &Question) -> Result<Bytes> {
        let mut memory = self.reserve(0)?;
        let mut page = self.store.catalog.documents(Paging::new(&question.params), &mut memory).await?;
        page.link(|offset| question.link(offset));
        Rendered::json(&page, self.reserve(0)?).map(Bytes::from_owner)
    }

    pub async fn delete_dataset(self: Arc<Self>, id: String) -> Result<()> {
        detach(async move {
            self.forget(self.registry.remove(&id).await?).await;
            Ok(())
        })
        .await
    }

    /// Lets go of everything that came from a version which was replaced or deleted.
    async fn forget(&self, entry: Arc<Entry>) {
        self.board.forget(entry.version).await;
        // Freeing gigabytes of memory and disk takes a while.
        tokio::task::block_in_place(move || {
            self.answers.forget(entry.version);
            self.results.forget(entry.version);
            self.recommenders.forget(entry.version);
            drop(entry);
        });
    }
}

pub(super) fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

pub fn is_valid_id(id: &str) -> bool {
    id.len() <= 64
        && id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}
