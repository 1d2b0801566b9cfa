//! Dense blocks for the formats that are stored a column at a time: Parquet and Arrow.

use super::nesting::Nesting;
use super::{Format, Scan};
use crate::read::block::{Block, Origin, Span};
use crate::read::limits;
use crate::read::options::Options;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Precedes each order line's part of a record's cell, until the lines get rows of their own.
/// UTF-8 never has this byte.
pub const LINE_MARK: u8 = 0xFE;

/// The most rows in a block.
pub const MOST_ROWS: usize = 1024;

pub trait ColumnSource {
    /// Fills the cell at `column` in each of the block's rows, which are `width` cells wide.
    fn read(&mut self, block: &mut Block, column: usize, width: usize) -> Result<()>;
}

/// Whether a column is the row labels that pandas saves. They are no data, unless a parameter names them.
pub fn is_pandas_index(name: &str, options: &Options) -> bool {
    name.starts_with("__index_level_") && !options.named_columns().any(|named| named == name)
}

/// One scan's way from columns to the sink. Its workers share it.
pub struct Assembler<'a> {
    nesting: &'a Nesting,
    scan: &'a Scan<'a>,
    max_bytes: u64,
    /// The size so far of the rows as text.
    unpacked: AtomicU64,
}

impl<'a> Assembler<'a> {
    pub fn new(nesting: &'a Nesting, scan: &'a Scan, max_bytes: u64) -> Self {
        Self { nesting, scan, max_bytes, unpacked: AtomicU64::new(0) }
    }

    /// The fields that must be read.
    pub fn wanted(&self) -> impl Iterator<Item = usize> {
        (0..self.nesting.is_in_line.len()).filter(|&field| self.scan.wants(field))
    }

    /// The most records that a column is asked for at once.
    pub fn most_rows(&self) -> usize {
        (Block::BYTES / size_of::<Span>() / self.nesting.names.len().max(1)).clamp(16, MOST_ROWS)
    }

    /// Lets the scan's workers `read` the `tasks`, which follow `before` others, and closes each.
    pub fn share<Task: Sync>(
        &self,
        format: Format,
        before: usize,
        tasks: &[Task],
        read: impl Fn(&Task, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let (scan, next) = (self.scan, AtomicUsize::new(0));
        let drain = |worker| {
            while let index = next.fetch_add(1, Relaxed)
                && index < tasks.len()
                && !scan.sink.is_full()
            {
                let outcome = format.guard(|| read(&tasks[index], worker));
                outcome
                    .and_then(|()| scan.sink.close(worker, before + index))
                    .inspect_err(|_| next.store(tasks.len(), Relaxed))?;
            }
            Ok(())
        };
        scan.work.map(0..scan.threads.min(tasks.len()), drain).map(drop)
    }

    /// Adds `count` records, which follow `before` others, from a column for each wanted field.
    pub fn add(
        &self,
        worker: usize,
        columns: &mut [Box<dyn ColumnSource + '_>],
        before: usize,
        count: usize,
    ) -> Result<()> {
        let (width, account) = (self.nesting.names.len(), self.scan.work.account());
        let (mut block, mut spare) = (Block::new(account), Buffer::new(account));
        block.has_only_records = true;
        let wanted: Vec<_> = self.wanted().collect();
        let (mut done, mut step) = (0, 8);
        while done < count && !self.scan.sink.is_full() {
            self.scan.work.check()?;
            let (first, rows) = (before.wrapping_add(done), step.min(count - done));
            block.clear();
            block.origin = Origin::Rows(first);
            block.cells.resize(rows * width, Span::default())?;
            block.row_ends.extend((1..rows as u32 + 1).map(|row| row * width as u32))?;
            for (reader, &column) in columns.iter_mut().zip(&wanted) {
                reader.read(&mut block, column, width)?;
            }
            if let Some(column) = self.nesting.position_column {
                for row in 0..rows {
                    let position = self.nesting.position(first.wrapping_add(row));
                    block.cells[row * width + column] =
                        block.write(|cell| cell.extend_from_slice(position.as_bytes()))?;
                }
            }
            if self.nesting.list.is_some() {
                self.spread_lines(&mut block, &mut spare)?;
            }
            let size = block.size();
            limits::check_unpacked(self.unpacked.fetch_add(size, Relaxed) + size, self.max_bytes)?;
            self.scan.sink.add(worker, &block)?;
            done += rows;
            // Records with long lists come a few at a time.
            let is_large = block.text.len() + size_of_val(&*block.cells) > 8 * Block::BYTES;
            step = if is_large { step.div_ceil(2) } else { (2 * step).min(self.most_rows()) };
        }
        Ok(())
    }

    /// Gives each line of each record a row. A record with no lines keeps its one row.
    fn spread_lines(&self, block: &mut Block, records: &mut Buffer<Span>) -> Result<()> {
        let Block { text, cells, row_ends, .. } = block;
        std::mem::swap(cells, records);
        cells.clear();
        row_ends.clear();
        let width = self.nesting.names.len();
        let columns: Vec<_> = self.wanted().filter(|&field| self.nesting.is_in_line[field]).collect();
        let marks = |span: Span| {
            let found = memchr::memchr_iter(LINE_MARK, &text[span.start as usize..span.end as usize]);
            found.map(move |at| span.start + at as u32)
        };
        for record in records.chunks(width) {
            let lines = columns.iter().map(|&column| marks(record[column]).count()).max().unwrap_or(0).max(1);
            let first = cells.len();
            limits::check_block(size_of::<Span>() * (first + lines * width))?;
            for _ in 0..lines {
                cells.extend_from_slice(record)?;
                row_ends.push(cells.len() as u32)?;
            }
            for &column in &columns {
                let mut marks = marks(record[column]).peekable();
                for line in 0..lines {
                    let (mark, end) = (marks.next(), marks.peek().copied().unwrap_or(record[column].end));
                    cells[first + line * width + column] = Span { start: mark.map_or(end, |at| at + 1), end };
                }
            }
        }
        Ok(())
    }
}
