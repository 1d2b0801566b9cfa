//! The readers that a file's bytes pass through.

use super::unreadable;
use crate::read::limits;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use encoding_rs::{Decoder, DecoderResult, Encoding};
use std::io::{self, BufRead, BufReader, Read};

pub struct Text<'a>(Box<dyn Read + Send + 'a>);

impl<'a> Text<'a> {
    pub fn new(bytes: Unpacked<'a>, encoding: &'static Encoding) -> Self {
        if encoding == encoding_rs::UTF_8 {
            return Self(Box::new(bytes));
        }
        let decoder = Some(encoding.new_decoder_without_bom_handling());
        // The decoder needs room for a whole character, which the outer buffer guarantees.
        Self(Box::new(BufReader::new(Decoded { bytes: BufReader::new(bytes), decoder })))
    }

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
pub struct Limited<'a, R> {
    pub bytes: R,
    pub read: u64,
    pub max_bytes: u64,
    pub work: &'a Work,
}

pub type Unpacked<'a> = Limited<'a, Box<dyn Read + Send>>;

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.work.check().map_err(io::Error::other)?;
        let read = self.bytes.read(buffer)?;
        self.read += read as u64;
        limits::check_unpacked(self.read, self.max_bytes).map_err(io::Error::other)?;
        Ok(read)
    }
}

/// Decodes into UTF-8. A malformed sequence comes out as a byte that UTF-8 never has, so that the
/// one check of the text reports it with its line.
struct Decoded<'a> {
    bytes: BufReader<Unpacked<'a>>,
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
