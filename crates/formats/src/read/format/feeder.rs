//! Blocks for the formats that are read a row at a time, on one thread.

use super::Scan;
use crate::read::block::{Block, Origin, Span};
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

pub struct Feeder<'a> {
    scan: &'a Scan<'a>,
    block: Block,
    tasks: usize,
    rows: usize,
}

impl<'a> Feeder<'a> {
    pub fn new(scan: &'a Scan) -> Self {
        let mut block = Block::new(scan.work.account());
        block.origin = Origin::Rows(scan.skip);
        Self { scan, block, tasks: 0, rows: 0 }
    }

    /// How many rows have ended, the skipped ones included.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Makes what `write` appends the cell of the current row in `column`.
    pub fn write(&mut self, column: usize, write: impl FnOnce(&mut Buffer<u8>) -> Result<()>) -> Result<()> {
        let at = self.block.row_ends.last().map_or(0, |&end| end as usize) + column;
        self.block.cells.resize(self.block.cells.len().max(at + 1), Span::default())?;
        self.block.cells[at] = self.block.write(write)?;
        Ok(())
    }

    pub fn set(&mut self, column: usize, text: &str) -> Result<()> {
        self.write(column, |cell| cell.extend_from_slice(text.as_bytes()))
    }

    /// Ends the current row, and says whether more are wanted.
    pub fn end_row(&mut self) -> Result<bool> {
        self.rows += 1;
        if self.rows <= self.scan.skip {
            self.block.clear();
            return Ok(true);
        }
        self.block.end_row()?;
        let block = &self.block;
        if block.text.len() + size_of_val(&*block.cells) + size_of_val(&*block.row_ends) < Block::BYTES {
            return Ok(true);
        }
        self.flush()?;
        Ok(!self.scan.sink.is_full())
    }

    /// Hands on the rows so far. Call it after the last.
    pub fn flush(&mut self) -> Result<()> {
        self.scan.work.check()?;
        self.scan.sink.add(0, &self.block)?;
        self.scan.sink.close(0, self.tasks)?;
        self.tasks += 1;
        self.block.clear();
        self.block.origin = Origin::Rows(self.rows);
        Ok(())
    }
}
