//! Delimited text into cells. Records with no quoted cell, which are most, are split 64 bytes at a time.

use super::chunks::opening_quote;
use crate::budget::{Account, Buffer};
use crate::error::Result;
use crate::ingest::block::{Block, Span};
use csv_core::ReadFieldResult;
use std::ops::Range;
use wide::u8x64;

pub struct Splitter {
    delimiter: u8,
    /// Built on first use, which takes longer than a small file does to read.
    quoted: Option<Box<csv_core::Reader>>,
    unquoted: Buffer<u8>,
}

impl Splitter {
    pub fn new(delimiter: u8, account: &Account) -> Self {
        Self { delimiter, quoted: None, unquoted: Buffer::new(account) }
    }

    /// Finds the cells and rows of the block's text, which ends with a line end. `\r\n` leaves a blank row.
    pub fn split(&mut self, block: &mut Block, is_positional: bool) -> Result<()> {
        block.cells.clear();
        block.row_ends.clear();
        let mut from = 0;
        while let Some(quote) = opening_quote(&block.text, from, self.delimiter) {
            let record =
                memchr::memrchr2(b'\n', b'\r', &block.text[from..quote]).map_or(from, |at| from + at + 1);
            self.split_plain(block, from..record)?;
            from = self.split_quoted(block, record)?;
        }
        self.split_plain(block, from..block.text.len())?;
        if is_positional && self.delimiter == b' ' {
            drop_empty_cells(block);
        }
        Ok(())
    }

    fn split_plain(&self, block: &mut Block, range: Range<usize>) -> Result<()> {
        let Block { text, cells, row_ends, .. } = block;
        let also = if self.delimiter == b' ' { b'\t' } else { self.delimiter };
        let [delimiter, also, newline, carriage] = [self.delimiter, also, b'\n', b'\r'].map(u8x64::splat);
        let (windows, tail) = text[range.clone()].as_chunks::<64>();
        // A quote is never a separator.
        let mut last = [b'"'; 64];
        last[..tail.len()].copy_from_slice(tail);
        let (mut base, mut start) = (range.start as u32, range.start as u32);
        for &window in windows.iter().chain([&last]) {
            let bytes = u8x64::from(window);
            let mut line_ends = (bytes.simd_eq(newline) | bytes.simd_eq(carriage)).to_bitmask();
            let mut ends = (bytes.simd_eq(delimiter) | bytes.simd_eq(also)).to_bitmask() | line_ends;
            while line_ends != 0 {
                let so_far = ends & (line_ends ^ (line_ends - 1));
                row_ends.push(cells.len() as u32 + so_far.count_ones())?;
                line_ends &= line_ends - 1;
            }
            let mut next_start = start;
            start = if ends == 0 { start } else { base + 64 - ends.leading_zeros() };
            cells.extend((0..ends.count_ones()).map(move |_| {
                let end = base + ends.trailing_zeros();
                ends &= ends.wrapping_sub(1);
                Span { start: std::mem::replace(&mut next_start, end + 1), end }
            }))?;
            base += 64;
        }
        Ok(())
    }

    /// Splits the record at `from`, unquoting its cells where they are, and returns where it ends.
    fn split_quoted(&mut self, block: &mut Block, mut from: usize) -> Result<usize> {
        let delimiter = self.delimiter;
        let build = || Box::new(csv_core::ReaderBuilder::new().delimiter(delimiter).build());
        let reader = self.quoted.get_or_insert_with(build);
        self.unquoted.resize(block.text.len().max(self.unquoted.len()), 0)?;
        let mut is_last = false;
        while !is_last {
            let text = &mut block.text[from..];
            // People put a space after a separator, even before a quote.
            let spaces = text.iter().take_while(|&&byte| byte == b' ' && delimiter != b' ').count();
            let (result, read, written) = reader.read_field(&text[spaces..], &mut self.unquoted);
            is_last = result != ReadFieldResult::Field { record_end: false };
            if written + 1 != spaces + read {
                text[..written].copy_from_slice(&self.unquoted[..written]);
                // What is left over must not repeat a line end, or errors would name the wrong line.
                text[written..(spaces + read).saturating_sub(1).max(written)].fill(b' ');
            }
            block.cells.push(Span { start: from as u32, end: (from + written) as u32 })?;
            from += spaces + read;
        }
        block.end_row()?;
        Ok(from)
    }
}

/// Makes a run of spaces one separator.
fn drop_empty_cells(block: &mut Block) {
    let (mut read, mut kept) = (0, 0);
    for row_end in block.row_ends.iter_mut() {
        for index in read..*row_end as usize {
            let span = block.cells[index];
            block.cells[kept] = span;
            kept += usize::from(span.start != span.end);
        }
        read = std::mem::replace(row_end, kept as u32) as usize;
    }
    block.cells.truncate(kept);
}
