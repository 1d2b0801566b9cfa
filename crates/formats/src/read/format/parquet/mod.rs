//! Parquet. Only the wanted columns are read, and each worker takes a row group, or a slice of a large one.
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
use crate::read::limits;
use crate::read::options::{Layout, Options};
use basketry_base::budget::Reservation;
use basketry_base::error::{Error, Result};
use column::Untyped;
use pages::{Pages, SharedFile};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use std::ops::Range;

/// A row group is sliced only into pieces of at least this many rows, and only into so many: a slice must first
/// decode the rows before it, which costs about a tenth of reading them.
const LEAST_SLICE: usize = 1 << 14;
const MOST_SLICES: usize = 4;

/// Some rows of a row group, which follows `before` rows.
struct Slice<'a> {
    group: &'a RowGroupMetaData,
    before: usize,
    rows: Range<usize>,
}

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

    /// Most writers put a million rows or more in one group, which would leave all threads but one idle.
    fn slices(&self, threads: usize) -> Result<Vec<Slice<'_>>> {
        let (groups, mut before, mut slices) = (self.metadata.row_groups(), 0usize, Vec::new());
        for group in groups {
            let count =
                usize::try_from(group.num_rows()).map_err(|_| damaged("a row group's size is negative"))?;
            let is_flat = group.columns().iter().all(|column| column.column_descr().max_rep_level() == 0);
            let most = if is_flat { (threads / groups.len()).min(count / LEAST_SLICE) } else { 1 };
            let size = count.div_ceil(most.clamp(1, MOST_SLICES)).max(1);
            let slice = |first: usize| Slice { group, before, rows: first..count.min(first + size) };
            slices.extend((0..count).step_by(size).map(slice));
            before = before.wrapping_add(count);
        }
        Ok(slices)
    }

    fn read_slice(&self, slice: &Slice, worker: usize, scan: &Scan, assembler: &Assembler) -> Result<()> {
        let (Slice { group, before, rows }, work) = (slice, scan.work);
        // Each skipped cell counts against the limit in an earlier slice, so skipping more than that is of no use.
        limits::check_unpacked(rows.start.saturating_mul(self.nesting.names.len()) as u64, self.max_bytes)?;
        let open = |field: usize| {
            let pages = Pages::new(&self.file, group.column(self.columns[field]), work.account());
            let (is_in_line, step) = (self.nesting.is_in_line[field], assembler.most_rows());
            Untyped { pages, is_in_line, step, skipped: rows.start, work }.open()
        };
        let mut columns = assembler.wanted().map(open).collect::<Result<Vec<_>>>()?;
        assembler.add(worker, &mut columns, before.wrapping_add(rows.start), rows.len())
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
        let assembler = Assembler::new(&self.nesting, scan, self.max_bytes);
        let read = |slice: &Slice, worker| self.read_slice(slice, worker, scan, &assembler);
        assembler.share(Format::Parquet, 0, &self.slices(scan.threads)?, read)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Parquet.damaged(cause)
}
