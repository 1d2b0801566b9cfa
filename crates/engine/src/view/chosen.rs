//! The transactions that pass a filter: the only input to mining and analysis.

use super::filter::Filter;
use super::lazy::Lazy;
use super::projection::Projection;
use crate::dataset::Rows;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::{ItemIndex, ValueIndex};
use std::sync::Arc;

/// Some transactions of a dataset, as items of one level.
pub struct View {
    filter: Filter,
    /// None when the dataset's own rows will do, so that nothing is copied.
    projection: Option<Projection>,
    index: Lazy<ItemIndex>,
    values: Lazy<Buffer<i64>>,
    value_index: Lazy<ValueIndex>,
}

impl View {
    pub(super) fn new(filter: &Filter, work: &Work) -> Result<Self> {
        let is_whole = filter.conditions.admit_all()
            && filter.conditions.removed.is_empty()
            && filter.level().is_products();
        let project = || Projection::new(filter, Projection::admitted(filter, work)?, work);
        Ok(Self::of(filter, (!is_whole).then(project).transpose()?))
    }

    /// Only the rows at `chosen`. No cache keeps it.
    pub(crate) fn subset(&self, chosen: &[u32], work: &Work) -> Result<Self> {
        let positions =
            Buffer::collect(work.account(), chosen.iter().map(|&row| self.position(row as usize) as u32))?;
        Ok(Self::of(&self.filter, Some(Projection::new(&self.filter, positions, work)?)))
    }

    fn of(filter: &Filter, projection: Option<Projection>) -> Self {
        let (index, values, value_index) = Default::default();
        Self { filter: filter.clone(), projection, index, values, value_index }
    }

    pub(super) fn is_of(&self, filter: &Filter) -> bool {
        self.filter.conditions == filter.conditions
    }

    pub fn rows(&self) -> &Rows {
        self.projection.as_ref().map_or(&self.filter.dataset().rows, |projection| &projection.rows)
    }

    /// For each item, the number of these rows that hold it.
    pub fn counts(&self) -> &[u32] {
        self.projection.as_ref().map_or(&self.filter.dataset().counts, |projection| &projection.counts)
    }

    /// Where one of these rows is in the dataset.
    pub fn position(&self, row: usize) -> usize {
        self.projection.as_ref().map_or(row, |projection| projection.positions[row] as usize)
    }

    /// Which of these rows hold each item. It is built on first use, and shared by all who ask.
    pub fn index(&self, work: &Work) -> Result<Arc<ItemIndex>> {
        let index = self.index.get_or_make(|| ItemIndex::new(self.rows(), self.counts(), &work.apart()))?;
        work.account().rely_on(self.bytes() + index.bytes());
        Ok(index)
    }

    /// Shows `read` the value of each item of each row, in the order of [`Self::rows`], if the data has values.
    pub fn with_values<T>(&self, work: &Work, read: impl FnOnce(Option<&[i64]>) -> Result<T>) -> Result<T> {
        let dataset = self.filter.dataset();
        let Some((projection, values)) = self.projection.as_ref().zip(dataset.values.as_deref()) else {
            return read(dataset.values.as_deref());
        };
        let values = self.values.get_or_make(|| projection.values(&dataset.rows, values, &work.apart()))?;
        work.account().rely_on(self.bytes() + values.bytes());
        read(Some(&values))
    }

    /// What gives the value of any itemset, if the data has values.
    pub fn value_index(&self, work: &Work) -> Result<Option<Arc<ValueIndex>>> {
        let make = |values: &[i64]| ValueIndex::new(self.index(work)?, self.rows(), values, &work.apart());
        let made = self.with_values(work, |values| {
            values.map(|values| self.value_index.get_or_make(|| make(values))).transpose()
        })?;
        made.iter().for_each(|made| work.account().rely_on(self.bytes() + made.bytes()));
        Ok(made)
    }

    /// Drops one thing that was made on first use and is not in use, and says whether there was one.
    pub(super) fn shed(&self) -> bool {
        self.value_index.drop_idle() || self.values.drop_idle() || self.index.drop_idle()
    }

    /// The memory of its rows.
    pub(super) fn bytes(&self) -> usize {
        self.projection.as_ref().map_or(0, Projection::bytes)
    }
}
