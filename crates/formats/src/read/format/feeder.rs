//! Sparse blocks for the formats that are read a row at a time, on one thread.

use super::Scan;
use crate::read::block::{Block, Origin, Span};
use crate::read::limits;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

pub struct Feeder<'a> {
    scan: &'a Scan<'a>,
    block: Block,
    /// Room for sorting a row.
    unsorted: Buffer<(u32, Span)>,
    tasks: usize,
    rows: usize,
    unpacked: u64,
    max_bytes: u64,
}

impl<'a> Feeder<'a> {
    /// For rows that are all records, even the empty ones.
    pub fn of_records(scan: &'a Scan, max_bytes: u64) -> Self {
        let mut feeder = Self::new(scan, max_bytes);
        feeder.block.has_only_records = true;
        feeder
    }

    /// Cells may repeat what the file has once, so `max_bytes` limits them too.
    pub fn new(scan: &'a Scan, max_bytes: u64) -> Self {
        let mut block = Block::new(scan.work.account());
        block.origin = Origin::Rows(scan.skip);
        Self {
            scan,
            block,
            unsorted: Buffer::new(scan.work.account()),
            tasks: 0,
            rows: 0,
            unpacked: 0,
            max_bytes,
        }
    }

    /// How many rows have ended, the skipped ones included.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Makes what `write` appends the cell of the current row in `column`.
    pub fn write(&mut self, column: usize, write: impl FnOnce(&mut Buffer<u8>) -> Result<()>) -> Result<()> {
        let span = self.block.write(write)?;
        self.block.cells.push(span)?;
        self.block.columns.push(column as u32)
    }

    /// Puts the current row's cells in the order of their columns. Of two in one column, the later stays.
    fn sort_row(&mut self) -> Result<()> {
        let Block { cells, columns, row_ends, .. } = &mut self.block;
        let start = row_ends.last().map_or(0, |&end| end as usize);
        if columns[start..].is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        self.unsorted.clear();
        self.unsorted.extend(columns[start..].iter().copied().zip(cells[start..].iter().copied()))?;
        self.unsorted.sort_unstable_by_key(|&(column, span)| (column, span.start, span.end));
        cells.truncate(start);
        columns.truncate(start);
        for same in self.unsorted.chunk_by(|a, b| a.0 == b.0) {
            let (column, span) = same[same.len() - 1];
            cells.push(span)?;
            columns.push(column)?;
        }
        Ok(())
    }

    pub fn set(&mut self, column: usize, text: &str) -> Result<()> {
        self.write(column, |cell| cell.extend_from_slice(text.as_bytes()))
    }

    /// Ends the current row, and says whether more are wanted.
    pub fn end_row(&mut self) -> Result<bool> {
        self.rows += 1;
        if self.rows <= self.scan.skip {
            self.count()?;
            self.block.clear();
            return Ok(true);
        }
        self.sort_row()?;
        self.block.end_row()?;
        let block = &self.block;
        if block.text.len() + size_of_val(&*block.cells) + size_of_val(&*block.row_ends) < Block::BYTES {
            return Ok(true);
        }
        self.flush()?;
        Ok(!self.scan.sink.is_full())
    }

    fn count(&mut self) -> Result<()> {
        self.scan.work.check()?;
        self.unpacked += self.block.size();
        limits::check_unpacked(self.unpacked, self.max_bytes)
    }

    /// Hands on the rows so far. Call it after the last.
    pub fn flush(&mut self) -> Result<()> {
        self.count()?;
        self.scan.sink.add(0, &self.block)?;
        self.scan.sink.close(0, self.tasks)?;
        self.tasks += 1;
        self.block.clear();
        self.block.origin = Origin::Rows(self.rows);
        Ok(())
    }
}
