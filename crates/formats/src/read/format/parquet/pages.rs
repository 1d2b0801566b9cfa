//! The pages of a column chunk. Each is checked, and its memory reserved, before the library decodes it.

use super::thrift::{self, Thrift};
use super::unpack::unpack;
use super::{damaged, delta};
use basketry_base::budget::{Account, Buffer, Reservation};
use basketry_base::error::Result;
use bytes::Bytes;
use parking_lot::Mutex;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::Page;
use parquet::file::metadata::ColumnChunkMetaData;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// A file that threads read at positions of their own.
pub struct SharedFile {
    file: Mutex<File>,
    len: u64,
}

impl SharedFile {
    pub fn new(file: File) -> Result<Self> {
        Ok(Self { len: file.metadata().map_err(damaged)?.len(), file: Mutex::new(file) })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn read(&self, position: u64, len: usize, account: &Account) -> Result<Buffer<u8>> {
        if len as u64 > self.len.saturating_sub(position) {
            return Err(damaged("it is cut short"));
        }
        let mut bytes = Buffer::filled(account, 0, len)?;
        self.at(position, |file| file.read_exact(&mut bytes).map_err(damaged))?;
        Ok(bytes)
    }

    fn at<T>(&self, position: u64, read: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(position)).map_err(damaged)?;
        read(&mut file)
    }
}

/// The ids of the headers of a page, each a struct within the first.
const PAGE: usize = 0;
const DATA: usize = 5;
const DICTIONARY: usize = 7;
const DATA_V2: usize = 8;

/// The integers and booleans of a page's headers, by the id of the header and of the field.
#[derive(Default)]
struct PageHeader([[Option<i64>; 8]; 9]);

impl PageHeader {
    fn read(&mut self, thrift: &mut Thrift<impl Read>, within: usize) -> Result<()> {
        thrift.each_field(|thrift, id, kind| {
            let id = id as usize;
            self.0[within][id % 8] = Some(match kind {
                thrift::STRUCT if within == PAGE && matches!(id, DATA | DICTIONARY | DATA_V2) => {
                    return self.read(thrift, id);
                }
                thrift::I32 if id < 8 => thrift.integer()?,
                thrift::TRUE | thrift::FALSE if id < 8 => (kind == thrift::TRUE).into(),
                _ => return thrift.skip(kind),
            });
            Ok(())
        })
    }

    fn get(&self, within: usize, id: usize) -> Result<u32> {
        let number = self.0[within][id].filter(|number| (0..=i32::MAX.into()).contains(number));
        number.map(|number| number as u32).ok_or_else(|| damaged("a page's header is malformed"))
    }

    fn encoding(&self, within: usize, id: usize) -> Result<Encoding> {
        let number = self.get(within, id)?;
        let known = Encoding::VARIANTS.iter().copied().find(|&encoding| encoding as u32 == number);
        known.ok_or_else(|| damaged("a page has an unknown encoding"))
    }
}

/// A page, with its repetition levels taken out of it.
pub struct SplitPage {
    pub page: Page,
    pub repetitions: Bytes,
    /// For what the library allocates while it decodes the page.
    pub memory: Reservation,
}

pub struct Pages<'a> {
    file: &'a SharedFile,
    pub chunk: &'a ColumnChunkMetaData,
    pub account: &'a Account,
    position: u64,
    end: u64,
}

impl<'a> Pages<'a> {
    pub fn new(file: &'a SharedFile, chunk: &'a ColumnChunkMetaData, account: &'a Account) -> Self {
        // Some writers put 0 for a dictionary that is not there.
        let start = chunk.dictionary_page_offset().filter(|&at| at > 0).unwrap_or(chunk.data_page_offset());
        let (position, len) = (start as u64, chunk.compressed_size() as u64);
        Self { file, chunk, account, position, end: position.saturating_add(len) }
    }

    pub fn next(&mut self) -> Result<Option<SplitPage>> {
        if self.position >= self.end {
            return Ok(None);
        }
        let (mut header, left) = (PageHeader::default(), self.end - self.position);
        let start = self.file.at(self.position, |file| {
            let mut thrift = Thrift::new(io::Read::take(BufReader::with_capacity(256, file), left));
            header.read(&mut thrift, PAGE).map(|()| self.end - thrift.bytes.limit())
        })?;
        let packed_len = header.get(PAGE, 3)?;
        self.position = start.saturating_add(packed_len.into());
        if self.position > self.end {
            return Err(damaged("a page is longer than its column"));
        }
        let packed = self.file.read(start, packed_len as usize, self.account)?;
        match header.get(PAGE, 1)? {
            0 => self.data(&header, packed),
            2 => self.dictionary(&header, packed),
            3 => self.data_v2(&header, packed),
            _ => Err(damaged("a page is of an unknown kind")),
        }
        .map(Some)
    }

