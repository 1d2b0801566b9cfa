//! The columns that say when a transaction happened, among all that hold dates.

use super::candidate::Candidate;
use super::clues::Clues;
use super::grouping::Grouping;
use super::kind::CellKind;
use super::profile::{FEW, NEARLY_ALL};
use super::words::{DATE, ID, ITEM, LINE, ORDER, PERSON, PLACE, mentions};
use crate::read::options::{ATTRIBUTE_COLUMN, Layout};
use crate::read::time::{Shows, Stamp};
use crate::read::value;
use basketry_engine::dataset::Time;
use std::ops::Range;

const PLACED: &str = "created placed ordered purchased sold";
const OTHER_EVENTS: &str = "birth born dob ship shipped shipping shipment dispatch deliver due expir expiry required \
    promised estimated updated modified cancel refund return fulfil signup joined registered registration since first \
    last release launch export duration end geburt liefer versand fällig naissance livraison expédition nacimiento \
    nascimento nascita entrega envío envio consegna рождения доставки 出生 生日 发货";
/// From 1990 to 2040. A bare number is taken for a time only if it then falls in these years.
const LIKELY: Range<Time> = Time(631_152_000)..Time(2_208_988_800);

/// How well a column's name and place speak for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    NamedAsDate,
    NamedAsOrderDate,
    InTheKey,
}

/// No column, one, or a date and a time of day.
pub fn time(clues: &Clues, reading: &Candidate, orders: Option<&Grouping>) -> Vec<usize> {
    let is_of_order = |at: usize| orders.is_none_or(|orders| orders.agreement(&clues.profiles[at]).holds());
    let claim = |at: usize| {
        let (name, written) = (clues.names[at], clues.columns.written(at));
        let claim = match () {
            _ if reading.key.contains(&at) => Claim::InTheKey,
            _ if mentions(written, OTHER_EVENTS) || name.has(PERSON | ITEM) && !name.has(ORDER) => {
                return None;
            }
            _ if name.has(ORDER) || mentions(written, PLACED) => Claim::NamedAsOrderDate,
            _ if name.has(DATE) => Claim::NamedAsDate,
            _ => Claim::None,
        };
        // The lines of a visit may each have a time, but an unnamed date that differs is the product's.
        (claim > Claim::None || is_of_order(at) && reading.layout != Layout::Table).then_some(claim)
    };
    let attributes =
        clues.columns.find_all(&clues.given.attribute_column, &ATTRIBUTE_COLUMN).unwrap_or_default();
    let columns = || reading.key.iter().chain(&reading.sides).copied().filter(|at| !attributes.contains(at));
    let dates =
        Vec::from_iter(columns().filter(|&at| has_dates(clues, at)).filter_map(|at| Some((claim(at)?, at))));
    let best = dates.iter().map(|&(claim, _)| claim).max();
    let mut rivals =
        Vec::from_iter(dates.iter().filter(|(claim, _)| Some(*claim) == best).map(|&(_, at)| at));
    if best == Some(Claim::None) && rivals.len() > 1 {
        // Exports are sorted by when orders were placed, and by no other date.
        rivals.retain(|&at| is_sorted(clues, at));
        rivals.truncate(usize::from(rivals.len() == 1));
    }
    let has_clock = |at: usize| clues.profiles[at].share(|text| !is_midnight(text)) > 0.0;
    let Some(date) = rivals.into_iter().min_by_key(|&at| !has_clock(at)) else { return Vec::new() };
    let is_clock = |&at: &usize| clues.profiles[at].kind == CellKind::Time && claim(at).is_some();
    let clock = columns().filter(is_clock).min_by_key(|at| at.abs_diff(date));
    [date].into_iter().chain(clock.filter(|_| !has_clock(date))).collect()
}

fn has_dates(clues: &Clues, at: usize) -> bool {
    let (name, profile) = (clues.names[at], &clues.profiles[at]);
    let is_named =
        name.is(DATE, ORDER | LINE | PLACE | ID) || mentions(clues.columns.written(at), "created unix epoch");
    let is_date = |text: &str| {
        let stamp = Stamp::of(text);
        let is_likely = stamp.times.iter().any(|time| LIKELY.contains(time));
        stamp.shows != Shows::Unreadable && (value::any_number(text).is_none() || is_named && is_likely)
    };
    // A few values rule most columns out, for far less than all would cost.
    profile.fill() >= FEW
        && profile.values.iter().take(10).any(|(text, _)| is_date(text))
        && profile.share(is_date) >= NEARLY_ALL
}

fn is_midnight(text: &str) -> bool {
    Stamp::of(text).times.iter().all(|&time| !time.is_dated() || time == Time::start_of_day(time.day()))
}

/// Whether the dates only rise or only fall, with either the day or the month first.
fn is_sorted(clues: &Clues, at: usize) -> bool {
    let stamps = Vec::from_iter(clues.profiles[at].texts().map(|(_, text)| Stamp::of(text).times));
    let times = |order: usize| stamps.iter().map(move |times| times[order]);
    (0..2).any(|order| times(order).is_sorted() || times(order).rev().is_sorted())
}
