//! The catalog of datasets, their files and their jobs. Each change is one transaction.

use super::contents::Contents;
use super::database::{Database, Statement, failed};
use super::info::JobInfo;
use super::records::{DatasetRecord, JobRecord, PartRecord, ProductsRecord};
use basketry_base::budget::Reservation;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::page::{Page, Paging};
use futures_util::TryStreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};
use sqlx::{FromRow, query, query_as, query_scalar};
use std::collections::HashSet;
use std::path::Path;

pub struct Catalog(Database);

#[derive(FromRow)]
pub struct StoredDataset {
    pub id: String,
    pub version: u64,
    /// The memory that it takes when loaded.
    pub bytes: u64,
}

pub struct StoredJob {
    pub info: JobInfo,
    pub restarts: u32,
}

/// A new version of a dataset.
pub struct Change<'a> {
    pub dataset: &'a StoredDataset,
    pub record: &'a DatasetRecord,
    /// The files that it no longer has. With none, it loses all that the catalog names.
    pub removed: Option<&'a Contents>,
    pub added: &'a Contents,
}

impl Catalog {
    pub(super) async fn open(path: &Path) -> Result<Self> {
        Database::open(path).await.map(Self)
    }

    /// Folds SQLite's log into the catalog, so that a stopped service leaves it whole in one file.
    pub async fn checkpoint(&self) -> Result<()> {
        self.0.checkpoint("PRAGMA wal_checkpoint(TRUNCATE)").await
    }

    pub async fn datasets(&self) -> Result<Vec<StoredDataset>> {
        let all = query_as("SELECT id, version, bytes FROM datasets");
        all.fetch_all(&mut *self.0.connection().await).await.map_err(failed)
    }

    /// Every part's dataset, file and record.
    pub(super) async fn parts(&self) -> Result<Vec<(String, u64, PartRecord)>> {
        self.records("SELECT dataset, file, document FROM parts").await
    }

    pub(super) async fn product_tables(&self) -> Result<Vec<(String, u64, ProductsRecord)>> {
        self.records("SELECT dataset, file, document FROM product_tables").await
    }

    async fn records<R: DeserializeOwned>(&self, select: &'static str) -> Result<Vec<(String, u64, R)>> {
        let rows: Vec<(String, u64, String)> =
            query_as(select).fetch_all(&mut *self.0.connection().await).await.map_err(failed)?;
        rows.into_iter().map(|(id, number, document)| Ok((id, number, parse(&document)?))).collect()
    }

    /// The numbers of the files that it names.
    pub(super) async fn files(&self) -> Result<HashSet<u64>> {
        self.numbers("SELECT file FROM parts UNION ALL SELECT file FROM product_tables").await
    }

    /// The numbers of files that are known to have been replaced or deleted.
    pub(super) async fn discarded(&self) -> Result<HashSet<u64>> {
        self.numbers("SELECT version FROM discarded").await
    }

    async fn numbers(&self, select: &'static str) -> Result<HashSet<u64>> {
        let all = query_scalar::<_, u64>(select);
        all.fetch(&mut *self.0.connection().await).try_collect().await.map_err(failed)
    }

    /// A dataset's version, and its [`DatasetRecord`] as JSON.
    pub async fn document(&self, id: &str) -> Result<Option<(u64, String)>> {
        let one = query_as("SELECT version, document FROM datasets WHERE id = ?").bind(id);
        one.fetch_optional(&mut *self.0.connection().await).await.map_err(failed)
    }

    /// A page of [`DatasetInfo`](super::DatasetInfo) in order of id. `memory` grows to cover it.
    pub async fn page(&self, paging: Paging, memory: &mut Reservation) -> Result<Page<Box<RawValue>>> {
        let connection = &mut *self.0.connection().await;
        let total: u64 = query_scalar("SELECT count(*) FROM datasets")
            .fetch_one(&mut *connection)
            .await
            .map_err(failed)?;
        let select = "SELECT id, version, document FROM datasets ORDER BY id LIMIT ? OFFSET ?";
        let select = query_as::<_, (String, u64, String)>(select);
        let mut rows = select.bind(paging.limit as i64).bind(paging.offset as i64).fetch(connection);
        let mut datasets = Vec::new();
        while let Some((id, version, document)) = rows.try_next().await.map_err(failed)? {
            memory.grow(document.len())?;
            let info = parse::<DatasetRecord>(&document)?.into_info(id, version);
            datasets.push(to_raw_value(&info).map_err(damaged)?);
        }
        Ok(paging.page(datasets, total as usize))
    }

