//! Parquet's values as the text that a CSV export would hold.

use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use jiff::Timestamp;
use jiff::tz::Offset;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::schema::types::ColumnDescriptor;
use std::fmt::Display;

/// What a column's integers or bytes stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Plain,
    Unsigned,
    /// With this many digits after the point.
    Decimal(usize),
    Date,
    /// With this many ticks in a second.
    Timestamp(i64),
    Uuid,
}

impl Meaning {
    pub fn of(column: &ColumnDescriptor) -> Self {
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(it)), _) if it.unit == TimeUnit::NANOS => {
                Self::Timestamp(1_000_000_000)
            }
            (Some(LogicalType::Timestamp(it)), _) if it.unit == TimeUnit::MICROS => {
                Self::Timestamp(1_000_000)
            }
            (Some(LogicalType::Timestamp(_)), _) | (_, ConvertedType::TIMESTAMP_MILLIS) => {
                Self::Timestamp(1000)
            }
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (_, ConvertedType::TIMESTAMP_MICROS) => Self::Timestamp(1_000_000),
            (_, ConvertedType::DATE) => Self::Date,
            (_, ConvertedType::DECIMAL) => Self::Decimal(column.type_scale().clamp(0, 76) as usize),
            (_, ConvertedType::UINT_32 | ConvertedType::UINT_64) => Self::Unsigned,
            _ => Self::Plain,
        }
    }

    #[inline]
    pub fn integer(self, value: i64, cell: &mut Buffer<u8>) -> Result<()> {
        match (self, value) {
            (Self::Plain, 0..=9) => cell.push(b'0' + value as u8),
            _ => self.long_integer(value, cell),
        }
    }

    fn long_integer(self, value: i64, cell: &mut Buffer<u8>) -> Result<()> {
        let moment =
            |seconds, nanoseconds| Timestamp::new(seconds, nanoseconds).map(|it| Offset::UTC.to_datetime(it));
        match self {
            Self::Unsigned => display(value as u64, cell),
            Self::Decimal(scale) => decimal(value.into(), scale, cell),
            Self::Date if let Ok(moment) = moment(value.saturating_mul(86_400), 0) => {
                display(moment.date(), cell)
            }
            Self::Timestamp(ticks)
                if let Ok(moment) =
                    moment(value / ticks, (value % ticks * (1_000_000_000 / ticks)) as i32) =>
            {
                display(format_args!("{} {}", moment.date(), moment.time()), cell)
            }
            _ => cell.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        }
    }

    /// Bytes that are not text are written in hexadecimal.
    #[inline]
    pub fn bytes(self, bytes: &[u8], cell: &mut Buffer<u8>) -> Result<()> {
        match self {
            Self::Decimal(scale) if (1..=16).contains(&bytes.len()) => {
                let first = i128::from(bytes[0] as i8);
                decimal(
                    bytes[1..].iter().fold(first, |value, &byte| value << 8 | i128::from(byte)),
                    scale,
                    cell,
                )
            }
            Self::Uuid if let Ok(uuid) = uuid::Uuid::from_slice(bytes) => display(uuid, cell),
            _ if bytes.is_ascii() || str::from_utf8(bytes).is_ok() => cell.extend_from_slice(bytes),
            _ => bytes.iter().try_for_each(|byte| display(format_args!("{byte:02x}"), cell)),
        }
    }
}

/// pandas stores whole numbers with gaps as floats, and a gap as NaN.
pub fn float<F: Into<f64> + Display + Copy>(value: F, cell: &mut Buffer<u8>) -> Result<()> {
    match value.into() {
        number if number.is_nan() => Ok(()),
        number if number as i64 as f64 == number => Meaning::Plain.integer(number as i64, cell),
        _ => display(value, cell),
    }
}

fn decimal(value: i128, scale: usize, cell: &mut Buffer<u8>) -> Result<()> {
    let digits = format!("{:0width$}", value.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let (sign, point) = (if value < 0 { "-" } else { "" }, if scale > 0 { "." } else { "" });
    display(format_args!("{sign}{whole}{point}{fraction}"), cell)
}

pub fn display(value: impl Display, cell: &mut Buffer<u8>) -> Result<()> {
    cell.extend_from_slice(value.to_string().as_bytes())
}
