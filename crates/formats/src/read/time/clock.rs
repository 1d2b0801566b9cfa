//! Times of day, as seconds since midnight.

use crate::read::value::is_digits;

/// The words for the two halves of a day, each with the hour at which it starts.
const HALVES: [(&str, i8); 12] = [
    ("am", 0),
    ("pm", 12),
    ("a.m.", 0),
    ("p.m.", 12),
    ("a. m.", 0),
    ("p. m.", 12),
    ("上午", 0),
    ("下午", 12),
    ("午前", 0),
    ("午後", 12),
    ("오전", 0),
    ("오후", 12),
];

/// `24:00` is the end of the day, and a leap second is the one before it.
pub fn seconds(hour: i8, minute: i8, second: i8) -> Option<i64> {
    let is_sound = hour < 24 && minute < 60 && second <= 60 || (hour, minute, second) == (24, 0, 0);
    is_sound.then(|| (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second.min(59)))
}

/// Like `8:26`, `08.26.00`, `8h26`, `8 pm` or `20:05:00.000+05:30`.
pub fn spelled(text: &str) -> Option<i64> {
    let (early_half, text) = half(text.trim());
    let (hour, mut rest) = number(text)?;
    let mut parts = [None; 2];
    for part in &mut parts {
        if let Some((number, after)) = rest.strip_prefix([':', '.', 'h']).and_then(number) {
            (*part, rest) = (Some(number), after);
        }
    }
    if let (Some(_), Some(fraction)) = (parts[1], rest.strip_prefix(['.', ',', ':'])) {
        rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
    }
    let (late_half, zone) = half(rest.trim_start());
    let hour = match early_half.or(late_half) {
        Some(start) if hour <= 12 => hour % 12 + start,
        _ => parts[0].and(Some(hour))?,
    };
    seconds(hour, parts[0].unwrap_or(0), parts[1].unwrap_or(0)).filter(|_| is_zone(zone))
}

/// Like `8`, `826`, `0826` or `082600`.
pub fn compact(text: &str) -> Option<i64> {
    if !is_digits(text) || text.len() > 6 {
        return None;
    }
    let (hour, rest) = text.split_at(2 - text.len() % 2);
    let pair = |at: usize| rest.get(at..at + 2).map_or(Some(0), |pair| pair.parse().ok());
    seconds(hour.parse().ok()?, pair(0)?, pair(2)?)
}

/// The one or two digits that `text` starts with, and what follows.
fn number(text: &str) -> Option<(i8, &str)> {
    let len = text.bytes().take_while(u8::is_ascii_digit).count();
    (len <= 2).then(|| Some((text[..len].parse().ok()?, &text[len..])))?
}

/// The half of the day that `text` starts with, if it does, and what follows.
fn half(text: &str) -> (Option<i8>, &str) {
    let follows = |&(word, start): &(&str, i8)| {
        let (own, rest) = text.split_at_checked(word.len())?;
        (own.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic))
            .then(|| (Some(start), rest.trim_start()))
    };
    let may_be_word = text.starts_with(char::is_alphabetic);
    may_be_word.then(|| HALVES.iter().find_map(follows)).flatten().unwrap_or((None, text))
}

/// Whether this is nothing, or like `Z`, `+05:30`, `UTC`, `GMT+0100 (CET)` or `Europe/Paris`.
fn is_zone(text: &str) -> bool {
    let name = text.split(['+', '-', ' ']).next().unwrap_or_default();
    let is_offset = name.is_empty() && text.get(1..).is_none_or(|rest| rest.starts_with(char::is_numeric));
    let is_short = (3..=5).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_place = name.contains('/') && name.starts_with(|c: char| c.is_ascii_uppercase() || c == '[');
    is_offset
        || is_short
        || is_place
        || matches!(name, "Z" | "z" | "ET" | "CT" | "MT" | "PT" | "Uhr" | "h" | "hrs")
}