    /// Stores a version, in place of any with its id and of that one's jobs. It writes only the rows that change.
    pub async fn put_dataset(&self, change: &Change<'_>) -> Result<()> {
        if change.added.files().next().is_none() {
            self.0.insist(|| change.statements()).await?;
        } else {
            self.0.restore_ballast().await;
            self.0.execute(change.statements()).await?;
        }
        self.fold_log().await;
        Ok(())
    }

    pub async fn delete_dataset(&self, id: &str) -> Result<()> {
        self.0.insist(|| deletion(id)).await?;
        self.fold_log().await;
        Ok(())
    }

    /// Copies SQLite's log into the catalog, so that a backup which misses the log still has every
    /// dataset. If that fails, as on a full disk, the change is safe in the log all the same.
    async fn fold_log(&self) {
        let _ = self.0.checkpoint("PRAGMA wal_checkpoint(PASSIVE)").await;
    }

    /// Every job, oldest first.
    pub async fn jobs(&self) -> Result<Vec<StoredJob>> {
        let all = query_as("SELECT document, restarts FROM jobs ORDER BY position");
        let rows: Vec<(String, u32)> =
            all.fetch_all(&mut *self.0.connection().await).await.map_err(failed)?;
        let job = |(document, restarts): (String, u32)| {
            Ok(StoredJob { info: parse::<JobRecord>(&document)?.0, restarts })
        };
        rows.into_iter().map(job).collect()
    }

    /// Notes a start of the service against each unfinished job.
    pub async fn count_restart(&self) -> Result<()> {
        let count = "UPDATE jobs SET restarts = restarts + 1 WHERE document ->> 'finished_at' IS NULL";
        self.0.insist(|| vec![query(count)]).await
    }

    pub async fn add_job(&self, info: &JobInfo, version: u64) -> Result<()> {
        let add = query("INSERT INTO jobs (id, version, document) VALUES (?, ?, ?)");
        self.0
            .execute(vec![add.bind(&info.id).bind(version as i64).bind(json(&JobRecord(info.clone())))])
            .await
    }

    pub async fn update_job(&self, info: &JobInfo) -> Result<()> {
        let (update, document) =
            ("UPDATE jobs SET document = ? WHERE id = ?", json(&JobRecord(info.clone())));
        self.0.insist(|| vec![query(update).bind(&document).bind(&info.id)]).await
    }

    pub async fn delete_job(&self, id: &str) -> Result<()> {
        self.0.insist(|| vec![query("DELETE FROM jobs WHERE id = ?").bind(id)]).await
    }
}

impl Change<'_> {
    fn statements(&self) -> Vec<Statement> {
        let StoredDataset { id, version, bytes } = self.dataset;
        let mut all = if self.removed.is_none() { deletion(id) } else { Vec::new() };
        for (number, _) in self.removed.iter().flat_map(|removed| removed.files()) {
            let deletes = ["DELETE FROM parts WHERE file = ?", "DELETE FROM product_tables WHERE file = ?"];
            all.extend(deletes.map(|delete| query(delete).bind(number as i64)));
        }
        for part in &self.added.parts {
            let add = query("INSERT INTO parts (file, dataset, document) VALUES (?, ?, ?)");
            all.push(add.bind(part.number as i64).bind(id).bind(json(&part.record)));
        }
        if let Some(table) = &self.added.products {
            let add = query("INSERT INTO product_tables (file, dataset, document) VALUES (?, ?, ?)");
            all.push(add.bind(table.number as i64).bind(id).bind(json(&table.record)));
        }
        let put = query("INSERT OR REPLACE INTO datasets (version, id, bytes, document) VALUES (?, ?, ?, ?)");
        all.push(put.bind(*version as i64).bind(id).bind(*bytes as i64).bind(json(self.record)));
        all
    }
}

fn deletion(id: &str) -> Vec<Statement> {
    let deletes = [
        "DELETE FROM parts WHERE dataset = ?",
        "DELETE FROM product_tables WHERE dataset = ?",
        "DELETE FROM datasets WHERE id = ?",
    ];
    deletes.map(|delete| query(delete).bind(id)).into()
}

/// A record, from the JSON that the catalog holds.
pub fn parse<R: DeserializeOwned>(document: &str) -> Result<R> {
    serde_json::from_str(document).map_err(damaged)
}

fn json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records have only text keys")
}

fn damaged(error: serde_json::Error) -> Error {
    Code::Internal.because(format!("The catalog holds a damaged record: {error}"))
}
