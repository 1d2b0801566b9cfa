//! The datasets by id. Each is immutable, loaded on first use, and unloaded when memory is short.

mod entry;

pub use entry::Entry;

use crate::store::{DatasetInfo, Store, StoredDataset, now};
use basketry_base::budget::{Budget, Reclaim, Work};
use basketry_base::error::{Code, Error, Result};
use basketry_engine::view::Views;
use basketry_formats::read::Reading;
use dashmap::DashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tokio::sync::Mutex;

pub struct Registry {
    store: Arc<Store>,
    budget: Arc<Budget>,
    entries: DashMap<String, Arc<Entry>>,
    last_version: AtomicU64,
    /// Held while the catalog and `entries` may disagree.
    changing: Mutex<()>,
    /// The path of the list of datasets, for hints.
    path: String,
}

/// A dataset that is on disk, but not yet in the catalog. Dropping it leaves no trace.
pub struct Draft {
    pub info: DatasetInfo,
    entry: Entry,
}

impl Registry {
    /// Reads no dataset file, so a start takes no longer when they are large.
    pub async fn open(store: Arc<Store>, budget: Arc<Budget>, base_path: &str) -> Result<Arc<Self>> {
        let stored = store.catalog.datasets().await?;
        let last_version = stored.iter().map(|dataset| dataset.version).max().unwrap_or(0).into();
        let entry = |stored: StoredDataset| {
            let file = store.file(stored.version);
            (stored.id.clone(), Arc::new(Entry::new(stored, file, None, &budget)))
        };
        let entries = stored.into_iter().map(entry).collect();
        let path = format!("{base_path}/v1/datasets");
        Ok(Arc::new(Self { store, budget, entries, last_version, changing: Mutex::default(), path }))
    }

    pub fn get(&self, id: &str) -> Result<Arc<Entry>> {
        self.entries.get(id).map(|entry| entry.clone()).ok_or_else(|| self.missing(id))
    }

    /// A dataset's [`DatasetInfo`], as JSON.
    pub async fn document(&self, id: &str) -> Result<String> {
        let _settled = self.changing.lock().await;
        self.store.catalog.document(id).await?.ok_or_else(|| self.missing(id))
    }

    pub fn ensure_free(&self, id: &str) -> Result<()> {
        if !self.entries.contains_key(id) {
            return Ok(());
        }
        let error = Code::AlreadyExists.because(format!("There is already a dataset {id:?}"));
        Err(error.hint(format!("Choose another `id`, or replace it with PUT {}/{id}.", self.path)))
    }

    /// The number of datasets, and of those that are in memory.
    pub fn sizes(&self) -> (usize, usize) {
        (self.entries.len(), self.entries.iter().filter(|entry| entry.is_loaded()).count())
    }

    /// Describes what was read, under a new version.
    pub fn describe(&self, id: &str, Reading { dataset, report }: &Reading) -> DatasetInfo {
        let created_at = now();
        // The clock keeps a version from coming back after its dataset is deleted and the service restarted.
        self.last_version.fetch_max(created_at.as_microsecond() as u64, Relaxed);
        DatasetInfo {
            id: id.to_owned(),
            version: self.last_version.fetch_add(1, Relaxed) + 1,
            transactions: dataset.rows.len(),
            items: dataset.names.len(),
            occurrences: dataset.rows.occurrences(),
            created_at,
            report: report.clone(),
        }
    }

    /// Writes what was read to disk. It blocks.
    pub fn draft(&self, id: &str, reading: Reading, work: &Work) -> Result<Draft> {
        let (info, dataset) = (self.describe(id, &reading), reading.dataset);
        let file = self.store.write(info.version, &dataset, work)?;
        let stored =
            StoredDataset { id: id.to_owned(), version: info.version, bytes: dataset.bytes() as u64 };
        Ok(Draft {
            info,
            entry: Entry::new(stored, file, Some(Views::new(dataset, None, work)?), &self.budget),
        })
    }

    /// Makes `draft` the dataset of its id, and returns the one that it replaced.
    /// Like [`Self::remove`], this must run to its end.
    pub async fn commit(&self, draft: Draft, may_replace: bool) -> Result<(DatasetInfo, Option<Arc<Entry>>)> {
        let Draft { info, mut entry } = draft;
        let _changing = self.changing.lock().await;
        if !may_replace {
            self.ensure_free(&info.id)?;
        }
        let outcome = self.store.catalog.put_dataset(&info, entry.bytes).await;
        // After any failure but a full disk the commit may still be there at the next start, which will
        // then need the file, and will remove it otherwise.
        entry.file.keep(!outcome.as_ref().is_err_and(|error| error.code() == Code::StorageFull));
        outcome?;
        tokio::task::block_in_place(|| self.store.publish(info.version, &mut entry.file))?;
        let old = self.entries.insert(info.id.clone(), Arc::new(entry));
        Ok((info, old.inspect(|old| old.file.keep(false))))
    }

    pub async fn remove(&self, id: &str) -> Result<Arc<Entry>> {
        let _changing = self.changing.lock().await;
        let entry = self.get(id)?;
        self.store.catalog.delete_dataset(id).await?;
        self.entries.remove(id);
        entry.file.keep(false);
        Ok(entry)
    }

    fn missing(&self, id: &str) -> Error {
        let error = Code::NotFound.because(format!("There is no dataset {id:?}"));
        error.hint(format!("GET {} lists them.", self.path))
    }
}

/// The views and indexes of the loaded datasets, which are quicker to make again than mined results are.
pub struct IdleViews(pub Arc<Registry>);

impl Reclaim for IdleViews {
    fn reclaim(&self) -> bool {
        self.0.entries.iter().any(|entry| entry.drop_idle_view())
    }
}

impl Reclaim for Registry {
    fn reclaim(&self) -> bool {
        let idle = self.entries.iter().filter_map(|entry| Some((entry.idle_since()?, entry.clone())));
        idle.min_by_key(|(since, _)| *since).inspect(|(_, entry)| entry.unload()).is_some()
    }
}
