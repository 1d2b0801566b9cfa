//! The files that one version of a dataset is made of. Versions share those that a change leaves alone.

use super::codec;
use super::file::StoredFile;
use super::records::{PartRecord, ProductsRecord};
use basketry_base::budget::{Account, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::{Dataset, ProductTable};
use std::collections::HashSet;
use std::sync::Arc;

/// A file, and the catalog's record of it.
pub struct Stored<Record> {
    /// The version that brought it, which is also its name.
    pub number: u64,
    pub record: Record,
    pub file: StoredFile,
}

#[derive(Clone, Default)]
pub struct Contents {
    /// In the order in which they were first sent.
    pub parts: Vec<Arc<Stored<PartRecord>>>,
    pub products: Option<Arc<Stored<ProductsRecord>>>,
}

impl Contents {
    /// Where the part with this name is.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.record.name == name)
    }

    /// Each file, with its number.
    pub fn files(&self) -> impl Iterator<Item = (u64, &StoredFile)> {
        let parts = self.parts.iter().map(|part| (part.number, &part.file));
        parts.chain(self.products.iter().map(|table| (table.number, &table.file)))
    }

    /// What these have and `other` lacks.
    pub fn without(&self, other: &Self) -> Self {
        let theirs: HashSet<u64> = other.files().map(|(number, _)| number).collect();
        Self {
            parts: self.parts.iter().filter(|part| !theirs.contains(&part.number)).cloned().collect(),
            products: self.products.clone().filter(|table| !theirs.contains(&table.number)),
        }
    }

    /// Reads the table of products of the dataset `id`, if it has one.
    pub fn table(&self, id: &str, work: &Work) -> Result<Option<ProductTable>> {
        let what = || format!("the products of dataset {id:?}");
        let read =
            |file: &StoredFile| file.read(what, work.account(), work, |_, it| codec::decode_products(it));
        self.products.as_ref().map(|table| read(&table.file)).transpose()
    }
}

impl Stored<PartRecord> {
    /// Reads this part of the dataset `id` into `account`.
    pub fn read(&self, id: &str, account: &Account, work: &Work) -> Result<Dataset> {
        let what = || format!("part {:?} of dataset {id:?}", self.record.name);
        let mut dataset = self.file.read(what, account, work, codec::decode_dataset)?;
        dataset.item_column = dataset.item_column.or_else(|| self.record.item_column.clone());
        Ok(dataset)
    }
}
