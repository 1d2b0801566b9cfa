//! The data folder: a SQLite catalog, and one file for each upload.
//!
//! A file is synced before the catalog names it, and removed only after the catalog has stopped
//! naming it. So a crash can leave nothing worse than a spare file, which the next start removes.

mod catalog;
mod codec;
mod failpoint;
mod file;
mod records;
mod spool;

pub use catalog::{Catalog, StoredDataset};
pub use file::DatasetFile;
pub use records::{DatasetInfo, JobInfo, Status, now};
pub use spool::Spool;

use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::dataset::Dataset;
use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

const EXTENSION: &str = "dataset";

pub struct Store {
    pub catalog: Catalog,
    files: PathBuf,
    _lock: File,
}

impl Store {
    /// Opens or creates `folder`, which no other process may then open.
    pub async fn open(folder: &Path) -> Result<Self> {
        let refuse = |why: String| Code::Internal.because(format!("The data folder {folder:?} {why}"));
        let unusable = |error: io::Error| refuse(format!("cannot be used: {error}"));
        let files = folder.join("datasets");
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&files).map_err(unusable)?;
        let lock = File::create(folder.join("lock")).map_err(unusable)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse("is in use by another process".to_owned()),
            TryLockError::Error(error) => unusable(error),
        })?;

        let found = dataset_files(&files).map_err(unusable)?;
        let catalog = folder.join("catalog.sqlite");
        if !found.is_empty() && !catalog.metadata().is_ok_and(|catalog| catalog.len() > 0) {
            // Going on would take every file for a leftover, and remove it.
            let error = refuse("has dataset files but no catalog".to_owned());
            return Err(error.hint("Restore catalog.sqlite from the same backup as the files."));
        }
        let store = Self { catalog: Catalog::open(&catalog).await?, files, _lock: lock };
        File::open(folder).and_then(|folder| folder.sync_all()).map_err(unusable)?;

        let stored = store.catalog.datasets().await?;
        let named: HashSet<_> = stored.iter().map(|dataset| store.path(dataset.version)).collect();
        found.iter().filter(|path| !named.contains(*path)).try_for_each(fs::remove_file).map_err(unusable)?;
        Ok(store)
    }

    pub fn spool(&self, most: u64) -> Result<Spool> {
        Spool::new(&self.files, most)
    }

    /// Puts `dataset` on disk. The file is removed when it is dropped, unless it is kept.
    pub fn write(&self, version: u64, dataset: &Dataset, work: &Work) -> Result<DatasetFile> {
        DatasetFile::create(self.path(version), dataset, work)
    }

    /// The file of a version that the catalog names.
    pub fn file(&self, version: u64) -> DatasetFile {
        DatasetFile::existing(self.path(version))
    }

    fn path(&self, version: u64) -> PathBuf {
        self.files.join(format!("{version}.{EXTENSION}"))
    }
}

fn dataset_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    Ok(paths)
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
