//! Excel workbooks, streamed a cell at a time.

use super::feeder::Feeder;
use super::input::too_large;
use super::{Format, Input, Scan, Source};
use crate::read::options::SHEET;
use basketry_base::budget::Reservation;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::dataset::normalize;
use basketry_engine::page::Note;
use calamine::{DataRef, Reader, SheetType, SheetVisible};
use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, Read};

/// The size of a sheet in Excel.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;

type Workbook = calamine::Xlsx<BufReader<File>>;

pub struct Xlsx {
    workbook: Workbook,
    sheet: String,
    /// Other sheets that hold something.
    others: Vec<String>,
    _memory: Reservation,
}

impl Xlsx {
    /// Opens the sheet that `sheet` names, or else chooses one and names it there.
    pub fn open(input: Input, sheet: &mut Option<String>) -> Result<Self> {
        let file = input.seekable()?;
        let memory = reserve(&file, &input)?;
        Format::Xlsx.guard(|| {
            let mut workbook = Workbook::new(BufReader::new(file)).map_err(damaged)?;
            let (chosen, others) = match sheet {
                Some(wanted) => (find(&workbook, wanted)?, Vec::new()),
                None => choose(&mut workbook, &input)?,
            };
            *sheet = Some(chosen.clone());
            Ok(Self { workbook, sheet: chosen, others, _memory: memory })
        })
    }
}

impl Source for Xlsx {
    fn notes(&self) -> Vec<Note> {
        let others = &self.others[..self.others.len().min(20)];
        let message = format!("Only the sheet {:?} was read. `sheet` chooses one of {others:?}.", self.sheet);
        (!others.is_empty()).then(|| Note::new("other_sheets", message)).into_iter().collect()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        Format::Xlsx.guard(|| {
            let mut cells = self.workbook.worksheet_cells_reader(&self.sheet).map_err(damaged)?;
            let mut rows = Feeder::new(scan);
            while let Some(cell) = cells.next_cell().map_err(damaged)? {
                let (row, column) = cell.get_position();
                if row >= MOST_ROWS || column >= MOST_COLUMNS || (row as usize) < rows.rows() {
                    return Err(damaged("a cell is out of order, or outside the sheet"));
                }
                while rows.rows() < row as usize {
                    if !rows.end_row()? {
                        return Ok(());
                    }
                }
                if *cell.get_value() != DataRef::Empty {
                    rows.set(column as usize, &text(cell.get_value()))?;
                }
            }
            rows.end_row()?;
            rows.flush()
        })
    }
}

fn text<'a>(value: &'a DataRef) -> Cow<'a, str> {
    match value {
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => number.to_string().into(),
        DataRef::Bool(value) => value.to_string().into(),
        DataRef::DateTime(moment) if moment.is_duration() => moment.as_f64().to_string().into(),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let (date, time) =
                (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            match moment.as_f64() {
                ..1.0 => time.into(),
                serial if serial.fract() == 0.0 => date.into(),
                _ => format!("{date} {time}").into(),
            }
        }
        // A formula that failed has no value, whichever way it failed.
        DataRef::Error(_) => "#N/A".into(),
        DataRef::Empty => "".into(),
    }
}

fn find(workbook: &Workbook, wanted: &str) -> Result<String> {
    let names = workbook.sheet_names();
    let named = names.iter().find(|name| normalize(name).to_lowercase() == wanted.to_lowercase());
    named.or_else(|| names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)).cloned().ok_or_else(|| {
        SHEET
            .invalid(format!("names {wanted:?}, which is not in the workbook"))
            .hint(format!("Its sheets are {:?}.", &names[..names.len().min(20)]))
    })
}

/// The first visible sheet that is not a mere cover beside a later one, and the others that hold something.
fn choose(workbook: &mut Workbook, input: &Input) -> Result<(String, Vec<String>)> {
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        input.work.check()?;
        if sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet {
            let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
            let values = std::iter::from_fn(|| cells.next_cell().transpose())
                .filter(|cell| !cell.as_ref().is_ok_and(|cell| *cell.get_value() == DataRef::Empty));
            let size = values.take(1000).try_fold(0, |size, cell| cell.map(|_| size + 1)).map_err(damaged)?;
            sheets.extend((size > 0).then_some((sheet.name, size)));
        }
    }
    let largest = sheets.iter().map(|&(_, size)| size).max().unwrap_or(0);
    let chosen = sheets.iter().position(|&(_, size)| size * 5 >= largest);
    let chosen =
        sheets.remove(chosen.ok_or_else(|| Code::EmptyDataset.because("Every visible sheet is empty"))?);
    Ok((chosen.0, sheets.into_iter().map(|(name, _)| name).collect()))
}

/// Unpacks the archive once, since the sizes that it declares may be false, to enforce the upload
/// limit and to reserve what calamine will hold: all shared strings and styles, and one row of a sheet.
fn reserve(file: &File, input: &Input) -> Result<Reservation> {
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
    let (mut buffer, mut unpacked, mut held, mut longest_row) = (vec![0; 64 << 10], 0, 0, 0);
    let mut has_sheets = false;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let is_sheet = name.contains("worksheets");
        let is_held =
            !is_sheet && !["media", "pivotcache", "calcchain"].iter().any(|unread| name.contains(unread));
        has_sheets |= is_sheet;
        let mut row = 0;
        while let read @ 1.. = part.read(&mut buffer).map_err(damaged)? {
            input.work.check()?;
            unpacked += read as u64;
            if unpacked > input.max_bytes {
                return Err(too_large(input.max_bytes));
            }
            held += if is_held { read } else { 0 };
            row = if is_sheet && memchr::memmem::find(&buffer[..read], b"row>").is_none() {
                row + read
            } else {
                0
            };
            longest_row = longest_row.max(row);
        }
    }
    if !has_sheets {
        let error = Code::UnreadableData.because("The data is a zip archive, but not an xlsx workbook");
        return Err(error.hint("Send the data file itself, plain or packed with gzip or zstd."));
    }
    input.work.account().reserve(4 * (held + longest_row))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Xlsx.damaged(cause)
}
