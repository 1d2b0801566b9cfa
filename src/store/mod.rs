//! The data folder: a SQLite catalog, and one file for each upload.
//!
//! A file is written as a draft and synced, then named by the catalog, then renamed, and only then is
//! its upload acknowledged. It is removed after the catalog has discarded it. A start finishes
//! whichever of these steps a crash interrupted.

mod catalog;
mod codec;
mod failpoint;
mod file;
mod folder;
mod lists;
mod records;
mod spool;

pub use catalog::{Catalog, StoredDataset};
pub use file::DatasetFile;
pub use records::{DatasetInfo, JobInfo, Status, now};
pub use spool::Spool;

use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::dataset::Dataset;
use folder::{Folder, Stage};
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

pub struct Store {
    pub catalog: Catalog,
    folder: Folder,
    _lock: File,
}

impl Store {
    /// Opens or creates `folder`, which no other process may then open.
    pub async fn open(folder: &Path) -> Result<Self> {
        let refuse = |why: String| Code::Internal.because(format!("The data folder {folder:?} {why}"));
        let unusable = |error: io::Error| refuse(format!("cannot be used: {error}"));
        let files = Folder(folder.to_owned());
        files.create(Stage::Stored).map_err(unusable)?;
        let lock = File::create(folder.join("lock")).map_err(unusable)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse("is in use by another process".to_owned()),
            TryLockError::Error(error) => unusable(error),
        })?;

        let catalog = folder.join("catalog.sqlite");
        let has_files = !files.versions(Stage::Stored).map_err(unusable)?.is_empty();
        if has_files && !catalog.metadata().is_ok_and(|catalog| catalog.len() > 0) {
            // Going on would look like a service that has lost all its data.
            return Err(refuse("has dataset files but no catalog".to_owned()).hint(
                "Restore catalog.sqlite from a backup. To start without it, rename `datasets` to `set-aside`.",
            ));
        }
        let catalog = Catalog::open(&catalog).await?;
        sync_folder(folder).map_err(unusable)?;

        let named = catalog.datasets().await?.iter().map(|dataset| dataset.version).collect();
        files.reconcile(&named, &catalog.discarded().await?).map_err(unusable)?;
        Ok(Self { catalog, folder: files, _lock: lock })
    }

    pub fn spool(&self, most: u64) -> Result<Spool> {
        Spool::new(&self.folder.holding(Stage::Draft), most)
    }

    /// Puts `dataset` on disk as a draft. The file is removed when it is dropped, unless it is kept.
    pub fn write(&self, version: u64, dataset: &Dataset, work: &Work) -> Result<DatasetFile> {
        DatasetFile::create(self.folder.path(Stage::Draft, version), dataset, work)
    }

    /// Gives a draft that the catalog now names the name that no start removes. It blocks.
    pub fn publish(&self, version: u64, draft: &mut DatasetFile) -> Result<()> {
        draft.rename(self.folder.path(Stage::Stored, version)).map_err(|error| {
            let error = Code::Internal.because(format!("The upload's file could not be renamed: {error}"));
            error.hint("Send it again.")
        })
    }

    /// The file of a version that the catalog names.
    pub fn file(&self, version: u64) -> DatasetFile {
        DatasetFile::existing(self.folder.path(Stage::Stored, version))
    }
}

/// Puts the names in `folder` on disk.
fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

fn disk_error(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => disk_full(),
        _ => Code::Internal.because(format!("The data folder cannot be read or written: {error}")),
    }
}

fn disk_full() -> Error {
    Code::StorageFull
        .because("The data folder has no room left, so nothing was changed")
        .hint("Delete datasets, or give the folder more space.")
}
