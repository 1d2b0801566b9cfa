//! The transactions of a dataset, or of one of its parts.

use super::names::{Texts, normalize, position_of};
use super::products::Votes;
use super::time::Time;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::{Item, Rows};
use hashbrown::HashMap;
use std::borrow::Cow;

/// Transactions of products. Without codes, a product is simply an item.
pub struct Dataset {
    /// What identifies each product, in byte order: its code or, if it has none, its name. Where there are
    /// `votes`, a product that is in no transaction may be here too, since its lines still vote.
    pub names: Texts,
    pub rows: Rows,
    /// For each product, the number of transactions that hold it.
    pub counts: Buffer<u32>,
    /// Each transaction's id, when the data has them.
    pub ids: Option<Texts>,
    pub attributes: Vec<Attribute>,
    pub fields: Vec<Field>,
    /// Whether names were put in lower case, as names in parameters then are too.
    pub folds_case: bool,
    /// Each transaction's time, when the data has them.
    pub times: Option<Buffer<Time>>,
    /// The value of each product in each transaction, in the order of `rows` and in [`Money`](super::Money)'s
    /// units. Their absolute values add up to at most `i64::MAX`, so no sum of them overflows.
    pub values: Option<Buffer<i64>>,
    /// The name of the column of items, if they came from one.
    pub item_column: Option<String>,
    /// What the order lines say of their products: one for each level column and, where there are codes, one for
    /// the code column and one for the item column.
    pub votes: Vec<Votes>,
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

impl Field {
    /// The part of one of this column's item names that follows `name=`.
    pub fn value_of<'a>(&self, item: &'a str) -> &'a str {
        item.splitn(self.name.matches('=').count() + 2, '=').last().unwrap_or(item)
    }
}

impl Dataset {
    /// Transactions that have nothing but their items.
    pub fn new(names: Texts, rows: Rows, work: &Work) -> Result<Self> {
        let counts = rows.counts(names.len(), work)?;
        Ok(Self::counted(names, rows, counts))
    }

    /// The same, where the products' counts are known.
    pub fn counted(names: Texts, rows: Rows, counts: Buffer<u32>) -> Self {
        let (ids, attributes, fields, folds_case, times, values, item_column, votes) = Default::default();
        Self { names, rows, counts, ids, attributes, fields, folds_case, times, values, item_column, votes }
    }

    /// A transaction for each list of names. A name that repeats counts once, and an empty one is no item.
    pub fn from_rows(
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
        work: &Work,
    ) -> Result<Self> {
        let account = work.account();
        let (mut numbers, mut memory) = (HashMap::<String, Item>::new(), account.nothing());
        let (mut unsorted, mut row) = (Rows::new(account)?, Buffer::new(account));
        for names in rows {
            work.check()?;
            for name in names {
                let (name, next) = (normalize(name.as_ref()), numbers.len() as Item);
                if !name.is_empty() {
                    row.push(*numbers.entry_ref(&*name).or_insert(next))?;
                }
                if numbers.len() > next as usize {
                    memory.grow(128 + name.len())?;
                }
            }
            row.sort_unstable();
            unsorted.push(row.chunk_by(Item::eq).map(|same| same[0]))?;
            row.clear();
        }
        let mut names = Vec::from_iter(numbers);
        names.sort_unstable();
        let mut items = Buffer::filled(account, 0, names.len())?;
        names.iter().zip(0..).for_each(|((_, number), item)| items[*number as usize] = item);
        unsorted.renumber(&items);
        Self::new(Texts::collect(account, names.iter().map(|(name, _)| name))?, unsorted, work)
    }

    /// The memory that this dataset holds.
    pub fn bytes(&self) -> usize {
        let attributes = self.attributes.iter().map(|column| column.values.bytes() + column.of_row.bytes());
        let fields = self.fields.iter().map(|field| field.items.bytes());
        let ids = self.ids.iter().map(Texts::bytes);
        let orders = self.times.iter().map(Buffer::bytes).chain(self.values.iter().map(Buffer::bytes));
        let orders = orders.chain(self.votes.iter().map(Votes::bytes));
        self.names.bytes()
            + self.rows.bytes()
            + self.counts.bytes()
            + attributes.chain(fields).chain(ids).chain(orders).sum::<usize>()
    }

    /// The id of the transaction at `position`: its own, or else its position from 1.
    pub fn id(&self, position: usize) -> Cow<'_, str> {
        self.ids.as_ref().map_or_else(|| (position + 1).to_string().into(), |ids| ids.get(position).into())
    }

    /// The position of the attribute that a user means by `name`.
    pub fn attribute(&self, name: &str) -> Option<usize> {
        position_of(self.attributes.iter().map(|attribute| &attribute.name), name)
    }

    /// The position of the field that a user means by `name`.
    pub fn field(&self, name: &str) -> Option<usize> {
        position_of(self.fields.iter().map(|field| &field.name), name)
    }
}
