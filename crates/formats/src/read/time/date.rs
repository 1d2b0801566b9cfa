//! Dates, in figures or with the name of the month.

use jiff::civil::Date;
use std::ops::Range;

/// Other years are typing errors, or stand for "never", as 9999 does.
const YEARS: Range<i16> = 1800..2200;
/// A year of two digits from this one on is of the twentieth century.
const PIVOT: i16 = 69;

/// In English, German, French, Spanish, Italian, Portuguese and Dutch. Three letters or more stand for a name.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février fevrier febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dicembre dezembro",
];

/// The words in a date that say nothing more. A weekday may be cut short too.
const FILLERS: &str = "st nd rd th er of at de del um à 年 月 日 년 월 일 г";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday \
    montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche \
    lunes martes miércoles jueves viernes sábado domingo";

#[derive(Clone, Copy)]
pub struct Day {
    /// With the day first and with the month first, where the calendar has such a date.
    pub dates: [Option<Date>; 2],
    pub is_dotted: bool,
}

impl Day {
    #[inline]
    pub fn certain(year: i16, month: i8, day: i8) -> Option<Self> {
        Some(Self { dates: [Some(date(year, month, day)?); 2], is_dotted: false })
    }
}

#[inline]
fn date(year: i16, month: i8, day: i8) -> Option<Date> {
    YEARS.contains(&year).then(|| Date::new(year, month, day).ok())?
}

/// Like `2011/12/9`, `20111209`, `9.12.11`, `9-Dec-2011`, `Friday, December 9th, 2011` or `2011年12月9日`.
pub fn spelled(text: &str) -> Option<Day> {
    if text.contains(':') {
        return None;
    }
    let mut month = None;
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        let word = word.to_lowercase();
        let is_short_for =
            |names: &str, least| word.len() >= least && names.split(' ').any(|name| name.starts_with(&word));
        if FILLERS.split(' ').any(|filler| filler == word) {
            continue;
        }
        match MONTHS.iter().position(|names| is_short_for(names, 3)) {
            // `mar` may be a Tuesday, which then comes before the month.
            Some(index) => month = Some(index as i8 + 1),
            None if is_short_for(WEEKDAYS, 2) => {}
            None => return None,
        }
    }
    let small = |digits: &str| digits.parse::<i8>().ok().filter(|_| digits.len() <= 2);
    let year = |digits: &str| match (digits.len(), digits.parse::<i16>().ok()?) {
        (2, year) => Some(year + if year < PIVOT { 2000 } else { 1900 }),
        (4, year) => Some(year),
        _ => None,
    };
    let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    match (month, [(); 4].map(|()| numbers.next())) {
        (Some(month), [Some(a), Some(b), None, _]) if a.len() == 4 => {
            Day::certain(year(a)?, month, small(b)?)
        }
        (Some(month), [Some(a), Some(b), None, _]) => Day::certain(year(b)?, month, small(a)?),
        (None, [Some(all), None, ..]) if all.len() == 8 && all == text => {
            Day::certain(year(&all[..4])?, small(&all[4..6])?, small(&all[6..])?)
        }
        (None, [Some(a), Some(b), Some(c), None]) if a.len() == 4 || text.contains(['年', '년']) => {
            Day::certain(year(a)?, small(b)?, small(c)?)
        }
        (None, [Some(a), Some(b), Some(c), None]) => {
            let (a, b, year) = (small(a)?, small(b)?, year(c)?);
            let is_dotted = text.contains('.') && !text.contains(['/', '-']);
            let dates = [date(year, b, a), date(year, a, b)];
            (dates != [None; 2]).then_some(Day { dates, is_dotted })
        }
        _ => None,
    }
}
