//! The datasets by id. Each version is immutable, loaded on first use, and unloaded when memory is short.

mod draft;
mod entry;
mod turn;
mod whole;

pub use draft::Draft;
pub use entry::Entry;
pub use turn::{Current, Turn};

use crate::store::{Change, Contents, DatasetInfo, DatasetRecord, Store, StoredDataset, now, parse};
use basketry_base::budget::{Budget, Reclaim};
use basketry_base::error::{Code, Error, Result};
use dashmap::DashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tokio::sync::Mutex;
use turn::Locks;
use whole::SNAPSHOT_PARTS;

pub struct Registry {
    store: Arc<Store>,
    budget: Arc<Budget>,
    entries: DashMap<String, Arc<Entry>>,
    last_version: AtomicU64,
    locks: Locks,
    /// Held while the catalog and `entries` may disagree.
    changing: Mutex<()>,
    /// The path of the list of datasets, for hints.
    path: String,
}

impl Registry {
    /// Reads no dataset file, so a start takes no longer when they are large.
    pub async fn open(store: Arc<Store>, budget: Arc<Budget>, base_path: &str) -> Result<Arc<Self>> {
        let stored = store.catalog.datasets().await?;
        let last_version = stored.iter().map(|dataset| dataset.version).max().unwrap_or(0).into();
        let mut contents = store.contents().await?;
        let entry = |stored: StoredDataset| {
            let contents = contents.remove(&stored.id).unwrap_or_default();
            (stored.id.clone(), Arc::new(Entry::new(stored, contents, None, &store.snapshots, &budget)))
        };
        let entries = stored.into_iter().map(entry).collect();
        let (path, (locks, changing)) = (format!("{base_path}/v1/datasets"), Default::default());
        Ok(Arc::new(Self { store, budget, entries, last_version, locks, changing, path }))
    }

    pub fn get(&self, id: &str) -> Result<Arc<Entry>> {
        self.entries.get(id).map(|entry| entry.clone()).ok_or_else(|| self.missing(id))
    }

    pub async fn info(&self, id: &str) -> Result<DatasetInfo> {
        let _settled = self.changing.lock().await;
        let (version, document) = self.store.catalog.document(id).await?.ok_or_else(|| self.missing(id))?;
        Ok(parse::<DatasetRecord>(&document)?.into_info(id.to_owned(), version))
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

    /// Waits for the earlier changes of the dataset `id`, which need not exist.
    pub async fn turn(&self, id: &str) -> Result<Turn> {
        let mut turn = Turn { id: id.to_owned(), old: None, _lock: self.locks.of(id).lock_owned().await };
        if let Ok(entry) = self.get(id) {
            let in_doubt = entry.in_doubt.lock().clone();
            let document = match in_doubt {
                Some(document) => document,
                None => self.store.catalog.document(id).await?.ok_or_else(|| self.missing(id))?.1,
            };
            turn.old = Some(Current { entry, document });
        }
        Ok(turn)
    }

    /// The version that a change starts from, where there must be one.
    pub fn current<'a>(&self, turn: &'a Turn) -> Result<&'a Current> {
        turn.old.as_ref().ok_or_else(|| self.missing(&turn.id))
    }

    /// Makes `draft` the dataset of its id. Like [`Self::remove`], this must run to its end.
    pub async fn commit(&self, turn: &Turn, draft: Draft) -> Result<DatasetInfo> {
        let (Draft { version, contents, record, views }, none) = (draft, Contents::default());
        let dataset = StoredDataset { id: turn.id.clone(), version, bytes: views.bytes() as u64 };
        let before = turn.old.as_ref().map_or(&none, |old| &old.entry.contents);
        let (added, removed) = (contents.without(before), before.without(&contents));
        let _changing = self.changing.lock().await;
        let change = if turn.old.as_ref().is_some_and(|old| old.entry.in_doubt.lock().is_none()) {
            Change { dataset: &dataset, record: &record, removed: Some(&removed), added: &added }
        } else {
            Change { dataset: &dataset, record: &record, removed: None, added: &contents }
        };
        attempt(turn, &added, self.store.catalog.put_dataset(&change)).await?;
        tokio::task::block_in_place(|| self.store.publish(&added))?;

        if contents.parts.len() > before.parts.len() && contents.parts.len().is_multiple_of(SNAPSHOT_PARTS) {
            self.store.snapshots.renew(&turn.id, &contents.parts, views.dataset().clone());
        }
        let entry = Entry::new(dataset, contents, Some(views), &self.store.snapshots, &self.budget);
        self.entries.insert(turn.id.clone(), Arc::new(entry));
        turn.old.iter().for_each(|old| old.entry.retire(&removed));
        Ok(record.into_info(turn.id.clone(), version))
    }

    pub async fn remove(&self, turn: &Turn) -> Result<()> {
        let Current { entry, .. } = self.current(turn)?;
        let _changing = self.changing.lock().await;
        attempt(turn, &Contents::default(), self.store.catalog.delete_dataset(&turn.id)).await?;
        self.entries.remove(&turn.id);
        entry.retire(&entry.contents);
        Ok(())
    }

    fn new_version(&self) -> u64 {
        // The clock keeps a version from coming back after its dataset is deleted and the service restarted.
        self.last_version.fetch_max(now().as_microsecond() as u64, Relaxed);
        self.last_version.fetch_add(1, Relaxed) + 1
    }

    fn missing(&self, id: &str) -> Error {
        let error = Code::NotFound.because(format!("There is no dataset {id:?}"));
        error.hint(format!("GET {} lists them.", self.path))
    }
}

/// Runs a `change` of the catalog. After any failure but a full disk it may still be there at the next start, which
/// will then need the `added` files, and will remove them otherwise.
async fn attempt(turn: &Turn, added: &Contents, change: impl Future<Output = Result<()>>) -> Result<()> {
    let earlier_doubt =
        turn.old.as_ref().and_then(|old| old.entry.in_doubt.lock().replace(old.document.clone()));
    added.files().for_each(|(_, file)| file.keep(true));
    let outcome = change.await;
    if outcome.as_ref().is_err_and(|error| error.code() == Code::StorageFull) {
        added.files().for_each(|(_, file)| file.keep(false));
        turn.old.iter().for_each(|old| old.entry.in_doubt.lock().clone_from(&earlier_doubt));
    }
    outcome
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
