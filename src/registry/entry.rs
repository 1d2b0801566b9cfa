//! One version of one dataset, in memory or not.

use super::whole::{SNAPSHOT_PARTS, Whole};
use crate::store::{Contents, Snapshots, StoredDataset};
use basketry_base::budget::{Account, Budget, Reclaim, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::Dataset;
use basketry_engine::view::Views;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

pub struct Entry {
    pub id: String,
    pub version: u64,
    /// The memory that it takes when loaded.
    pub bytes: usize,
    pub contents: Contents,
    /// Its record, once a change has failed in a way that may have reached the catalog. The next change then starts
    /// from this, and writes all of the dataset's rows again.
    pub(super) in_doubt: Mutex<Option<String>>,
    is_current: AtomicBool,
    snapshots: Snapshots,
    budget: Arc<Budget>,
    /// Locked during a load, so that those who need the dataset then share one.
    loaded: Mutex<Option<Loaded>>,
}

struct Loaded {
    views: Arc<Views>,
    used: Instant,
}

impl Loaded {
    fn is_idle(&self) -> bool {
        Views::is_idle(&self.views)
    }
}

impl Entry {
    pub(super) fn new(
        StoredDataset { id, version, bytes }: StoredDataset,
        contents: Contents,
        views: Option<Arc<Views>>,
        snapshots: &Snapshots,
        budget: &Arc<Budget>,
    ) -> Self {
        Self {
            id,
            version,
            bytes: bytes as usize,
            contents,
            in_doubt: Mutex::default(),
            is_current: AtomicBool::new(true),
            snapshots: snapshots.clone(),
            budget: budget.clone(),
            loaded: Mutex::new(views.map(|views| Loaded { views, used: Instant::now() })),
        }
    }

    /// The dataset, read from disk if need be. It blocks.
    pub fn load(&self, work: &Work) -> Result<Arc<Views>> {
        let mut loaded = self.loaded.lock();
        let views = match loaded.take() {
            Some(loaded) => loaded.views,
            None => Views::new(self.read(work)?, self.contents.table(&self.id, work)?.as_ref(), work)?,
        };
        *loaded = Some(Loaded { views: views.clone(), used: Instant::now() });
        Ok(views)
    }

    /// Its transactions alone, for a change to start from. Even with a damaged table of products, they can be read.
    pub(super) fn transactions(&self, work: &Work) -> Result<Arc<Dataset>> {
        let loaded = self.loaded.lock().as_ref().map(|loaded| loaded.views.dataset().clone());
        loaded.map_or_else(|| self.read(work), Ok).inspect(|dataset| work.account().rely_on(dataset.bytes()))
    }

    fn read(&self, work: &Work) -> Result<Arc<Dataset>> {
        let account = Account::new(&self.budget, 0);
        let whole = Whole::read(&self.id, &self.contents, None, &self.snapshots, &account, work)?;
        let dataset = Arc::new(whole.dataset);
        if whole.files_read >= SNAPSHOT_PARTS {
            self.snapshots.renew(&self.id, &self.contents.parts, dataset.clone());
        }
        Ok(dataset)
    }

    /// False once it is changed or deleted.
    pub fn is_current(&self) -> bool {
        self.is_current.load(Relaxed)
    }

    /// Ends its time as the current version. The `removed` files go when nothing needs them any more.
    pub(super) fn retire(&self, removed: &Contents) {
        self.is_current.store(false, Relaxed);
        removed.files().for_each(|(_, file)| file.keep(false));
        if removed.parts.len() == self.contents.parts.len() {
            self.snapshots.remove(&self.id);
        }
    }

    // These only try the lock: a load reserves memory while it holds it, and so may be their caller.

    pub(super) fn is_loaded(&self) -> bool {
        self.loaded.try_lock().is_some_and(|loaded| loaded.is_some())
    }

    /// When it was last used, if it is in memory and nothing uses it now.
    pub(super) fn idle_since(&self) -> Option<Instant> {
        self.loaded.try_lock()?.as_ref().filter(|loaded| loaded.is_idle()).map(|loaded| loaded.used)
    }

    pub(super) fn drop_idle_view(&self) -> bool {
        self.loaded
            .try_lock()
            .is_some_and(|loaded| loaded.as_ref().is_some_and(|loaded| loaded.views.reclaim()))
    }

    pub(super) fn unload(&self) {
        if let Some(mut loaded) = self.loaded.try_lock() {
            loaded.take_if(|loaded| loaded.is_idle());
        }
    }
}
