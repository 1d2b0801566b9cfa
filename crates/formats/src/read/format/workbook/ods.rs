//! OpenDocument spreadsheets, streamed a row at a time. calamine would hold every sheet as a full
//! rectangle, with each repeated row written out, and it does not tell which cells are merged.

use super::xml::{Xml, failure};
use super::{Book, MOST_COLUMNS, MOST_ROWS, Tab, Visit};
use crate::read::format::archive::{Archive, encrypted_workbook};
use crate::read::format::input::Limited;
use crate::read::format::{Format, Input, typed, unreadable};
use basketry_base::budget::{Buffer, Reservation, Work};
use basketry_base::error::{Code, Error, Result};
use calamine::Dimensions;
use foldhash::HashSet;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use std::io::Read;

/// Elements nest this deep only within a row.
const SHALLOW: usize = 16;

/// A filled cell, which may stand for several equal ones side by side.
struct Run {
    column: u32,
    repeats: u32,
    rows_spanned: u32,
    text: String,
}

enum Part<'a> {
    Sheet(Tab),
    /// A row that is not empty, with its position and how many equal rows it stands for.
    Row(u32, u32, &'a [Run]),
}

pub struct Ods {
    archive: Archive,
    max_bytes: u64,
    tabs: Vec<Tab>,
    /// For each sheet, how many runs it fills.
    sizes: Vec<usize>,
    /// Each with its sheet.
    merges: Buffer<(usize, Dimensions)>,
    _memory: Reservation,
}

impl Ods {
    pub fn open(input: &Input) -> Result<Self> {
        let Input { max_bytes, work, .. } = *input;
        let mut archive = Archive::open(input.seekable()?, work)?;
        if start_of(&mut archive, "META-INF/manifest.xml")?.contains("encryption-data") {
            return Err(encrypted_workbook());
        }
        if start_of(&mut archive, "mimetype")?
            .split_once("opendocument.")
            .is_some_and(|(_, kind)| !kind.starts_with("spreadsheet"))
        {
            let error =
                Code::UnreadableData.because("The data is an OpenDocument file, but not a spreadsheet");
            return Err(error.hint("Export the table as ods or CSV."));
        }
        let (mut tabs, mut sizes) = (Vec::new(), Vec::new());
        let (mut merges, mut memory) = (Buffer::new(work.account()), work.account().nothing());
        each_part(&mut archive, max_bytes, work, |part| {
            match part {
                Part::Sheet(tab) => {
                    memory.grow(tab.name.len() + 128)?;
                    tabs.push(tab);
                    sizes.push(0);
                }
                Part::Row(row, _, runs) if let Some(size) = sizes.last_mut() => {
                    *size += runs.len();
                    for run in runs.iter().filter(|run| run.rows_spanned > 1) {
                        let end = (row.saturating_add(run.rows_spanned - 1), run.column);
                        merges.push((tabs.len() - 1, Dimensions { start: (row, run.column), end }))?;
                    }
                }
                Part::Row(..) => {}
            }
            Ok(true)
        })?;
        Ok(Self { archive, max_bytes, tabs, sizes, merges, _memory: memory })
    }
}

impl Book for Ods {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn each_cell(&mut self, tab: usize, work: &Work, visit: Visit) -> Result<()> {
        let mut begun = 0;
        each_part(&mut self.archive, self.max_bytes, work, |part| {
            match part {
                Part::Sheet(_) => begun += 1,
                Part::Row(first, repeats, runs) if begun == tab + 1 => {
                    for (row, run) in
                        (first..first + repeats).flat_map(|row| runs.iter().map(move |run| (row, run)))
                    {
                        for column in run.column..run.column + run.repeats {
                            if !visit((row, column), &run.text)? {
                                return Ok(false);
                            }
                        }
                    }
                }
                Part::Row(..) => {}
            }
            Ok(begun <= tab + 1)
        })
    }

    fn merges(&mut self, tab: usize, work: &Work) -> Result<Buffer<Dimensions>> {
        Buffer::collect(
            work.account(),
            self.merges.iter().filter(|(of, _)| *of == tab).map(|&(_, merge)| merge),
        )
    }

    fn size(&mut self, tab: usize, most: usize, _: &Work) -> Result<usize> {
        Ok(self.sizes[tab].min(most))
    }
}

/// The start of a small file in the archive, or nothing if it has none of that name.
fn start_of(archive: &mut Archive, name: &str) -> Result<String> {
    let mut start = Vec::new();
    if let Some(index) = archive.names.iter().position(|known| known == name) {
        archive.read(index)?.take(64 << 10).read_to_end(&mut start).map_err(unreadable)?;
    }
    Ok(String::from_utf8_lossy(&start).into_owned())
}