    fn dictionary(&self, header: &PageHeader, packed: Buffer<u8>) -> Result<SplitPage> {
        let (buf, num_values) = (self.unpacked(header, packed, 0)?, header.get(DICTIONARY, 1)?);
        if num_values as usize > 8 * buf.len() {
            return Err(damaged("a dictionary is cut short"));
        }
        let page = Page::DictionaryPage {
            buf,
            num_values,
            encoding: header.encoding(DICTIONARY, 2)?,
            is_sorted: false,
        };
        Ok(SplitPage { page, repetitions: Bytes::new(), memory: self.account.nothing() })
    }

    fn data(&self, header: &PageHeader, packed: Buffer<u8>) -> Result<SplitPage> {
        let (mut buf, about) = (self.unpacked(header, packed, 0)?, self.chunk.column_descr());
        let (num_values, encoding) = (header.get(DATA, 1)?, header.encoding(DATA, 2)?);
        let (def_level_encoding, rep_level_encoding) = (header.encoding(DATA, 3)?, header.encoding(DATA, 4)?);
        let take_levels = |buf: &mut Bytes, most: i16, encoding| match buf.first_chunk() {
            _ if most == 0 => Ok(Bytes::new()),
            Some(&len) if encoding == Encoding::RLE => {
                Ok(take(buf, 4 + u32::from_le_bytes(len) as usize)?.slice(4..))
            }
            _ => Err(damaged("a page's levels are not run-length encoded")),
        };
        let repetitions = take_levels(&mut buf, about.max_rep_level(), rep_level_encoding)?;
        let memory = self.reserve(encoding, num_values, || {
            let mut values = buf.clone();
            take_levels(&mut values, about.max_def_level(), def_level_encoding).map(|_| values)
        })?;
        let page = Page::DataPage {
            buf,
            num_values,
            encoding,
            def_level_encoding,
            rep_level_encoding,
            statistics: None,
        };
        Ok(SplitPage { page, repetitions, memory })
    }

    fn data_v2(&self, header: &PageHeader, packed: Buffer<u8>) -> Result<SplitPage> {
        let (num_values, encoding) = (header.get(DATA_V2, 1)?, header.encoding(DATA_V2, 4)?);
        let (def_levels_byte_len, repetitions_len) = (header.get(DATA_V2, 5)?, header.get(DATA_V2, 6)?);
        let mut buf = match header.get(DATA_V2, 7) {
            Ok(0) => shared(packed),
            _ => self.unpacked(header, packed, (def_levels_byte_len + repetitions_len) as usize)?,
        };
        let repetitions = take(&mut buf, repetitions_len as usize)?;
        let memory = self.reserve(encoding, num_values, || {
            let mut values = buf.clone();
            take(&mut values, def_levels_byte_len as usize).map(|_| values)
        })?;
        let page = Page::DataPageV2 {
            buf,
            num_values,
            encoding,
            num_nulls: header.get(DATA_V2, 2)?,
            num_rows: num_values,
            def_levels_byte_len,
            rep_levels_byte_len: 0,
            is_compressed: false,
            statistics: None,
        };
        Ok(SplitPage { page, repetitions, memory })
    }

    /// The page's bytes, of which the first `plain` were never packed.
    fn unpacked(&self, header: &PageHeader, packed: Buffer<u8>, plain: usize) -> Result<Bytes> {
        if self.chunk.compression() == Compression::UNCOMPRESSED {
            return Ok(shared(packed));
        }
        let len = header.get(PAGE, 2)? as usize;
        // Some writers get a column's size a little wrong.
        if plain > len.min(packed.len()) || len as i64 / 2 > self.chunk.uncompressed_size().max(1 << 20) {
            return Err(damaged("a page's sizes are false"));
        }
        let mut page = Buffer::filled(self.account, 0, len)?;
        page[..plain].copy_from_slice(&packed[..plain]);
        unpack(self.chunk.compression(), &packed[plain..], &mut page[plain..], self.account)?;
        Ok(shared(page))
    }

    fn reserve(
        &self,
        encoding: Encoding,
        count: u32,
        values: impl FnOnce() -> Result<Bytes>,
    ) -> Result<Reservation> {
        if i64::from(count) > self.chunk.num_values() {
            return Err(damaged("a page has more values than its column"));
        }
        let mut memory = self.account.nothing();
        if matches!(encoding, Encoding::DELTA_BYTE_ARRAY | Encoding::DELTA_LENGTH_BYTE_ARRAY)
            && let values = values()?
            && !values.is_empty()
        {
            delta::reserve(encoding, &values, count as usize, &mut memory)?;
        }
        Ok(memory)
    }
}

fn take(bytes: &mut Bytes, len: usize) -> Result<Bytes> {
    if len <= bytes.len() { Ok(bytes.split_to(len)) } else { Err(damaged("a page is cut short")) }
}

/// Bytes that stay reserved for as long as the library holds any part of them.
pub fn shared(buffer: Buffer<u8>) -> Bytes {
    struct Owner(Buffer<u8>);
    impl AsRef<[u8]> for Owner {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }
    Bytes::from_owner(Owner(buffer))
}
