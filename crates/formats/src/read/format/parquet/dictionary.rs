//! A column of text that is stored as positions in a dictionary, as most are. Reading the positions
//! as integers spares the library a counted reference for each value, and us a check of its text.

use super::damaged;
use super::decoder::PageDecoder;
use super::pages::Pages;
use basketry_base::budget::{Buffer, Reservation};
use basketry_base::error::Result;
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::Page;
use parquet::data_type::Int32Type;
use parquet::file::metadata::ColumnChunkMetaData;

pub fn is_positions(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY)
}

/// Whether every page of the chunk holds positions. Writers give up on a dictionary that grows too large.
pub fn covers(chunk: &ColumnChunkMetaData) -> bool {
    let by_list = || chunk.encodings().all(|encoding| is_positions(encoding) || encoding == Encoding::RLE);
    chunk.column_type() == Physical::BYTE_ARRAY
        && chunk.encodings().any(is_positions)
        && chunk.page_encoding_stats_mask().map_or_else(by_list, |pages| pages.encodings().all(is_positions))
}

pub struct PageDictionary {
    text: Buffer<u8>,
    /// Where each value starts in `text`, and then where the last one ends.
    starts: Buffer<usize>,
    _positions: Reservation,
}

impl PageDictionary {
    /// The dictionary that `pages` start with, as `write` spells its values, and a decoder of positions in it.
    pub fn read(
        pages: &mut Pages,
        write: impl Fn(&[u8], &mut Buffer<u8>) -> Result<()>,
    ) -> Result<(Self, PageDecoder<Int32Type>)> {
        let Some(Page::DictionaryPage { buf, num_values, .. }) = pages.next()?.map(|split| split.page) else {
            return Err(damaged("a column lacks its dictionary"));
        };
        let (account, mut rest) = (pages.account, &buf[..]);
        let (mut text, mut starts) = (Buffer::new(account), Buffer::filled(account, 0, 1)?);
        for _ in 0..num_values {
            let split = rest
                .split_first_chunk()
                .and_then(|(len, rest)| rest.split_at_checked(u32::from_le_bytes(*len) as usize));
            let (value, after) = split.ok_or_else(|| damaged("a dictionary is cut short"))?;
            write(value, &mut text)?;
            starts.push(text.len())?;
            rest = after;
        }
        let memory = account.reserve(size_of::<i32>() * starts.len())?;
        let decoder =
            PageDecoder::of_positions(num_values, pages.chunk.column_descr().max_def_level(), account)?;
        Ok((Self { text, starts, _positions: memory }, decoder))
    }

    #[inline]
    pub fn get(&self, position: i32) -> &[u8] {
        &self.text[self.starts[position as usize]..self.starts[position as usize + 1]]
    }
}
