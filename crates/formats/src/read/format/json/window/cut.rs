//! JSON text in chunks, each of which is a small document.

use super::{JsonWindow, brackets};
use crate::read::block::Block;
use crate::read::format::crew::Cut;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

impl JsonWindow<'_> {
    /// Moves some of the values that follow each other into `chunk`, and returns how many lines come before them.
    /// With `only_small`, it gives none where the next value is too long for a chunk.
    pub fn cut_sequence(&mut self, only_small: bool, chunk: &mut Buffer<u8>) -> Result<Option<usize>> {
        if self.peek()?.is_none() {
            return Ok(None);
        }
        let end = brackets::last_end_in_sequence(self.ahead()?);
        if end.is_none() && only_small {
            return Ok(None);
        }
        chunk.clear();
        self.cut(end, None, chunk).map(Some)
    }

    /// Has `read` cut the list or object that comes next into smaller ones. Both return whether to go on.
    pub fn cut_members(&mut self, read: impl FnOnce(Cut) -> Result<bool>) -> Result<bool> {
        let [open, close] = self.open()?;
        let mut is_first = true;
        let goes_on = read(&mut |chunk| {
            if !self.has_member(std::mem::take(&mut is_first), close)? {
                return Ok(None);
            }
            chunk.clear();
            chunk.push(open)?;
            let end = brackets::last_end(self.ahead()?);
            let lines = self.cut(end, Some(open), chunk)?;
            chunk.push(close).map(|()| Some(lines))
        })?;
        if goes_on { self.expect(close).map(|()| true) } else { Ok(false) }
    }

    /// The text of the next chunk, at most.
    fn ahead(&mut self) -> Result<&[u8]> {
        if self.window.len() - self.at < Block::BYTES / 2 {
            self.read_more()?;
        }
        Ok(&self.window[self.at..self.window.len().min(self.at + 2 * Block::BYTES)])
    }

    /// Appends the next `len` bytes to `chunk`, and returns how many lines come before them. With no `len`, it parses
    /// its way to an end. The values are members of what the bracket `within` opened, or else follow each other.
    fn cut(&mut self, len: Option<usize>, within: Option<u8>, chunk: &mut Buffer<u8>) -> Result<usize> {
        self.count_lines();
        (self.at, self.is_keeping) = (self.at + len.unwrap_or(0), true);
        let mut has_more = len.is_none();
        while has_more {
            if within == Some(b'{') {
                self.key()?;
            }
            self.value()?;
            has_more = self.at - self.counted < Block::BYTES
                && if within.is_some() { self.take(b',')? } else { self.peek()?.is_some() };
        }
        self.is_keeping = false;
        chunk.extend_from_slice(&self.window[self.counted..self.at]).map(|()| self.lines)
    }
}
