//! Parquet. Only the wanted columns are read, and each worker takes whole row groups.
//!
//! The library allocates whatever a file claims, so it is never given the file. It decodes a [`footer`]
//! that has been measured, and [`pages`] that have been checked.

mod column;
mod decoder;
mod delta;
mod dictionary;
mod footer;
mod levels;
mod pages;
mod thrift;
mod unpack;

use super::columnar::{self, Assembler};
use super::nesting::Nesting;
use super::{Format, Input, Scan, Source};
use crate::read::options::{Layout, Options};
use basketry_base::budget::Reservation;
use basketry_base::error::{Error, Result};
use column::Untyped;
use pages::{Pages, SharedFile};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Parquet {
    file: SharedFile,
    metadata: ParquetMetaData,
    nesting: Nesting,
    /// For each field, its column in the file.
    columns: Vec<usize>,
    max_bytes: u64,
    _memory: Reservation,
}

impl Parquet {
    pub fn open(input: Input, options: &mut Options) -> Result<Self> {
        let file = SharedFile::new(input.seekable()?)?;
        let (metadata, memory) = Format::Parquet.guard(|| footer::read(&file, input.work.account()))?;
        let fields = footer::fields(metadata.file_metadata().schema()).into_iter().enumerate();
        let (columns, fields) =
            fields.filter(|(_, field)| !columnar::is_pandas_index(&field.name, options)).unzip();
        let nesting = Nesting::new(fields, input.member, options);
        Ok(Self { file, metadata, nesting, columns, max_bytes: input.max_bytes, _memory: memory })
    }

    fn read_group(
        &self,
        group: &RowGroupMetaData,
        before: usize,
        worker: usize,
        scan: &Scan,
        assembler: &Assembler,
    ) -> Result<()> {
        let count =
            usize::try_from(group.num_rows()).map_err(|_| damaged("a row group's size is negative"))?;
        if count == 0 {
            return Ok(());
        }
        let open = |field: usize| {
            let pages = Pages::new(&self.file, group.column(self.columns[field]), scan.work.account());
            Untyped { pages, is_in_line: self.nesting.is_in_line[field], step: assembler.most_rows() }.open()
        };
        assembler.add(worker, &mut assembler.wanted().map(open).collect::<Result<Vec<_>>>()?, before, count)
    }
}

impl Source for Parquet {
    fn names(&self) -> Option<Vec<String>> {
        Some(self.nesting.names.clone())
    }

    fn position_column(&self) -> Option<usize> {
        self.nesting.position_column
    }

    fn layout(&self) -> Option<Layout> {
        self.nesting.layout()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let (groups, next) = (self.metadata.row_groups(), AtomicUsize::new(0));
        let assembler = Assembler::new(&self.nesting, scan, self.max_bytes);
        let start = |rows: &mut usize, group: &RowGroupMetaData| {
            Some(std::mem::replace(rows, rows.wrapping_add(group.num_rows() as usize)))
        };
        let starts: Vec<_> = groups.iter().scan(0, start).collect();
        let drain = |worker| {
            while let index = next.fetch_add(1, Relaxed)
                && index < groups.len()
                && !scan.sink.is_full()
            {
                let read = Format::Parquet
                    .guard(|| self.read_group(&groups[index], starts[index], worker, scan, &assembler));
                read.and_then(|()| scan.sink.close(worker, index))
                    .inspect_err(|_| next.store(groups.len(), Relaxed))?;
            }
            Ok(())
        };
        scan.work.map(0..scan.threads.min(groups.len()), drain).map(drop)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Parquet.damaged(cause)
}
