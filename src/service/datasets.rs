//! Uploading, describing and deleting datasets.

use super::rendered::Rendered;
use super::{Question, Service, UPLOAD};
use crate::jobs::{Terms, detach};
use crate::registry::{Draft, Registry, Turn};
use crate::store::{DatasetInfo, Spool};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::page::Paging;
use basketry_engine::params::{Param, Params, Shape};
use basketry_formats::read::{self, Options};
use bytes::Bytes;
use parking_lot::Mutex;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

pub const ID: Param = Param::new(
    "id",
    Shape::Text,
    "A name for the dataset: up to 64 letters, digits, `.`, `_` and `-`, starting with a letter or digit. \
     One is made up by default.",
);
pub const DRY_RUN: Param =
    Param::new("dry_run", Shape::Boolean, "Read the data and say how it was read, but store nothing.");

/// The one part of a dataset that was uploaded whole.
const BASE: &str = "base";

/// An upload whose parameters are good, so that its body is worth receiving.
pub struct Upload<Aim> {
    pub source: Source,
    pub options: Options,
    pub(super) id: String,
    pub(super) aim: Aim,
}

/// Where the file of an upload is.
pub enum Source {
    /// In the request's body, which goes to this spool.
    Body(Spool),
    Kept(Arc<Received>),
}

impl Source {
    pub(super) fn received(self) -> Arc<Received> {
        match self {
            Self::Body(spool) => Arc::new(Received::new(spool)),
            Self::Kept(body) => body,
        }
    }
}

pub struct NewDataset {
    may_replace: bool,
    is_dry_run: bool,
}

/// A body that has arrived. A canceled trial may still be reading when the full run begins, and a kept
/// upload may have many readers. They share the file's position, so they take turns.
pub struct Received(Mutex<Spool>);

impl Received {
    pub fn new(spool: Spool) -> Self {
        Self(Mutex::new(spool))
    }

    pub fn read<T>(&self, work: &Work, read: impl FnOnce(&File) -> Result<T>) -> Result<T> {
        // Work that is canceled or out of time must not go on waiting.
        loop {
            work.check()?;
            if let Some(spool) = self.0.try_lock_for(Duration::from_millis(20)) {
                return read(spool.rewound()?);
            }
        }
    }
}

pub enum Outcome {
    Created,
    Replaced,
    DryRun,
}

impl Service {
    /// Begins an upload that may replace the dataset `replacing`, or else must be a new one.
    pub fn begin_upload(&self, replacing: Option<&str>, params: &Params) -> Result<Upload<NewDataset>> {
        let id = replacing.or(params.text(&ID)).map_or_else(new_id, str::to_owned);
        let (may_replace, is_dry_run) = (replacing.is_some(), params.value(&DRY_RUN).unwrap_or(false));
        let upload = self.upload(id, params, NewDataset { may_replace, is_dry_run })?;
        if !may_replace && !is_dry_run {
            self.registry.ensure_free(&upload.id)?;
        }
        Ok(upload)
    }

    pub(super) fn upload<Aim>(&self, id: String, params: &Params, aim: Aim) -> Result<Upload<Aim>> {
        if !is_valid_id(&id) {
            return Err(ID.invalid(format!("cannot be {id:?}")).hint(ID.about));
        }
        let mut options = Options::new(params)?;
        let source = if let Some(kept) = params.text(&UPLOAD) {
            let (body, charset) = self.kept.get(kept)?;
            options.charset = charset;
            Source::Kept(body)
        } else {
            Source::Body(self.spool()?)
        };
        Ok(Upload { source, options, id, aim })
    }

    /// Reads what was spooled and stores it. It is on disk when this returns.
    pub async fn finish_upload(
        self: Arc<Self>,
        upload: Upload<NewDataset>,
    ) -> Result<(DatasetInfo, Outcome)> {
        let Upload { source, id, options, aim: NewDataset { may_replace, is_dry_run } } = upload;
        let (body, most) = (source.received(), self.settings.max_upload);
        let read = move |work: &Work| body.read(work, |file| read::read(file, &options, most, work));
        if is_dry_run {
            let registry = self.registry.clone();
            let describe = move |work: &Work| registry.describe(&id, read(work)?, work);
            return Ok((self.pool.run(self.change_terms(), describe).await?, Outcome::DryRun));
        }
        self.change(&id, move |registry, turn, work| {
            if !may_replace {
                registry.ensure_free(&turn.id)?;
            }
            let outcome = if turn.old.is_some() { Outcome::Replaced } else { Outcome::Created };
            Ok((registry.draft_dataset(turn, BASE, read(work)?, work)?, outcome))
        })
        .await
    }

    /// Waits for its turn at the dataset `id`, and commits the version that `draft` makes.
    pub(super) async fn change<T: Send + 'static>(
        self: Arc<Self>,
        id: &str,
        draft: impl Fn(&Registry, &Turn, &Work) -> Result<(Draft, T)> + Send + Sync + 'static,
    ) -> Result<(DatasetInfo, T)> {
        let (registry, turn) = (self.registry.clone(), Arc::new(self.registry.turn(id).await?));
        // Held weakly, so that the turn ends with the change, and not when the task's large spool has been freed.
        let shared = Arc::downgrade(&turn);
        let task = move |work: &Work| {
            let turn = shared.upgrade().ok_or_else(|| Code::Canceled.because("The work was canceled"))?;
            draft(&registry, &turn, work)
        };
        let (draft, more) = self.pool.run(self.change_terms(), task).await?;
        detach(async move {
            let info = self.registry.commit(&turn, draft).await?;
            self.forget(turn).await;
            Ok((info, more))
        })
        .await
    }

    fn change_terms(&self) -> Terms {
        // The largest uploads take longer than a search may.
        Terms { time: self.settings.job_time_limit.max(self.settings.time_limit), ..self.request_terms(0) }
    }

    /// A [`DatasetInfo`], as JSON.
    pub async fn dataset(&self, id: &str) -> Result<Bytes> {
        Rendered::json(&self.registry.info(id).await?, self.reserve(0)?).map(Bytes::from_owner)
    }

    /// A page of [`DatasetInfo`], as JSON.
    pub async fn datasets(&self, question: &Question) -> Result<Bytes> {
        let mut memory = self.reserve(0)?;
        let mut page = self.store.catalog.page(Paging::new(&question.params), &mut memory).await?;
        page.link(|offset| question.link(offset));
        Rendered::json(&page, self.reserve(0)?).map(Bytes::from_owner)
    }

    pub async fn delete_dataset(self: Arc<Self>, id: String) -> Result<()> {
        let turn = Arc::new(self.registry.turn(&id).await?);
        detach(async move {
            self.registry.remove(&turn).await?;
            self.forget(turn).await;
            Ok(())
        })
        .await
    }

    /// Lets go of everything that came from the version which a turn has ended.
    async fn forget(&self, turn: Arc<Turn>) {
        let Some(version) = turn.old.as_ref().map(|old| old.entry.version) else { return };
        self.board.forget(version).await;
        // Freeing gigabytes of memory and disk takes a while.
        tokio::task::block_in_place(move || {
            self.answers.forget(version);
            self.results.forget(version);
            self.recommenders.forget(version);
            drop(turn);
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
