//! Immutable transactions in flat arrays, and filtered views of them.

mod filter;
mod names;

pub use basketry_mining::{Covers, Intersection, Item, Rows};
pub use filter::{EXCLUDE, FILTER_PARAMS, Filter, MAX_TRANSACTION_LENGTH, TARGET, View, WHERE};
pub use names::{Texts, normalize};

use crate::params::Param;
use basketry_base::budget::Buffer;
use basketry_base::error::{Code, Result, near};
use std::borrow::Cow;

/// Transactions, and the names that go with their integers.
pub struct Dataset {
    /// Item names in byte order, so that comparing items compares their names.
    pub names: Texts,
    pub rows: Rows,
    /// For each item, the number of transactions that hold it.
    pub counts: Buffer<u32>,
    /// Each transaction's id, when the data has them.
    pub ids: Option<Texts>,
    pub attributes: Vec<Attribute>,
    pub fields: Vec<Field>,
    /// Whether names were put in lower case, as names in parameters then are too.
    pub folds_case: bool,
}

/// A column that describes transactions, such as their country, but is not mined.
pub struct Attribute {
    pub name: String,
    /// Its distinct values, in byte order.
    pub values: Texts,
    /// For each transaction, an index into `values`, or [`Attribute::MISSING`].
    pub of_row: Buffer<u32>,
}

impl Attribute {
    pub const MISSING: u32 = u32::MAX;
}

/// A column of a table. Its items are named `name=value`, and a transaction holds at most one.
pub struct Field {
    pub name: String,
    /// In ascending order.
    pub items: Buffer<Item>,
}

impl Dataset {
    /// The memory that this dataset holds.
    pub fn bytes(&self) -> usize {
        let attributes = self.attributes.iter().map(|column| column.values.bytes() + column.of_row.bytes());
        let fields = self.fields.iter().map(|field| field.items.bytes());
        let ids = self.ids.iter().map(Texts::bytes);
        self.names.bytes()
            + self.rows.bytes()
            + self.counts.bytes()
            + attributes.chain(fields).chain(ids).sum::<usize>()
    }

    /// The id of the transaction at `position`: its own, or else its position from 1.
    pub fn id(&self, position: usize) -> Cow<'_, str> {
        self.ids.as_ref().map_or_else(|| (position + 1).to_string().into(), |ids| ids.get(position).into())
    }

    /// The item that a user means by `name`.
    pub fn find(&self, name: &str) -> Option<Item> {
        let name = normalize(name);
        self.names
            .position(&name)
            .or_else(|| self.folds_case.then(|| self.names.position(&name.to_lowercase()))?)
    }

    /// Like [`Self::find`], but a missing item is an error that offers near names.
    pub fn item(&self, name: &str, param: &Param) -> Result<Item> {
        self.find(name).ok_or_else(|| unknown(name, param, "an item", self.names.iter()))
    }

    /// The distinct items that a repeated parameter names, in ascending order.
    pub fn items<'a>(&self, names: impl IntoIterator<Item = &'a str>, param: &Param) -> Result<Vec<Item>> {
        let mut items = names.into_iter().map(|name| self.item(name, param)).collect::<Result<Vec<_>>>()?;
        items.sort_unstable();
        items.dedup();
        Ok(items)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        by_name(&self.attributes, |attribute| &attribute.name, name)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        by_name(&self.fields, |field| &field.name, name)
    }
}

/// Column names match in any letter case, but an exact match wins.
fn by_name<'a, T>(columns: &'a [T], name_of: impl Fn(&T) -> &String, name: &str) -> Option<&'a T> {
    let name = normalize(name);
    let exact = columns.iter().find(|column| *name_of(column) == name);
    exact.or_else(|| columns.iter().find(|column| name_of(column).to_lowercase() == name.to_lowercase()))
}

fn unknown<'a>(
    name: &str,
    param: &Param,
    what: &str,
    names: impl Iterator<Item = &'a str>,
) -> basketry_base::error::Error {
    // Comparing with more names than this would keep the answer waiting.
    let near = near(&normalize(name), names.take(100_000), 5);
    let hint = match near.first() {
        Some(nearest) => format!("Did you mean {nearest:?}?"),
        None => "The dataset's `items` and `columns` list the names that it has.".to_owned(),
    };
    let detail = format!("`{}` names {name:?}, which is not {what} in this dataset", param.name);
    Code::UnknownItem.because(detail).hint(hint).with("near", near)
}
