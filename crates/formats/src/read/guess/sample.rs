//! Some rows of a source, as text.

use crate::read::block::{Block, LIST_MARK, Row};
use crate::read::format::{BlockSink, Scan, Source};
use crate::read::options::Options;
use crate::read::{limits, value};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;
use parking_lot::Mutex;
use std::hash::BuildHasher;

/// Precedes each item of a cell that holds one of the format's own lists.
pub const LIST: &str = "\u{fffc}";

/// A glance at a file of two-line orders sees about half this many pairs of lines from one order.
const GLANCE: u64 = 200;

#[derive(Default)]
pub struct Record {
    text: String,
    /// The column of each cell that holds something, and where it ends in `text`.
    ends: Vec<(u32, u32)>,
    /// How many cells the file has for it.
    pub len: usize,
    /// How many lines or rows come before it; known for the first [`Sample::PLACED`].
    pub position: usize,
}

impl Record {
    pub fn new(cells: impl Iterator<Item = (usize, impl AsRef<str>)>) -> Self {
        let mut record = Self::default();
        for (column, cell) in cells {
            let start = record.text.len();
            record.text.push_str(&normalize(cell.as_ref().trim_start_matches('\u{feff}')));
            record
                .ends
                .extend((record.text.len() > start).then_some((column as u32, record.text.len() as u32)));
            record.len = column + 1;
        }
        record
    }

    /// The cells that hold something, each with its column.
    pub fn cells(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.ends.iter().scan(0, |start, &(column, end)| {
            Some((column as usize, &self.text[std::mem::replace(start, end as usize)..end as usize]))
        })
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells().map(|(_, cell)| cell)
    }

    /// Every cell up to the last that holds something.
    pub fn padded(&self) -> Vec<&str> {
        let mut cells = vec![""; self.width()];
        self.cells().for_each(|(column, cell)| cells[column] = cell);
        cells
    }

    pub fn width(&self) -> usize {
        self.ends.last().map_or(0, |&(column, _)| column as usize + 1)
    }

    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.text == other.text && self.ends == other.ends
    }

    pub fn is_totals(&self) -> bool {
        value::is_totals(self.filled().map(str::as_bytes))
    }

    /// What it takes in memory, with its share of the profiles of the columns.
    fn bytes(&self) -> usize {
        3 * self.text.len() + 64 * self.ends.len() + 512
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// The first rows.
    Head,
    /// Rows from all over the file, in its order. It takes a pass over all of it.
    Spread,
    /// The same, but only as many as are sure to hold some lines of one order, if there are orders.
    Glance,
}

pub struct Sample {
    /// The rows that are not blank.
    pub records: Vec<Record>,
    /// Whether the source has no other rows.
    pub is_whole: bool,
    reach: Reach,
    is_spaced: bool,
    width: usize,
    bytes: usize,
    memory: Reservation,
    /// A spread sample draws a lot for each row that it sees, and holds those whose lot is up to `cutoff`.
    seen: u64,
    lots: Vec<u64>,
    cutoff: u64,
}

impl Sample {
    pub const PLACED: usize = 32;

    pub fn take(
        source: &mut dyn Source,
        skip: usize,
        reach: Reach,
        options: &Options,
        work: &Work,
    ) -> Result<Self> {
        let (is_spaced, memory) = (options.delimiter.as_deref() == Some("space"), work.account().nothing());
        let (records, lots, cutoff) = (Vec::new(), Vec::new(), u64::MAX);
        let sink = Mutex::new(Self {
            records,
            is_whole: true,
            reach,
            is_spaced,
            width: 0,
            bytes: 0,
            memory,
            seen: 0,
            lots,
            cutoff,
        });
        source.scan(&Scan { skip, wanted: None, is_positional: true, threads: 1, sink: &sink, work })?;
        Ok(sink.into_inner())
    }

    /// Whether the rows are whole numbers between spaces that can only be baskets, and not order lines
    /// or marks.
    pub fn is_fimi(&self) -> bool {
        let cells = || self.records.iter().flat_map(Record::filled);
        let may_be_other = || {
            self.records.iter().all(|record| record.len == self.width)
                && ((2..=3).contains(&self.width) || cells().all(|cell| cell == "0" || cell == "1"))
        };
        self.is_spaced && !may_be_other() && cells().all(value::is_digits)
    }

    fn has_room(&self) -> bool {
        let (most_rows, most_bytes) =
            if self.reach == Reach::Head { (1000, 8 << 20) } else { (20_000, 24 << 20) };
        let rows = self.records.len();
        // The pairs of rows that share an order grow with the square of the sample, and fall with the file's size.
        if self.reach == Reach::Glance && rows > 1000 && (rows * rows) as u64 > GLANCE * self.seen {
            return false;
        }
        // More rows of FIMI would tell no more, and take longer than reading a small file does.
        let is_enough = rows == Self::PLACED && self.is_fimi();
        rows < 8 || !is_enough && rows < most_rows && self.bytes < most_bytes
    }

    fn push(&mut self, row: Row, lot: u64) -> Result<()> {
        let cells =
            row.filled().take_while(|&(column, _)| column <= limits::COLUMNS).map(|(column, cell)| {
                let bytes = &cell.bytes()[..cell.bytes().len().min(2 * limits::NAME_BYTES)];
                let text = String::from_utf8_lossy(bytes);
                (
                    column,
                    if bytes.first() == Some(&LIST_MARK) {
                        text.replace('\u{fffd}', LIST).into()
                    } else {
                        text
                    },
                )
            });
        // Until it is measured, a row may be as large as its cells.
        self.memory
            .grow(row.filled().map(|(_, cell)| cell.bytes().len().min(2 * limits::NAME_BYTES)).sum())?;
        let mut record = Record::new(cells);
        if self.reach == Reach::Head && self.records.len() < Self::PLACED {
            record.position = row.position();
        }
        // Excel's `sep=;` names the delimiter, and is no row.
        if self.seen > 1 || record.text.len() > 5 || !record.text.to_lowercase().starts_with("sep=") {
            (self.width, self.bytes) = (self.width.max(record.len), self.bytes + record.bytes());
            self.records.push(record);
            self.lots.push(lot);
        }
        self.memory.resize(self.bytes + 512 * self.width)
    }

    /// Lets go of a quarter of the rows, by lot.
    fn thin_out(&mut self) {
        self.cutoff -= self.cutoff / 4;
        let mut lots = self.lots.iter();
        self.records.retain(|_| lots.next().is_some_and(|&lot| lot <= self.cutoff));
        self.lots.retain(|&lot| lot <= self.cutoff);
        self.bytes = self.records.iter().map(Record::bytes).sum();
    }
}

impl BlockSink for Mutex<Sample> {
    fn add(&self, _worker: usize, block: &Block) -> Result<()> {
        let mut sample = self.lock();
        for row in block.rows().filter(|row| !row.is_blank()) {
            sample.seen += 1;
            if !sample.has_room() {
                sample.is_whole = false;
                match sample.reach {
                    Reach::Head => break,
                    Reach::Spread | Reach::Glance => sample.thin_out(),
                }
            }
            let lot = foldhash::quality::FixedState::default().hash_one(sample.seen);
            if lot <= sample.cutoff {
                sample.push(row, lot)?;
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        let sample = self.lock();
        sample.reach == Reach::Head && !sample.is_whole
    }
}
