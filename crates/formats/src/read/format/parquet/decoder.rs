//! The library's decoder of levels and values, which is handed one page at a time.
//!
//! It reads whole records, however long their lists. So it is told that no column repeats, which makes
//! each level a record, and the repetition levels go through a decoder of their own.

use super::damaged;
use super::pages::shared;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use parking_lot::Mutex;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{DataType, Int32Type};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::schema::types::{ColumnDescriptor, ColumnPath, Type, TypePtr};
use std::collections::VecDeque;
use std::sync::Arc;

pub struct PageDecoder<T: DataType> {
    reader: ColumnReaderImpl<T>,
    queue: PageQueue,
    /// What [`Self::decode`] decoded last. A null has a definition level, but no value.
    pub values: Vec<T::T>,
    pub definitions: Vec<i16>,
}

impl<T: DataType> PageDecoder<T> {
    /// `defined` is the definition level of a value that is not null.
    pub fn new(kind: TypePtr, defined: i16) -> Self {
        let (about, queue) =
            (ColumnDescriptor::new(kind, defined, 0, ColumnPath::new(Vec::new())), PageQueue::default());
        let reader = ColumnReaderImpl::new(Arc::new(about), Box::new(queue.clone()));
        Self { reader, queue, values: Vec::new(), definitions: Vec::new() }
    }

    pub fn push(&self, page: Page) {
        self.queue.0.lock().push_back(page);
    }

    pub fn decode(&mut self, levels: usize) -> Result<()> {
        self.values.clear();
        self.definitions.clear();
        let read = self.reader.read_records(levels, Some(&mut self.definitions), None, &mut self.values);
        if read.map_err(damaged)?.0 == levels { Ok(()) } else { Err(damaged("a page is cut short")) }
    }
}

impl PageDecoder<Int32Type> {
    /// A decoder of positions in a dictionary of `count` values: it has one in which each stands for itself.
    pub fn of_positions(count: u32, defined: i16, account: &Account) -> Result<Self> {
        let integers = Type::primitive_type_builder("position", Physical::INT32).build().map_err(damaged)?;
        let decoder = Self::new(integers.into(), defined);
        let buf = shared(Buffer::collect(account, (0..count).flat_map(u32::to_le_bytes))?);
        decoder.push(Page::DictionaryPage {
            buf,
            num_values: count,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        });
        Ok(decoder)
    }

    /// Adds a page's repetition levels. Behind a byte for their width, they are encoded as positions are.
    pub fn push_levels(&self, levels: &[u8], count: u32, most: i16, account: &Account) -> Result<()> {
        let mut buf = Buffer::with_capacity(account, 1 + levels.len())?;
        buf.push((i16::BITS - most.leading_zeros()) as u8)?;
        buf.extend_from_slice(levels)?;
        self.push(Page::DataPage {
            buf: shared(buf),
            num_values: count,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        });
        Ok(())
    }
}

#[derive(Clone, Default)]
struct PageQueue(Arc<Mutex<VecDeque<Page>>>);

impl PageReader for PageQueue {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        Ok(self.0.lock().pop_front())
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        Err(ParquetError::General("pages are only read in order".into()))
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.get_next_page().map(drop)
    }
}

impl Iterator for PageQueue {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
