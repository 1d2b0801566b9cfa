//! JSON text, a value at a time.

use crate::read::block::{Block, line_of};
use crate::read::format::chunks::{checked, too_long};
use crate::read::format::streams::Text;
use crate::read::format::{Input, flaw};
use crate::read::limits;
use basketry_base::budget::Buffer;
use basketry_base::error::{Error, Result};
use serde::de::IgnoredAny;
use std::ops::Range;

/// What Python writes for a number that JSON has no way to write.
const NON_NUMBERS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];

/// A window on the text, which holds at least the value that is being read.
pub struct JsonWindow<'a> {
    text: Text<'a>,
    window: Buffer<u8>,
    at: usize,
    /// How many lines have left the window.
    lines: usize,
    is_end: bool,
}

/// One record's valid JSON.
pub struct JsonRecord<'a> {
    pub json: &'a str,
    window: &'a JsonWindow<'a>,
    start: usize,
}

impl JsonRecord<'_> {
    /// An error that reads "Line 7 {complaint}".
    pub fn flaw(&self, complaint: &str) -> Error {
        flaw(self.window.line_of(self.start), complaint)
    }
}

impl<'a> JsonWindow<'a> {
    pub fn new(input: &Input<'a>) -> Result<Self> {
        Ok(Self {
            text: input.text()?,
            window: Buffer::new(input.work.account()),
            at: 0,
            lines: 0,
            is_end: false,
        })
    }

    /// Reads the next value.
    pub fn record(&mut self) -> Result<JsonRecord<'_>> {
        let range = self.value()?;
        let json = checked(&self.window[range.clone()], 0).or_else(|_| checked(&self.window, self.lines))?;
        Ok(JsonRecord { json, window: self, start: range.start })
    }

    /// A record that was put together from values before this point.
    pub fn built<'r>(&'r self, json: &'r [u8]) -> Result<JsonRecord<'r>> {
        Ok(JsonRecord { json: checked(json, 0)?, window: self, start: self.at })
    }

    /// Calls `visit` at each member of the list or object that comes next, with its key, which in a list is
    /// empty. It must read the value. Both return whether to go on.
    pub fn each_member(&mut self, mut visit: impl FnMut(&mut Self, &str) -> Result<bool>) -> Result<bool> {
        let is_object = self.take(b'{')?;
        if !is_object {
            self.expect(b'[')?;
        }
        let close = if is_object { b'}' } else { b']' };
        let mut has_more = self.peek()? != Some(close);
        while has_more {
            let key = if is_object { self.key()? } else { String::new() };
            if !visit(self, &key)? {
                return Ok(false);
            }
            has_more = self.take(b',')?;
        }
        self.expect(close).map(|()| true)
    }

    pub fn expect_end(&mut self) -> Result<()> {
        self.peek()?.map_or(Ok(()), |_| Err(self.invalid(self.at, "more follows the document's end")))
    }

    /// An error that reads "Line 7 {complaint}".
    pub fn flaw(&self, complaint: &str) -> Error {
        flaw(self.line_of(self.at), complaint)
    }

    /// A member's name, and the colon after it.
    fn key(&mut self) -> Result<String> {
        let range = self.value()?;
        if range.len() > 8 * limits::NAME_BYTES {
            return Err(self.flaw(&format!("has a key of more than {} bytes", limits::NAME_BYTES)));
        }
        checked(&self.window[range.clone()], 0).or_else(|_| checked(&self.window, self.lines))?;
        let key = serde_json::from_slice::<String>(&self.window[range.clone()])
            .map_err(|_| self.invalid(range.start, "expected a name in quotes"))?;
        self.expect(b':')?;
        Ok(key)
    }

    /// Overwrites each of [`NON_NUMBERS`] in the window with an empty string, and says whether it had any.
    fn blank_non_numbers(&mut self) -> bool {
        let (mut at, mut is_quoted, mut has_any) = (self.at, false, false);
        while let Some(rest @ [first, ..]) = self.window.get(at..) {
            match first {
                b'"' => is_quoted = !is_quoted,
                b'\\' => at += 1,
                _ if !is_quoted
                    && let Some(word) = NON_NUMBERS.iter().find(|word| rest.starts_with(word)) =>
                {
                    self.window[at..at + word.len()].fill(b' ');
                    self.window[at..at + 2].fill(b'"');
                    (at, has_any) = (at + 1, true);
                }
                _ => {}
            }
            at += 1;
        }
        has_any
    }

    /// Passes over one value. Its nesting costs no stack, however deep.
    fn value(&mut self) -> Result<Range<usize>> {
        self.peek()?;
        loop {
            let mut values =
                serde_json::Deserializer::from_slice(&self.window[self.at..]).into_iter::<IgnoredAny>();
            let (outcome, end) = (values.next(), self.at + values.byte_offset());
            match outcome {
                // A number that touches the window's end may go on.
                Some(Ok(_)) if end < self.window.len() || self.is_end => {
                    return Ok(std::mem::replace(&mut self.at, end)..end);
                }
                Some(Err(error)) if !error.is_eof() && self.blank_non_numbers() => {}
                Some(Err(error)) if self.is_end || !self.is_at_edge(&error) => {
                    let message = error.to_string();
                    let cause = message.split(" at line").next().unwrap_or_default();
                    let line = self.line_of(self.at) + error.line().saturating_sub(1);
                    return Err(flaw(line, format!("is not valid JSON: {cause}")));
                }
                None if self.is_end => return Err(self.invalid(self.at, "it ends too soon")),
                _ => self.read_more()?,
            }
        }
    }

    /// Whether more text could mend `error`. A number that is cut short, like `1.`, is reported as a bad one.
    fn is_at_edge(&self, error: &serde_json::Error) -> bool {
        let is_begun = |word: &&[u8]| (1..word.len()).any(|len| self.window.ends_with(&word[..len]));
        error.is_eof()
            || NON_NUMBERS.iter().any(is_begun)
            || matches!(self.window.last(), Some(b'.' | b'-' | b'+' | b'e' | b'E'))
    }

    /// The next byte that is no space.
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            self.at = self.window.len() - self.window[self.at..].trim_ascii_start().len();
            if self.at < self.window.len() || self.is_end {
                return Ok(self.window.get(self.at).copied());
            }
            self.read_more()?;
        }
    }

    fn take(&mut self, byte: u8) -> Result<bool> {
        let is_next = self.peek()? == Some(byte);
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.take(byte)? {
            Ok(())
        } else {
            Err(self.invalid(self.at, &format!("expected `{}`", char::from(byte))))
        }
    }

    fn read_more(&mut self) -> Result<()> {
        self.lines += memchr::memchr_iter(b'\n', &self.window[..self.at]).count();
        self.window.copy_within(self.at.., 0);
        self.window.truncate(self.window.len() - std::mem::take(&mut self.at));
        let held = self.window.len();
        if held > limits::ROW_BYTES {
            return Err(too_long(self.line_of(self.at)));
        }
        self.is_end =
            self.text.fill(&mut self.window, held.min(limits::ROW_BYTES - held).max(Block::BYTES))?;
        Ok(())
    }

    fn line_of(&self, offset: usize) -> usize {
        self.lines + line_of(&self.window, offset)
    }

    fn invalid(&self, offset: usize, cause: &str) -> Error {
        flaw(self.line_of(offset), format!("is not valid JSON: {cause}"))
    }
}
