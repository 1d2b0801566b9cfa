//! When a transaction happened, and the calendar attributes that follow from that.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, ISOWeekDate, Weekday};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

const DAY: i64 = 24 * 60 * 60;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// A time as the shop's clock showed it, in no time zone: seconds since the start of 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "String", inline, description = "A time of no zone, like `2011-12-09T12:50:00`.")]
pub struct Time(pub i64);

impl Time {
    /// It is later than any other, so the earliest of several times is a real one if there is one.
    pub const UNDATED: Self = Self(i64::MAX);

    pub fn is_dated(self) -> bool {
        self != Self::UNDATED
    }

    /// Days since the start of 1970.
    #[inline]
    pub fn day(self) -> i64 {
        self.0.div_euclid(DAY)
    }

    pub fn start_of_day(day: i64) -> Self {
        Self(day * DAY)
    }

    fn civil(self) -> DateTime {
        EPOCH.saturating_add(SignedDuration::from_secs(self.0))
    }
}

impl From<DateTime> for Time {
    fn from(time: DateTime) -> Self {
        Self(time.with().subsec_nanosecond(0).build().unwrap_or(time).duration_since(EPOCH).as_secs())
    }
}

impl From<Date> for Time {
    fn from(date: Date) -> Self {
        DateTime::from(date).into()
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.civil().serialize(serializer)
    }
}

/// An attribute that every dated transaction has. Its values are numbered in the order of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Calendar {
    Year,
    Month,
    Week,
    Day,
    Weekday,
    Hour,
}

impl Calendar {
    /// Each attribute, with its name and an example of its values.
    pub const ALL: [(Self, &str, &str); 6] = [
        (Self::Year, "time.year", "2011"),
        (Self::Month, "time.month", "2011-06"),
        (Self::Week, "time.week", "2011-W07"),
        (Self::Day, "time.day", "2011-06-01"),
        (Self::Weekday, "time.weekday", "Mon"),
        (Self::Hour, "time.hour", "09"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|(_, own, _)| own.eq_ignore_ascii_case(name.trim()))
            .map(|(attribute, ..)| attribute)
    }

    /// The value of a dated `time`: the first day of its year, month or week, its day, its weekday or its hour.
    #[inline]
    pub fn of(self, time: Time) -> i64 {
        // 1970 began on a Thursday.
        let weekday = (time.day() + 3).rem_euclid(7);
        match self {
            Self::Year => time.day() + 1 - i64::from(time.civil().day_of_year()),
            Self::Month => time.day() + 1 - i64::from(time.civil().day()),
            Self::Week => time.day() - weekday,
            Self::Day => time.day(),
            Self::Weekday => weekday,
            Self::Hour => time.0.rem_euclid(DAY) / 3600,
        }
    }

    pub fn spell(self, value: i64) -> String {
        let format = match self {
            Self::Year => "%Y",
            Self::Month => "%Y-%m",
            Self::Week => "%G-W%V",
            Self::Day => "%Y-%m-%d",
            Self::Weekday => return WEEKDAYS[value as usize].to_owned(),
            Self::Hour => return format!("{value:02}"),
        };
        Time::start_of_day(value).civil().strftime(format).to_string()
    }

    /// The value that is spelled `text`, in any letter case.
    pub fn parse(self, text: &str) -> Option<i64> {
        let numbers: Vec<i16> = text.split(['-', 'W', 'w']).filter_map(|part| part.parse().ok()).collect();
        let small = |number: i16| i8::try_from(number).ok();
        let day = |date: Result<Date, jiff::Error>| Some(Time::from(date.ok()?).day());
        let value = match (self, &numbers[..]) {
            (Self::Year, &[year]) => day(Date::new(year, 1, 1))?,
            (Self::Month, &[year, month]) => day(Date::new(year, small(month)?, 1))?,
            (Self::Week, &[year, week]) => {
                day(ISOWeekDate::new(year, small(week)?, Weekday::Monday).map(ISOWeekDate::date))?
            }
            (Self::Day, &[year, month, date]) => day(Date::new(year, small(month)?, small(date)?))?,
            (Self::Weekday, _) => WEEKDAYS.iter().position(|name| name.eq_ignore_ascii_case(text))? as i64,
            (Self::Hour, &[hour @ 0..24]) if text.len() == 1 => return Some(hour.into()),
            (Self::Hour, &[hour @ 0..24]) => hour.into(),
            _ => return None,
        };
        // Spelling it again refuses whatever the splitting above let through.
        self.spell(value).eq_ignore_ascii_case(text).then_some(value)
    }

    /// The first and the last day of a year, a month or a day.
    pub fn days_of(text: &str) -> Option<(i64, i64)> {
        let (unit, first) = [Self::Year, Self::Month, Self::Day]
            .into_iter()
            .find_map(|unit| Some((unit, unit.parse(text)?)))?;
        let start = Time::start_of_day(first).civil();
        let days = match unit {
            Self::Year => start.days_in_year().into(),
            Self::Month => start.days_in_month().into(),
            _ => 1,
        };
        Some((first, first + days - 1))
    }
}
