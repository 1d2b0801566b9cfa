//! The scalars of JSON text, where they are plainly sound.

use super::values::number;
use crate::read::format::feeder::append;
use crate::read::format::typed;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use wide::u8x16;

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Null,
    /// Its text is its value: a whole number, a truth, or the inside of a string with no escapes.
    Verbatim,
    /// A string with escapes, in its quotes.
    Escaped,
    /// A number with a point or an exponent.
    Real,
    /// Its `start` and `end` are those of its elements, among those of its record.
    List,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: TokenKind,
    pub start: u32,
    pub end: u32,
}

#[inline(always)]
pub fn write_scalar(text: &[u8], Token { kind, start, end }: Token, cell: &mut Buffer<u8>) -> Result<()> {
    let range = start as usize..end as usize;
    match kind {
        TokenKind::Verbatim => append(cell, text, range),
        TokenKind::Real => cell.extend_from_slice(number(&String::from_utf8_lossy(&text[range])).as_bytes()),
        TokenKind::Escaped => typed::display(
            serde_json::from_slice::<String>(&text[range]).expect("its escapes are sound"),
            cell,
        ),
        TokenKind::Null | TokenKind::List => Ok(()),
    }
}

#[inline(always)]
pub fn after_space(text: &[u8], mut at: usize) -> usize {
    while matches!(text.get(at), Some(b' ' | b'\n' | b'\r' | b'\t')) {
        at += 1;
    }
    at
}

/// The scalar at `start`, and where it ends.
#[inline(always)]
pub fn scalar(text: &[u8], start: usize) -> Option<(Token, usize)> {
    let token = |kind, start: usize, end: usize| Token { kind, start: start as u32, end: end as u32 };
    let word = |word: &[u8], kind| text[start..].starts_with(word).then_some((kind, start + word.len()));
    let (kind, end) = match *text.get(start)? {
        b'"' => match next_special(text, start + 1)? {
            end if text[end] == b'"' => return Some((token(TokenKind::Verbatim, start + 1, end), end + 1)),
            at => (TokenKind::Escaped, escaped_end(text, at)?),
        },
        b'n' => word(b"null", TokenKind::Null)?,
        b't' => word(b"true", TokenKind::Verbatim)?,
        b'f' => word(b"false", TokenKind::Verbatim)?,
        _ => number_end(text, start)?,
    };
    Some((token(kind, start, end), end))
}

/// The next quote, backslash or control character.
#[inline(always)]
fn next_special(text: &[u8], mut at: usize) -> Option<usize> {
    while let Some(&bytes) = text.get(at..)?.first_chunk::<16>() {
        let bytes = u8x16::from(bytes);
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let found = (is(b'"') | is(b'\\') | bytes.simd_eq(bytes.min(u8x16::splat(0x1F)))).to_bitmask();
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
        at += 16;
    }
    text[at..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..0x20)).map(|more| at + more)
}

/// The end of a string whose first special byte is `at`. Half of a surrogate pair counts as unsound.
fn escaped_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += match text[at..] {
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
            [b'\\', b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit) => {
                (!a.eq_ignore_ascii_case(&b'd') || b < b'8').then_some(6)?
            }
            _ => return None,
        };
        at = next_special(text, at)?;
    }
}

#[inline(always)]
fn number_end(text: &[u8], start: usize) -> Option<(TokenKind, usize)> {
    let digits = |from: usize| {
        let len = text[from..].iter().position(|byte| !byte.is_ascii_digit())?;
        (len > 0).then_some(from + len)
    };
    let first = start + usize::from(text[start] == b'-');
    let whole = digits(first).filter(|&end| text[first] != b'0' || end == first + 1)?;
    let mut end = if text[whole] == b'.' { digits(whole + 1)? } else { whole };
    if text[end].eq_ignore_ascii_case(&b'e') {
        end = digits(end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-'))))?;
    }
    Some((if end == whole { TokenKind::Verbatim } else { TokenKind::Real }, end))
}
