//! Bytes into rows, one file for each format.

mod arff;
mod chunks;
mod delimited;
mod feeder;
mod input;
mod json;
mod masks;
mod parquet;
mod split;
mod spmf;
mod xlsx;

pub use input::Input;
pub use split::Splitter;

use super::block::Block;
use super::options::{DELIMITER, ENCODING, HEADER, Layout, Options, SHEET, SKIP_ROWS};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::page::Note;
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
    pub sink: &'a dyn Sink,
    pub work: &'a Work,
}

/// Where rows go. A source cuts its rows into tasks, numbered from 0 in the file's order, and each
/// of its workers adds the blocks of one task and then closes that task.
pub trait Sink: Sync {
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
    Parquet,
}

impl Format {
    /// The format that the first bytes show.
    pub fn of(input: &Input, options: &Options) -> Result<Self> {
        let head = input.head();
        let is_markup = |tag: &str| {
            head.trim_ascii_start()
                .get(..tag.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
        };
        let other = |what: &str, hint: &str| {
            Err(Code::UnreadableData.because(format!("The data is {what}")).hint(hint))
        };
        match input.magic() {
            [b'P', b'K', 3, 4, ..] => Ok(Self::Xlsx),
            [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() || head.contains(&0) => {
                Ok(Self::Parquet)
            }
            [0xD0, 0xCF, 0x11, 0xE0, ..] => other(
                "an old (xls) or password-protected workbook",
                "Save it as xlsx or CSV, with no password.",
            ),
            _ if head.contains(&0) => other(
                "not text in a known format: it has zero bytes",
                "For UTF-16 with no byte-order mark, pass `encoding=utf-16le`.",
            ),
            _ if ["<?xml", "<!doctype", "<html", "```"].into_iter().any(is_markup) => {
                other("HTML, XML or Markdown", "Send the data file itself, not a page that shows it.")
            }
            _ if json::is_json(head) && (options.delimiter.is_none() || head.contains(&b'"')) => {
                Ok(Self::Json)
            }
            _ if arff::is_arff(head) => Ok(Self::Arff),
            _ if spmf::is_spmf(head) => Ok(Self::Spmf),
            _ => Ok(Self::Delimited),
        }
    }

    /// Whether the format's rows are lines of text.
    pub fn has_lines(self) -> bool {
        matches!(self, Self::Delimited | Self::Arff | Self::Spmf)
    }

    /// Opens the input, and writes into `options` what the file itself settles.
    pub fn open<'a>(self, input: Input<'a>, options: &mut Options) -> Result<Box<dyn Source + 'a>> {
        let is_text = !matches!(self, Self::Xlsx | Self::Parquet);
        if is_text {
            options.encoding = Some(input.encoding().name().to_lowercase());
        }
        let source: Box<dyn Source> = match self {
            Self::Delimited => {
                Box::new(delimited::Delimited::new(input, options.delimiter()?.unwrap_or(b',')))
            }
            Self::Json => Box::new(json::Json::open(input, options)?),
            Self::Arff => Box::new(arff::Arff::open(input)?),
            Self::Spmf => Box::new(spmf::Spmf::open(input)?),
            Self::Xlsx => Box::new(xlsx::Xlsx::open(input, &mut options.sheet)?),
            Self::Parquet => Box::new(parquet::Parquet::open(input)?),
        };
        let is_named = source.names().is_some();
        let is_spmf = |delimiter: &String| self == Self::Spmf && delimiter == "space";
        let misfits = [
            (
                DELIMITER,
                options.delimiter.as_ref().is_some_and(|given| self != Self::Delimited && !is_spmf(given)),
            ),
            (ENCODING, options.encoding.is_some() && !is_text),
            (SHEET, options.sheet.is_some() && self != Self::Xlsx),
            (SKIP_ROWS, options.skip_rows.is_some_and(|rows| rows > 0) && is_named),
            // Bare lists have no header, and other named columns always do.
            (
                HEADER,
                options.header.is_some_and(|header| header == (source.layout() == Some(Layout::Baskets)))
                    && is_named,
            ),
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
            Self::Parquet => "Parquet",
        }
    }

    fn damaged(self, cause: impl std::fmt::Display) -> Error {
        Code::UnreadableData
            .because(format!("The data cannot be read as {}: {cause}", self.name()))
            .hint("Check that the file is whole, and send it with `curl --data-binary`.")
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
