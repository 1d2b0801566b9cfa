//! The separators in delimited text, found 64 bytes at a time. Bit `i` of a mask stands for byte `i`.

use std::hint::black_box;
use wide::u8x64;

#[derive(Clone, Copy)]
pub struct Masks {
    /// Delimiters and line ends.
    pub cell_ends: u64,
    pub line_ends: u64,
}

/// How the quotes of a text lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    /// Each opens or closes a whole cell.
    Plain,
    /// The same, but some are doubled within a cell.
    Doubled,
    /// One of those, up to the text's end, which is within a cell.
    Open,
    /// Some are part of a name, or padded, so counting them does not tell which bytes are quoted.
    Irregular,
}

#[inline(always)]
pub fn mask(matches: u8x64) -> u64 {
    // Left to see through the masks, the optimiser turns them back into vectors, a bit at a time.
    black_box(matches.to_bitmask())
}

/// The bytes from each odd one of `quotes` up to the next.
#[inline(always)]
pub fn between_quotes(quotes: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(quotes, |odd, shift| odd ^ odd << shift)
}

/// Calls `visit` with the offset and the masks of each window. With `QUOTED`, separators between an odd
/// and an even quote do not count, which is right unless the result is [`Quotes::Irregular`].
#[inline(always)]
pub fn scan<const QUOTED: bool, E>(
    text: &[u8],
    delimiter: u8,
    mut visit: impl FnMut(usize, Masks) -> Result<(), E>,
) -> Result<Quotes, E> {
    // Among spaces, a tab separates too.
    let also = if delimiter == b' ' { b'\t' } else { delimiter };
    let (windows, tail) = text.as_chunks::<64>();
    // The padding ends no cell: its bits are cleared.
    let mut last = [b'\n'; 64];
    last[..tail.len()].copy_from_slice(tail);
    // What each window hands on to the next: all ones within quotes, and one bit for its last byte.
    let (mut within, mut after_end, mut after_close, mut doubled) = (0, 1, 0, 0);
    for index in 0..=windows.len() {
        let (window, real) = windows.get(index).map_or((&last, (1 << tail.len()) - 1), |window| (window, !0));
        let is = |byte| u8x64::from(*window).simd_eq(u8x64::splat(byte));
        let line_ends = mask(is(b'\n') | is(b'\r'));
        let cell_ends = mask(is(delimiter) | is(also)) | line_ends;
        let mut unquoted = real;
        if QUOTED {
            let (quotes, ends) = (mask(is(b'"')), mask(is(delimiter)) | line_ends);
            let inside = between_quotes(quotes) ^ within;
            let (opens, closes) = (quotes & inside, quotes & !inside);
            let follows_close = closes << 1 | after_close;
            if opens & !(ends << 1 | after_end | follows_close) != 0 || follows_close & !(ends | quotes) != 0
            {
                return Ok(Quotes::Irregular);
            }
            doubled |= opens & follows_close;
            (within, after_end, after_close) = ((inside >> 63).wrapping_neg(), ends >> 63, closes >> 63);
            unquoted &= !inside;
        }

        visit(index * 64, Masks { cell_ends: cell_ends & unquoted, line_ends: line_ends & unquoted })?;
    }
    Ok(match (within, doubled) {
        (1.., _) => Quotes::Open,
        (_, 1..) => Quotes::Doubled,
        _ => Quotes::Plain,
    })
}
