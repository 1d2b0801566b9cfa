//! Adding, listing and deleting the parts of a dataset, and its table of products.

use super::datasets::{Outcome, Upload, is_valid_id};
use super::{Question, Service};
use crate::store::{DatasetInfo, PartInfo};
use basketry_base::error::Result;
use basketry_engine::dataset::{Dataset, Duplicates};
use basketry_engine::page::{Note, Page, Paging};
use basketry_engine::params::{Params, invalid};
use basketry_formats::read::{self, FixedReading, Options, ProductColumns, Report};
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;

pub struct NewPart {
    name: String,
    duplicates: Duplicates,
}

/// A part that was just stored, and how it was read.
#[derive(Serialize, JsonSchema)]
pub struct AcceptedPart {
    #[serde(flatten)]
    part: PartInfo,
    /// The dataset's new version.
    version: u64,
    read_as: Options,
    /// Everything that was dropped, merged or guessed in this part.
    notes: Vec<Note>,
}

impl Service {
    pub fn begin_part(&self, id: String, name: String, params: &Params) -> Result<Upload<NewPart>> {
        if !is_valid_id(&name) {
            let hint = "Use up to 64 letters, digits, `.`, `_` and `-`, starting with a letter or digit.";
            return Err(invalid("part", format!("cannot be {name:?}")).hint(hint));
        }
        self.upload(id, params, NewPart { name, duplicates: Duplicates::new(params) })
    }

    /// Reads what was spooled as a part, which creates the dataset if there is none. It is on disk when this returns.
    pub async fn finish_part(self: Arc<Self>, upload: Upload<NewPart>) -> Result<(AcceptedPart, Outcome)> {
        let Upload { source, id, options, aim: NewPart { name, duplicates } } = upload;
        let (body, most) = (source.received(), self.settings.max_upload);
        let change = self.change(&id, move |registry, turn, work| {
            let (draft, Report { read_as, notes, .. }) = if let Some(old) = &turn.old {
                let read = |fixed: &mut FixedReading, earlier| {
                    body.read(work, |file| fixed.read(file, &options, earlier, most, work))
                };
                registry.draft_part(old, &name, duplicates, read, work)?
            } else {
                let reading = body.read(work, |file| read::read_first_part(file, &options, most, work))?;
                let report = reading.report.clone();
                (registry.draft_dataset(turn, &name, reading, work)?, report)
            };
            let stored = draft.contents.position(&name).expect("the part was just drafted");
            let (part, version) = (draft.contents.parts[stored].record.info(), draft.version);
            let existed = turn.old.as_ref().is_some_and(|old| old.entry.contents.position(&name).is_some());
            let outcome = if existed { Outcome::Replaced } else { Outcome::Created };
            Ok((draft, (AcceptedPart { part, version, read_as, notes }, outcome)))
        });
        Ok(change.await?.1)
    }

    /// A page of parts, in the order in which they were first sent.
    pub fn parts(&self, id: &str, question: Question) -> Result<Page<PartInfo>> {
        let (entry, question) = self.pin(id, question)?;
        let (parts, paging) = (&entry.contents.parts, Paging::new(&question.params));
        let shown = parts[paging.range(parts.len())].iter().map(|part| part.record.info());
        let mut page = paging.page(shown.collect(), parts.len());
        page.link(|offset| question.link(offset));
        Ok(page)
    }

    pub async fn delete_part(self: Arc<Self>, id: &str, name: String) -> Result<()> {
        let change = self.change(id, move |registry, turn, work| {
            Ok((registry.draft_without_part(registry.current(turn)?, &name, work)?, ()))
        });
        change.await.map(drop)
    }

    pub fn begin_products(&self, id: String, params: &Params) -> Result<Upload<ProductColumns>> {
        self.registry.get(&id)?;
        self.upload(id, params, ProductColumns::new(params))
    }

    /// Reads what was spooled as the dataset's table of products. It is on disk when this returns.
    pub async fn finish_products(self: Arc<Self>, upload: Upload<ProductColumns>) -> Result<DatasetInfo> {
        let Upload { source, id, options, aim: columns } = upload;
        let (body, most) = (source.received(), self.settings.max_upload);
        let change = self.change(&id, move |registry, turn, work| {
            let read = |dataset: &Dataset| {
                body.read(work, |file| {
                    read::read_products(file.into(), &options, &columns, dataset, most, work)
                })
            };
            Ok((registry.draft_products(registry.current(turn)?, read, work)?, ()))
        });
        Ok(change.await?.0)
    }

    pub async fn delete_products(self: Arc<Self>, id: &str) -> Result<()> {
        let change = self.change(id, |registry, turn, work| {
            Ok((registry.draft_without_products(registry.current(turn)?, work)?, ()))
        });
        change.await.map(drop)
    }
}
