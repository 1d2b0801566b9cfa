//! A file's bytes, unpacked, limited and decoded.

use crate::read::block::line_ends;
use crate::read::limits;
use crate::read::options::Options;
use basketry_base::budget::{Buffer, Reservation, Work};
use basketry_base::error::{Code, Error, Result};
use bytesize::ByteSize;
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

const HEAD_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    None,
    Gzip,
    /// With a window of at most 2 to this power.
    Zstd(u32),
}

pub struct Input<'a> {
    file: &'a File,
    packing: Packing,
    encoding: &'static Encoding,
    byte_order_mark: usize,
    magic: Vec<u8>,
    head: Buffer<u8>,
    pub max_bytes: u64,
    pub work: &'a Work,
    _window: Reservation,
}

impl<'a> Input<'a> {
    pub fn open(file: &'a File, options: &Options, max_bytes: u64, work: &'a Work) -> Result<Self> {
        let account = work.account();
        let packing = match magic(rewound(file)?)?[..] {
            [0x1F, 0x8B, ..] => Packing::Gzip,
            // Only `zstd --long` and `--ultra` need the large window.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50, 0x2A, 0x4D, 0x18, ..] => {
                Packing::Zstd(if account.most() >= 1 << 30 { 27 } else { 23 })
            }
            _ if file.metadata().map_err(unreadable)?.len() > max_bytes => return Err(too_large(max_bytes)),
            _ => Packing::None,
        };
        let mut input = Self {
            file,
            packing,
            encoding: UTF_8,
            byte_order_mark: 0,
            magic: Vec::new(),
            head: Buffer::new(account),
            max_bytes,
            work,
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
        if self.encoding == UTF_8 {
            return Ok(Text(Box::new(bytes)));
        }
        let decoder = Some(self.encoding.new_decoder_without_bom_handling());
        // The decoder needs room for a whole character, which the outer buffer guarantees.
        Ok(Text(Box::new(BufReader::new(Decoded { bytes: BufReader::new(bytes), decoder }))))
    }

    /// The unpacked bytes, for a format that jumps about in them.
    pub fn seekable(&self) -> Result<File> {
        if self.packing == Packing::None {
            return rewound(self.file)?.try_clone().map_err(unreadable);
        }
        let mut copy = tempfile::tempfile().map_err(unreadable)?;
        io::copy(&mut self.unpacked()?, &mut copy).map_err(unreadable)?;
        rewound(&copy)?;
        Ok(copy)
    }

    fn unpacked(&self) -> Result<Limited<'a>> {
        let file = rewound(self.file)?;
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

pub struct Text<'a>(Box<dyn Read + Send + 'a>);

impl Text<'_> {
    /// Appends `more` bytes to `text`, or fewer if they are the last, and says whether they were.
    pub fn fill(&mut self, text: &mut Buffer<u8>, more: usize) -> Result<bool> {
        let mut filled = text.len();
        text.resize(filled + more, 0)?;
        while filled < text.len() {
            match self.0.read(&mut text[filled..]).map_err(unreadable)? {
                0 => break,
                read => filled += read,
            }
        }
        let is_end = filled < text.len();
        text.truncate(filled);
        Ok(is_end)
    }
}

/// Fails past the upload limit, and when the work is stopped.
struct Limited<'a> {
    bytes: Box<dyn Read + Send + 'a>,
    read: u64,
    max_bytes: u64,
    work: &'a Work,
}

impl Read for Limited<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.work.check().map_err(io::Error::other)?;
        let read = self.bytes.read(buffer)?;
        self.read += read as u64;
        if self.read > self.max_bytes { Err(io::Error::other(too_large(self.max_bytes))) } else { Ok(read) }
    }
}

/// Decodes into UTF-8. A malformed sequence comes out as a byte that UTF-8 never has, so that the
/// one check of the text reports it with its line.
struct Decoded<'a> {
    bytes: BufReader<Limited<'a>>,
    decoder: Option<Decoder>,
}

impl Read for Decoded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let (bytes, room) = (self.bytes.fill_buf()?, buffer.len() - 1);
            let is_end = bytes.is_empty();
            let (result, read, mut written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut buffer[..room], is_end);
            self.bytes.consume(read);
            if let DecoderResult::Malformed(..) = result {
                buffer[written] = 0xFF;
                written += 1;
            }
            if is_end {
                self.decoder = None;
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}

fn rewound(mut file: &File) -> Result<&File> {
    file.rewind().map_err(unreadable)?;
    Ok(file)
}

fn magic(bytes: impl Read) -> Result<Vec<u8>> {
    let mut magic = Vec::new();
    bytes.take(8).read_to_end(&mut magic).map_err(unreadable)?;
    Ok(magic)
}

pub fn too_large(max_bytes: u64) -> Error {
    Code::TooLarge
        .because(format!("The data unpacks to more than the limit of {}", ByteSize(max_bytes)))
        .hint("Send less data, or raise --max-upload.")
}

fn unreadable(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::StorageFull => Code::StorageFull.because("There is no room to unpack the data"),
        _ => Code::UnreadableData
            .because(format!("The data cannot be read or unpacked: {error}"))
            .hint("Check that the file is whole, and send it with `curl --data-binary`."),
    })
}
