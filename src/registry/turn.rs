//! The changes of one dataset take turns, so that each starts from the outcome of the last.

use super::entry::Entry;
use crate::store::{DatasetRecord, parse};
use basketry_base::error::Result;
use std::collections::HashMap;
use std::sync::{Arc, Weak};
use tokio::sync::{Mutex, OwnedMutexGuard};

/// A lock for each id that a change holds or waits for.
#[derive(Default)]
pub(super) struct Locks(parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>);

impl Locks {
    pub fn of(&self, id: &str) -> Arc<Mutex<()>> {
        let mut locks = self.0.lock();
        locks.retain(|_, lock| lock.strong_count() > 0);
        let lock = locks.get(id).and_then(Weak::upgrade).unwrap_or_default();
        locks.insert(id.to_owned(), Arc::downgrade(&lock));
        lock
    }
}

/// The right to change the dataset `id`, until this is dropped.
pub struct Turn {
    pub id: String,
    /// None if there is no such dataset yet.
    pub old: Option<Current>,
    // Last, so that the next turn finds the old version freed.
    pub(super) _lock: OwnedMutexGuard<()>,
}

/// The version that a change starts from.
pub struct Current {
    pub entry: Arc<Entry>,
    /// Its record, as JSON.
    pub(super) document: String,
}

impl Current {
    pub(super) fn record(&self) -> Result<DatasetRecord> {
        parse(&self.document)
    }
}
