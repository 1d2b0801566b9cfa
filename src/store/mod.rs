//! The data folder: a SQLite catalog, and one file for each part of a dataset and each table of products.
//!
//! A file is written as a draft and synced, then named by the catalog, then renamed, and only then is
//! its upload acknowledged. It is removed after the catalog has discarded it. A start finishes
//! whichever of these steps a crash interrupted.

mod catalog;
mod codec;
mod contents;
mod database;
mod failpoint;
mod file;
mod folder;
mod info;
mod lists;
mod records;
mod snapshots;
mod spool;

pub use catalog::{Catalog, Change, StoredDataset, parse};
pub use contents::{Contents, Stored};
pub use info::{DatasetInfo, JobInfo, PartInfo, Status, now};
pub use records::{DatasetRecord, PartRecord, ProductsRecord};
pub use snapshots::Snapshots;
pub use spool::Spool;

use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::dataset::{Dataset, ProductTable};
use file::StoredFile;
use folder::{Folder, Stage};
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

pub struct Store {
    pub catalog: Catalog,
    pub snapshots: Snapshots,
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

        files.reconcile(&catalog.files().await?, &catalog.discarded().await?).map_err(unusable)?;
        let snapshots = Snapshots(folder.join("snapshots"));
        snapshots.tidy(catalog.datasets().await?.iter().map(|dataset| &*dataset.id));
        Ok(Self { catalog, snapshots, folder: files, _lock: lock })
    }

    pub fn spool(&self, most: u64) -> Result<Spool> {
        Spool::new(&self.folder.holding(Stage::Draft), most)
    }

    /// Puts a part on disk as a draft. The file is removed when it is dropped, unless it is kept.
    pub fn write_part(
        &self,
        number: u64,
        record: PartRecord,
        part: &Dataset,
        work: &Work,
    ) -> Result<Arc<Stored<PartRecord>>> {
        let path = self.folder.path(Stage::Draft, number);
        let file = StoredFile::create(path, work, |out| codec::encode_dataset(part, out))?;
        Ok(Arc::new(Stored { number, record, file }))
    }

    /// The same for a table of products.
    pub fn write_products(
        &self,
        number: u64,
        record: ProductsRecord,
        table: &ProductTable,
        work: &Work,
    ) -> Result<Arc<Stored<ProductsRecord>>> {
        let path = self.folder.path(Stage::Draft, number);
        let file = StoredFile::create(path, work, |out| codec::encode_products(table, out))?;
        Ok(Arc::new(Stored { number, record, file }))
    }

    /// Gives drafts that the catalog now names the names that no start removes. It blocks.
    pub fn publish(&self, drafts: &Contents) -> Result<()> {
        let rename =
            |(number, draft): (u64, &StoredFile)| draft.rename(self.folder.path(Stage::Stored, number));
        drafts.files().try_for_each(rename).map_err(|error| {
            let error = Code::Internal.because(format!("The upload's file could not be renamed: {error}"));
            error.hint("Send it again.")
        })
    }

    /// The files that the catalog names, for each dataset's id.
    pub async fn contents(&self) -> Result<HashMap<String, Contents>> {
        let file = |number| StoredFile::existing(self.folder.path(Stage::Stored, number));
        let mut all = HashMap::<String, Contents>::new();
        for (id, number, record) in self.catalog.parts().await? {
            all.entry(id).or_default().parts.push(Arc::new(Stored { number, record, file: file(number) }));
        }
        for (id, number, record) in self.catalog.product_tables().await? {
            all.entry(id).or_default().products =
                Some(Arc::new(Stored { number, record, file: file(number) }));
        }
        all.values_mut().for_each(|contents| contents.parts.sort_by_key(|part| part.record.position));
        Ok(all)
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
