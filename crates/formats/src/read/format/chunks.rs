//! Text in pieces that end where a record does.

use super::crew::Chunk;
use super::flaw;
use super::input::Input;
use super::masks::{self, Quotes};
use super::streams::Text;
use crate::read::block::{Block, line_ends, line_of};
use crate::read::limits;
use basketry_base::budget::Buffer;
use basketry_base::error::{Error, Result};
use memchr::{memchr, memchr_iter, memrchr};
use std::convert::Infallible;

pub struct Chunks<'a> {
    text: Text<'a>,
    /// The delimiter of a format in which quotes can hide a line end.
    quoting: Option<u8>,
    /// What was read beyond the last chunk.
    carry: Buffer<u8>,
    skip: usize,
    lines: usize,
    is_end: bool,
}

impl<'a> Chunks<'a> {
    pub fn new(input: &Input<'a>, quoting: Option<u8>, skip: usize) -> Result<Self> {
        let carry = Buffer::new(input.work.account());
        Ok(Self { text: input.text()?, quoting, carry, skip, lines: 0, is_end: false })
    }

    /// Replaces `chunk` with the next whole records, and returns how many lines come before them.
    pub fn next(&mut self, chunk: &mut Buffer<u8>) -> Result<Option<usize>> {
        chunk.clear();
        chunk.extend_from_slice(&self.carry)?;
        self.carry.clear();
        while !self.is_end {
            // Doubling keeps the search for a long record's end linear.
            let more = chunk.len().min(limits::ROW_BYTES.saturating_sub(chunk.len())).max(Block::BYTES);
            self.is_end = self.text.fill(chunk, more)?;
            if self.is_end && !chunk.ends_with(b"\n") {
                chunk.push(b'\n')?;
            }
            self.skip_lines(chunk);
            let end = self.last_record_end(chunk)?;
            if end > 0 {
                self.carry.extend_from_slice(&chunk[end..])?;
                chunk.truncate(end);
                let before = self.lines;
                self.lines += memchr_iter(chunk[end - 1], chunk).count();
                return Ok(Some(before));
            }
            if chunk.len() > limits::ROW_BYTES {
                return Err(too_long(self.lines));
            }
        }
        Ok(None)
    }

    fn skip_lines(&mut self, chunk: &mut Buffer<u8>) {
        if let Some((last, end)) = line_ends(chunk).take(self.skip).enumerate().last() {
            (self.skip, self.lines) = (self.skip - (last + 1), self.lines + last + 1);
            chunk.copy_within(end.., 0);
            chunk.truncate(chunk.len() - end);
        }
    }

    /// The position after the last line end that is outside quotes, or 0.
    fn last_record_end(&self, text: &[u8]) -> Result<usize> {
        let Some(delimiter) = self.quoting.filter(|_| self.skip == 0 && memchr(b'"', text).is_some()) else {
            return Ok(last_line_end(text, 0, text.len()).unwrap_or(0));
        };
        // A final `\r` may be half of a line end.
        let (whole, mut end) = (text.strip_suffix(b"\r").unwrap_or(text), 0);
        let Ok(quotes) = masks::scan::<true, Infallible>(whole, delimiter, |offset, masks| {
            end = if masks.line_ends == 0 {
                end
            } else {
                offset + 64 - masks.line_ends.leading_zeros() as usize
            };
            Ok(())
        });
        let may_be_flawed =
            quotes == Quotes::Irregular || quotes == Quotes::Open && (self.is_end || end == 0);
        if may_be_flawed { self.follow_quotes(text, delimiter) } else { Ok(end) }
    }

    /// [`Self::last_record_end`], one quote at a time.
    fn follow_quotes(&self, text: &[u8], delimiter: u8) -> Result<usize> {
        let (mut end, mut from) = (0, 0);
        while let Some(open) = opening_quote(text, from, delimiter) {
            end = last_line_end(text, from, open).unwrap_or(end);
            let unclosed = || {
                flaw(self.lines + line_of(text, open), "opens a quote that is never closed")
                    .hint("Close the quote. A name that starts with one is written like \"\"\"Big\"\" mug\".")
            };
            let Some(close) = closing_quote(text, open) else {
                let is_hopeless = self.is_end || end == 0 && text.len() > limits::ROW_BYTES;
                return if is_hopeless { Err(unclosed()) } else { Ok(end) };
            };
            // A stray quote is "closed" by the next one in the file, which then ends no cell.
            let next = text[close + 1..].iter().find(|&&byte| byte != b' ' || byte == delimiter);
            let ends_cell = next.is_none_or(|byte| [delimiter, b'\n', b'\r'].contains(byte));
            if !ends_cell && line_ends(&text[open..=close]).next().is_some() {
                return Err(unclosed());
            }
            from = close + 1;
        }
        Ok(last_line_end(text, from, text.len()).unwrap_or(end))
    }
}

/// Calls `visit` with each trimmed line, and how many come before it. Both return whether to go on.
pub fn each_line(chunk: &Chunk, mut visit: impl FnMut(usize, &str) -> Result<bool>) -> Result<bool> {
    let (text, mut start) = (checked(&chunk.text, chunk.lines)?, 0);
    for (index, end) in line_ends(&chunk.text).chain(text.ends_with('\r').then_some(text.len())).enumerate() {
        if !visit(chunk.lines + index, text[std::mem::replace(&mut start, end)..end].trim())? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The position after the last line end between `from` and `to`.
fn last_line_end(text: &[u8], from: usize, to: usize) -> Option<usize> {
    let bare_return = || memrchr(b'\r', &text[from..to]).filter(|at| from + at + 1 < text.len());
    memrchr(b'\n', &text[from..to]).or_else(bare_return).map(|at| from + at + 1)
}

/// The next quote that starts a cell. Any other, as in `12" pizza`, is part of a name.
#[inline]
pub fn opening_quote(text: &[u8], mut from: usize, delimiter: u8) -> Option<usize> {
    loop {
        let at = from + memchr(b'"', &text[from..])?;
        let before = text[..at].iter().rfind(|&&byte| byte != b' ' || byte == delimiter);
        if before.is_none_or(|byte| [delimiter, b'\n', b'\r'].contains(byte)) {
            return Some(at);
        }
        from = at + 1;
    }
}

#[inline]
fn closing_quote(text: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let at = from + memchr(b'"', &text[from..])?;
        if *text.get(at + 1)? != b'"' {
            return Some(at);
        }
        from = at + 2;
    }
}

/// `text`, which follows `before` lines, if it was in the encoding that it was read as.
pub fn checked(text: &[u8], before: usize) -> Result<&str> {
    str::from_utf8(text).map_err(|error| {
        flaw(before + line_of(text, error.valid_up_to()), "has bytes that are not in the expected encoding")
            .hint(
                "Save it as UTF-8, or name its encoding: `encoding=windows-1252` (Western European), \
                 `windows-1250` (Central European), `windows-1251` or `koi8-r` (Cyrillic), `gbk` or `big5` \
                 (Chinese), `shift_jis` (Japanese), `euc-kr` (Korean) and others.",
            )
    })
}

pub fn too_long(before: usize) -> Error {
    flaw(before, format!("starts a row of more than {} MiB", limits::ROW_BYTES >> 20))
        .hint("`curl -d` strips line ends; use `--data-binary`.")
}
