//! The cells of one row of an OpenDocument sheet.

use super::{broken, damaged};
use crate::read::format::typed;
use crate::read::format::workbook::MOST_COLUMNS;
use crate::read::format::workbook::xml::Xml;
use basketry_base::error::Result;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use std::io::Read;

/// A filled cell, which may stand for several equal ones side by side.
pub struct CellRun {
    pub column: u32,
    pub repeats: u32,
    pub rows_spanned: u32,
    pub text: String,
}

pub const OUTSIDE: &str = "a cell is outside the sheet";

/// Reads up to the end of the row that has just begun.
pub fn read_row(xml: &mut Xml<impl Read>) -> Result<Vec<CellRun>> {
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
            runs.push(CellRun { column: first, repeats, rows_spanned, text });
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

pub fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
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
pub fn count(element: &BytesStart, name: &str) -> Result<u32> {
    attribute(element, name)?
        .map_or(Ok(1), |count| count.parse().map(|count: u32| count.max(1)).map_err(damaged))
}
