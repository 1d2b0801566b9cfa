//! What calamine will hold of an xls workbook: every sheet as a full rectangle, a copy of each cell's shared
//! string, and the text of each formula. The workbook is one stream of records, which this goes through.

use crate::read::format::Format;
use crate::read::format::archive::encrypted_workbook;
use basketry_base::budget::{Account, Buffer, Reservation, Work};
use basketry_base::error::{Code, Error, Result};
use std::fs::File;
use std::io::{BufReader, Read};

const FORMULA: usize = 0x06;
const END: usize = 0x0A;
const NAME: usize = 0x18;
const PASSWORD: usize = 0x2F;
const CONTINUE: usize = 0x3C;
const SHEET: usize = 0x85;
const NUMBERS: usize = 0xBD;
const STRINGS: usize = 0xFC;
const SHARED_STRING: usize = 0xFD;
const BEGIN: usize = 0x809;
/// The other records that fill one cell, and those of a formula that many cells share.
const VALUES: [usize; 5] = [0xD6, 0x203, 0x204, 0x205, 0x27E];
const SHARED_FORMULAS: [usize; 2] = [0x221, 0x4BC];

const CELL_BYTES: usize = size_of::<calamine::Data>();

pub fn reserve(file: &File, work: &Work) -> Result<Reservation> {
    let stream = stream(file, work.account())?;
    let (mut sheets, mut strings) = (Buffer::new(work.account()), Buffer::new(work.account()));
    let (mut records, mut longest_name, mut names) = (Records(&stream), 0, 0);
    while let Some((kind, data)) = records.next().filter(|&(kind, _)| kind != END) {
        match kind {
            PASSWORD => return Err(encrypted_workbook()),
            STRINGS => string_sizes(data, records.clone(), &mut strings)?,
            SHEET => {
                sheets.push(number(data, 0, 4))?;
                longest_name = longest_name.max(number(data, 6, 1));
            }
            NAME => (longest_name, names) = (longest_name.max(number(data, 3, 1)), names + 1),
            _ => {}
        }
    }
    let mut memory =
        work.account().reserve(4 * stream.len() + 64 * strings.len() + 1024 * (names + sheets.len()))?;
    for &start in sheets.iter() {
        work.check()?;
        let records = Records(stream.get(start..).unwrap_or_default());
        memory.grow(measure_sheet(records, &strings, longest_name))?;
    }
    Ok(memory)
}

fn stream(file: &File, account: &Account) -> Result<Buffer<u8>> {
    let len = file.metadata().map_err(damaged)?.len();
    let _tables = account.reserve(2 * len as usize)?;
    let mut container = cfb::CompoundFile::open(BufReader::new(file)).map_err(damaged)?;
    if container.is_stream("EncryptedPackage") {
        return Err(encrypted_workbook());
    }
    let Some(name) = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name)) else {
        let error = Code::UnreadableData.because("The data is an Office document, but not an xls workbook");
        return Err(error.hint("Export the table as xlsx or CSV."));
    };
    let mut stream = container.open_stream(name).map_err(damaged)?;
    if stream.len() > len {
        return Err(damaged("it is cut short"));
    }
    let mut bytes = Buffer::filled(account, 0, stream.len() as usize)?;
    stream.read_exact(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

fn measure_sheet(records: Records, strings: &[u32], longest_name: usize) -> usize {
    let (mut bytes, mut cells, mut rows, mut columns, mut depth) = (0, 0, 0, 0, 0);
    let (mut formulas, mut formula_bytes, mut longest_shared) = (0, 0, 0);
    for (index, (kind, data)) in records.enumerate() {
        bytes += 16 + 2 * data.len();
        let filled = match kind {
            // A chart within the sheet has a begin and an end of its own.
            BEGIN if index > 0 => {
                depth += 1;
                0
            }
            END if depth == 0 => break,
            END => {
                depth -= 1;
                0
            }
            NUMBERS => data.len() / 6,
            SHARED_STRING | FORMULA => 1,
            _ => usize::from(VALUES.contains(&kind)),
        };
        if kind == SHARED_STRING {
            // The sheet is copied whenever it is read.
            bytes += strings.get(number(data, 6, 4)).map_or(0, |&size| 2 * (size as usize + 16));
        } else if kind == FORMULA {
            (formulas, formula_bytes) = (formulas + 1, formula_bytes + data.len());
        } else if SHARED_FORMULAS.contains(&kind) {
            longest_shared = longest_shared.max(data.len());
        }
        if filled > 0 {
            cells += filled;
            (rows, columns) = (rows.max(number(data, 0, 2) + 1), columns.max(number(data, 2, 2) + filled));
        }
    }
    let rectangles = rows * columns * CELL_BYTES * (2 + usize::from(formulas > 0));
    // A few bytes of a formula can stand for a function's name, or for a sheet's.
    let formula_text = (formula_bytes + formulas * longest_shared) * (8 + longest_name / 2);
    bytes + 2 * cells * (CELL_BYTES + 8) + rectangles + formula_text
}

/// Appends the most bytes that each shared string takes as UTF-8. The table goes on in further records.
fn string_sizes(first: &[u8], mut more: Records, sizes: &mut Buffer<u32>) -> Result<()> {
    let mut more =
        std::iter::from_fn(|| more.next().filter(|&(kind, _)| kind == CONTINUE).map(|(_, data)| data)).fuse();
    let mut data = first.get(8..).unwrap_or_default();
    sizes.clear();
    loop {
        if data.is_empty() {
            let Some(next) = more.next() else { return Ok(()) };
            data = next;
            continue;
        }
        let (mut characters, mut flags) = (number(data, 0, 2), number(data, 2, 1));
        sizes.push(3 * characters as u32)?;
        let (runs_len, phonetics_len) = (flags >> 2 & 2, flags & 4);
        let mut trailer = 4 * number(data, 3, runs_len) + number(data, 3 + runs_len, phonetics_len);
        data = data.get(3 + runs_len + phonetics_len..).unwrap_or_default();
        loop {
            let width = 1 + (flags & 1);
            let here = characters.min(data.len() / width);
            (data, characters) = (&data[here * width..], characters - here);
            if characters == 0 {
                break;
            }
            // Each further record says anew whether characters are one byte wide or two.
            let Some((&next_flags, next)) = more.next().and_then(<[u8]>::split_first) else { return Ok(()) };
            (flags, data) = (next_flags.into(), next);
        }
        while trailer > data.len() {
            let Some(next) = more.next() else { return Ok(()) };
            (trailer, data) = (trailer - data.len(), next);
        }
        data = &data[trailer..];
    }
}

/// Each record's type and data.
#[derive(Clone)]
struct Records<'a>(&'a [u8]);

impl<'a> Iterator for Records<'a> {
    type Item = (usize, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let header = self.0.split_off(..4)?;
        Some((number(header, 0, 2), self.0.split_off(..number(header, 2, 2))?))
    }
}

/// The little-endian number in `len` bytes from `at` on.
fn number(data: &[u8], at: usize, len: usize) -> usize {
    data.iter().skip(at).take(len).rfold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Format::Xls.damaged(cause)
}
