//! The columns that may tell order lines' transactions apart.

use super::candidate::points;
use super::clues::{Clues, MANY_ROWS, SEVERAL};
use super::grouping::{Agreement, Grouping};
use super::kind::{self, CellKind};
use super::profile::{FEW, HALF, MOST, NEARLY_ALL, Profile, SOME, share};
use super::words::{CATEGORY, CONTEXT, ID, MEASURE, NAME, PLACE};
use crate::read::options::Role;
use std::cell::OnceCell;

// The evidence for a key, and its points. The column's name adds more.
const LOOKS_LIKE_ID: i32 = 1;
const SERIAL: i32 = 1;
const IN_RUNS: i32 = 2;
const FIXES_THE_TIME: i32 = 3;
/// For each of up to two other columns, such as the customer or the store.
const FIXES_A_COLUMN: i32 = 1;
/// A column counts the lines of each group.
const NUMBERS_ITS_LINES: i32 = 2;
const SPANS_DAYS: i32 = -2;
/// Another key divides its groups, as orders divide a customer's lines.
const TOO_COARSE: i32 = -3;
const HUGE_GROUPS: i32 = -2;
const EVEN_GROUPS: i32 = -2;
const ONLY_A_DAY: i32 = -2;
const OFTEN_MISSING: i32 = -2;
const NEVER_REPEATS: i32 = -6;

/// Few baskets have more lines than this.
const LARGE_BASKET: usize = 40;
/// How many of the best keys are looked at more closely.
const MOST_KEYS: usize = 5;

pub const RESTARTS: &str =
    "One id occurs on several days or in several places, so it may not be one basket's";
const CUSTOMER: &str = "The rows name a customer and a date, but no order";
const NO_ID: &str = "No column holds the ids of orders, but rows share a time";
const SINGLES: &str = "No id occurs twice, so each basket would hold one item";
const NO_ORDER: &str = "A column groups the rows, but its groups may not be orders";
const GAPS: &str = "Many rows have no id";

#[derive(Clone)]
pub struct OrderKey {
    pub columns: Vec<usize>,
    pub fills_down: bool,
    pub grouping: Grouping,
    pub score: i32,
    pub doubt: Option<&'static str>,
    /// Whether anything but its looks speaks for it.
    pub is_borne_out: bool,
    /// For each column. Every item that is tried with this key asks for the same ones.
    agreements: Vec<OnceCell<Agreement>>,
}

impl OrderKey {
    pub fn agreement(&self, clues: &Clues, at: usize) -> Agreement {
        *self.agreements[at].get_or_init(|| self.grouping.agreement(&clues.profiles[at]))
    }
}

struct KeySearch<'a> {
    clues: &'a Clues<'a>,
    /// The columns that are weighed.
    columns: &'a [usize],
    /// Each column of dates, with its days.
    days: Vec<(usize, Profile<'a>)>,
}

/// The likeliest keys, the best first. No two group the rows alike.
pub fn keys(clues: &Clues, columns: &[usize]) -> Vec<OrderKey> {
    let days = |&at: &usize| {
        (at, Profile::new(clues.profiles[at].texts().map(|(row, text)| (row, kind::day(text))), clues.rows))
    };
    let is_dated = |&&at: &&usize| clues.is_date(at) && clues.profiles[at].fill() > FEW;
    let search = KeySearch { clues, columns, days: columns.iter().filter(is_dated).map(days).collect() };
    let given = clues.with_role(Role::Transaction);
    if !given.is_empty() {
        return vec![OrderKey { doubt: None, is_borne_out: true, ..search.weigh(given) }];
    }
    let singles = clues.free.iter().filter(|&at| columns.contains(at) && search.may_be_id(*at));
    let mut keys: Vec<_> = singles.map(|&at| search.weigh(vec![at])).collect();
    for index in 0..keys.len() {
        keys.extend(search.with_date(&keys[index]));
    }
    keys.sort_by_key(|key| -key.score);
    for index in 0..keys.len().min(MOST_KEYS) {
        if let Some(finer) = search.with_place(&keys[index]) {
            keys[index].doubt = keys[index].doubt.or(Some(RESTARTS));
            keys.push(finer);
        }
    }
    keys.sort_by_key(|key| -key.score);
    keys.truncate(2 * MOST_KEYS);
    search.compare(keys)
}

