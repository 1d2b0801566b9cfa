//! Parquet. Only the wanted columns are read, and each worker takes whole row groups.

mod column;
mod dictionary;
mod text;

use super::input::too_large;
use super::{Format, Input, Scan, Source};
use crate::read::block::{Block, Origin, Span};
use crate::read::limits;
use basketry_base::budget::Reservation;
use basketry_base::error::{Error, Result};
use bytes::Bytes;
use parking_lot::Mutex;
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

pub struct Parquet {
    reader: SerializedFileReader<SharedFile>,
    max_bytes: u64,
    _metadata: Reservation,
}

impl Parquet {
    pub fn open(input: Input) -> Result<Self> {
        let file = input.seekable()?;
        let len = file.metadata().map_err(damaged)?.len();
        let file = SharedFile { file: Arc::new(Mutex::new(file)), len, position: 0 };
        let footer = file.get_bytes(len.saturating_sub(8), 4).map_err(damaged)?;
        let footer = footer.iter().rfold(0, |size, &byte| size << 8 | u64::from(byte)).min(len);
        // Decoded, the footer is many times its size in the file.
        let metadata = input.work.account().reserve(16 * footer as usize)?;
        let reader = Format::Parquet.guard(|| SerializedFileReader::new(file).map_err(damaged))?;
        limits::check_columns(reader.metadata().file_metadata().schema_descr().num_columns())?;
        Ok(Self { reader, max_bytes: input.max_bytes, _metadata: metadata })
    }

    /// Adds one row group's blocks, and their size as text to `unpacked`.
    fn read_group(&self, index: usize, worker: usize, scan: &Scan, unpacked: &AtomicU64) -> Result<()> {
        let group = self.reader.get_row_group(index).map_err(damaged)?;
        let is_wanted = |&column: &usize| scan.wanted.is_none_or(|wanted| wanted[column]);
        let wanted: Vec<usize> = (0..group.num_columns()).filter(is_wanted).collect();
        let mut memory = scan.work.account().nothing();
        let mut columns = Vec::new();
        for &column in &wanted {
            let chunk = group.metadata().column(column);
            // One page may be the whole chunk, and is held both packed and unpacked.
            memory.grow(chunk.uncompressed_size().saturating_add(chunk.compressed_size()).max(0) as usize)?;
            columns.push(column::open(&*group, column, scan.work.account())?);
        }
        let (width, mut block) = (group.num_columns(), Block::new(scan.work.account()));
        let groups_before = &self.reader.metadata().row_groups()[..index];
        let before = groups_before.iter().map(|group| group.num_rows() as usize).fold(0, usize::wrapping_add);
        let (total, mut done) = (group.metadata().num_rows().max(0) as usize, 0);
        while done < total && !scan.sink.is_full() {
            scan.work.check()?;
            let rows = (total - done).min((Block::BYTES / size_of::<Span>() / width.max(1)).clamp(16, 1024));
            block.clear();
            block.origin = Origin::Rows(before.wrapping_add(done));
            block.cells.resize(rows * width, Span::default())?;
            block.row_ends.extend((1..rows as u32 + 1).map(|row| row * width as u32))?;
            for (reader, &column) in columns.iter_mut().zip(&wanted) {
                reader.read(&mut block, column, width)?;
            }
            let size =
                rows as u64 + block.cells.iter().map(|span| u64::from(span.end - span.start)).sum::<u64>();
            if unpacked.fetch_add(size, Relaxed) + size > self.max_bytes {
                return Err(too_large(self.max_bytes));
            }
            scan.sink.add(worker, &block)?;
            done += rows;
        }
        scan.sink.close(worker, index)
    }
}

impl Source for Parquet {
    fn names(&self) -> Option<Vec<String>> {
        let schema = self.reader.metadata().file_metadata().schema_descr();
        let name = |column: &parquet::schema::types::ColumnDescPtr| {
            let is_plumbing = |part: &str| {
                column.max_rep_level() > 0
                    && ["list", "element", "item", "array", "bag", "array_element"].contains(&part)
            };
            let parts = column.path().parts().iter().map(String::as_str).enumerate();
            let named: Vec<_> = parts
                .filter(|&(depth, part)| depth == 0 || !is_plumbing(part))
                .map(|(_, part)| part)
                .collect();
            named.join(".")
        };
        Some(schema.columns().iter().map(name).collect())
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let (groups, next, unpacked) = (self.reader.num_row_groups(), AtomicUsize::new(0), AtomicU64::new(0));
        let drain = |worker| {
            while let index = next.fetch_add(1, Relaxed)
                && index < groups
                && !scan.sink.is_full()
            {
                let read = Format::Parquet.guard(|| self.read_group(index, worker, scan, &unpacked));
                read.inspect_err(|_| next.store(groups, Relaxed))?;
            }
            Ok(())
        };
        scan.work.map(0..scan.threads.min(groups), drain).map(drop)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Parquet.damaged(cause)
}

/// A file with a position of its own. The library's reader for `File` shares one between threads.
#[derive(Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    len: u64,
    position: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&read| self.position += read as u64)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.len
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(Self { position, ..self.clone() }))
    }

    fn get_bytes(&self, position: u64, length: usize) -> parquet::errors::Result<Bytes> {
        if length as u64 > self.len.saturating_sub(position) {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = vec![0; length];
        Self { position, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
