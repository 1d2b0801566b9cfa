//! Rows of cells: what every format yields and every layout reads.

use super::limits;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::{Code, Error, Result};
use std::ops::Range;

/// Precedes each item of a cell that holds a list, as JSON and Parquet have them. UTF-8 never has this byte.
pub const LIST_MARK: u8 = 0xFF;

/// Where a cell is in its block's text.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// How to tell a user where a row is.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The block's text is the file's own, after this many lines.
    Lines(usize),
    /// The block follows this many rows.
    Rows(usize),
}

/// Consecutive rows, few enough to stay in a core's cache.
pub struct Block {
    pub text: Buffer<u8>,
    pub cells: Buffer<Span>,
    /// Where each row ends in `cells`.
    pub row_ends: Buffer<u32>,
    /// In a sparse block, the column of each of `cells`, rising within each row. A dense block has none.
    pub columns: Buffer<u32>,
    /// Whether a row with nothing in it is a record all the same, as `{}` is and an empty line is not.
    pub has_only_records: bool,
    pub origin: Origin,
}

impl Block {
    /// How much text a block is meant to hold.
    pub const BYTES: usize = 128 << 10;

    pub fn new(account: &Account) -> Self {
        let (text, cells, row_ends) = (Buffer::new(account), Buffer::new(account), Buffer::new(account));
        let columns = Buffer::new(account);
        Self { text, cells, row_ends, columns, has_only_records: false, origin: Origin::Rows(0) }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
        self.row_ends.clear();
        self.columns.clear();
    }

    /// Adds the text that `write` appends, for a cell to refer to.
    #[inline]
    pub fn write(&mut self, write: impl FnOnce(&mut Buffer<u8>) -> Result<()>) -> Result<Span> {
        let start = self.text.len();
        write(&mut self.text)?;
        limits::check_block(self.text.len())?;
        Ok(Span { start: start as u32, end: self.text.len() as u32 })
    }

    /// What counts against the upload limit. Cells can share their text, and even an empty one takes time.
    pub fn size(&self) -> u64 {
        let text: u64 = self.cells.iter().map(|span| u64::from(span.end - span.start)).sum();
        text.max(self.cells.len().max(self.row_ends.len()) as u64)
    }

    /// A sparse copy in which each column has moved to its place. Those beyond `places` stay.
    pub fn reordered(&self, places: &[u32], account: &Account) -> Result<Self> {
        let mut copy =
            Self { has_only_records: self.has_only_records, origin: self.origin, ..Self::new(account) };
        copy.text.extend_from_slice(&self.text)?;
        let mut moved = Buffer::new(account);
        for row in self.rows() {
            moved.clear();
            moved.extend(
                row.filled().map(|(column, cell)| (places.get(column).map_or(column as u32, |&it| it), cell)),
            )?;
            moved.sort_unstable_by_key(|&(column, _)| column);
            copy.columns.extend(moved.iter().map(|&(column, _)| column))?;
            copy.cells.extend(
                moved.iter().map(|(_, cell)| Span { start: cell.start as u32, end: cell.end as u32 }),
            )?;
            copy.end_row()?;
        }
        Ok(copy)
    }

    /// The row that holds the cell at this index of `cells`.
    pub fn row_of(&self, cell: usize) -> Row<'_> {
        self.row(self.row_ends.partition_point(|&end| end as usize <= cell))
    }

    #[inline]
    pub fn row(&self, index: usize) -> Row<'_> {
        let dense = if self.columns.is_empty() { &self.cells[self.range_of(index)] } else { &[] };
        Row { block: self, dense, index }
    }

    /// Where a row is in `cells`.
    #[inline]
    fn range_of(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.row_ends[before] as usize)..self.row_ends[row] as usize
    }

    pub fn end_row(&mut self) -> Result<()> {
        self.row_ends.push(self.cells.len() as u32)
    }

    #[inline]
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.row_ends.len()).map(|index| self.row(index))
    }
}

/// The position after each line end in `text`. A final `\r` is none, since `\n` may follow.
pub fn line_ends(text: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', text)
        .filter(|&at| text[at] == b'\n' || text.get(at + 1).is_some_and(|&next| next != b'\n'))
        .map(|at| at + 1)
}

