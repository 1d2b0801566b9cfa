//! A file's bytes, unpacked, limited and decoded.

use super::archive::Archive;
use super::streams::{Limited, Text, Unpacked};
use super::{Format, unreadable};
use crate::read::block::line_ends;
use crate::read::limits;
use crate::read::options::Options;
use basketry_base::budget::{Buffer, Reservation, Work};
use basketry_base::error::{Code, Result};
use encoding_rs::{Encoding, UTF_8};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;

const HEAD_BYTES: usize = 32 << 10;
/// Enough for the mark of a tar archive, which lies furthest in.
const MAGIC_BYTES: u64 = 512;

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    None,
    Gzip,
    /// With a window of at most 2 to this power.
    Zstd(u32),
}

pub struct Input<'a> {
    file: Arc<File>,
    packing: Packing,
    encoding: &'static Encoding,
    byte_order_mark: usize,
    magic: Vec<u8>,
    head: Buffer<u8>,
    pub max_bytes: u64,
    pub work: &'a Work,
    /// The kind of workbook, if the file is one that is a zip archive.
    pub workbook: Option<Format>,
    /// Which of an archive's files this is, from 0.
    pub member: usize,
    /// The archive that this is the first file of, if it has others.
    pub siblings: Option<Members>,
    _window: Reservation,
}

/// The files of data in a zip archive.
pub struct Members {
    archive: Archive,
    indices: Vec<usize>,
    /// For each that has been unpacked, its size and that of all before it.
    totals: Vec<u64>,
}

impl Members {
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn name(&self, member: usize) -> &str {
        &self.archive.names[self.indices[member]]
    }

    /// Unpacks a file into a temporary one. Those before it must have been opened.
    pub fn open<'a>(
        &mut self,
        member: usize,
        options: &Options,
        max_bytes: u64,
        work: &'a Work,
    ) -> Result<Input<'a>> {
        self.totals.truncate(member);
        let before = self.totals.last().copied().unwrap_or(0);
        let mut bytes =
            Limited { bytes: self.archive.read(self.indices[member])?, read: before, max_bytes, work };
        let file = copy(&mut bytes)?;
        self.totals.push(bytes.read);
        match Input::open_file(file, options, max_bytes, work)? {
            (input, None) => Ok(Input { member, ..input }),
            (_, Some(_)) => Err(Code::UnreadableData
                .because("The zip archive holds another archive")
                .hint("Send the inner one.")),
        }
    }
}

impl<'a> Input<'a> {
    /// Of a zip archive of data files, this opens the first.
    pub fn open(file: &File, options: &Options, max_bytes: u64, work: &'a Work) -> Result<Self> {
        let archive = match Self::open_file(file.try_clone().map_err(unreadable)?, options, max_bytes, work)?
        {
            (input, None) => return Ok(input),
            (_, Some(archive)) => archive,
        };
        let mut members = Members { indices: archive.members()?, archive, totals: Vec::new() };
        let first = members.open(0, options, max_bytes, work)?;
        Ok(Self { siblings: Some(members).filter(|members| members.len() > 1), ..first })
    }

    /// Also returns the archive, if the file is one and no workbook.
    fn open_file(
        file: File,
        options: &Options,
        max_bytes: u64,
        work: &'a Work,
    ) -> Result<(Self, Option<Archive>)> {
        let input = Self::new(file, options, max_bytes, work)?;
        if !matches!(input.magic[..], [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]) {
            return Ok((input, None));
        }
        let file = Arc::new(input.seekable()?);
        let archive = Archive::open(file.try_clone().map_err(unreadable)?, work)?;
        let workbook = archive.workbook()?;
        let input =
            Self { file, packing: Packing::None, workbook, _window: work.account().nothing(), ..input };
        Ok((input, workbook.is_none().then_some(archive)))
    }

