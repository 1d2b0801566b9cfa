//! What calamine will hold of an xlsx or xlsb workbook: all shared strings, styles and names, and one cell
//! of a sheet. The sizes that an archive declares may be false, so every part is unpacked and gone through.

use super::xml::{Xml, failure};
use crate::read::format::archive::Archive;
use crate::read::format::streams::Limited;
use crate::read::format::{Format, Input, unreadable};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::Result;
use quick_xml::events::Event;
use std::io::{self, BufReader, Read};

/// The starts of the names of the parts that are held whole, beside the lists of relations.
const HELD: [&str; 5] = ["sharedstrings", "styles", "workbook", "theme", "externallink"];

/// The depth of a cell in a sheet. Whatever lies much deeper makes a parser remember its open elements.
const SHALLOW: usize = 8;

#[derive(Default)]
struct Needs {
    held: usize,
    /// For the cell or the record that is being read.
    passing: usize,
    /// How often a piece of a held part is copied, as each style copies its font's name, and the longest one.
    copies: usize,
    longest_piece: usize,
    merges: usize,
}

impl Needs {
    fn bytes(&self) -> usize {
        let copied = self.copies.saturating_mul(self.longest_piece);
        copied.saturating_add(self.held + self.passing + 64 * self.merges)
    }
}

/// Also says whether any sheet has merged cells.
pub fn reserve(format: Format, input: &Input) -> Result<(Reservation, bool)> {
    let Input { max_bytes, work, .. } = *input;
    let mut archive = Archive::open(input.seekable()?, work)?;
    let (mut needs, mut unpacked) = (Needs::default(), 0);
    for index in 0..archive.names.len() {
        let path = archive.names[index].to_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_held = name.ends_with(".rels") || HELD.iter().any(|held| name.contains(held));
        let mut part = Limited { bytes: archive.read(index)?, read: unpacked, max_bytes, work };
        if format == Format::Xlsx || name.ends_with(".rels") {
            measure_xml(&mut part, is_held, &mut needs, format, work)?;
        } else if is_held && !name.ends_with(".xml")
            || path.contains("sheets/") && !name.starts_with("binaryindex")
        {
            measure_records(BufReader::new(&mut part), is_held, &mut needs)?;
        }
        io::copy(&mut part, &mut io::sink()).map_err(unreadable)?;
        unpacked = part.read;
        work.account().reserve(needs.bytes())?;
    }
    Ok((work.account().reserve(needs.bytes() + archive.bytes())?, needs.merges > 0))
}

/// Any part may be named as a sheet, so each is tried as XML. A picture fails at once, as it would later.
fn measure_xml(part: impl Read, is_held: bool, needs: &mut Needs, format: Format, work: &Work) -> Result<()> {
    let mut xml = Xml::new(part, work);
    let (mut depth, mut cell_depth, mut position) = (0_usize, None, 0);
    loop {
        let (mut held, mut is_tag) = (0, false);
        match xml.next() {
            Ok(Event::Start(element)) => {
                (depth, is_tag) = (depth + 1, true);
                match element.local_name().as_ref() {
                    "c" => cell_depth = cell_depth.or(Some(depth)),
                    "mergeCell" => needs.merges += 1,
                    "t" | "r" => {}
                    "si" => held = 64,
                    "xf" | "sheet" => (held, needs.copies) = (1024, needs.copies + usize::from(is_held)),
                    _ => held = 256,
                }
            }
            Ok(Event::End(_)) => {
                cell_depth = cell_depth.filter(|&of_cell| of_cell < depth);
                depth = depth.saturating_sub(1);
            }
            Ok(Event::Eof) => break,
            Ok(_) => {}
            Err(error @ quick_xml::Error::Io(_)) => return Err(failure(format, error)),
            // calamine goes on past end tags that do not match.
            Err(quick_xml::Error::IllFormed(_)) => {
                let rest = xml.hold_rest().map_err(unreadable)? as usize;
                needs.held += if is_held { 256 * rest } else { 0 };
                break;
            }
            Err(_) => break,
        }
        let len = (xml.position() - std::mem::replace(&mut position, xml.position())) as usize;
        if is_held {
            needs.held += held + if is_tag { len } else { 2 * len };
            needs.longest_piece = needs.longest_piece.max(if is_tag && depth > 1 { len } else { 0 });
        }
        if cell_depth.is_none() && depth <= SHALLOW {
            xml.release();
        }
    }
    needs.passing = needs.passing.max(xml.peak());
    Ok(())
}

/// A part of an xlsb workbook is records, each a type, a length and that many bytes.
fn measure_records(mut part: impl Read, is_held: bool, needs: &mut Needs) -> Result<()> {
    const NAME: usize = 0x27;
    const SHEET: usize = 0x9C;
    const MERGE: usize = 0xB0;
    const SHEET_REFERENCES: usize = 0x16A;
    while let (Some(kind), Some(len)) = (varint(&mut part, 2)?, varint(&mut part, 4)?) {
        if io::copy(&mut part.by_ref().take(len as u64), &mut io::sink()).map_err(unreadable)? < len as u64 {
            return Err(Format::Xlsb.damaged("a record is cut short"));
        }
        needs.passing = needs.passing.max(8 * len);
        needs.merges += usize::from(kind == MERGE);
        needs.held += if is_held { 64 + 2 * len } else { 0 };
        if is_held && matches!(kind, NAME | SHEET | SHEET_REFERENCES) {
            needs.copies += len / 4;
            needs.longest_piece =
                needs.longest_piece.max(if kind == SHEET_REFERENCES { 32 } else { 2 * len });
        }
    }
    Ok(())
}

fn varint(part: &mut impl Read, most_bytes: usize) -> Result<Option<usize>> {
    let (mut value, mut byte) = (0, [0]);
    for shift in (0..most_bytes).map(|index| 7 * index) {
        if part.read(&mut byte).map_err(unreadable)? == 0 {
            return Ok(None);
        }
        value |= usize::from(byte[0] & 0x7F) << shift;
        if byte[0] < 0x80 {
            break;
        }
    }
    Ok(Some(value))
}