impl KeySearch<'_> {
    fn may_be_id(&self, at: usize) -> bool {
        let (clues, profile) = (self.clues, &self.clues.profiles[at]);
        let name = clues.names[at];
        let is_small = clues.rows < MANY_ROWS;
        let is_varied = profile.distinct() >= if is_small { 2 } else { SEVERAL / 2 };
        match profile.kind {
            CellKind::List | CellKind::Decimal => false,
            _ if name.as_id() > 1 => {
                !profile.has_marks() || is_small && profile.kind == CellKind::Whole || name.has(ID)
            }
            _ if clues.given.layout.is_some() && clues.free.len() <= 2 => {
                at == clues.free[0] || profile.is_coded()
            }
            _ if !is_varied
                || profile.has_marks()
                || profile.is_prose()
                || !is_small && clues.profiles[at].is_tally() =>
            {
                false
            }
            CellKind::Words => {
                profile.is_coded() || profile.distinct() >= 2 * SEVERAL || self.columns.len() <= 3
            }
            _ => true,
        }
    }

    fn weigh(&self, columns: Vec<usize>) -> OrderKey {
        let clues = self.clues;
        let (id, name) = (&clues.profiles[columns[0]], clues.names[columns[0]]);
        let grouping = columns[1..].iter().fold(Grouping::by(id), |all, &at| all.and(&clues.profiles[at]));
        // An id that is written once for each order is on the first row, and hardly ever on two rows running.
        let is_written_once = id.fill() < 1.0
            && (id.is_coded() || id.kind.is_moment() || name.as_id() > 0)
            && id.cells.first().is_some_and(|&(row, _)| row == 0)
            && share(grouping.adjacent(), grouping.groups) < FEW / 2.0
            && (grouping.later == 0 || id.fill() < MOST);
        let fills_down = clues.given.fill_down.unwrap_or(is_written_once);
        let is_sparse = id.fill() < MOST && !fills_down;
        let returns_later = fills_down && id.fill() < 1.0 && grouping.later > 0;
        let grouping = if fills_down { grouping.filled_down() } else { grouping };

        let others =
            || self.columns.iter().filter(|at| !columns.contains(at)).map(|&at| (at, &clues.profiles[at]));
        let is_fixed = |profile: &Profile| {
            let agreement = grouping.agreement(profile);
            let is_on_one_line =
                agreement.later == 0 && share(profile.cells.len(), grouping.groups) > NEARLY_ALL;
            agreement.is_fixed() || is_on_one_line && grouping.later >= SEVERAL
        };
        let (times, fixed): (Vec<_>, Vec<_>) = others()
            .filter(|(_, profile)| is_fixed(profile))
            .partition(|(_, profile)| profile.kind.is_moment());
        let fixes_day = self.days.iter().any(|(at, days)| !columns.contains(at) && is_fixed(days));
        let fixes_time = !id.kind.is_moment() && (fixes_day || !times.is_empty());
        let spans_days =
            !self.days.is_empty() && !self.days.iter().any(|(_, days)| grouping.agreement(days).holds());
        let is_even = grouping.groups >= SEVERAL && grouping.is_even();
        let is_in_runs = grouping.is_in_runs();
        let never_repeats = grouping.later == 0 && (clues.is_whole || id.is_serial());
        let score = name.as_id()
            + FIXES_A_COLUMN * fixed.len().min(2) as i32
            + points([
                (id.is_coded(), LOOKS_LIKE_ID),
                (id.is_serial(), SERIAL),
                (is_in_runs, IN_RUNS),
                (
                    others()
                        .any(|(at, it)| clues.profiles[at].is_tally() && grouping.agreement(it).is_avoided()),
                    NUMBERS_ITS_LINES,
                ),
                (fixes_time, FIXES_THE_TIME),
                (spans_days, SPANS_DAYS),
                (grouping.later > LARGE_BASKET * grouping.groups, HUGE_GROUPS),
                (is_even, EVEN_GROUPS),
                (id.kind == CellKind::Date && columns.len() == 1, ONLY_A_DAY),
                (is_sparse, OFTEN_MISSING),
                (never_repeats, NEVER_REPEATS),
            ]);
        let is_customer = name.is_person() && !name.is_order() || clues.is_personal(columns[0]);
        let doubt = match () {
            _ if is_customer
                && !self.days.is_empty()
                && (spans_days || columns.len() > 1 || !clues.is_whole) =>
            {
                Some(CUSTOMER)
            }
            _ if id.kind.is_moment() && !name.is_order() => Some(NO_ID),
            _ if spans_days || columns.len() > 1 || returns_later => Some(RESTARTS),
            _ if grouping.later == 0 && clues.rows >= SEVERAL && self.columns.len() > 3 => Some(SINGLES),
            _ if name.as_id() == 0
                && (is_even || name.is(CONTEXT | CATEGORY | PLACE | MEASURE, ID | NAME)) =>
            {
                Some(NO_ORDER)
            }
            _ => is_sparse.then_some(GAPS),
        };
        let is_borne_out = is_in_runs || fixes_time || !fixed.is_empty() || name.as_id() > 1;
        let agreements = vec![OnceCell::new(); clues.profiles.len()];
        OrderKey { columns, fills_down, grouping, score, doubt, is_borne_out, agreements }
    }

    /// The key joined with the date, if its ids start again each day.
    fn with_date(&self, key: &OrderKey) -> Option<OrderKey> {
        let id = &self.clues.profiles[key.columns[0]];
        let holds = |(_, days): &(usize, Profile)| key.grouping.agreement(days).holds();
        let (date, _) = self.days.iter().find(|(at, _)| self.clues.roles[*at] != Some(Role::Ignored))?;
        let needs_date = id.kind == CellKind::Time || !self.days.iter().any(holds);
        needs_date.then(|| self.weigh(vec![key.columns[0], *date])).filter(|finer| finer.grouping.later > 0)
    }

    /// The key joined with a store or a till, if each has ids of its own.
    fn with_place(&self, key: &OrderKey) -> Option<OrderKey> {
        let clues = self.clues;
        let divide = |&at: &usize| {
            let (profile, is_named) = (&clues.profiles[at], clues.names[at].is(PLACE, ID | NAME));
            let is_few =
                profile.fill() > NEARLY_ALL && profile.variety() <= HALF && profile.kind != CellKind::Decimal;
            let may_divide = is_named || is_few && !key.grouping.is_in_runs();
            if !may_divide
                || clues.roles[at] == Some(Role::Ignored)
                || key.grouping.agreement(profile).holds()
            {
                return None;
            }
            // What fixes a column that the place alone does not, or makes runs of scattered rows, is a key.
            let (finer, by_place) = (key.grouping.and(profile), Grouping::by(profile));
            let is_gained = |&other: &usize| {
                let other = &clues.profiles[other];
                other.kind.is_moment()
                    && finer.agreement(other).is_fixed()
                    && !key.grouping.agreement(other).holds()
                    && !by_place.agreement(other).holds()
            };
            let keeps_runs =
                finer.is_in_runs() && finer.adjacent() as f64 >= NEARLY_ALL * key.grouping.adjacent() as f64;
            let is_shown = share(finer.later, key.grouping.later) >= SOME
                && finer.later.min(key.grouping.later - finer.later) >= SEVERAL
                && (keeps_runs && (key.is_borne_out || !by_place.is_in_runs())
                    || self.columns.iter().any(is_gained));
            (is_named && finer.later > 0 || is_shown).then(|| self.weigh([&key.columns[..], &[at]].concat()))
        };
        self.columns.iter().filter_map(divide).min_by_key(|finer| -finer.score)
    }

    /// Keeps one of the keys that group the rows alike, and marks down those that another divides.
    fn compare(&self, mut keys: Vec<OrderKey>) -> Vec<OrderKey> {
        let is_named = |key: &OrderKey| self.clues.names[key.columns[0]].is_order();
        let is_dated = |key: &OrderKey| self.clues.profiles[key.columns[0]].kind.is_moment();
        keys.sort_by_key(|key| {
            (key.doubt.is_some(), !is_named(key), is_dated(key), key.fills_down, -key.score)
        });
        let mut kept: Vec<OrderKey> = Vec::new();
        for key in keys {
            let extends = |other: &OrderKey| {
                key.columns.starts_with(&other.columns) || other.columns.starts_with(&key.columns)
            };
            let is_alike = |other: &&mut OrderKey| {
                key.grouping.is_within(&other.grouping)
                    && other.grouping.is_within(&key.grouping)
                    && !extends(other)
            };
            match kept.iter_mut().find(is_alike) {
                Some(alike) if key.grouping.later > 0 => alike.score = alike.score.max(key.score),
                _ => kept.push(key),
            }
        }
        let is_divided = |key: &OrderKey| {
            let divides = |finer: &OrderKey| {
                finer.grouping.later >= key.grouping.later.min(SEVERAL) / 2
                    && finer.grouping.later > 0
                    && finer.grouping.groups > key.grouping.groups
                    && finer.grouping.is_within(&key.grouping)
                    && (finer.score > key.score + TOO_COARSE || is_named(finer))
            };
            kept.iter().any(|finer| {
                divides(finer)
                    && (!is_named(key)
                        || finer.columns.len() > key.columns.len() && finer.columns[0] == key.columns[0])
            })
        };
        let penalties: Vec<_> = kept.iter().map(|key| points([(is_divided(key), TOO_COARSE)])).collect();
        kept.iter_mut().zip(penalties).for_each(|(key, penalty)| key.score += penalty);
        kept.sort_by_key(|key| -key.score);
        kept.truncate(MOST_KEYS);
        kept
    }
}
