//! Some rows of a table, column by column.

use crate::write::text::CHUNK;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::{Code, Error, Result};
use basketry_engine::columns::Amount;
use basketry_engine::dataset::{Money, Texts};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColumnType {
    Text,
    Names,
    Count,
    Real,
    Money,
}

impl ColumnType {
    pub fn of(amount: Amount) -> Self {
        match amount {
            Amount::Count(_) => Self::Count,
            Amount::Real(_) => Self::Real,
            Amount::Money(_) => Self::Money,
        }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Text | Self::Names)
    }
}

pub struct TableColumn {
    pub name: String,
    pub holds: ColumnType,
}

/// What is written to a column: a cell, or a part of a cell that is a list.
#[derive(Clone, Copy)]
pub enum CellPart<'a> {
    Text(&'a str),
    Name(&'a str),
    EndOfList,
    Amount(Amount),
}

impl CellPart<'_> {
    /// The type of the cell, if this is its last part.
    pub fn completes(self) -> Option<ColumnType> {
        match self {
            Self::Text(_) => Some(ColumnType::Text),
            Self::Name(_) => None,
            Self::EndOfList => Some(ColumnType::Names),
            Self::Amount(amount) => Some(ColumnType::of(amount)),
        }
    }
}

/// What is read from a cell.
pub enum Datum<'a> {
    Text(&'a str),
    Names(NameList<'a>),
    Amount(Amount),
}

pub struct NameList<'a> {
    dictionary: &'a Texts,
    keys: &'a [u32],
}

impl NameList<'_> {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|&key| self.dictionary.get(key as usize))
    }

    /// The names as people read them.
    pub fn joined(&self) -> String {
        Vec::from_iter(self.iter()).join(", ")
    }
}

pub enum ColumnValues {
    Texts(Texts),
    /// The names of all rows as keys to the batch's dictionary, and where each row's end.
    Lists(Buffer<u32>, Buffer<u32>),
    Counts(Buffer<u32>),
    Reals(Buffer<f64>),
    Money(Buffer<Money>),
}

pub struct ColumnBatch {
    pub(super) columns: Vec<ColumnValues>,
    /// The names in its lists. One may be here twice.
    pub(super) dictionary: Texts,
    /// About what the cells take, and at how much the batch is full.
    pub(super) bytes: usize,
    full_at: usize,
}

impl ColumnBatch {
    pub(super) fn new(columns: &[TableColumn], account: &Account) -> Self {
        let empty = |column: &TableColumn| match column.holds {
            ColumnType::Text => ColumnValues::Texts(Texts::new(account)),
            ColumnType::Names => ColumnValues::Lists(Buffer::new(account), Buffer::new(account)),
            ColumnType::Count => ColumnValues::Counts(Buffer::new(account)),
            ColumnType::Real => ColumnValues::Reals(Buffer::new(account)),
            ColumnType::Money => ColumnValues::Money(Buffer::new(account)),
        };
        Self {
            columns: columns.iter().map(empty).collect(),
            dictionary: Texts::new(account),
            bytes: 0,
            full_at: CHUNK.min(account.most() / 32),
        }
    }

    pub fn len(&self) -> usize {
        match &self.columns[0] {
            ColumnValues::Texts(texts) => texts.len(),
            ColumnValues::Lists(_, rows) | ColumnValues::Counts(rows) => rows.len(),
            ColumnValues::Reals(reals) => reals.len(),
            ColumnValues::Money(amounts) => amounts.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > self.full_at
    }

    /// Adds a name to the dictionary, and gives its key.
    pub(super) fn define(&mut self, name: &str) -> Result<u32> {
        self.dictionary.push(name).map(|()| self.dictionary.len() as u32 - 1)
    }

    /// Adds a list of those `keys` that come with true. The bytes of their names are left for the caller to count.
    #[inline(always)]
    pub(super) fn push_list(
        &mut self,
        column: usize,
        keys: impl ExactSizeIterator<Item = (u32, bool)>,
    ) -> Result<()> {
        let ColumnValues::Lists(all, ends) = &mut self.columns[column] else { return Err(misfit()) };
        let (start, mut len) = (all.len(), 0);
        all.resize(start + keys.len(), 0)?;
        let list = &mut all[start..];
        for (key, is_chosen) in keys {
            list[len] = key;
            len += usize::from(is_chosen);
        }
        all.truncate(start + len);
        self.bytes += size_of::<u64>() * (len + 1);
        ends.push(all.len() as u32)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, column: usize, part: CellPart) -> Result<()> {
        self.bytes += size_of::<u64>();
        match (&mut self.columns[column], part) {
            (ColumnValues::Texts(texts), CellPart::Text(text)) => {
                self.bytes += text.len();
                texts.push(text)
            }
            (ColumnValues::Lists(keys, _), CellPart::Name(name)) => {
                self.bytes += name.len();
                keys.push(self.dictionary.len() as u32).and_then(|()| self.dictionary.push(name))
            }
            (ColumnValues::Lists(keys, ends), CellPart::EndOfList) => ends.push(keys.len() as u32),
            (ColumnValues::Counts(counts), CellPart::Amount(Amount::Count(count))) => counts.push(count),
            (ColumnValues::Reals(reals), CellPart::Amount(Amount::Real(real))) => reals.push(real),
            (ColumnValues::Money(amounts), CellPart::Amount(Amount::Money(money))) => amounts.push(money),
            _ => Err(misfit()),
        }
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = Datum<'_>> {
        self.columns.iter().map(move |values| match values {
            ColumnValues::Texts(texts) => Datum::Text(texts.get(row)),
            ColumnValues::Lists(keys, ends) => {
                let start = row.checked_sub(1).map_or(0, |before| ends[before] as usize);
                Datum::Names(NameList {
                    dictionary: &self.dictionary,
                    keys: &keys[start..ends[row] as usize],
                })
            }
            ColumnValues::Counts(counts) => Datum::Amount(Amount::Count(counts[row])),
            ColumnValues::Reals(reals) => Datum::Amount(Amount::Real(reals[row])),
            ColumnValues::Money(amounts) => Datum::Amount(Amount::Money(amounts[row])),
        })
    }
}

#[cold]
fn misfit() -> Error {
    Code::Internal.because("A cell differs in type from its column")
}
