//! Amounts of money as people write them, read exactly.

use super::options::DecimalMark;
use super::value::narrowed;
use basketry_engine::dataset::Money;

/// `digits`, with the decimal mark `places` from their end.
#[derive(Clone, Copy)]
pub struct Numeral {
    digits: u64,
    places: i32,
    is_negative: bool,
}

/// What the spelling of an amount shows of its column's decimal mark.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Whole,
    /// Like `1.5` or `1,234,567`.
    Point,
    /// Like `1,5` or `1.234.567`.
    Comma,
    /// Like `1.234`, which is a little over 1 or over a thousand.
    DoubtfulPoint,
    /// Like `1,234`.
    DoubtfulComma,
}

impl Numeral {
    pub const ONE: Self = Self { digits: 1, places: 0, is_negative: false };

    /// The shortest decimal that is read as `number`. Up to 15 digits, that is the one that was written.
    #[inline]
    pub fn of(number: f64) -> Self {
        let (size, is_negative) = (number.abs(), number < 0.0);
        let thousandths = (size * 1000.0) as u32;
        if f64::from(size as u32) == size {
            Self { digits: (size as u32).into(), places: 0, is_negative }
        } else if f64::from(thousandths) / 1000.0 == size {
            Self { digits: thousandths.into(), places: 3, is_negative }
        } else {
            let text = size.to_string();
            let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
            Self { is_negative, ..Self::from_digits(whole, fraction) }
        }
    }

    /// Keeps the first 19 digits that count, and passes over all that is no digit.
    fn from_digits(whole: &str, fraction: &str) -> Self {
        let (mut digits, mut places) = (0u64, 0);
        for (part, is_fraction) in [(whole, false), (fraction, true)] {
            for digit in part.bytes().filter(u8::is_ascii_digit) {
                if digits < 10u64.pow(18) {
                    digits = digits * 10 + u64::from(digit - b'0');
                    places += i32::from(is_fraction);
                } else {
                    places -= i32::from(!is_fraction);
                }
            }
        }
        Self { digits, places, is_negative: false }
    }

    /// The product in [`Money`]'s units, with halves rounded away from 0, unless it is too large for them.
    #[inline]
    pub fn times(self, other: Self) -> Option<i64> {
        const SCALES: [u128; Money::PLACES + 1] = [10_000, 1000, 100, 10, 1];
        let product = u128::from(self.digits) * u128::from(other.digits);
        let places = self.places + other.places;
        let units = match SCALES.get(places as usize) {
            Some(&scale) => u128::from(u64::try_from(product).ok()?) * scale,
            None if product == 0 => 0,
            None if places < 0 => {
                product.checked_mul(10u128.checked_pow(Money::PLACES as u32 + places.unsigned_abs())?)?
            }
            None => 10u128
                .checked_pow(places as u32 - Money::PLACES as u32)
                .map_or(0, |unit| product / unit + u128::from(product % unit >= unit / 2)),
        };
        let units = i64::try_from(units).ok()?;
        Some(if self.is_negative == other.is_negative { units } else { -units })
    }
}

/// An amount like `2.55`, `-£3`, `1.234,50 €` or `(USD 12)`. `mark` decides only where the spelling is doubtful.
#[inline]
pub fn amount(cell: &[u8], mark: DecimalMark) -> Option<(Numeral, Notation)> {
    plain(cell).or_else(|| written(&narrowed(str::from_utf8(cell).ok()?), mark))
}

/// Nearly all amounts are a few digits with at most one mark, which leaves no doubt.
#[inline(always)]
fn plain(cell: &[u8]) -> Option<(Numeral, Notation)> {
    if !(1..=18).contains(&cell.len()) {
        return None;
    }
    let (mut digits, mut places, mut spelling) = (0, 0, Notation::Whole);
    for (at, &byte) in cell.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + u64::from(byte - b'0'),
            b'.' | b',' if spelling == Notation::Whole && at + 1 < cell.len() => {
                places = (cell.len() - at - 1) as i32;
                spelling = if byte == b'.' { Notation::Point } else { Notation::Comma };
            }
            _ => return None,
        }
    }
    (places != 3).then_some((Numeral { digits, places, is_negative: false }, spelling))
}

