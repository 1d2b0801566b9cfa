//! A table as a workbook for people: the rows on one sheet, and the request on another.

use super::encoder::{EncodedRows, Pipe, TableEncoder, unwritable};
use super::survey::{Extent, MOST_CHARACTERS, SheetCell, survey};
use crate::write::summary::{entries, notes};
use crate::write::tabular::{ColumnBatch, ResultTable};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::params::Params;
use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError};
use serde_json::json;

/// Each row goes through the compressor and into the pipe when the next one begins.
pub struct WorkbookEncoder {
    workbook: Workbook,
    /// The number of the last row written, the header being 0.
    row: u32,
}

impl WorkbookEncoder {
    pub fn new(table: &ResultTable, request: Params, pipe: Pipe, work: &Work) -> Result<Self> {
        let extents = survey(table, work)?;
        begin(table, &extents, &request, pipe).map(|workbook| Self { workbook, row: 0 }).map_err(unwritable)
    }

    fn add_rows(&mut self, batch: &ColumnBatch) -> Result<(), XlsxError> {
        let sheet = self.workbook.worksheet_from_index(0)?;
        for row in 0..batch.len() {
            self.row += 1;
            for (column, datum) in (0..).zip(batch.row(row)) {
                match datum.into() {
                    SheetCell::Text(text) => sheet.write_string(self.row, column, text)?,
                    SheetCell::Number(number) => sheet.write_number(self.row, column, number)?,
                    SheetCell::Empty => continue,
                };
            }
        }
        Ok(())
    }
}

/// A sheet is one compressed stream, so other threads can do no more for it than fill batches.
impl EncodedRows for Vec<ColumnBatch> {
    fn add(&mut self, batch: ColumnBatch) -> Result<()> {
        self.push(batch);
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.iter().map(ColumnBatch::bytes).sum()
    }
}

impl TableEncoder for WorkbookEncoder {
    type Piece = Vec<ColumnBatch>;
    const BATCHES: usize = 1;

    fn new_piece(&self) -> Result<Self::Piece> {
        Ok(Vec::new())
    }

    fn append(&mut self, piece: Self::Piece) -> Result<()> {
        piece.iter().try_for_each(|batch| self.add_rows(batch)).map_err(unwritable)
    }

    fn finish(&mut self) -> Result<()> {
        self.workbook.save_to_writer_finish().map_err(unwritable)
    }

    /// The compressor's tables, and a buffer before it.
    fn bytes(&self) -> usize {
        256 << 10
    }
}

fn heading() -> Format {
    Format::new().set_bold().set_background_color("#E8EDF2").set_border_bottom(FormatBorder::Thin)
}

/// Everything but the rows.
fn begin(
    table: &ResultTable,
    extents: &[Extent],
    request: &Params,
    pipe: Pipe,
) -> Result<Workbook, XlsxError> {
    let mut workbook = Workbook::new();
    // A sheet of over 4 GiB needs zip's 64-bit sizes, which some programs do not read. A character takes at most 7 bytes.
    let most_row_bytes: usize = extents.iter().map(|extent| 100 + 7 * extent.longest()).sum();
    workbook.use_zip_large_file(u32::try_from(most_row_bytes.saturating_mul(table.len() + 1)).is_err());
    workbook.set_zip_compression_level(2).save_to_writer_start(pipe)?;

    let sheet = workbook.add_worksheet_with_streaming()?.set_name("Results")?;
    sheet.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?.set_landscape().set_print_fit_to_pages(1, 0);
    for (at, (column, extent)) in (0..).zip(table.columns().iter().zip(extents)) {
        let (format, width) = extent.look(column);
        sheet
            .set_column_width(at, width as f64)?
            .set_column_format(at, &Format::new().set_num_format(format))?;
    }
    sheet.autofilter(0, 0, table.len() as u32, extents.len() as u16 - 1)?;
    for (at, column) in (0..).zip(table.columns()) {
        // The indent keeps a name clear of the filter's button.
        let format = if column.holds.is_number() {
            heading().set_align(FormatAlign::Right).set_indent(2)
        } else {
            heading()
        };
        sheet.write_string_with_format(0, at, &column.name, &format)?;
    }
    describe(table, request, workbook.add_worksheet().set_name("Request")?)?;
    Ok(workbook)
}

/// Fills the second sheet: what was asked, what the service chose, and what it says of the result.
fn describe(table: &ResultTable, request: &Params, sheet: &mut Worksheet) -> Result<(), XlsxError> {
    let summary = table.summary();
    let asked = request.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let mut result = entries(&json!({"rows": table.len()}));
    result.extend(entries(summary));
    result.push(("made by".to_owned(), format!("Basketry {}", env!("CARGO_PKG_VERSION"))));
    let sections = [
        ("Request", asked),
        ("Defaults", entries(&summary["defaults"])),
        ("Result", result),
        ("Notes", notes(summary)),
    ];

    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    sheet.set_column_width(0, 26)?.set_column_width(1, 80)?.set_print_fit_to_pages(1, 0);
    let mut row = 0;
    for (title, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        sheet.write_row_with_format(row, 0, [title, ""], &heading())?;
        for (name, value) in entries {
            row += 1;
            // A value too long for one cell goes on in the next. A character may be two of Excel's.
            let characters = Vec::from_iter(value.chars());
            let cells = characters.chunks(MOST_CHARACTERS / 2).map(String::from_iter);
            sheet.write_row_with_format(row, 0, [name].into_iter().chain(cells), &text)?;
        }
        row += 2;
    }
    Ok(())
}
