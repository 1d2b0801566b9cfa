//! A column of text that is stored as positions in a dictionary, as most are. Reading the positions
//! as integers spares the library a counted reference for each value, and us a check of its text.

use super::damaged;
use super::text::Meaning;
use basketry_base::budget::{Account, Buffer, Reservation};
use basketry_base::error::Result;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int32Type;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::{ColumnDescriptor, Type};
use std::sync::Arc;

fn is_positions(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY)
}

/// Whether every page of the chunk holds positions. Writers give up on a dictionary that grows too large.
pub fn covers(chunk: &ColumnChunkMetaData) -> bool {
    let by_list = || chunk.encodings().all(|encoding| is_positions(encoding) || encoding == Encoding::RLE);
    chunk.column_type() == Physical::BYTE_ARRAY
        && chunk.encodings().any(is_positions)
        && chunk.page_encoding_stats_mask().map_or_else(by_list, |pages| pages.encodings().all(is_positions))
}

pub struct Dictionary {
    text: Buffer<u8>,
    /// Where each value starts in `text`, and then where the last one ends.
    starts: Buffer<usize>,
    _positions: Reservation,
}

impl Dictionary {
    /// The dictionary that `pages` start with, and a reader of positions in it.
    pub fn read(
        mut pages: Box<dyn PageReader>,
        about: &ColumnDescriptor,
        account: &Account,
    ) -> Result<(Self, ColumnReaderImpl<Int32Type>)> {
        let Some(Page::DictionaryPage { buf, num_values, .. }) = pages.get_next_page().map_err(damaged)?
        else {
            return Err(damaged("a column lacks its dictionary"));
        };
        let (mut text, mut starts) = (Buffer::new(account), Buffer::filled(account, 0, 1)?);
        let (meaning, mut rest) = (Meaning::of(about), &buf[..]);
        for _ in 0..num_values {
            let split = rest
                .split_first_chunk()
                .and_then(|(len, rest)| rest.split_at_checked(u32::from_le_bytes(*len) as usize));
            let (value, after) = split.ok_or_else(|| damaged("a dictionary is cut short"))?;
            meaning.bytes(value, &mut text)?;
            starts.push(text.len())?;
            rest = after;
        }
        let memory = account.reserve(8 * starts.len())?;
        let buf = (0..num_values).flat_map(u32::to_le_bytes).collect();
        let first =
            Some(Page::DictionaryPage { buf, num_values, encoding: Encoding::PLAIN, is_sorted: false });
        let integers = Type::primitive_type_builder("position", Physical::INT32).build().map_err(damaged)?;
        let about = ColumnDescriptor::new(
            integers.into(),
            about.max_def_level(),
            about.max_rep_level(),
            about.path().clone(),
        );
        let reader = ColumnReaderImpl::new(Arc::new(about), Box::new(Positions { first, pages }));
        Ok((Self { text, starts, _positions: memory }, reader))
    }

    #[inline]
    pub fn get(&self, position: i32) -> &[u8] {
        &self.text[self.starts[position as usize]..self.starts[position as usize + 1]]
    }
}

/// A chunk's pages, behind a dictionary in which each position stands for itself.
struct Positions {
    first: Option<Page>,
    pages: Box<dyn PageReader>,
}

impl PageReader for Positions {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        if self.first.is_some() {
            return Ok(self.first.take());
        }
        match self.pages.get_next_page()? {
            Some(page) if !is_positions(page.encoding()) => {
                Err(ParquetError::General("a page's encoding is not the declared one".into()))
            }
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.pages.skip_next_page()
    }

    fn at_record_boundary(&mut self) -> ParquetResult<bool> {
        self.pages.at_record_boundary()
    }
}

impl Iterator for Positions {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
