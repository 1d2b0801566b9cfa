//! JSON text, a value at a time.

mod brackets;
mod cut;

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
    /// What has yet to come into the window, unless that is nothing.
    text: Option<Text<'a>>,
    window: Buffer<u8>,
    at: usize,
    /// How many lines come before the position `counted`.
    lines: usize,
    counted: usize,
    /// Whether what follows `counted` must stay in the window, even once it is read.
    is_keeping: bool,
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
        Ok(Self { text: Some(input.text()?), ..Self::over(Buffer::new(input.work.account()), 0) })
    }

    /// A window on all of a text that follows so many `lines`.
    pub fn over(window: Buffer<u8>, lines: usize) -> Self {
        Self { text: None, window, at: 0, lines, counted: 0, is_keeping: false }
    }

    pub fn into_text(self) -> Buffer<u8> {
        self.window
    }

    /// What is in the window from the next value on.
    #[inline]
    pub fn rest(&mut self) -> Result<&[u8]> {
        self.peek()?;
        Ok(&self.window[self.at..])
    }

    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.at += len;
    }

    /// Reads the next value.
    pub fn record(&mut self) -> Result<JsonRecord<'_>> {
        let range = self.value()?;
        let json = self.checked(range.clone())?;
        Ok(JsonRecord { json, window: self, start: range.start })
    }

    fn checked(&self, range: Range<usize>) -> Result<&str> {
        checked(&self.window[range.clone()], 0)
            .or_else(|_| checked(&self.window[range.clone()], self.line_of(range.start)))
    }

    /// A record that was put together from values before this point.
    pub fn built<'r>(&'r self, json: &'r [u8]) -> Result<JsonRecord<'r>> {
        Ok(JsonRecord { json: checked(json, 0)?, window: self, start: self.at })
    }

    /// Calls `visit` at each member of the list or object that comes next, with its key, which in a list is
    /// empty. It must read the value. Both return whether to go on.
    pub fn each_member(&mut self, mut visit: impl FnMut(&mut Self, &str) -> Result<bool>) -> Result<bool> {
        let ([open, close], mut is_first) = (self.open()?, true);
        while self.has_member(std::mem::take(&mut is_first), close)? {
            let key = if open == b'{' { self.key()? } else { String::new() };
            if !visit(self, &key)? {
                return Ok(false);
            }
        }
        self.expect(close).map(|()| true)
    }

    /// Enters the list or object that comes next, and returns its brackets.
    fn open(&mut self) -> Result<[u8; 2]> {
        if self.take(b'{')? { Ok(*b"{}") } else { self.expect(b'[').map(|()| *b"[]") }
    }

    /// Moves to the next member, if there is one.
    #[inline]
    fn has_member(&mut self, is_first: bool, close: u8) -> Result<bool> {
        if is_first { Ok(self.peek()? != Some(close)) } else { self.take(b',') }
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
        self.checked(range.clone())?;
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
                Some(Ok(_)) if end < self.window.len() || self.text.is_none() => {
                    return Ok(std::mem::replace(&mut self.at, end)..end);
                }
                Some(Err(error)) if !error.is_eof() && self.blank_non_numbers() => {}
                Some(Err(error)) if self.text.is_none() || !self.is_at_edge(&error) => {
                    let message = error.to_string();
                    let cause = message.split(" at line").next().unwrap_or_default();
                    let line = self.line_of(self.at) + error.line().saturating_sub(1);
                    return Err(flaw(line, format!("is not valid JSON: {cause}")));
                }
                None if self.text.is_none() => return Err(self.invalid(self.at, "it ends too soon")),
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
    #[inline]
    pub fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            self.at = self.window.len() - self.window[self.at..].trim_ascii_start().len();
            if self.at < self.window.len() || self.text.is_none() {
                return Ok(self.window.get(self.at).copied());
            }
            self.read_more()?;
        }
    }

    #[inline]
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

    fn count_lines(&mut self) {
        self.lines += memchr::memchr_iter(b'\n', &self.window[self.counted..self.at]).count();
        self.counted = self.at;
    }

    #[inline(never)]
    fn read_more(&mut self) -> Result<()> {
        if self.text.is_none() {
            return Ok(());
        }
        if !self.is_keeping {
            self.count_lines();
        }
        self.window.copy_within(self.counted.., 0);
        self.window.truncate(self.window.len() - self.counted);
        self.at -= std::mem::take(&mut self.counted);
        let held = self.window.len() - self.at;
        if held > limits::ROW_BYTES || self.at > 2 * limits::ROW_BYTES {
            return Err(too_long(self.line_of(self.at)));
        }
        let more = held.min(limits::ROW_BYTES - held).max(Block::BYTES);
        if let Some(text) = &mut self.text
            && text.fill(&mut self.window, more)?
        {
            self.text = None;
        }
        Ok(())
    }

    fn line_of(&self, offset: usize) -> usize {
        self.lines + line_of(&self.window[self.counted..], offset - self.counted)
    }

    fn invalid(&self, offset: usize, cause: &str) -> Error {
        flaw(self.line_of(offset), format!("is not valid JSON: {cause}"))
    }
}
