//! Zip archives: the workbooks that are one, and files of data that are packed together.

use super::{Format, unreadable};
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::{Code, Error, Result};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use zip::ZipArchive;
use zip::result::ZipError;

/// The most that is read to find the list of files, which is enough for some 20,000.
const MOST_LISTING: usize = 2 << 20;
/// In memory, in this reader and in a workbook's, the list is up to this many times its size in the file.
const GROWTH: usize = 16;

pub struct Archive {
    zip: ZipArchive<Metered>,
    /// Each file's name, in the archive's order.
    pub names: Vec<String>,
    memory: Reservation,
}

impl Archive {
    pub fn open(file: File, work: &Work) -> Result<Self> {
        let listing = MOST_LISTING.min(file.metadata().map_err(unreadable)?.len() as usize);
        let mut memory = work.account().reserve(GROWTH * listing / 2)?;
        let allowance = Arc::new(AtomicUsize::new(MOST_LISTING));
        let zip = ZipArchive::new(Metered { file: BufReader::new(file), allowance: allowance.clone() });
        let left = allowance.swap(usize::MAX, Relaxed);
        let zip = zip.map_err(|error| {
            if left == 0 {
                damaged("its list of files is missing, or longer than 2 MiB")
            } else {
                damaged(error)
            }
        })?;
        memory.resize(GROWTH * (MOST_LISTING - left))?;
        let name = |raw: &[u8]| String::from_utf8_lossy(raw).replace('\\', "/");
        Ok(Self { names: zip.file_names_raw().map(name).collect(), zip, memory })
    }

    /// The memory that the list of files takes.
    pub fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// The kind of workbook that this is, if it is one. Any other document is refused.
    pub fn workbook(&self) -> Result<Option<Format>> {
        let has = |name: &str| self.names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let has_in_folder = |name: &str| self.names.iter().any(|known| known.to_lowercase().ends_with(name));
        let other = match () {
            () if has("word/document.xml") => "a Word document",
            () if has("ppt/presentation.xml") => "a PowerPoint presentation",
            () if has("index/document.iwa") => "a document of Apple's Numbers or Pages",
            () if has("encrypted-package") => return Err(encrypted_workbook()),
            () if has("content.xml") => return Ok(Some(Format::Ods)),
            () if has_in_folder("/workbook.bin") => return Ok(Some(Format::Xlsb)),
            () if has("_rels/.rels") || has_in_folder("/workbook.xml") => return Ok(Some(Format::Xlsx)),
            () => return Ok(None),
        };
        Err(Code::UnreadableData
            .because(format!("The data is {other}"))
            .hint("Export the table as xlsx or CSV."))
    }

    /// The files that hold data, in the order of their names. They must be of one kind.
    pub fn members(&self) -> Result<Vec<usize>> {
        let is_data = |&index: &usize| {
            !is_junk(&self.names[index]) && self.zip.by_index_data(index).is_ok_and(|entry| entry.size() > 0)
        };
        let mut members: Vec<_> = (0..self.names.len()).filter(is_data).collect();
        members.sort_by_key(|&index| &self.names[index]);
        let name = |index: usize| &self.names[index];
        let extension =
            |index| std::path::Path::new(name(index)).extension().map(|it| it.to_ascii_lowercase());
        let &first =
            members.first().ok_or_else(|| Code::EmptyDataset.because("The zip archive has no data files"))?;
        match members.iter().find(|&&other| extension(other) != extension(first)) {
            Some(&other) => Err(unlike(name(first), name(other), "are different kinds of file")),
            None => Ok(members),
        }
    }

    /// The unpacked bytes of a file.
    pub fn read(&mut self, index: usize) -> Result<impl Read> {
        let name = &self.names[index];
        let refusal =
            |what: &str| Code::UnreadableData.because(format!("{name:.200?} in the zip archive is {what}"));
        self.zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                refusal("encrypted").hint("Zip it with no password.")
            }
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                refusal("packed with a method other than deflate")
                    .hint("Unpack it, and send it plain or with gzip.")
            }
            _ => damaged(error),
        })
    }
}

/// What systems and tools put into a folder beside its data.
fn is_junk(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    path.split('/').any(|part| part == "__MACOSX" || part.starts_with('.') && !matches!(part, "." | ".."))
        || name.starts_with("~$")
        || ["thumbs.db", "desktop.ini", "_success", "_metadata", "_common_metadata"].contains(&&*name)
        || ["", "readme", "license", "licence"].contains(&stem)
}

pub fn unlike(first: &str, other: &str, how: &str) -> Error {
    Code::UnreadableData
        .because(format!("{first:.200?} and {other:.200?} in the zip archive {how}"))
        .hint("Zip only files with the same columns, or send one of them.")
}

pub fn encrypted_workbook() -> Error {
    Code::UnreadableData
        .because("The data is an encrypted workbook, protected by a password")
        .hint("Save it with no password.")
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    super::damaged("a zip archive or a workbook", cause)
}

/// A file that ends once an allowance of bytes has been read from it.
struct Metered {
    file: BufReader<File>,
    allowance: Arc<AtomicUsize>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.allowance.load(Relaxed));
        self.file.read(&mut buffer[..most]).inspect(|&read| _ = self.allowance.fetch_sub(read, Relaxed))
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
