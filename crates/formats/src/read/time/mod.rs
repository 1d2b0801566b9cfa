//! Times as people write them. A zone is dropped, so a time is what the shop's clock showed.

mod clock;
mod date;

use basketry_engine::dataset::Time;
use date::Day;
use jiff::civil::Date;

/// No spelling of a time has more bytes.
const LONGEST: usize = 100;
const DAY: i64 = 24 * 60 * 60;

/// A time, as it is with the day first and with the month first. Most spellings give the same for both.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub times: [Time; 2],
    pub shows: Shows,
}

/// What a cell shows of the order of day and month in its column.
#[derive(Clone, Copy, PartialEq)]
pub enum Shows {
    Unreadable,
    /// Like `2011-04-03`, `3 April 2011` or `4/4/2011`.
    Nothing,
    /// Like `3/4/2011`.
    Doubt,
    /// Like `3.4.2011`, which by custom has the day first.
    Dots,
    DayFirst,
    MonthFirst,
}

impl Stamp {
    pub const UNREADABLE: Self = Self { times: [Time::UNDATED; 2], shows: Shows::Unreadable };

    /// A date, with or without a time of day.
    #[inline]
    pub fn of(text: &str) -> Self {
        moment(text).map_or(Self::UNREADABLE, |(day, seconds)| Self::new(day, seconds.unwrap_or(0)))
    }

    /// A date and a time of day, in either order. Without the second, the date stands alone.
    pub fn of_two(first: &str, second: &str) -> Self {
        let join = |date: &str, clock: &str| {
            let (day, own) = moment(date)?;
            let seconds = if clock.is_empty() { own.unwrap_or(0) } else { time_of_day(clock)? };
            Some(Self::new(day, seconds))
        };
        join(first, second).or_else(|| join(second, first)).unwrap_or(Self::UNREADABLE)
    }

    fn new(day: Day, seconds: i64) -> Self {
        let time = |date: Option<Date>| date.map_or(Time::UNDATED, |date| Time(Time::from(date).0 + seconds));
        let shows = match day.dates {
            [None, None] => Shows::Unreadable,
            [Some(_), None] => Shows::DayFirst,
            [None, Some(_)] => Shows::MonthFirst,
            [a, b] if a == b => return Self { times: [time(a); 2], shows: Shows::Nothing },
            _ if day.is_dotted => Shows::Dots,
            _ => Shows::Doubt,
        };
        Self { times: day.dates.map(time), shows }
    }
}

/// A cell of a column that has the times of day, as seconds. Databases put a dummy date before them.
fn time_of_day(text: &str) -> Option<i64> {
    let fraction = || {
        let days = text.starts_with("0.").then(|| text.parse::<f64>().ok()).filter(|_| text.len() != 4)??;
        Some((days * DAY as f64).round() as i64)
    };
    fraction().or_else(|| clock::spelled(text)).or_else(|| clock::compact(text)).or_else(|| moment(text)?.1)
}

/// The date and, if there is one, the time of day in seconds.
fn moment(text: &str) -> Option<(Day, Option<i64>)> {
    if let Some(moment) = iso(text.as_bytes()) {
        return Some(moment);
    }
    if text.len() > LONGEST {
        return None;
    }
    let mut cuts = text.match_indices([' ', 'T', '_']).map(|(at, cut)| (&text[..at], cut, &text[at + 1..]));
    let with_clock = cuts.find_map(|(before, cut, after)| {
        let compact = || clock::compact(after.trim_end_matches('Z')).filter(|_| cut != " ");
        let date_first =
            || clock::spelled(after).or_else(compact).and_then(|it| Some((date::spelled(before)?, it)));
        let clock_first = || clock::spelled(before).and_then(|it| Some((date::spelled(after)?, it)));
        date_first().or_else(clock_first).map(|(day, seconds)| (day, Some(seconds)))
    });
    with_clock
        .or_else(|| Some((date::spelled(text)?, None)))
        .or_else(|| counted(text))
        .or_else(|| year_last(text))
}

/// `2011-12-09` or `2011-12-09 12:50:00`, as most large files have it.
#[inline]
fn iso(text: &[u8]) -> Option<(Day, Option<i64>)> {
    let pair = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| ((tens - b'0') * 10 + (ones - b'0')) as i8)
    };
    let &[a, b, c, d, b'-', e, f, b'-', g, h, ref clock @ ..] = text else { return None };
    let year = i16::from(pair(a, b)?) * 100 + i16::from(pair(c, d)?);
    let day = Day::certain(year, pair(e, f)?, pair(g, h)?)?;
    match *clock {
        [] => Some((day, None)),
        [b' ' | b'T', a, b, b':', c, d, b':', e, f, ref rest @ ..]
            if rest.iter().all(|byte| matches!(byte, b'0'..=b':' | b'.' | b'+' | b'-' | b'Z')) =>
        {
            Some((day, Some(clock::seconds(pair(a, b)?, pair(c, d)?, pair(e, f)?)?)))
        }
        _ => None,
    }
}

/// A bare number, known by its length: `20111209125000`, a spreadsheet's days, or Unix time in any unit.
fn counted(text: &str) -> Option<(Day, Option<i64>)> {
    /// The spreadsheet's number of the first day of 1970.
    const SERIAL_EPOCH: f64 = 25_569.0;
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    if ![whole, fraction].into_iter().all(super::value::is_digits) {
        return None;
    }
    let compact = || Some((date::spelled(&whole[..8])?, Some(clock::compact(&whole[8..])?)));
    let seconds: i64 = match whole.len() {
        5 => ((text.replace(',', ".").parse::<f64>().ok()? - SERIAL_EPOCH) * DAY as f64).round() as i64,
        8 => return Some((date::spelled(whole)?, None)),
        12 | 14 if whole.starts_with(['1', '2']) => return compact(),
        len @ (9 | 10 | 12 | 13 | 15 | 16 | 18 | 19) => whole[..9 + len % 3].parse().ok()?,
        _ => return None,
    };
    let date = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::from_second(seconds).ok()?).date();
    Some((Day::certain(date.year(), date.month(), date.day())?, Some(seconds.rem_euclid(DAY))))
}

/// `Fri Dec 9 12:50:00 UTC 2011`, as Unix tools print it.
fn year_last(text: &str) -> Option<(Day, Option<i64>)> {
    let (rest, year) = text.rsplit_once(' ')?;
    let (date, clock) = rest.split_at(rest[..rest.find(':')?].rfind(' ')?);
    Some((date::spelled(&format!("{date} {year}"))?, Some(clock::spelled(clock)?)))
}
