//! A quick way through the records that large files have: a list of scalars, or an object of scalars and such lists.
//!
//! It takes only what it is sure of. Any other record, and any flaw, is left to the general reader.

use super::token::{Token, TokenKind, after_space, scalar, write_scalar};
use crate::read::block::LIST_MARK;
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use wide::u8x16;

/// The text between two values of an object, such as `, "item": `. The next object most likely has it too.
#[derive(Clone, Copy)]
struct Lead {
    /// The first [`Self::len`] bytes count, and `mask` has a bit for each.
    bytes: [u8x16; 2],
    mask: u32,
    len: usize,
    node: usize,
}

impl Lead {
    const BYTES: usize = 32;

    fn halves(text: &[u8]) -> Option<[u8x16; 2]> {
        let (first, rest) = text.split_first_chunk::<16>()?;
        Some([u8x16::from(*first), u8x16::from(*rest.first_chunk::<16>()?)])
    }

    /// One that is too long to compare at once starts no text.
    fn new(text: &[u8], len: usize, node: usize) -> Self {
        let bytes = Self::halves(text).filter(|_| len <= Self::BYTES);
        let mask = if bytes.is_some() { u32::MAX >> (Self::BYTES - len) } else { 0 };
        Self { bytes: bytes.unwrap_or_default(), mask, len, node }
    }

    #[inline(always)]
    fn starts(&self, text: &[u8]) -> bool {
        Self::halves(text).is_some_and(|halves| {
            let same = |half: usize| halves[half].simd_eq(self.bytes[half]).to_bitmask();
            self.mask != 0 && !(same(0) | same(1) << 16) & self.mask == 0
        })
    }
}

/// The record that was last parsed. Its tokens point into that text.
pub struct FlatRecord {
    /// An object's values, each with the node of its key.
    pub members: Buffer<(usize, Token)>,
    pub elements: Buffer<Token>,
    /// For each place in an object, what last led to its value.
    leads: Buffer<Lead>,
    /// For each node, the last of the `objects` that had its key.
    seen_in: Buffer<u64>,
    objects: u64,
}

impl FlatRecord {
    pub fn new(account: &Account) -> Self {
        let (members, elements) = (Buffer::new(account), Buffer::new(account));
        Self { members, elements, leads: Buffer::new(account), seen_in: Buffer::new(account), objects: 0 }
    }

    /// Call it when the nodes of keys change.
    pub fn forget_keys(&mut self) {
        self.leads.clear();
    }

    /// Parses the list that `text` starts with, and returns it with its length in bytes.
    #[inline]
    pub fn list(&mut self, text: &[u8]) -> Option<(Token, usize)> {
        self.elements.clear();
        text.starts_with(b"[").then(|| self.list_at(text, 0))?
    }

    /// Parses the object that `text` starts with, if `node_of` knows its keys and none repeats, and returns its length.
    #[inline]
    pub fn object(&mut self, text: &[u8], node_of: impl Fn(&str) -> Option<usize>) -> Option<usize> {
        self.members.clear();
        self.elements.clear();
        self.objects += 1;
        let mut at = 0;
        loop {
            let place = self.members.len();
            let (len, node) = match self.leads.get(place) {
                Some(lead) if lead.starts(&text[at..]) => (lead.len, lead.node),
                _ if place > 0
                    && let end = after_space(text, at)
                    && text.get(end) == Some(&b'}') =>
                {
                    return Some(end + 1);
                }
                _ => self.learn_lead(&text[at..], place, &node_of)?,
            };
            if std::mem::replace(&mut self.seen_in[node], self.objects) == self.objects {
                return None;
            }
            let token;
            at += len;
            (token, at) = if *text.get(at)? == b'[' { self.list_at(text, at)? } else { scalar(text, at)? };
            self.members.push((node, token)).ok()?;
        }
    }

    /// The length and the node of the lead that `text` starts with.
    #[inline(never)]
    fn learn_lead(
        &mut self,
        text: &[u8],
        place: usize,
        node_of: &dyn Fn(&str) -> Option<usize>,
    ) -> Option<(usize, usize)> {
        let after = |sign: u8, at: usize| {
            let at = after_space(text, at);
            (*text.get(at)? == sign).then(|| after_space(text, at + 1))
        };
        let start =
            after(if place == 0 { b'{' } else { b',' }, 0).filter(|&at| text.get(at) == Some(&b'"'))?;
        let (key, end) = scalar(text, start)?;
        let node = match key.kind {
            TokenKind::Escaped => node_of(&serde_json::from_slice::<String>(&text[start..end]).ok()?)?,
            _ => node_of(str::from_utf8(&text[start + 1..end - 1]).ok()?)?,
        };
        let lead = Lead::new(text, after(b':', end)?, node);
        self.seen_in.resize(self.seen_in.len().max(node + 1), 0).ok()?;
        self.leads.resize(self.leads.len().max(place + 1), lead).ok()?;
        self.leads[place] = lead;
        Some((lead.len, node))
    }

    fn list_at(&mut self, text: &[u8], open: usize) -> Option<(Token, usize)> {
        let (start, mut at) = (self.elements.len() as u32, after_space(text, open + 1));
        let mut has_more = *text.get(at)? != b']';
        while has_more {
            let (element, end) = scalar(text, at)?;
            self.elements.push(element).ok()?;
            at = after_space(text, end);
            has_more = *text.get(at)? == b',';
            at = if has_more { after_space(text, at + 1) } else { at };
        }
        let list = Token { kind: TokenKind::List, start, end: self.elements.len() as u32 };
        (text[at] == b']').then_some((list, at + 1))
    }

    /// Writes a token of `text` as [`write_cell`](super::values::write_cell) would.
    #[inline(always)]
    pub fn write(&self, text: &[u8], token: Token, cell: &mut Buffer<u8>) -> Result<()> {
        if token.kind != TokenKind::List {
            return write_scalar(text, token, cell);
        }
        cell.push(LIST_MARK)?;
        for &element in &self.elements[token.start as usize..token.end as usize] {
            write_scalar(text, element, cell)?;
            cell.push(LIST_MARK)?;
        }
        Ok(())
    }
}
