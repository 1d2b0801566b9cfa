//! The records of a JSON document, or of a run of documents, one at a time.

use crate::read::block::{Block, line_of};
use crate::read::format::chunks::{checked, too_long};
use crate::read::format::input::Text;
use crate::read::format::{Input, flaw};
use crate::read::limits;
use basketry_base::budget::Buffer;
use basketry_base::error::{Error, Result};
use serde::de::IgnoredAny;
use std::ops::Range;

/// Keys under which a document may hold its list of records.
const WRAPPERS: [&str; 7] = ["transactions", "baskets", "orders", "data", "records", "rows", "results"];

/// A window on the text, which holds at least the value that is being read.
pub struct Records<'a> {
    text: Text<'a>,
    window: Buffer<u8>,
    at: usize,
    /// How many lines have left the window.
    lines: usize,
    is_end: bool,
    /// Whether the window keeps what it has passed, for a second look.
    keeps_all: bool,
}

/// One record's valid JSON.
pub struct Record<'a> {
    pub json: &'a str,
    records: &'a Records<'a>,
    start: usize,
}

impl Record<'_> {
    /// An error that reads "Line 7 {complaint}".
    pub fn flaw(&self, complaint: &str) -> Error {
        flaw(self.records.line_of(self.start), complaint)
    }
}

impl<'a> Records<'a> {
    /// Calls `visit` with each record until it returns false.
    pub fn each(input: &Input<'a>, mut visit: impl FnMut(&Record) -> Result<bool>) -> Result<()> {
        let window = Buffer::new(input.work.account());
        let mut records =
            Self { text: input.text()?, window, at: 0, lines: 0, is_end: false, keeps_all: true };
        let is_wrapped = records.enter_wrapper()?;
        let is_list = is_wrapped || records.enter_list()?;
        records.keeps_all = false;
        let mut has_more = if is_list { !records.take(b']')? } else { true };
        while has_more {
            let range = records.value()?;
            let json = checked(&records.window[range.clone()], 0)
                .or_else(|_| checked(&records.window, records.lines))?;
            if !visit(&Record { json, records: &records, start: range.start })? {
                return Ok(());
            }
            has_more = if is_list { records.take(b',')? } else { records.peek()?.is_some() };
            if is_list && !has_more {
                records.expect(b']')?;
            }
        }
        if is_wrapped {
            while records.take(b',')? {
                records.key()?;
                records.value()?;
            }
            records.expect(b'}')?;
        }
        records
            .peek()?
            .map_or(Ok(()), |_| Err(records.invalid(records.at, "more follows the document's end")))
    }

    /// Moves into `{…, "transactions": [`, if the text starts so.
    fn enter_wrapper(&mut self) -> Result<bool> {
        let mut has_member = self.take(b'{')? && self.peek()? != Some(b'}');
        while has_member {
            let key = self.key()?;
            let value = self.at;
            if WRAPPERS.contains(&key.as_str()) && self.take(b'[')? {
                let next = self.peek()?;
                if matches!(next, Some(b'[' | b'{')) || key == WRAPPERS[0] && next == Some(b']') {
                    return Ok(true);
                }
            }
            self.at = value;
            self.value()?;
            has_member = self.take(b',')?;
        }
        self.at = 0;
        Ok(false)
    }

    /// Moves into a list of records, unless the list is itself the first record.
    fn enter_list(&mut self) -> Result<bool> {
        if self.take(b'[')? {
            let inside = self.at;
            if matches!(self.peek()?, Some(b'[' | b'{')) || self.take(b']')? && self.peek()?.is_none() {
                self.at = inside;
                return Ok(true);
            }
        }
        self.at = 0;
        Ok(false)
    }

    /// A member's name in lower case, and the colon after it.
    fn key(&mut self) -> Result<String> {
        let range = self.value()?;
        let key = serde_json::from_slice::<String>(&self.window[range.clone()])
            .map_err(|_| self.invalid(range.start, "expected a name in quotes"))?;
        self.expect(b':')?;
        Ok(key.to_lowercase())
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
        error.is_eof() || matches!(self.window.last(), Some(b'.' | b'-' | b'+' | b'e' | b'E'))
    }

    fn peek(&mut self) -> Result<Option<u8>> {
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
        if !self.keeps_all {
            self.lines += memchr::memchr_iter(b'\n', &self.window[..self.at]).count();
            self.window.copy_within(self.at.., 0);
            self.window.truncate(self.window.len() - std::mem::take(&mut self.at));
        }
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
