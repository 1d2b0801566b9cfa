//! Which format a file is in, or what it is instead, from its first bytes.

use super::{Format, Input, arff, arrow, json, spmf};
use crate::read::options::Options;
use basketry_base::error::{Code, Error, Result};

const REPACK: &str = "Unpack it, and send it plain or packed with gzip, zstd or zip.";
const EXPORT: &str = "Export the table as CSV, xlsx or Parquet.";
const NO_TABLE: &str = "Send the data file itself, not a page that shows it.";

/// Binary files that are not read: where their mark is, the mark, what they are, and a hint.
const FOREIGN: &[(usize, &[u8], &str, &str)] = &[
    (4, b"1AY&SY", "packed with bzip2", REPACK),
    (0, b"\xFD7zXZ\0", "packed with xz", REPACK),
    (0, b"\x5D\0\0", "packed with lzma", REPACK),
    (0, b"\x04\x22\x4D\x18", "packed with lz4", REPACK),
    (0, b"\xFF\x06\0\0sNaPpY", "packed with snappy", REPACK),
    (0, b"\x1F\x9D", "packed with compress (.Z)", REPACK),
    (0, b"\x1F\x8B", "packed twice, with gzip inside", REPACK),
    (0, b"\x28\xB5\x2F\xFD", "packed twice, with zstd inside", REPACK),
    (0, b"7z\xBC\xAF\x27\x1C", "a 7z archive", REPACK),
    (0, b"Rar!\x1A\x07", "a rar archive", REPACK),
    (0, b"PK\x07\x08", "a part of a split zip archive", REPACK),
    (257, b"ustar\0", "a tar archive", REPACK),
    (257, b"ustar  \0", "a tar archive", REPACK),
    (0, b"%PDF-", "a PDF document", EXPORT),
    (0, b"{\\rtf", "an RTF document", EXPORT),
    (0, b"\x89PNG", "a PNG image", EXPORT),
    (0, b"\xFF\xD8\xFF", "a JPEG image", EXPORT),
    (0, b"GIF87a", "a GIF image", EXPORT),
    (0, b"GIF89a", "a GIF image", EXPORT),
    (0, b"II*\0", "a TIFF image", EXPORT),
    (0, b"MM\0*", "a TIFF image", EXPORT),
    (8, b"WEBPVP8", "a WebP image", EXPORT),
    (0, b"SQLite format 3\0", "an SQLite database", EXPORT),
    (8, b"DUCK\x40\0", "a DuckDB database", EXPORT),
    (4, b"Standard Jet DB", "an Access database", EXPORT),
    (4, b"Standard ACE DB", "an Access database", EXPORT),
    (0, b"PGDMP\x01", "a PostgreSQL dump", EXPORT),
    (0, b"Obj\x01", "an Avro file", EXPORT),
    (0, b"ORC\x11", "an ORC file", EXPORT),
    (0, b"ORC\0", "an ORC file", EXPORT),
    (0, b"PARE\x15", "encrypted Parquet", "Save it with no encryption."),
    (0, b"FEA1\0", "Feather of version 1", "Save it as Feather of version 2, which is Arrow."),
    (0, b"\x89HDF", "an HDF5 file", EXPORT),
    (0, b"\x93NUMPY", "a NumPy array", EXPORT),
    (0, b"\x80\x04\x95", "a Python pickle", EXPORT),
    (0, b"\x80\x05\x95", "a Python pickle", EXPORT),
    (0, b"X\n\0\0\0", "an RDS file of R", EXPORT),
    (0, b"RDX2\n", "an RData file of R", EXPORT),
    (0, b"RDX3\n", "an RData file of R", EXPORT),
    (0, b"$FL2@", "an SPSS file", EXPORT),
    (0, b"<stata_dta>", "a Stata file", EXPORT),
];

impl Format {
    /// The format that the first bytes show.
    pub fn of(input: &Input, options: &Options) -> Result<Self> {
        let (magic, head) = (input.magic(), input.head());
        let is_markup = |tag: &str| {
            head.trim_ascii_start()
                .get(..tag.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
        };
        let foreign =
            FOREIGN.iter().find(|(at, mark, ..)| magic.get(*at..).is_some_and(|it| it.starts_with(mark)));
        match magic {
            _ if let Some(workbook) = input.workbook => Ok(workbook),
            [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() || head.contains(&0) => {
                Ok(Self::Parquet)
            }
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Ok(Self::Xls),
            _ if magic.starts_with(arrow::FILE_MAGIC) && magic.contains(&0) => Ok(Self::Arrow),
            _ if magic.starts_with(&arrow::MESSAGE_MAGIC) => Ok(Self::Arrow),
            // A mark with zeros can be a letter of UTF-16, in which case the text has none.
            _ if let Some((_, mark, what, hint)) = foreign
                && (!mark.contains(&0) || head.contains(&0)) =>
            {
                Err(other(what, hint))
            }
            _ if head.contains(&0) => Err(with_zeros(magic)),
            _ if ["<?xml", "<!doctype", "<html", "<table", "```"].into_iter().any(is_markup) => {
                Err(other("HTML, XML or Markdown", NO_TABLE))
            }
            _ if json::is_json(head) && (options.delimiter.is_none() || head.contains(&b'"')) => {
                Ok(Self::Json)
            }
            _ if arff::is_arff(head) => Ok(Self::Arff),
            _ if spmf::is_spmf(head, options) => Ok(Self::Spmf),
            _ => Ok(Self::Delimited),
        }
    }
}

/// In UTF-16, every other byte of a line end, a separator or a digit is zero.
fn with_zeros(magic: &[u8]) -> Error {
    let looks_like = |decode: fn([u8; 2]) -> u16| {
        let units = || magic.as_chunks().0.iter().map(|&pair| decode(pair));
        units().all(|unit| unit >= 0x20 || matches!(unit, 9 | 10 | 13))
            && 8 * units().filter(|&unit| unit < 0x80).count() > magic.len() / 2
    };
    let encodings =
        [("utf-16le", looks_like(u16::from_le_bytes)), ("utf-16be", looks_like(u16::from_be_bytes))];
    match encodings.into_iter().find(|(_, is_likely)| *is_likely) {
        Some((name, _)) => {
            other("likely UTF-16 with no byte-order mark", &format!("Pass `encoding={name}`."))
        }
        None if magic.starts_with(b"\xFF\xFE\0\0") || magic.starts_with(b"\0\0\xFE\xFF") => {
            other("UTF-32", "Save it as UTF-8.")
        }
        None => other("binary, and in no format that can be read: it has zero bytes", EXPORT),
    }
}

fn other(what: &str, hint: &str) -> Error {
    Code::UnreadableData.because(format!("The data is {what}")).hint(hint)
}
