//! The catalog's SQLite file. A change is on disk when it returns, and a deletion works even on a full disk.

use super::{disk_error, disk_full, failpoint};
use basketry_base::error::{Code, Error, Result};
use sqlx::migrate::MigrateError;
use sqlx::query::Query;
use sqlx::sqlite::{
    SqliteArguments, SqliteConnectOptions, SqliteJournalMode, SqliteLockingMode, SqliteSynchronous,
};
use sqlx::{Connection, Sqlite, SqliteConnection, query};
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use tokio::sync::{Mutex, MutexGuard};

/// Even a deletion needs room in SQLite's log. A file of this size holds that room for a full disk.
const BALLAST_BYTES: usize = BALLAST_SLICES * SLICE_BYTES;
const BALLAST_SLICES: usize = 16;
const SLICE_BYTES: usize = 64 << 10;

pub type Statement = Query<'static, Sqlite, SqliteArguments>;

pub struct Database {
    connection: Mutex<SqliteConnection>,
    ballast: PathBuf,
}

impl Database {
    pub async fn open(path: &Path) -> Result<Self> {
        // It holds previews of the data, and SQLite would let every user read it.
        File::options().append(true).create(true).mode(0o600).open(path).map_err(disk_error)?;
        let options = SqliteConnectOptions::new()
            .filename(path)
            .locking_mode(SqliteLockingMode::Exclusive)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            // On macOS, a plain sync leaves the data in the drive's cache.
            .pragma("fullfsync", "ON");
        let mut connection = SqliteConnection::connect_with(&options).await.map_err(failed)?;
        sqlx::migrate!().run(&mut connection).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => Code::Internal
                .because(format!("{path:?} was written by a newer version of Basketry"))
                .hint("Run that version, or restore a backup from before it."),
            error => Code::Internal.because(format!("{path:?} cannot be opened: {error}")),
        })?;
        let database = Self { connection: Mutex::new(connection), ballast: path.with_file_name("ballast") };
        database.restore_ballast().await;
        Ok(database)
    }

    pub async fn connection(&self) -> MutexGuard<'_, SqliteConnection> {
        self.connection.lock().await
    }

    /// Copies SQLite's log into its file, by one of its `wal_checkpoint` pragmas.
    pub async fn checkpoint(&self, pragma: &'static str) -> Result<()> {
        query(pragma).execute(&mut *self.connection().await).await.map(drop).map_err(failed)
    }

    /// Runs all of `statements`, or none. It must run to its end.
    pub async fn execute(&self, statements: Vec<Statement>) -> Result<()> {
        failpoint::reach("commit").map_err(disk_error)?;
        let connection = &mut *self.connection().await;
        // A full disk may end the transaction by itself, which sqlx's own transactions would not notice.
        for statement in [query("BEGIN")].into_iter().chain(statements).chain([query("COMMIT")]) {
            if let Err(error) = statement.execute(&mut *connection).await {
                let _ = query("ROLLBACK").execute(&mut *connection).await;
                return Err(failed(error));
            }
        }
        failpoint::reach("committed").map_err(disk_error)
    }

    /// Makes a change that a full disk must not prevent. Room that is given up may go to another program,
    /// so the log's own is reused first, and the ballast goes a slice at a time.
    pub async fn insist(&self, statements: impl Fn() -> Vec<Statement>) -> Result<()> {
        let mut outcome = self.execute(statements()).await;
        for slices in (0..=BALLAST_SLICES).rev() {
            if !outcome.as_ref().is_err_and(|error| error.code() == Code::StorageFull) {
                break;
            }
            // The retry tells whether these helped.
            let _ = self.shed_ballast(slices * SLICE_BYTES);
            let _ = self.checkpoint("PRAGMA wal_checkpoint(RESTART)").await;
            outcome = self.execute(statements()).await;
        }
        outcome
    }

    fn shed_ballast(&self, most: usize) -> io::Result<()> {
        let ballast = File::options().write(true).open(&self.ballast)?;
        ballast.set_len(ballast.metadata()?.len().min(most as u64))
    }

    /// A disk that is still full keeps as much of the ballast as fits.
    pub async fn restore_ballast(&self) {
        if !self.ballast.metadata().is_ok_and(|ballast| ballast.len() == BALLAST_BYTES as u64) {
            let _ = tokio::fs::write(&self.ballast, vec![0; BALLAST_BYTES]).await;
        }
    }
}

pub fn failed(error: sqlx::Error) -> Error {
    const SQLITE_FULL: &str = "13";
    match error.as_database_error() {
        Some(cause) if cause.code().is_some_and(|code| code == SQLITE_FULL) => disk_full(),
        Some(cause) if cause.is_foreign_key_violation() => Code::StaleVersion
            .because("The dataset was changed or deleted while the job was being submitted")
            .hint("Submit it again."),
        _ => Code::Internal.because(format!("The catalog cannot be read or written: {error}")),
    }
}