/// The line, from 0, of the byte at `offset`.
pub fn line_of(text: &[u8], offset: usize) -> usize {
    line_ends(text).take_while(|&end| end <= offset).count()
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    block: &'a Block,
    /// The row's cells, unless the block is sparse.
    dense: &'a [Span],
    index: usize,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn len(self) -> usize {
        self.sparse().0.last().map_or(self.dense.len(), |&column| column as usize + 1)
    }

    /// Every cell, the empty ones too. In a wide and sparse row, [`Self::filled`] is far quicker.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        (0..self.len()).map(move |column| self.cell(column))
    }

    /// The cells that may hold something, each with its column, from left to right.
    #[inline]
    pub fn filled(self) -> impl Iterator<Item = (usize, Cell<'a>)> {
        let (text, (columns, sparse)) = (&*self.block.text, self.sparse());
        let spans = if columns.is_empty() { self.dense } else { sparse };
        let column = move |at| columns.get(at).map_or(at, |&column: &u32| column as usize);
        spans.iter().enumerate().map(move |(at, &span)| (column(at), Cell::at(text, span)))
    }

    /// A row may end early, and its other cells are then empty.
    #[inline(always)]
    pub fn cell(self, column: usize) -> Cell<'a> {
        let span = self.dense.get(column).copied().unwrap_or_else(|| self.search(column));
        Cell::at(&self.block.text, span)
    }

    #[inline(never)]
    fn search(self, column: usize) -> Span {
        let (columns, spans) = self.sparse();
        columns.binary_search(&(column as u32)).map_or(Span::default(), |at| spans[at])
    }

    /// The row's columns and cells, if the block is sparse.
    #[inline]
    fn sparse(self) -> (&'a [u32], &'a [Span]) {
        if self.block.columns.is_empty() {
            return (&[], &[]);
        }
        let range = self.block.range_of(self.index);
        (&self.block.columns[range.clone()], &self.block.cells[range])
    }

    /// Whether the row is no record, but only a gap between records.
    #[inline]
    pub fn is_blank(self) -> bool {
        !self.block.has_only_records && self.filled().all(|(_, cell)| cell.is_blank())
    }

    /// How many lines or rows of the file come before this one. It counts them, so it is slow.
    pub fn position(self) -> usize {
        match self.block.origin {
            Origin::Lines(before) => {
                before + line_of(&self.block.text, self.filled().next().map_or(0, |(_, cell)| cell.start))
            }
            Origin::Rows(before) => before + self.index,
        }
    }

    /// An error that reads "Line 7 {complaint}".
    #[cold]
    pub fn flaw(self, complaint: impl AsRef<str>) -> Error {
        let unit = if matches!(self.block.origin, Origin::Lines(_)) { "Line" } else { "Row" };
        Code::UnreadableData.because(format!("{unit} {} {}", self.position() + 1, complaint.as_ref()))
    }

    /// One of this row's cells as a single value.
    pub fn text<'c>(self, cell: Cell<'c>) -> Result<&'c str> {
        str::from_utf8(cell.bytes()).map_err(|_| {
            self.flaw("has a list where one value belongs")
                .hint("Name its column with `item_column` or `ignore_column`.")
        })
    }
}

/// A cell's bytes, and those that follow it, so that a short cell can be loaded as one word.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    text: &'a [u8],
    start: usize,
    end: usize,
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn at(text: &'a [u8], span: Span) -> Self {
        Self { text, start: span.start as usize, end: span.end as usize }
    }

    pub fn of(text: &'a str) -> Self {
        Self { text: text.as_bytes(), start: 0, end: text.len() }
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.text[self.start..self.end]
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn is_blank(self) -> bool {
        self.is_empty()
            || !self.text[self.start].is_ascii_graphic()
                && str::from_utf8(self.bytes()).is_ok_and(|text| text.trim().is_empty())
    }

    /// A cell of up to 8 bytes as a number that no other text has: the rest is filled with a byte that
    /// text lacks.
    #[inline(always)]
    pub fn word(self) -> Option<u64> {
        const FILL: [u64; 9] = [!0, !0 << 8, !0 << 16, !0 << 24, !0 << 32, !0 << 40, !0 << 48, !0 << 56, 0];
        let fill = FILL.get(self.end - self.start)?;
        let word = match self.text.get(self.start..self.start + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => {
                std::hint::cold_path();
                self.bytes().iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
            }
        };
        Some(word | fill)
    }

    /// Whether a cell of the same block has the same text.
    #[inline(always)]
    pub fn is_same(self, other: Self) -> bool {
        self.end - self.start == other.end - other.start
            && (self.start == other.start
                || self
                    .word()
                    .map_or_else(|| self.bytes() == other.bytes(), |word| other.word() == Some(word)))
    }

    /// The parts between separators, but not the empty ones. For parts of a few bytes it is quicker than [`Self::split`].
    #[inline]
    pub fn words(self, separator: u8) -> impl Iterator<Item = Cell<'a>> {
        let mut next = self.start;
        let parts = self.bytes().split(move |&byte| byte == separator).map(move |part| {
            let start = next;
            next += part.len() + 1;
            Self { start, end: start + part.len(), ..self }
        });
        parts.filter(|part| !part.is_empty())
    }

    /// The parts between separators.
    #[inline]
    pub fn split(self, separator: u8) -> impl Iterator<Item = Cell<'a>> {
        let mut start = self.start;
        let ends = memchr::memchr_iter(separator, self.bytes()).map(move |at| self.start + at);
        ends.chain([self.end]).map(move |end| Self {
            start: std::mem::replace(&mut start, end + 1),
            end,
            ..self
        })
    }
}
