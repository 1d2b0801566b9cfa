//! Bytes into rows, one file for each format.

mod archive;
mod arff;
mod arrow;
mod chunks;
mod columnar;
mod crew;
mod delimited;
mod feeder;
mod input;
mod joined;
mod json;
mod masks;
mod nesting;
mod parquet;
mod recognize;
mod split;
mod spmf;
mod streams;
mod typed;
mod workbook;

pub use input::Input;
pub use split::Splitter;

use super::block::Block;
use super::options::{DELIMITER, ENCODING, HEADER, Layout, Options, SHEET, SKIP_ROWS};
use arrow_array::RecordBatch;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::page::Note;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A file that can be read as rows, as often as needed.
pub trait Source {
    /// The names of the columns, in a format that keeps them apart from the rows.
    fn names(&self) -> Option<Vec<String>> {
        None
    }

    /// The layout that the format itself implies.
    fn layout(&self) -> Option<Layout> {
        None
    }

    /// The column that is not in the file, but numbers its records.
    fn position_column(&self) -> Option<usize> {
        None
    }

    /// Whether a scan that wants the column after the last gets there the utilities of each basket's items.
    fn has_utilities(&self) -> bool {
        false
    }

    /// What the last scan left out.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()>;
}

/// One pass over a source.
pub struct Scan<'a> {
    /// Lines, or rows of a sheet, to pass over first.
    pub skip: usize,
    /// Which columns matter; the others may come empty. `None` means all.
    pub wanted: Option<&'a [bool]>,
    /// Whether it matters which column a cell is in.
    pub is_positional: bool,
    pub threads: usize,
    pub sink: &'a dyn BlockSink,
    pub work: &'a Work,
}

impl Scan<'_> {
    fn wants(&self, column: usize) -> bool {
        self.wanted.and_then(|wanted| wanted.get(column)) != Some(&false)
    }
}

/// Where rows go. A source cuts its rows into tasks, numbered from 0 in the file's order, and each
/// of its workers adds the blocks of one task and then closes that task.
pub trait BlockSink: Sync {
    fn add(&self, worker: usize, block: &Block) -> Result<()>;

    fn close(&self, _worker: usize, _task: usize) -> Result<()> {
        Ok(())
    }

    /// Whether the source may stop early.
    fn is_full(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Delimited,
    Json,
    Arff,
    Spmf,
    Xlsx,
    Xlsb,
    Xls,
    Ods,
    Parquet,
    Arrow,
}

impl Format {
    /// Whether the format's rows are lines of text.
    pub fn has_lines(self) -> bool {
        matches!(self, Self::Delimited | Self::Arff | Self::Spmf)
    }

    fn is_text(self) -> bool {
        self.has_lines() || self == Self::Json
    }

    /// Opens the input, and writes into `options` what the file itself settles.
    pub fn open<'a>(self, mut input: Input<'a>, options: &mut Options) -> Result<Box<dyn Source + 'a>> {
        if let Some(members) = input.siblings.take() {
            return Ok(Box::new(joined::Joined::open(self, input, members, options)?));
        }
        if self.is_text() {
            options.encoding = Some(input.encoding().name().to_lowercase());
        }
        let source: Box<dyn Source> = match self {
            Self::Delimited => {
                Box::new(delimited::Delimited::new(input, options.delimiter()?.unwrap_or(b',')))
            }
            Self::Json => Box::new(json::Json::open(input, options)?),
            Self::Arff => Box::new(arff::Arff::open(input, options)?),
            Self::Spmf => Box::new(spmf::Spmf::open(input, options)?),
            Self::Xlsx | Self::Xlsb | Self::Xls | Self::Ods => {
                Box::new(workbook::Sheet::open(self, input, &mut options.sheet)?)
            }
            Self::Parquet => Box::new(parquet::Parquet::open(input, options)?),
            Self::Arrow => Box::new(arrow::Arrow::open(input, options)?),
        };
        self.checked(source, options)
    }

    /// The same for at least one batch of Arrow in memory.
    pub fn open_batches<'a>(
        batches: &'a [RecordBatch],
        options: &mut Options,
        work: &Work,
    ) -> Result<Box<dyn Source + 'a>> {
        Self::Arrow.checked(Box::new(arrow::Arrow::in_memory(batches, options, work.account())?), options)
    }

    /// Refuses the options that mean nothing for `source`.
    fn checked<'a>(self, source: Box<dyn Source + 'a>, options: &Options) -> Result<Box<dyn Source + 'a>> {
        let is_workbook = matches!(self, Self::Xlsx | Self::Xlsb | Self::Xls | Self::Ods);
        let is_named = source.names().is_some();
        let are_bare_lists =
            source.layout() == Some(Layout::Baskets) && source.names().is_some_and(|names| names.len() == 1);
        let is_spmf = |delimiter: &String| self == Self::Spmf && delimiter == "space";
        let misfits = [
            (
                DELIMITER,
                options.delimiter.as_ref().is_some_and(|given| self != Self::Delimited && !is_spmf(given)),
            ),
            (ENCODING, options.encoding.is_some() && !self.is_text()),
            (SHEET, options.sheet.is_some() && !is_workbook),
            (SKIP_ROWS, options.skip_rows.is_some_and(|rows| rows > 0) && is_named),
            // Bare lists have no header, and other named columns always do.
            (HEADER, options.header.is_some_and(|header| header == are_bare_lists) && is_named),
        ];
        match misfits.into_iter().find(|(_, is_misfit)| *is_misfit) {
            Some((param, _)) => {
                Err(param.invalid(format!("does not apply to this data, which is {}", self.name())))
            }
            None => Ok(source),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Delimited => "delimited text",
            Self::Json => "JSON",
            Self::Arff => "ARFF",
            Self::Spmf => "SPMF",
            Self::Xlsx => "an xlsx workbook",
            Self::Xlsb => "an xlsb workbook",
            Self::Xls => "an xls workbook",
            Self::Ods => "an ods workbook",
            Self::Parquet => "Parquet",
            Self::Arrow => "Arrow",
        }
    }

    fn damaged(self, cause: impl std::fmt::Display) -> Error {
        damaged(self.name(), cause)
    }

    /// Runs a library's reader, which may panic on a damaged file.
    fn guard<T>(self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(self.damaged("it is damaged")))
    }
}

/// An error that reads "Line 7 {complaint}", for the line that follows `before` others.
fn flaw(before: usize, complaint: impl AsRef<str>) -> Error {
    Code::UnreadableData.because(format!("Line {} {}", before + 1, complaint.as_ref()))
}

const IS_IT_WHOLE: &str = "Check that the file is whole, and send it with `curl --data-binary`.";

fn damaged(what: &str, cause: impl std::fmt::Display) -> Error {
    // A library's message may quote the file at any length.
    let detail = format!("The data cannot be read as {what}: {:.300}", cause.to_string());
    Code::UnreadableData.because(detail).hint(IS_IT_WHOLE)
}

/// The error that a reader of ours wrapped, or else one about the file.
fn unreadable(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::StorageFull => Code::StorageFull.because("There is no room to unpack the data"),
        _ => Code::UnreadableData
            .because(format!("The data cannot be read or unpacked: {error}"))
            .hint(IS_IT_WHOLE),
    })
}