    fn new(file: File, options: &Options, max_bytes: u64, work: &'a Work) -> Result<Self> {
        let account = work.account();
        let packing = match magic(rewound(&file)?)?[..] {
            [0x1F, 0x8B, ..] => Packing::Gzip,
            // Only `zstd --long` and `--ultra` need the large window.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50, 0x2A, 0x4D, 0x18, ..] => {
                Packing::Zstd(if account.most() >= 1 << 30 { 27 } else { 23 })
            }
            _ => {
                limits::check_unpacked(file.metadata().map_err(unreadable)?.len(), max_bytes)?;
                Packing::None
            }
        };
        let mut input = Self {
            file: Arc::new(file),
            packing,
            encoding: UTF_8,
            byte_order_mark: 0,
            magic: Vec::new(),
            head: Buffer::new(account),
            max_bytes,
            work,
            workbook: None,
            member: 0,
            siblings: None,
            _window: account.reserve(if let Packing::Zstd(log) = packing { 1 << log } else { 0 })?,
        };
        input.magic = magic(input.unpacked()?)?;
        (input.encoding, input.byte_order_mark) =
            Encoding::for_bom(&input.magic).unwrap_or((options.encoding()?.unwrap_or(UTF_8), 0));
        input.text()?.fill(&mut input.head, HEAD_BYTES)?;
        Ok(input)
    }

    /// The first few unpacked bytes.
    pub fn magic(&self) -> &[u8] {
        &self.magic
    }

    /// The start of the text. It may end within a line, or within a character.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn is_all_in_head(&self) -> bool {
        self.head.len() < HEAD_BYTES
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.encoding
    }

    /// Whether this looks like what `curl -d @file` leaves of a file, which is all but its line ends.
    pub fn is_one_long_line(&self) -> Result<bool> {
        let has_lines = |text: &[u8]| line_ends(text.trim_ascii()).next().is_some();
        if self.is_all_in_head() || has_lines(&self.head) {
            let long = if self.head.ends_with(b"\n") { 4096 } else { 200 };
            return Ok(self.head.len() >= long && !has_lines(&self.head));
        }
        let (mut reader, mut text) = (self.text()?, Buffer::new(self.work.account()));
        loop {
            let more = text.len().max(HEAD_BYTES);
            let is_end = reader.fill(&mut text, more)?;
            if is_end || has_lines(&text) || text.len() >= limits::ROW_BYTES {
                return Ok(!has_lines(&text));
            }
        }
    }

    /// The text from its start, as UTF-8 that is yet to be checked.
    pub fn text(&self) -> Result<Text<'a>> {
        let mut bytes = self.unpacked()?;
        bytes.read_exact(&mut [0; 3][..self.byte_order_mark]).map_err(unreadable)?;
        Ok(Text::new(bytes, self.encoding))
    }

    /// The unpacked bytes, for a format that jumps about in them.
    pub fn seekable(&self) -> Result<File> {
        if self.packing == Packing::None {
            return rewound(&self.file)?.try_clone().map_err(unreadable);
        }
        copy(self.unpacked()?)
    }

    fn unpacked(&self) -> Result<Unpacked<'a>> {
        rewound(&self.file)?;
        let file = self.file.clone();
        let bytes: Box<dyn Read + Send> = match self.packing {
            Packing::None => Box::new(file),
            Packing::Gzip => Box::new(flate2::read::MultiGzDecoder::new(file)),
            Packing::Zstd(window) => {
                let mut decoder = zstd::Decoder::new(file).map_err(unreadable)?;
                decoder.window_log_max(window).map_err(unreadable)?;
                Box::new(decoder)
            }
        };
        Ok(Limited { bytes, read: 0, max_bytes: self.max_bytes, work: self.work })
    }
}

fn rewound(mut file: &File) -> Result<&File> {
    file.rewind().map_err(unreadable)?;
    Ok(file)
}

fn magic(bytes: impl Read) -> Result<Vec<u8>> {
    let mut magic = Vec::new();
    bytes.take(MAGIC_BYTES).read_to_end(&mut magic).map_err(unreadable)?;
    Ok(magic)
}

/// A temporary file with these bytes.
fn copy(mut bytes: impl Read) -> Result<File> {
    let mut copy = tempfile::tempfile().map_err(unreadable)?;
    io::copy(&mut bytes, &mut copy).map_err(unreadable)?;
    rewound(&copy)?;
    Ok(copy)
}
