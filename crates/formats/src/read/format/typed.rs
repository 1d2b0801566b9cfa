//! Typed values as the text that a CSV export would hold: exact decimals, and ISO dates and times.

use arrow_buffer::i256;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use half::f16;
use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// The most places that a decimal point is moved. A float's exponent is within this.
const MOST_PLACES: u32 = 400;

/// What a column's integers or bytes stand for. Times are counted in ticks, so many to a second.
#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Plain,
    Unsigned,
    /// With this many digits after the point.
    Decimal(i32),
    /// In days since 1970.
    Date,
    Timestamp(i64),
    TimeOfDay(i64),
    Uuid,
    Float16,
}

impl Notation {
    #[inline]
    pub fn integer(self, value: i64, cell: &mut Buffer<u8>) -> Result<()> {
        match (self, value) {
            (Self::Plain, 0..=9) => cell.push(b'0' + value as u8),
            _ => self.long_integer(value, cell),
        }
    }

    /// A date that no calendar has stays a number.
    fn long_integer(self, value: i64, cell: &mut Buffer<u8>) -> Result<()> {
        let since =
            |ticks| SignedDuration::new(value / ticks, (value % ticks * (1_000_000_000 / ticks)) as i32);
        let utc = |since| Timestamp::from_duration(since).map(|it| Offset::UTC.to_datetime(it));
        match self {
            Self::Unsigned => display(value as u64, cell),
            Self::Decimal(scale) => decimal(value, scale, cell),
            Self::Date if let Ok(day) = utc(SignedDuration::from_secs(value.saturating_mul(86_400))) => {
                display(day.date(), cell)
            }
            Self::Timestamp(ticks) if let Ok(moment) = utc(since(ticks)) => timestamp(moment, cell),
            Self::TimeOfDay(ticks) if let Ok(time) = Time::MIN.checked_add(since(ticks)) => {
                display(time, cell)
            }
            _ => cell.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        }
    }

    /// Bytes that are not text are written in hexadecimal.
    #[inline]
    pub fn bytes(self, bytes: &[u8], cell: &mut Buffer<u8>) -> Result<()> {
        match self {
            Self::Decimal(scale) if (1..=32).contains(&bytes.len()) => {
                let mut wide = [if bytes[0] < 0x80 { 0 } else { 0xFF }; 32];
                wide[32 - bytes.len()..].copy_from_slice(bytes);
                let wide = i256::from_be_bytes(wide);
                match wide.to_i128() {
                    Some(narrow) => decimal(narrow, scale, cell),
                    None => decimal(wide, scale, cell),
                }
            }
            Self::Uuid if let Ok(uuid) = uuid::Uuid::from_slice(bytes) => display(uuid, cell),
            Self::Float16 if let &[low, high] = bytes => float16(f16::from_le_bytes([low, high]), cell),
            _ if bytes.is_ascii() || str::from_utf8(bytes).is_ok() => cell.extend_from_slice(bytes),
            _ => bytes.iter().try_for_each(|byte| display(format_args!("{byte:02x}"), cell)),
        }
    }
}

/// An export has one for each order, and the usual kind is written far quicker by hand.
fn timestamp(moment: DateTime, cell: &mut Buffer<u8>) -> Result<()> {
    if moment.year() < 0 || moment.subsec_nanosecond() != 0 {
        return display(format_args!("{} {}", moment.date(), moment.time()), cell);
    }
    let mut text = *b"0000-00-00 00:00:00";
    let (century, year) = ((moment.year() / 100) as i8, (moment.year() % 100) as i8);
    let pairs =
        [century, year, moment.month(), moment.day(), moment.hour(), moment.minute(), moment.second()];
    for (at, pair) in [0, 2, 5, 8, 11, 14, 17].into_iter().zip(pairs) {
        text[at] += pair as u8 / 10;
        text[at + 1] += pair as u8 % 10;
    }
    cell.extend_from_slice(&text)
}

/// pandas stores whole numbers with gaps as floats, and a gap as NaN.
pub fn float<F: Into<f64> + Display + zmij::Float>(value: F, cell: &mut Buffer<u8>) -> Result<()> {
    match value.into() {
        number if number.is_nan() => Ok(()),
        number if number as i64 as f64 == number => Notation::Plain.integer(number as i64, cell),
        // Prices are here. zmij is several times quicker, but beyond this range it writes an exponent.
        number if (1e-3..1e12).contains(&number.abs()) => {
            cell.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes())
        }
        _ => display(value, cell),
    }
}

/// With the fewest digits that stand for the value, as wider floats are written: 0.1, not 0.099975586.
pub fn float16(value: f16, cell: &mut Buffer<u8>) -> Result<()> {
    let rounded = |places| (value.to_f64() * 10_f64.powi(places)).round() / 10_f64.powi(places);
    float((0..=8).map(rounded).find(|&short| f16::from_f64(short) == value).unwrap_or(value.to_f64()), cell)
}

/// An integer with `scale` of its digits after the point.
pub fn decimal(value: impl Display, scale: i32, cell: &mut Buffer<u8>) -> Result<()> {
    cell.extend_from_slice(with_point(&value.to_string(), scale).as_bytes())
}

/// `1.5e-3` as `0.0015`.
pub fn without_exponent(number: &str) -> Cow<'_, str> {
    let expanded = || {
        let (mantissa, exponent) = number.split_once(['e', 'E'])?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scale = i32::from(u8::try_from(fraction.len()).ok()?) - i32::from(exponent.parse::<i16>().ok()?);
        (whole.len() <= MOST_PLACES as usize).then(|| with_point(&format!("{whole}{fraction}"), scale))
    };
    expanded().map_or(number.into(), Cow::Owned)
}

fn with_point(integer: &str, scale: i32) -> String {
    let (sign, digits) = integer.strip_prefix('-').map_or(("", integer), |digits| ("-", digits));
    let (digits, places) = (digits.trim_start_matches('0'), scale.unsigned_abs() as usize);
    match scale {
        _ if scale.unsigned_abs() > MOST_PLACES => format!("{integer}e{}", -i64::from(scale)),
        ..=0 if digits.is_empty() => "0".to_owned(),
        ..=0 => format!("{sign}{digits}{}", "0".repeat(places)),
        _ => {
            let (whole, fraction) =
                digits.split_at(digits.floor_char_boundary(digits.len().saturating_sub(places)));
            format!("{sign}{whole:0>1}.{fraction:0>places$}")
        }
    }
}

pub fn display(value: impl Display, cell: &mut Buffer<u8>) -> Result<()> {
    let mut writer = CellWriter { cell, outcome: Ok(()) };
    write!(writer, "{value}").or(writer.outcome)
}

/// Keeps the cause of a failure, which [`fmt::Error`] has no room for.
struct CellWriter<'a> {
    cell: &'a mut Buffer<u8>,
    outcome: Result<()>,
}

impl Write for CellWriter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.outcome = self.cell.extend_from_slice(text.as_bytes());
        if self.outcome.is_ok() { Ok(()) } else { Err(fmt::Error) }
    }
}
