//! The transactions that pass a filter: the only input to mining and analysis.

use super::filter::{Conditions, Filter};
use crate::dataset::Rows;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::ItemIndex;
use parking_lot::Mutex;
use std::sync::Arc;

/// Some transactions of a dataset. Items keep their numbers.
pub struct View {
    filter: Filter,
    /// None when there is nothing to filter, so that nothing is copied.
    subset: Option<Subset>,
    index: Mutex<Option<Arc<ItemIndex>>>,
}

struct Subset {
    rows: Rows,
    counts: Buffer<u32>,
    positions: Buffer<u32>,
}

impl View {
    pub(super) fn new(filter: &Filter, work: &Work) -> Result<Self> {
        let is_whole = filter.conditions == Conditions::default();
        let subset = (!is_whole).then(|| Subset::new(filter, work)).transpose()?;
        Ok(Self { filter: filter.clone(), subset, index: Mutex::default() })
    }

    /// Only the rows at `chosen`.
    pub(crate) fn sample(&self, chosen: &[u32], work: &Work) -> Result<Self> {
        let rows = self.rows().select(chosen, |_| true, work)?;
        let positions =
            Buffer::collect(work.account(), chosen.iter().map(|&row| self.position(row as usize) as u32))?;
        let subset = Subset { counts: rows.counts(self.counts().len(), work)?, rows, positions };
        Ok(Self { filter: self.filter.clone(), subset: Some(subset), index: Mutex::default() })
    }

    pub(super) fn is_of(&self, filter: &Filter) -> bool {
        self.filter.conditions == filter.conditions
    }

    pub fn rows(&self) -> &Rows {
        self.subset.as_ref().map_or(&self.filter.dataset().rows, |subset| &subset.rows)
    }

    /// For each item, the number of these rows that hold it.
    pub fn counts(&self) -> &[u32] {
        self.subset.as_ref().map_or(&self.filter.dataset().counts, |subset| &subset.counts)
    }

    /// Where one of these rows is in the dataset.
    pub fn position(&self, row: usize) -> usize {
        self.subset.as_ref().map_or(row, |subset| subset.positions[row] as usize)
    }

    /// Which of these rows hold each item. It is built on first use, and shared by all who ask.
    pub fn index(&self, work: &Work) -> Result<Arc<ItemIndex>> {
        let mut kept = self.index.lock();
        let build = || ItemIndex::new(self.rows(), self.counts(), &work.apart()).map(Arc::new);
        let index = kept.clone().map_or_else(build, Ok)?;
        work.account().rely_on(self.bytes() + index.bytes());
        Ok(kept.insert(index).clone())
    }

    /// Drops the index if nothing uses it. Building one may be what needs the memory, so this never waits.
    pub(super) fn drop_idle_index(&self) -> bool {
        self.index
            .try_lock()
            .is_some_and(|mut index| index.take_if(|index| Arc::strong_count(index) == 1).is_some())
    }

    /// The memory that it holds, without its index.
    pub(super) fn bytes(&self) -> usize {
        self.subset.as_ref().map_or(0, |it| it.rows.bytes() + it.counts.bytes() + it.positions.bytes())
    }
}

impl Subset {
    fn new(filter: &Filter, work: &Work) -> Result<Self> {
        let (all, account) = (&filter.dataset().rows, work.account());
        let admitted = work.map(all.batches(), |batch| {
            Buffer::collect(
                account,
                batch.filter(|&position| filter.admits(position)).map(|position| position as u32),
            )
        })?;
        let mut positions = Buffer::with_capacity(account, admitted.iter().map(|batch| batch.len()).sum())?;
        admitted.into_iter().try_for_each(|batch| positions.extend_from_slice(&batch))?;

        let mut is_kept = Buffer::filled(account, true, filter.names().len())?;
        filter.conditions.removed.keys().for_each(|&item| is_kept[item as usize] = false);
        let rows = all.select(&positions, |item| is_kept[item as usize], work)?;
        Ok(Self { counts: rows.counts(is_kept.len(), work)?, rows, positions })
    }
}
