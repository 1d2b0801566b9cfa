//! Where JSON text can be cut between two values, found without parsing it.

use crate::read::format::masks::{between_quotes, mask};
use wide::u8x64;

/// The position after the last list or object that is whole in `text`, which starts between two values. It looks no
/// further than a bracket that `text` did not open. In text that is not valid JSON, the cut may be anywhere after
/// the first flaw.
pub fn last_end(text: &[u8]) -> Option<usize> {
    let (mut end, mut depth) = (None, 0_usize);
    // What each window hands on to the next: all ones within quotes, and one bit after a backslash.
    let (mut within, mut is_escaped) = (0, 0);
    for (index, part) in text.chunks(64).enumerate() {
        let window = u8x64::from(part.try_into().unwrap_or_else(|_| {
            let mut padded = [b' '; 64];
            padded[..part.len()].copy_from_slice(part);
            padded
        }));
        let mut escaped = std::mem::take(&mut is_escaped);
        let mut backslashes = mask(window.simd_eq(u8x64::splat(b'\\'))) & !escaped;
        while backslashes != 0 {
            let first = backslashes & backslashes.wrapping_neg();
            (escaped, is_escaped) = (escaped | first << 1, first >> 63);
            backslashes &= !(first | first << 1);
        }
        let quoted = between_quotes(mask(window.simd_eq(u8x64::splat(b'"'))) & !escaped) ^ within;
        within = (quoted >> 63).wrapping_neg();
        // A square bracket is one bit away from a curly one.
        let find = |curly| mask((window | u8x64::splat(0x20)).simd_eq(u8x64::splat(curly))) & !quoted;
        let opens = find(b'{');
        let mut brackets = opens | find(b'}');
        while brackets != 0 {
            let bit = brackets.trailing_zeros() as usize;
            let Some(next) = (depth + 2 * (opens >> bit & 1) as usize).checked_sub(1) else { return end };
            (depth, end) = (next, if next == 0 { Some(64 * index + bit + 1) } else { end });
            brackets &= brackets - 1;
        }
    }
    end
}

/// [`last_end`] in values that follow each other, where the last line end nearly always shows it: no string holds
/// one, and within a value a comma would stand between two brackets.
pub fn last_end_in_sequence(text: &[u8]) -> Option<usize> {
    let by_line = || {
        let (before, after) = text.split_at(memchr::memrchr(b'\n', text.trim_ascii_end())?);
        let before = before.trim_ascii_end();
        (b"]}".contains(before.last()?) && b"[{".contains(after.trim_ascii_start().first()?))
            .then_some(before.len())
    };
    by_line().or_else(|| last_end(text))
}
