//! One version of one dataset, in memory or not.

use crate::store::{DatasetFile, StoredDataset};
use basketry_base::budget::{Account, Budget, Reclaim, Work};
use basketry_base::error::Result;
use basketry_engine::view::Views;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Instant;

pub struct Entry {
    pub id: String,
    pub version: u64,
    /// The memory that it takes when loaded.
    pub bytes: usize,
    pub(super) file: DatasetFile,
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
        file: DatasetFile,
        views: Option<Arc<Views>>,
        budget: &Arc<Budget>,
    ) -> Self {
        let loaded = views.map(|views| Loaded { views, used: Instant::now() });
        Self { id, version, bytes: bytes as usize, file, budget: budget.clone(), loaded: Mutex::new(loaded) }
    }

    /// The dataset, read from disk if need be. It blocks.
    pub fn load(&self, work: &Work) -> Result<Arc<Views>> {
        let mut loaded = self.loaded.lock();
        let views = match loaded.take() {
            Some(loaded) => loaded.views,
            None => Views::new(self.file.read(&self.id, &Account::new(&self.budget, 0), work)?, None, work)?,
        };
        *loaded = Some(Loaded { views: views.clone(), used: Instant::now() });
        Ok(views)
    }

    /// False once it is replaced or deleted.
    pub fn is_current(&self) -> bool {
        self.file.is_kept()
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
