//! What a reading did, for the user to check.

use super::Options;
use super::plan::Plan;
use basketry_engine::dataset::Dataset;
use basketry_engine::page::Note;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BinaryHeap;

/// How the data was read. Its size is bounded, whatever the data's.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub read_as: Options,
    /// The first 1,000 columns.
    pub columns: Vec<Column>,
    /// Everything that was dropped, merged or guessed.
    pub notes: Vec<Note>,
    /// The first 10 transactions.
    pub preview: Vec<Preview>,
}

/// A column of the data, and what it was read as.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Column {
    pub name: String,
    pub role: Role,
    /// The first 100 values, in byte order, of an `attribute` or a `field`; otherwise empty.
    pub values: Vec<String>,
    /// How many values it has in all; null for other roles.
    pub distinct: Option<usize>,
}

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Transaction ids.
    Transaction,
    /// Items, the marks of one item, or a table's column with several values in a cell.
    Item,
    /// A table's column, whose items are `column=value`. It serves `where`, `by` and `target`.
    Field,
    Quantity,
    /// How many transactions the row stands for.
    Repeat,
    /// It describes the transaction, and serves `where` and `by`.
    Attribute,
    Ignored,
}

/// One of the first transactions.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    pub id: String,
    /// Its first 100 items, in byte order.
    pub items: Vec<String>,
    /// How many items it has in all.
    pub length: usize,
}

impl Report {
    pub(super) fn new(read_as: Options, plan: &Plan, dataset: &Dataset, notes: Vec<Note>) -> Self {
        // Long names shorten the lists, so that they cannot swell the report.
        let mut room = 1usize << 20;
        let mut first = |names: &mut dyn Iterator<Item = &str>| -> Vec<String> {
            let fits = |name: &&str| room.checked_sub(name.len()).inspect(|&left| room = left).is_some();
            names.take(100).take_while(fits).map(str::to_owned).collect()
        };
        let name = |&item: &u32| dataset.names.get(item as usize);
        let preview = dataset.rows.iter().take(10).enumerate().map(|(position, row)| {
            let mut least = BinaryHeap::new();
            for &item in row {
                least.push(item);
                if least.len() > 100 {
                    least.pop();
                }
            }
            let items = first(&mut least.into_sorted_vec().iter().map(name));
            Preview { id: dataset.id(position).into_owned(), items, length: row.len() }
        });
        let preview = preview.collect();
        // The cells of a basket with no header are in no column worth listing.
        let is_listed = |&at: &usize| {
            plan.width < usize::MAX || plan.roles[at] != Role::Item || !plan.columns.written(at).is_empty()
        };
        let columns = (0..plan.roles.len()).filter(is_listed).take(1000).map(|at| {
            let (column, role) = (plan.columns.name(at), plan.roles[at]);
            let (values, distinct) = if let Some(attribute) =
                dataset.attributes.iter().find(|it| it.name == column)
            {
                (first(&mut attribute.values.iter()), Some(attribute.values.len()))
            } else if let Some(field) = dataset.fields.iter().find(|it| it.name == column) {
                let value =
                    |item| name(item).splitn(column.matches('=').count() + 2, '=').last().unwrap_or_default();
                (first(&mut field.items.iter().map(value)), Some(field.items.len()))
            } else {
                (Vec::new(), (role == Role::Field).then_some(0))
            };
            Column { name: column.to_owned(), role, values, distinct }
        });
        Self { read_as, columns: columns.collect(), notes, preview }
    }
}