#[inline(never)]
fn written(text: &str, mark: DecimalMark) -> Option<(Numeral, Notation)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (mut start, end) = (text.find(is_digit)?, text.rfind(is_digit)? + 1);
    // The point of `.5` is a mark, and that of `Rs.5` is not.
    if text[..start].strip_suffix(['.', ',']).is_some_and(|before| !before.ends_with(char::is_alphabetic)) {
        start -= 1;
    }
    let (before, after) = (&text[..start], &text[end..]);
    // `12,-` is 12 and no cents.
    let after = after.strip_prefix(['.', ',']).map_or(after, |rest| rest.trim_start_matches(MINUS));
    let is_sign = |c: char| c.is_whitespace() || MINUS.contains(&c) || matches!(c, '+' | '(' | ')');
    let is_bracketed = before.contains('(');
    if is_bracketed != after.contains(')')
        || ![before, after].into_iter().all(|affix| is_currency(affix.trim_matches(is_sign)))
    {
        return None;
    }
    let (figures, exponent) = match text[start..end].split_once(['e', 'E']) {
        Some((figures, exponent)) => (figures, Some(exponent.parse::<i16>().ok()?)),
        None => (&text[start..end], None),
    };
    let (whole, fraction, spelling) = divide(figures, mark, exponent.is_some());
    if !is_grouped(whole) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let Numeral { digits, places, .. } = Numeral::from_digits(whole, fraction);
    let is_negative = is_bracketed || before.contains(MINUS) || after.contains(MINUS);
    Some((Numeral { digits, places: places - i32::from(exponent.unwrap_or(0)), is_negative }, spelling))
}

const MINUS: [char; 3] = ['-', '−', '–'];

/// The whole part and the fraction of `figures`.
fn divide(figures: &str, mark: DecimalMark, has_exponent: bool) -> (&str, &str, Notation) {
    let Some(at) = figures.rfind(['.', ',']) else { return (figures, "", Notation::Whole) };
    let (head, tail, is_point) = (&figures[..at], &figures[at + 1..], figures[at..].starts_with('.'));
    let shows = |is_point| if is_point { Notation::Point } else { Notation::Comma };
    if head.contains(&figures[at..=at]) {
        return (figures, "", shows(!is_point));
    }
    if has_exponent || tail.len() != 3 || !(1..=3).contains(&head.len()) || head.starts_with('0') {
        return (head, tail, shows(is_point));
    }
    let spelling = if is_point { Notation::DoubtfulPoint } else { Notation::DoubtfulComma };
    if is_point == (mark == DecimalMark::Point) { (head, tail, spelling) } else { (figures, "", spelling) }
}

/// Whether these are digits, in one run or in thousands. India puts all but the last three in pairs.
fn is_grouped(whole: &str) -> bool {
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else { return true };
    let has = |group: &str, least| {
        (least..=3).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut groups = whole.split(separator);
    (separator.is_whitespace() || matches!(separator, '.' | ',' | '\'' | '’'))
        && groups.next().is_some_and(|first| has(first, 1) && !first.starts_with('0'))
        && groups.next_back().is_some_and(|last| has(last, 3))
        && groups.all(|group| has(group, 2))
}

/// Whether this is nothing, or like `€`, `US$`, `CHF` or `kr.`. Other letters may change the number, as in `5k`.
fn is_currency(text: &str) -> bool {
    const WORDS: &str =
        "kr zł kč ft lei лв р руб грн rs rp rm r fr sfr tl s/ eur euro euros usd gbp 円 元 원 đ";
    let is_code = |code: &str| code.len() <= 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
    let letters = text.trim_matches(is_currency_sign).trim();
    is_code(letters) && (letters.len() != 1 && letters.len() != 2 || letters.len() < text.len())
        || WORDS
            .split(' ')
            .any(|word| text.trim_end_matches('.').chars().flat_map(char::to_lowercase).eq(word.chars()))
}

pub fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '₠'..='₿' | '฿' | '￥' | '＄' | '﷼')
}
