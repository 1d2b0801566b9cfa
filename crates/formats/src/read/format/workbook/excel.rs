//! Excel's three formats, through calamine. It streams the sheets of xlsx and xlsb, and holds all of an xls.

use super::{Book, Tab, Visit, measure, measure_xls};
use crate::read::format::{Format, Input};
use basketry_base::budget::{Buffer, Reservation, Work};
use basketry_base::error::Result;
use calamine::{
    Cell, Data, DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xls, Xlsb, Xlsx,
};
use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;

enum Workbook {
    Xlsx(Xlsx<BufReader<File>>),
    Xlsb(Xlsb<BufReader<File>>),
    Xls(Xls<BufReader<File>>),
}

pub struct Excel {
    format: Format,
    workbook: Workbook,
    tabs: Vec<Tab>,
    /// Looking for merged cells takes a pass over the sheet, which most workbooks can do without.
    has_merges: bool,
    _memory: Reservation,
}

impl Excel {
    pub fn open(format: Format, input: &Input) -> Result<Self> {
        let file = input.seekable()?;
        let (memory, has_merges) = match format {
            Format::Xls => (measure_xls::reserve(&file, input.work)?, true),
            _ => measure::reserve(format, input)?,
        };
        let damaged = |error: &dyn Display| format.damaged(error);
        let file = BufReader::new(file);
        let workbook = match format {
            Format::Xlsx => Workbook::Xlsx(Xlsx::new(file).map_err(|it| damaged(&it))?),
            Format::Xlsb => Workbook::Xlsb(Xlsb::new(file).map_err(|it| damaged(&it))?),
            _ => Workbook::Xls(Xls::new(file).map_err(|it| damaged(&it))?),
        };
        let sheets = match &workbook {
            Workbook::Xlsx(book) => book.sheets_metadata(),
            Workbook::Xlsb(book) => book.sheets_metadata(),
            Workbook::Xls(book) => book.sheets_metadata(),
        };
        let tab = |sheet: &calamine::Sheet| Tab {
            name: sheet.name.clone(),
            is_shown: sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet,
        };
        Ok(Self { format, tabs: sheets.iter().map(tab).collect(), workbook, has_merges, _memory: memory })
    }
}

impl Book for Excel {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn each_cell(&mut self, tab: usize, work: &Work, visit: Visit) -> Result<()> {
        let (name, format) = (&self.tabs[tab].name, self.format);
        let damaged = |error: &dyn Display| format.damaged(error);
        match &mut self.workbook {
            Workbook::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(|it| damaged(&it))?;
                visit_all(|| cells.next_cell().map_err(|it| damaged(&it)), work, visit)
            }
            Workbook::Xlsb(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(|it| damaged(&it))?;
                visit_all(|| cells.next_cell().map_err(|it| damaged(&it)), work, visit)
            }
            Workbook::Xls(book) => {
                let range = book.worksheet_range(name).map_err(|it| damaged(&it))?;
                let ((top, left), mut cells) = (range.start().unwrap_or_default(), range.used_cells());
                let cell = |(row, column, value)| {
                    Cell::new((top + row as u32, left + column as u32), borrowed(value))
                };
                visit_all(|| Ok(cells.next().map(cell)), work, visit)
            }
        }
    }

    fn merges(&mut self, tab: usize, work: &Work) -> Result<Buffer<Dimensions>> {
        let (name, format) = (&self.tabs[tab].name, self.format);
        let merges = match &mut self.workbook {
            _ if !self.has_merges => Vec::new(),
            Workbook::Xlsx(book) => book.merge_cells_by_sheet_name(name).map_err(|it| format.damaged(it))?,
            Workbook::Xlsb(book) => book.merge_cells_by_sheet_name(name).map_err(|it| format.damaged(it))?,
            Workbook::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(|it| format.damaged(it))?,
        };
        Buffer::collect(work.account(), merges)
    }
}

fn visit_all<'a>(
    mut next: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>>,
    work: &Work,
    visit: Visit,
) -> Result<()> {
    for count in 0_usize.. {
        if count.is_multiple_of(1 << 12) {
            work.check()?;
        }
        let Some(cell) = next()? else { break };
        if *cell.get_value() != DataRef::Empty && !visit(cell.get_position(), &text(cell.get_value()))? {
            break;
        }
    }
    Ok(())
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(value) => DataRef::Bool(*value),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

fn text<'a>(value: &'a DataRef) -> Cow<'a, str> {
    match value {
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => number.to_string().into(),
        DataRef::Bool(value) => value.to_string().into(),
        DataRef::DateTime(moment) => iso(moment).into(),
        // A formula that failed has no value, whichever way it failed.
        DataRef::Error(_) => "#N/A".into(),
        DataRef::Empty => "".into(),
    }
}

/// A workbook counts days, and only a cell's format makes them a date.
fn iso(moment: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_465.0;
    let days = moment.as_f64();
    if !(0.0..if moment.is_duration() { 1.0 } else { LAST_DAY + 1.0 }).contains(&days) {
        return days.to_string();
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let (date, time) = (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
    match days {
        ..1.0 => time,
        _ if days.fract() == 0.0 => date,
        _ => format!("{date} {time}"),
    }
}
