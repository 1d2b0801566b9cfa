//! Something that a view makes on first use, shares, and can do without.

use basketry_base::error::Result;
use parking_lot::Mutex;
use std::sync::Arc;

pub(super) struct Lazy<T>(Mutex<Option<Arc<T>>>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Lazy<T> {
    /// Those who ask while it is being made wait for it.
    pub fn get_or_make(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut kept = self.0.lock();
        let value = kept.clone().map_or_else(|| make().map(Arc::new), Ok)?;
        Ok(kept.insert(value).clone())
    }

    /// Drops it if nothing uses it. Making it may be what needs the memory, so this never waits.
    pub fn drop_idle(&self) -> bool {
        self.0
            .try_lock()
            .is_some_and(|mut kept| kept.take_if(|value| Arc::strong_count(value) == 1).is_some())
    }
}
