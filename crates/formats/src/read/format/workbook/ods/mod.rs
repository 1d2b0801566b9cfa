//! OpenDocument spreadsheets, streamed a row at a time. calamine would hold every sheet as a full
//! rectangle, with each repeated row written out, and it does not tell which cells are merged.

mod cells;

use super::xml::{Xml, failure};
use super::{Book, MOST_ROWS, Tab, Visit};
use crate::read::format::archive::{Archive, encrypted_workbook};
use crate::read::format::streams::Limited;
use crate::read::format::{Format, Input, unreadable};
use basketry_base::budget::{Buffer, Reservation, Work};
use basketry_base::error::{Code, Error, Result};
use calamine::Dimensions;
use cells::{CellRun, OUTSIDE, attribute, count, read_row};
use foldhash::HashSet;
use quick_xml::events::Event;
use std::io::Read;

/// Elements nest this deep only within a row.
const SHALLOW: usize = 16;

enum Content<'a> {
    Sheet(Tab),
    /// A row that is not empty, with its position and how many equal rows it stands for.
    Row(u32, u32, &'a [CellRun]),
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
                Content::Sheet(tab) => {
                    memory.grow(tab.name.len() + 128)?;
                    tabs.push(tab);
                    sizes.push(0);
                }
                Content::Row(row, _, runs) if let Some(size) = sizes.last_mut() => {
                    *size += runs.len();
                    for run in runs.iter().filter(|run| run.rows_spanned > 1) {
                        let end = (row.saturating_add(run.rows_spanned - 1), run.column);
                        merges.push((tabs.len() - 1, Dimensions { start: (row, run.column), end }))?;
                    }
                }
                Content::Row(..) => {}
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
                Content::Sheet(_) => begun += 1,
                Content::Row(first, repeats, runs) if begun == tab + 1 => {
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
                Content::Row(..) => {}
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
    mut visit: impl FnMut(Content) -> Result<bool>,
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
                visit(Content::Sheet(Tab {
                    name: attribute(&element, "name")?.unwrap_or_default(),
                    is_shown,
                }))?
            }
            "table-row" => {
                let (first, repeats) = (row, count(&element, "number-rows-repeated")?);
                let runs = read_row(&mut xml)?;
                (row, depth) = (row.saturating_add(repeats), depth - 1);
                if row > MOST_ROWS && !runs.is_empty() {
                    return Err(damaged(OUTSIDE));
                }
                runs.is_empty() || visit(Content::Row(first, repeats, &runs))?
            }
            _ => true,
        };
        if !goes_on {
            return Ok(());
        }
    }
}

fn broken(error: quick_xml::Error) -> Error {
    failure(Format::Ods, error)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Ods.damaged(cause)
}
