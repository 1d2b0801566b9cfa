//! Delimited text into cells. Bit masks split what is regular, which is most, and the csv crate the rest.

use super::chunks::opening_quote;
use super::masks::{self, Masks, Quotes};
use crate::read::block::{Block, Span};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::{Error, Result};
use basketry_mining::Vector;
use csv_core::ReadFieldResult;
use memchr::{memchr, memrchr2};
use std::ops::Range;

pub struct Splitter {
    delimiter: u8,
    /// Built on first use, which takes longer than a small file does to read.
    csv: Option<Box<csv_core::Reader>>,
    unquoted: Buffer<u8>,
}

impl Splitter {
    pub fn new(delimiter: u8, account: &Account) -> Self {
        Self { delimiter, csv: None, unquoted: Buffer::new(account) }
    }

    /// Finds the cells and rows of the block's text, which ends with a line end. `\r\n` leaves a blank row.
    pub fn split(&mut self, block: &mut Block, is_positional: bool) -> Result<()> {
        block.cells.clear();
        block.row_ends.clear();
        let all = 0..block.text.len();
        if memchr(b'"', &block.text).is_none() {
            self.split_by_masks::<false>(block, all)?;
        } else {
            match self.split_by_masks::<true>(block, all)? {
                quotes @ (Quotes::Plain | Quotes::Doubled) => {
                    // Before the quotes go, so that `""` stays a cell.
                    self.collapse_spaces(block, is_positional);
                    return self.strip_quotes(block, quotes);
                }
                Quotes::Open | Quotes::Irregular => self.split_by_records(block)?,
            }
        }
        self.collapse_spaces(block, is_positional);
        Ok(())
    }

    fn split_by_masks<const QUOTED: bool>(&self, block: &mut Block, range: Range<usize>) -> Result<Quotes> {
        let Block { text, cells, row_ends, .. } = block;
        let (mut start, mut found, mut rows) = (range.start as u32, cells.len(), row_ends.len());
        let quotes = Vector::default().run(
            #[inline(always)]
            || {
                masks::scan::<QUOTED, Error>(
                    &text[range.clone()],
                    self.delimiter,
                    #[inline(always)]
                    |offset, Masks { cell_ends, line_ends }| {
                        let base = (range.start + offset) as u32;
                        rows += each_bit::<_, 4>(line_ends, room(row_ends, rows)?, |bits| {
                            found as u32 + (cell_ends & (bits ^ bits.wrapping_sub(1))).count_ones()
                        });
                        let mut next_start = start;
                        found += each_bit::<_, 8>(cell_ends, room(cells, found)?, |bits| {
                            let end = base + bits.trailing_zeros();
                            Span { start: std::mem::replace(&mut next_start, end + 1), end }
                        });
                        start = if cell_ends == 0 { start } else { base + 64 - cell_ends.leading_zeros() };
                        Ok(())
                    },
                )
            },
        );
        cells.truncate(found);
        row_ends.truncate(rows);
        quotes
    }

    #[inline(never)]
    fn strip_quotes(&mut self, block: &mut Block, quotes: Quotes) -> Result<()> {
        let (text, cells) = (&mut *block.text, &mut *block.cells);
        for span in cells {
            let (start, end) = (span.start as usize, span.end as usize);
            if text[start] != b'"' {
                continue;
            }
            *span = if quotes == Quotes::Doubled && memchr(b'"', &text[start + 1..end - 1]).is_some() {
                self.read_cell(text, start)?.0
            } else {
                Span { start: span.start + 1, end: span.end - 1 }
            };
        }
        Ok(())
    }

    /// Gives the csv crate each record that has a quoted cell.
    fn split_by_records(&mut self, block: &mut Block) -> Result<()> {
        block.cells.clear();
        block.row_ends.clear();
        let mut from = 0;
        while let Some(quote) = opening_quote(&block.text, from, self.delimiter) {
            let record = memrchr2(b'\n', b'\r', &block.text[from..quote]).map_or(from, |at| from + at + 1);
            self.split_by_masks::<false>(block, from..record)?;
            from = record;
            loop {
                let (span, next, is_last) = self.read_cell(&mut block.text, from)?;
                block.cells.push(span)?;
                from = next;
                if is_last {
                    break block.end_row()?;
                }
            }
        }
        self.split_by_masks::<false>(block, from..block.text.len()).map(drop)
    }

    /// Unquotes the cell at `from` where it is. Also returns where the next starts, and whether the
    /// record ended.
    fn read_cell(&mut self, text: &mut [u8], from: usize) -> Result<(Span, usize, bool)> {
        let delimiter = self.delimiter;
        let csv = self
            .csv
            .get_or_insert_with(|| Box::new(csv_core::ReaderBuilder::new().delimiter(delimiter).build()));
        self.unquoted.resize(text.len().max(self.unquoted.len()), 0)?;
        let text = &mut text[from..];
        // People put a space after a separator, even before a quote.
        let spaces = text.iter().take_while(|&&byte| byte == b' ' && delimiter != b' ').count();
        let (result, read, written) = csv.read_field(&text[spaces..], &mut self.unquoted);
        // The text must keep its line ends, neither joined nor repeated, for rows to know their lines.
        let start = spaces + usize::from(text.get(spaces) == Some(&b'"'));
        let end = start + written;
        text[start..end].copy_from_slice(&self.unquoted[..written]);
        text[end..(spaces + read).saturating_sub(1).max(end)].fill(b' ');
        let span = Span { start: (from + start) as u32, end: (from + end) as u32 };
        Ok((span, from + spaces + read, result != ReadFieldResult::Field { record_end: false }))
    }

    /// Makes a run of spaces one separator, where the columns matter.
    fn collapse_spaces(&self, block: &mut Block, is_positional: bool) {
        if !is_positional || self.delimiter != b' ' {
            return;
        }
        let (cells, mut read, mut kept) = (&mut *block.cells, 0, 0);
        for row_end in block.row_ends.iter_mut() {
            for index in read..*row_end as usize {
                cells[kept] = cells[index];
                kept += usize::from(cells[index].start != cells[index].end);
            }
            read = std::mem::replace(row_end, kept as u32) as usize;
        }
        block.cells.truncate(kept);
    }
}

/// The 64 places from `at`.
#[inline(always)]
fn room<T: Clone + Default>(values: &mut Buffer<T>, at: usize) -> Result<&mut [T]> {
    if values.len() < at + 64 {
        values.resize(at + 256, T::default())?;
    }
    Ok(&mut values[at..at + 64])
}

/// Fills `into` with a value for each of `bits`, made from what is left when that bit is the lowest, and says how many
/// there are. It makes them `STEP` at a time, needed or not, so that the loop's end is easy to predict.
#[inline(always)]
fn each_bit<T, const STEP: usize>(mut bits: u64, into: &mut [T], mut make: impl FnMut(u64) -> T) -> usize {
    let count = bits.count_ones() as usize;
    for values in into.as_chunks_mut::<STEP>().0 {
        for value in values {
            *value = make(bits);
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    count
}
