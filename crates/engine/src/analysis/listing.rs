//! An answer that is a list.

use crate::page::{Page, Paging, SummarizedPage};
use serde::{Serialize, Serializer};

/// Rows in order, each spelled out only when it is read, and a summary of the whole list.
pub struct Listing<Row, Summary = ()> {
    pub summary: Summary,
    blank: Row,
    len: usize,
    row: Box<dyn Fn(usize) -> Row + Send + Sync>,
}

impl<Row, Summary> Listing<Row, Summary> {
    /// `blank` is any row with the fields that all of these have. It gives a table its columns, even an empty one.
    pub(super) fn new(
        summary: Summary,
        blank: Row,
        len: usize,
        row: impl Fn(usize) -> Row + Send + Sync + 'static,
    ) -> Self {
        Self { summary, blank, len, row: Box::new(row) }
    }

    /// A row with the fields and types of the others, whose values mean nothing.
    pub fn blank(&self) -> &Row {
        &self.blank
    }

    /// The row at `position`, which must be below [`Self::len`].
    pub fn get(&self, position: usize) -> Row {
        (self.row)(position)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row> {
        (0..self.len).map(&self.row)
    }

    /// A page whose rows exist one at a time, while each is being written.
    pub fn page(&self, paging: Paging) -> SummarizedPage<impl Serialize, &Summary>
    where
        Row: Serialize,
    {
        let rows = paging.range(self.len).map(|position| Deferred(move || self.get(position)));
        let page: Page<_> = paging.page(rows.collect(), self.len);
        SummarizedPage { page, summary: &self.summary }
    }
}

struct Deferred<Make>(Make);

impl<Make: Fn() -> Row, Row: Serialize> Serialize for Deferred<Make> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0().serialize(serializer)
    }
}