/// Calls `visit` with each sheet and each of its rows, until it returns false.
fn each_part(
    archive: &mut Archive,
    max_bytes: u64,
    work: &Work,
    mut visit: impl FnMut(Part) -> Result<bool>,
) -> Result<()> {
    let index = archive.names.iter().position(|name| name.eq_ignore_ascii_case("content.xml")).unwrap_or(0);
    let mut xml = Xml::new(Limited { bytes: archive.read(index)?, read: 0, max_bytes, work }, work);
    let (mut hidden, mut style, mut memory) = (HashSet::default(), String::new(), work.account().nothing());
    let (mut row, mut depth) = (0_u32, 0_usize);
    loop {
        if depth <= SHALLOW {
            xml.release();
        }
        let element = match xml.next().map_err(broken)? {
            Event::Start(element) => element,
            Event::End(_) => {
                depth -= 1;
                continue;
            }
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err(damaged("it is cut short")),
            _ => continue,
        };
        depth += 1;
        let goes_on = match element.local_name().as_ref() {
            "style" => {
                style = attribute(&element, "name")?.unwrap_or_default();
                true
            }
            "table-properties" if attribute(&element, "display")?.as_deref() == Some("false") => {
                memory.grow(style.len() + 128)?;
                hidden.insert(std::mem::take(&mut style));
                true
            }
            "table" => {
                row = 0;
                let is_shown =
                    attribute(&element, "style-name")?.is_none_or(|style| !hidden.contains(&style));
                visit(Part::Sheet(Tab { name: attribute(&element, "name")?.unwrap_or_default(), is_shown }))?
            }
            "table-row" => {
                let (first, repeats) = (row, count(&element, "number-rows-repeated")?);
                let runs = read_row(&mut xml)?;
                (row, depth) = (row.saturating_add(repeats), depth - 1);
                if row > MOST_ROWS && !runs.is_empty() {
                    return Err(damaged(OUTSIDE));
                }
                runs.is_empty() || visit(Part::Row(first, repeats, &runs))?
            }
            _ => true,
        };
        if !goes_on {
            return Ok(());
        }
    }
}

const OUTSIDE: &str = "a cell is outside the sheet";

/// Reads up to the end of the row that has just begun.
fn read_row(xml: &mut Xml<impl Read>) -> Result<Vec<Run>> {
    let (mut runs, mut column) = (Vec::new(), 0_u32);
    loop {
        let cell = match xml.next().map_err(broken)? {
            Event::Start(cell) => cell,
            Event::End(_) | Event::Eof => return Ok(runs),
            _ => continue,
        };
        let (repeats, rows_spanned) =
            (count(&cell, "number-columns-repeated")?, count(&cell, "number-rows-spanned")?);
        let (value, is_covered) = (typed_value(&cell)?, cell.local_name().as_ref() != "table-cell");
        let text = value.unwrap_or(read_text(xml)?);
        let first = column;
        column = first.saturating_add(repeats);
        if !text.is_empty() && !is_covered {
            if column > MOST_COLUMNS {
                return Err(damaged(OUTSIDE));
            }
            runs.push(Run { column: first, repeats, rows_spanned, text });
        }
    }
}

/// The value of a cell that is no text. What the cell shows is rounded, and spelled for a locale.
fn typed_value(cell: &BytesStart) -> Result<Option<String>> {
    for attribute in cell.attributes().with_checks(false) {
        let attribute = attribute.map_err(damaged)?;
        let value = &*attribute.value;
        return Ok(Some(match attribute.key.local_name().as_ref() {
            "value" => typed::without_exponent(value).into_owned(),
            "date-value" => value.replace('T', " "),
            "boolean-value" => value.to_owned(),
            "time-value" => {
                let since_midnight = value.parse::<jiff::SignedDuration>().ok();
                let time = since_midnight.and_then(|since| jiff::civil::Time::MIN.checked_add(since).ok());
                time.map_or(value.to_owned(), |time| time.to_string())
            }
            _ => continue,
        }));
    }
    Ok(None)
}

/// Reads up to the end of the cell that has just begun. Only its own paragraphs count, not a comment's.
fn read_text(xml: &mut Xml<impl Read>) -> Result<String> {
    let (mut text, mut depth, mut is_in_paragraph) = (String::new(), 0, false);
    loop {
        match xml.next().map_err(broken)? {
            Event::Start(element) => {
                depth += 1;
                let name = element.local_name();
                is_in_paragraph = if depth == 1 { name.as_ref() == "p" } else { is_in_paragraph };
                match name.as_ref() {
                    _ if !is_in_paragraph => {}
                    "p" | "line-break" if !text.is_empty() => text.push('\n'),
                    "s" => text.extend((0..count(&element, "c")?.min(MOST_SPACES)).map(|_| ' ')),
                    "tab" => text.push('\t'),
                    _ => {}
                }
            }
            Event::End(_) if depth > 0 => {
                (depth, is_in_paragraph) = (depth - 1, is_in_paragraph && depth > 1)
            }
            Event::End(_) | Event::Eof => return Ok(text),
            Event::Text(more) if is_in_paragraph => text.push_str(&more.xml10_content()),
            Event::CData(more) if is_in_paragraph => text.push_str(&more.xml10_content()),
            Event::GeneralRef(name) if is_in_paragraph => {
                text.push_str(
                    &quick_xml::escape::unescape(&format!("&{};", name.xml10_content())).map_err(damaged)?,
                );
            }
            _ => {}
        }
    }
}

/// A longer run of spaces is cut to this, so that a cell's text is never much longer than its XML.
const MOST_SPACES: u32 = 32;

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(damaged)?;
        if attribute.key.local_name().as_ref() == name {
            return Ok(Some(
                attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into_owned(),
            ));
        }
    }
    Ok(None)
}

/// An attribute that counts something, and is 1 if it is left out.
fn count(element: &BytesStart, name: &str) -> Result<u32> {
    attribute(element, name)?
        .map_or(Ok(1), |count| count.parse().map(|count: u32| count.max(1)).map_err(damaged))
}

fn broken(error: quick_xml::Error) -> Error {
    failure(Format::Ods, error)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Ods.damaged(cause)
}
