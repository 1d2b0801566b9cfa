//! The first rows of a source, as text.

use crate::read::block::{Block, LIST_MARK, Row};
use crate::read::format::{Scan, Sink, Source};
use crate::read::options::Options;
use crate::read::{limits, value};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;
use parking_lot::Mutex;

const MOST_ROWS: usize = 1000;
const MOST_CELLS: usize = 100_000;
const MOST_BYTES: usize = 2 << 20;

/// Stands for a cell that holds one of the format's own lists.
pub const LIST: &str = "\u{fffc}";

pub struct Record {
    /// Normalised, and with no empty ones at the end.
    pub cells: Vec<String>,
    /// How many cells the file has for it.
    pub len: usize,
    /// How many lines or rows come before it; known for the first [`Sample::PLACED`].
    pub position: usize,
}

impl Record {
    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn is_totals(&self) -> bool {
        value::is_totals(self.cells.iter().map(String::as_bytes))
    }
}

pub struct Sample {
    /// The rows that are not blank.
    pub records: Vec<Record>,
    /// Whether the source has no other rows.
    pub is_whole: bool,
    is_spaced: bool,
    width: usize,
    bytes: usize,
    memory: Reservation,
}

impl Sample {
    pub const PLACED: usize = 32;

    pub fn take(source: &mut dyn Source, options: &Options, work: &Work) -> Result<Self> {
        let (is_spaced, memory) = (options.delimiter.as_deref() == Some("space"), work.account().nothing());
        let sink =
            Mutex::new(Self { records: Vec::new(), is_whole: true, is_spaced, width: 0, bytes: 0, memory });
        let skip = options.skip_rows.unwrap_or(0);
        source.scan(&Scan { skip, wanted: None, is_positional: true, threads: 1, sink: &sink, work })?;
        Ok(sink.into_inner())
    }

    /// Whether the rows are whole numbers between spaces that can only be baskets, and not order lines
    /// or marks.
    pub fn is_fimi(&self) -> bool {
        let cells = || self.records.iter().flat_map(Record::filled);
        let width = self.records.iter().all(|record| record.len == self.width).then_some(self.width);
        let may_be_other = width
            .is_some_and(|width| (2..=3).contains(&width) || cells().all(|cell| cell == "0" || cell == "1"));
        self.is_spaced && !may_be_other && cells().all(value::is_digits)
    }

    fn push(&mut self, row: Row) -> Result<()> {
        let texts = || row.cells().take(limits::COLUMNS + 1).map(|cell| cell.bytes());
        let bytes: usize = texts().map(|bytes| bytes.len().min(2 * limits::NAME_BYTES)).sum();
        // With room for the profiles and the names of the columns.
        let new_columns = texts().count().saturating_sub(self.width);
        self.memory.grow(4 * bytes + 128 * texts().count() + 512 * new_columns)?;
        let text = |bytes: &[u8]| match bytes {
            [LIST_MARK, ..] => LIST.to_owned(),
            _ => {
                let text = String::from_utf8_lossy(&bytes[..bytes.len().min(2 * limits::NAME_BYTES)]);
                normalize(text.trim_start_matches('\u{feff}')).into_owned()
            }
        };
        let mut cells: Vec<_> = texts().map(text).collect();
        let len = cells.len();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let position = if self.records.len() < Self::PLACED { row.position() } else { 0 };
        // Excel's `sep=;` names the delimiter, and is no row.
        if position > 0
            || !self.records.is_empty()
            || !matches!(&cells[..], [cell] if is_separator_line(cell))
        {
            (self.width, self.bytes) = (self.width + new_columns, self.bytes + bytes);
            self.records.push(Record { cells, len, position });
        }
        Ok(())
    }

    fn has_room(&self) -> bool {
        let rows = self.records.len();
        // More rows of FIMI would tell no more, and take longer than reading a small file does.
        let is_enough = rows == Self::PLACED && self.is_fimi();
        rows < 8
            || !is_enough && rows < MOST_ROWS && rows * self.width < MOST_CELLS && self.bytes < MOST_BYTES
    }
}

fn is_separator_line(cell: &str) -> bool {
    cell.len() <= 5 && cell.to_lowercase().starts_with("sep=")
}

impl Sink for Mutex<Sample> {
    fn add(&self, _worker: usize, block: &Block) -> Result<()> {
        let mut sample = self.lock();
        for row in block.rows().filter(|row| !row.is_blank()) {
            if !sample.has_room() {
                sample.is_whole = false;
                break;
            }
            sample.push(row)?;
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        !self.lock().is_whole
    }
}
