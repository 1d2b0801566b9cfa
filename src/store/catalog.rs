//! The SQLite catalog. Each change is one statement, and is on disk when it returns.

use super::{DatasetInfo, JobInfo, disk_error, disk_full, failpoint};
use basketry_base::budget::Reservation;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::page::{Page, Paging};
use futures_util::TryStreamExt;
use serde::Serialize;
use serde_json::value::RawValue;
use sqlx::migrate::MigrateError;
use sqlx::query::Query;
use sqlx::sqlite::{
    SqliteArguments, SqliteConnectOptions, SqliteJournalMode, SqliteLockingMode, SqliteSynchronous,
};
use sqlx::{Connection, FromRow, Sqlite, SqliteConnection, query, query_as, query_scalar};
use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use tokio::sync::Mutex;

/// Even a deletion needs room in SQLite's log. A file of this size holds that room for a full disk.
const BALLAST_BYTES: usize = BALLAST_SLICES * SLICE_BYTES;
const BALLAST_SLICES: usize = 16;
const SLICE_BYTES: usize = 64 << 10;

type Statement = Query<'static, Sqlite, SqliteArguments>;

pub struct Catalog {
    connection: Mutex<SqliteConnection>,
    ballast: PathBuf,
}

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

impl Catalog {
    pub(super) async fn open(path: &Path) -> Result<Self> {
        // It holds previews of the data, and SQLite would let every user read it.
        File::options().append(true).create(true).mode(0o600).open(path).map_err(disk_error)?;
        let options = SqliteConnectOptions::new()
            .filename(path)
            .locking_mode(SqliteLockingMode::Exclusive)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            // On macOS, a plain sync leaves the data in the drive's cache.
            .pragma("fullfsync", "ON")
            // Without this, a row that is replaced would not fire the trigger that discards it.
            .pragma("recursive_triggers", "ON");
        let mut connection = SqliteConnection::connect_with(&options).await.map_err(failed)?;
        sqlx::migrate!().run(&mut connection).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => Code::Internal
                .because(format!("{path:?} was written by a newer version of Basketry"))
                .hint("Run that version, or restore a backup from before it."),
            error => Code::Internal.because(format!("{path:?} cannot be opened: {error}")),
        })?;
        let catalog = Self { connection: Mutex::new(connection), ballast: path.with_file_name("ballast") };
        catalog.restore_ballast().await;
        Ok(catalog)
    }

    /// Folds SQLite's log into the catalog, so that a stopped service leaves it whole in one file.
    pub async fn checkpoint(&self) -> Result<()> {
        self.execute(query("PRAGMA wal_checkpoint(TRUNCATE)")).await
    }

    pub async fn datasets(&self) -> Result<Vec<StoredDataset>> {
        let all = query_as("SELECT id, version, bytes FROM datasets");
        all.fetch_all(&mut *self.connection.lock().await).await.map_err(failed)
    }

    /// Versions that are known to have been replaced or deleted.
    pub(super) async fn discarded(&self) -> Result<HashSet<u64>> {
        let all = query_scalar::<_, u64>("SELECT version FROM discarded");
        all.fetch(&mut *self.connection.lock().await).try_collect().await.map_err(failed)
    }

    /// A dataset's [`DatasetInfo`], as JSON.
    pub async fn document(&self, id: &str) -> Result<Option<String>> {
        let one = query_scalar("SELECT document FROM datasets WHERE id = ?").bind(id);
        one.fetch_optional(&mut *self.connection.lock().await).await.map_err(failed)
    }

    /// A page of [`DatasetInfo`] in order of id. `memory` grows to cover it.
    pub async fn documents(&self, paging: Paging, memory: &mut Reservation) -> Result<Page<Box<RawValue>>> {
        let connection = &mut *self.connection.lock().await;
        let total: u64 = query_scalar("SELECT count(*) FROM datasets")
            .fetch_one(&mut *connection)
            .await
            .map_err(failed)?;
        let mut rows =
            query_scalar::<_, String>("SELECT document FROM datasets ORDER BY id LIMIT ? OFFSET ?")
                .bind(paging.limit as i64)
                .bind(paging.offset as i64)
                .fetch(connection);
        let mut documents = Vec::new();
        while let Some(document) = rows.try_next().await.map_err(failed)? {
            memory.grow(document.len())?;
            documents.push(RawValue::from_string(document).map_err(damaged)?);
        }
        Ok(paging.page(documents, total as usize))
    }

    /// Adds a dataset, in place of any with its id and of that one's jobs.
    pub async fn put_dataset(&self, info: &DatasetInfo, bytes: usize) -> Result<()> {
        self.restore_ballast().await;
        let put = query("INSERT OR REPLACE INTO datasets (version, id, bytes, document) VALUES (?, ?, ?, ?)");
        self.execute(put.bind(info.version as i64).bind(&info.id).bind(bytes as i64).bind(json(info)))
            .await?;
        self.fold_log().await;
        Ok(())
    }

    pub async fn delete_dataset(&self, id: &str) -> Result<()> {
        self.insist(|| query("DELETE FROM datasets WHERE id = ?").bind(id)).await?;
        self.fold_log().await;
        Ok(())
    }

    /// Copies SQLite's log into the catalog, so that a backup which misses the log still has every
    /// dataset. If that fails, as on a full disk, the change is safe in the log all the same.
    async fn fold_log(&self) {
        let _ = self.execute(query("PRAGMA wal_checkpoint(PASSIVE)")).await;
    }

    /// Every job, oldest first.
    pub async fn jobs(&self) -> Result<Vec<StoredJob>> {
        let all = query_as("SELECT document, restarts FROM jobs ORDER BY position");
        let rows: Vec<(String, u32)> =
            all.fetch_all(&mut *self.connection.lock().await).await.map_err(failed)?;
        let parse = |(document, restarts): (String, u32)| {
            Ok(StoredJob { info: serde_json::from_str(&document).map_err(damaged)?, restarts })
        };
        rows.into_iter().map(parse).collect()
    }

    /// Notes a start of the service against each unfinished job.
    pub async fn count_restart(&self) -> Result<()> {
        let count = "UPDATE jobs SET restarts = restarts + 1 WHERE document ->> 'finished_at' IS NULL";
        self.insist(|| query(count)).await
    }

    pub async fn add_job(&self, info: &JobInfo, version: u64) -> Result<()> {
        let add = query("INSERT INTO jobs (id, version, document) VALUES (?, ?, ?)");
        self.execute(add.bind(&info.id).bind(version as i64).bind(json(info))).await
    }

    pub async fn update_job(&self, info: &JobInfo) -> Result<()> {
        self.insist(|| query("UPDATE jobs SET document = ? WHERE id = ?").bind(json(info)).bind(&info.id))
            .await
    }

    pub async fn delete_job(&self, id: &str) -> Result<()> {
        self.insist(|| query("DELETE FROM jobs WHERE id = ?").bind(id)).await
    }

    async fn execute(&self, statement: Statement) -> Result<()> {
        failpoint::reach("commit").map_err(disk_error)?;
        statement.execute(&mut *self.connection.lock().await).await.map_err(failed)?;
        failpoint::reach("committed").map_err(disk_error)
    }

    /// Makes a change that a full disk must not prevent. Room that is given up may go to another program,
    /// so the log's own is reused first, and the ballast goes a slice at a time.
    async fn insist(&self, statement: impl Fn() -> Statement) -> Result<()> {
        let mut outcome = self.execute(statement()).await;
        for slices in (0..=BALLAST_SLICES).rev() {
            if !outcome.as_ref().is_err_and(|error| error.code() == Code::StorageFull) {
                break;
            }
            // The retry tells whether these helped.
            let _ = self.shed_ballast(slices * SLICE_BYTES);
            let _ = self.execute(query("PRAGMA wal_checkpoint(RESTART)")).await;
            outcome = self.execute(statement()).await;
        }
        outcome
    }

    fn shed_ballast(&self, most: usize) -> io::Result<()> {
        let ballast = File::options().write(true).open(&self.ballast)?;
        ballast.set_len(ballast.metadata()?.len().min(most as u64))
    }

    /// A disk that is still full keeps as much of the ballast as fits.
    async fn restore_ballast(&self) {
        if !self.ballast.metadata().is_ok_and(|ballast| ballast.len() == BALLAST_BYTES as u64) {
            let _ = tokio::fs::write(&self.ballast, vec![0; BALLAST_BYTES]).await;
        }
    }
}

fn json(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records have only text keys")
}

fn damaged(error: serde_json::Error) -> Error {
    Code::Internal.because(format!("The catalog holds a damaged record: {error}"))
}

fn failed(error: sqlx::Error) -> Error {
    const SQLITE_FULL: &str = "13";
    match error.as_database_error() {
        Some(cause) if cause.code().is_some_and(|code| code == SQLITE_FULL) => disk_full(),
        Some(cause) if cause.is_foreign_key_violation() => Code::StaleVersion
            .because("The dataset was replaced or deleted while the job was being submitted")
            .hint("Submit it again."),
        _ => Code::Internal.because(format!("The catalog cannot be read or written: {error}")),
    }
}
