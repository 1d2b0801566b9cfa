//! What kind of thing a cell holds, going by its text alone.

use super::sample::LIST;
use crate::read::value;
use std::hash::{BuildHasher, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellKind {
    Whole,
    Decimal,
    Date,
    /// A date with a time of day.
    Timestamp,
    /// A time of day.
    Time,
    /// A word with digits in it, like `SK-87`.
    Code,
    Words,
    /// One of the format's own lists.
    List,
}

impl CellKind {
    pub fn of(text: &str) -> Self {
        if text.starts_with(LIST) {
            return Self::List;
        }
        if !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return Self::Words;
        }
        match (is_date(day(text)), day(text).len() < text.len()) {
            (true, true) => Self::Timestamp,
            (true, false) => Self::Date,
            (false, true) if day(text).is_empty() => Self::Time,
            _ if value::is_digits(text) => Self::Whole,
            _ => match value::any_number(text) {
                Some(number) if number.fract() == 0.0 => Self::Whole,
                Some(_) => Self::Decimal,
                None if text.contains(' ') => Self::Words,
                None => Self::Code,
            },
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Decimal)
    }

    pub fn is_moment(self) -> bool {
        matches!(self, Self::Date | Self::Timestamp | Self::Time)
    }
}

/// What comes before a time of day; all of the text if it has none.
pub fn day(text: &str) -> &str {
    let Some((before, after)) = text.split_once(':') else { return text };
    let day = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_time =
        (1..=2).contains(&(before.len() - day.len())) && after.starts_with(|c: char| c.is_ascii_digit());
    if is_time { day.trim_end_matches([' ', 'T', ',']) } else { text }
}

/// Whether the text is like `2024-03-11`, `11.3.24`, `20240311`, `2024年3月11日` or `11 March 2024`.
fn is_date(text: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let is_month = |word: &str| {
        MONTHS.iter().any(|month| word.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(month)))
    };
    let is_within =
        |digits: &str, most| digits.len() <= 2 && digits.parse().is_ok_and(|n: u8| (1..=most).contains(&n));
    let is_year = |digits: &str| digits.len() == 2 || digits.len() == 4 && ("1900".."2100").contains(&digits);
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let has_letters = || text.contains(|c: char| c.is_ascii_alphabetic());
    match [(); 4].map(|()| numbers.next()) {
        [Some(all), None, ..] if all.len() == 8 && all == text => {
            is_year(&all[..4]) && is_within(&all[4..6], 12) && is_within(&all[6..], 31)
        }
        [Some(day), Some(year), None, _] => {
            is_within(day, 31)
                && is_year(year)
                && text.split([' ', '-', '/']).any(is_month)
                && text.len() < 32
        }
        [Some(a), Some(b), Some(c), None] => {
            is_within(b, 31)
                && (is_year(a) && is_within(c, 31) || is_within(a, 31) && is_year(c))
                && !has_letters()
        }
        _ => false,
    }
}

/// A hash of what values of one type have in common: the same for all numbers, for all dates, and for
/// `T1` and `T25`. Plain words have none.
pub fn pattern(text: &str, kind: CellKind) -> Option<u64> {
    let is_hex = || text.len() >= 8 && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let text = match kind {
        CellKind::Whole | CellKind::Decimal => "0",
        CellKind::Date | CellKind::Timestamp | CellKind::Time => "0:0",
        CellKind::Code if is_hex() => "0x0",
        _ if value::bracketed(text).is_some() => "[0]",
        _ if text.bytes().any(|byte| byte.is_ascii_digit()) => text,
        _ => return None,
    };
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.take(64).for_each(|run| hasher.write_u8(if run[0].is_ascii_digit() { b'0' } else { run[0] }));
    Some(hasher.finish())
}

/// Whether the text is an email address or a phone number.
pub fn is_contact(text: &str) -> bool {
    let is_email = text.split_once('@').is_some_and(|(_, host)| host.contains('.')) && !text.contains(' ');
    let is_dialled = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-() ".contains(&byte))
        && (9..=15).contains(&text.bytes().filter(u8::is_ascii_digit).count());
    is_email || is_dialled && (text.starts_with(['+', '0']) || text.matches([' ', '-']).count() > 1)
}

/// Whether the text is like a person's name, `Ann Lee`, or like an address, `12 High Street`.
pub fn is_name_or_address(text: &str) -> bool {
    let is_proper = |word: &str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    let (words, proper) =
        (text.split(' ').count(), text.split([' ', ',']).filter(|word| is_proper(word)).count());
    (2..=3).contains(&words) && proper == words || words > 2 && proper > 1 && text.contains(char::is_numeric)
}
