//! Columns that are found by name, and keep their order.

use std::collections::BTreeMap;

/// Something for each column, with the column's place in the order in which they first came.
pub struct ByName<T>(BTreeMap<String, (usize, T)>);

impl<T> ByName<T> {
    pub fn empty() -> Self {
        Self(BTreeMap::new())
    }

    pub fn column(&mut self, name: &str, new: impl FnOnce() -> T) -> &mut T {
        let place = self.0.len();
        &mut self.0.entry(name.to_owned()).or_insert_with(|| (place, new())).1
    }

    pub fn columns(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.values_mut().map(|(_, column)| column)
    }

    pub fn in_order(self) -> impl Iterator<Item = (String, T)> {
        let mut columns = Vec::from_iter(self.0);
        columns.sort_by_key(|(_, (place, _))| *place);
        columns.into_iter().map(|(name, (_, column))| (name, column))
    }
}
