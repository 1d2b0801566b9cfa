//! What a reading did, for the user to check.

use super::Options;
use crate::page::Note;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How the data was read. Its size is bounded, whatever the data's.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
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
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Column {
    pub name: String,
    pub role: Role,
    /// The first 100 values, in byte order, of an `attribute` or a `field`; otherwise empty.
    pub values: Vec<String>,
    /// How many values it has in all; null for other roles.
    #[schema(required)]
    pub distinct: Option<usize>,
}

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Transaction ids.
    Transaction,
    /// Items, or the marks of one item.
    Item,
    /// A table's column, whose items are `column=value`. It serves `where`, `by` and `target`.
    Field,
    Quantity,
    /// It describes the transaction, and serves `where` and `by`.
    Attribute,
    Ignored,
}

/// One of the first transactions.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Preview {
    pub id: String,
    /// Its first 100 items, in byte order.
    pub items: Vec<String>,
    /// How many items it has in all.
    pub length: usize,
}
