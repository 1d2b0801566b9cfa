//! The columns beside the items: an id, a count of equal rows, attributes, and those that are left out.

use super::candidate::Candidate;
use super::clues::{Clues, SEVERAL};
use super::details;
use super::grouping::Grouping;
use super::kind::{self, CellKind};
use super::profile::{MOST, NEARLY_ALL};
use super::words::{COUNT, ID, INDEX, MEASURE, QUANTITY, VOID};
use crate::read::options::{Layout, Options, Role};
use crate::read::value;
use basketry_engine::page::Note;

const MOST_ATTRIBUTES: usize = 8;
const MOST_VALUES: usize = 100;
const LONGEST_VALUE: usize = 200;

/// The column of ids, where each row is a transaction: one that is named so, or else the first, if its
/// values are distinct and `may_be_first`. It is none of the `items`, which are in rising order.
pub fn id_column(clues: &Clues, may_be_first: impl Fn(usize) -> bool, items: &[usize]) -> Vec<usize> {
    let spare =
        clues.free_where(|at| items.binary_search(&at).is_err() && clues.profiles[at].kind != CellKind::List);
    if !clues.given.transaction_column.is_empty() || spare.len() + items.len() < 2 {
        return Vec::new();
    }
    let is_named = |&&at: &&usize| {
        let (name, profile) = (clues.names[at], &clues.profiles[at]);
        let is_sure = name.is_order() && name.has(ID)
            || ["id", "identifier", "uuid"]
                .iter()
                .any(|id| clues.columns.written(at).eq_ignore_ascii_case(id));
        let is_likely = name.is_order() || name.as_id() > 0 && profile.is_coded() && clues.rows > 2;
        is_sure && profile.variety() > MOST || is_likely && profile.is_unique()
    };
    let is_first = |&&at: &&usize| {
        let is_unnamed =
            clues.has_header && (clues.columns.written(at).is_empty() || clues.names[at].has(INDEX));
        clues.profiles[..at].iter().all(|before| before.cells.is_empty())
            && clues.profiles[at].is_unique()
            && (is_unnamed || may_be_first(at))
    };
    let named = spare.iter().filter(is_named).min_by_key(|&&at| -clues.names[at].as_id());
    Vec::from_iter(named.or_else(|| spare.first().filter(is_first)).copied())
}

/// The reading, and the same with a column that may count equal rows, if there is one. Nothing in the
/// values tells such a count from any other, so the two tie.
pub fn with_repeats(clues: &Clues, plain: Candidate) -> Vec<Candidate> {
    let is_count = |at: usize| {
        let (name, profile) = (clues.names[at], &clues.profiles[at]);
        let is_only_other =
            plain.item.is_some() && plain.sides == [at] && plain.key.is_empty() && !name.is_known();
        (name.is(COUNT, 0) || is_only_other)
            && profile.kind == CellKind::Whole
            && profile.fill() == 1.0
            && !plain.key.contains(&at)
    };
    let count = clues.free.iter().copied().find(|&at| is_count(at));
    // Rows that were counted are distinct, and have no ids.
    let are_distinct = |&count: &usize| {
        let mut others =
            clues.free.iter().filter(|&&at| at != count).map(|&at| &clues.profiles[at]).take(SEVERAL);
        let first = others.next().map(Grouping::by);
        first.is_some_and(|first| others.fold(first, |all, other| all.and(other)).later == 0)
    };
    let is_open = clues.given.layout.is_none() && clues.given.repeat_column.is_none() && plain.key.is_empty();
    let counted = count.filter(|count| is_open && are_distinct(count)).map(|count| {
        let sides = plain.sides.iter().copied().filter(|&at| at != count).collect();
        Candidate { repeat: Some(count), sides, ..plain.clone() }
    });
    [plain].into_iter().chain(counted).collect()
}

/// Gives each of the reading's side columns a role, or leaves it out with a note.
pub fn settle(clues: &Clues, reading: &Candidate, options: &mut Options, notes: &mut Vec<Note>) {
    let orders = reading.key.split_first().filter(|_| reading.layout == Layout::Lines).map(|(&id, more)| {
        let orders =
            more.iter().fold(Grouping::by(&clues.profiles[id]), |all, &at| all.and(&clues.profiles[at]));
        if reading.fills_down { orders.filled_down() } else { orders }
    });
    let takes_attributes = options.attribute_column.is_empty() && reading.layout != Layout::Table;
    let (mut personal, mut others) = (Vec::new(), Vec::new());
    // A date that the user names as the time is as much an attribute as it would be otherwise.
    let times = clues.with_role(Role::Time);
    let mut sides = [&reading.sides[..], &times].concat();
    sides.sort_unstable();
    for at in sides {
        let (name, profile) = (clues.columns.name(at), &clues.profiles[at]);
        if orders.is_some()
            && clues.given.drop.is_empty()
            && clues.names[at].is(VOID, 0)
            && profile.has_marks()
        {
            let voids = profile.values.iter().filter(|(text, _)| value::is_present(text) == Some(true));
            options.drop.extend(voids.map(|(text, _)| format!("{name}={text}")));
        }
        let may_be_people = profile.distinct() >= SEVERAL
            && !clues.is_context(at)
            && profile.share(kind::is_name_or_address) > NEARLY_ALL;
        let has_room = takes_attributes && options.attribute_column.len() < MOST_ATTRIBUTES;
        let is_attribute = has_room && is_attribute(clues, at, orders.as_ref());
        if clues.is_personal(at) || is_attribute && may_be_people {
            personal.push(at);
        } else if is_attribute {
            options.attribute_column.push(name.to_owned());
        } else {
            others.push(at);
        }
    }
    let taken = [times, details::settle(clues, reading, orders.as_ref(), options)].concat();
    [&mut personal, &mut others].into_iter().for_each(|columns| columns.retain(|at| !taken.contains(at)));
    let why = if reading.layout == Layout::Table {
        "as ids or free text"
    } else {
        "as neither items nor attributes"
    };
    for (columns, code, why, remedy) in [
        (&clues.indexes, "columns_ignored", "as row numbers", ""),
        (&others, "columns_ignored", why, ""),
        (
            &personal,
            "personal_details",
            "as personal details",
            " `keep_column` or `attribute_column` keeps one.",
        ),
    ] {
        options.ignore_column.extend(columns.iter().map(|&at| clues.columns.name(at).to_owned()));
        notes.extend(
            (!columns.is_empty()).then(|| {
                Note::new(code, format!("Left out {why}: {}.{remedy}", clues.columns.list(columns)))
            }),
        );
    }
    if clues.given.item_column.is_none() && !reading.codes.is_empty() {
        let (names, codes) =
            (clues.columns.list(reading.item.as_slice()), clues.columns.list(&reading.codes));
        let message =
            format!("Items are read from {names}, not from the codes in {codes}; `item_column` chooses.");
        notes.push(Note::new("names_preferred", message));
    }
}

/// Whether a column has few values, and one for each transaction.
fn is_attribute(clues: &Clues, at: usize, orders: Option<&Grouping>) -> bool {
    let (name, profile) = (clues.names[at], &clues.profiles[at]);
    let transactions = orders.map_or(clues.rows, |orders| orders.groups);
    let is_few = profile.distinct() <= MOST_VALUES && profile.distinct() * 2 <= transactions;
    let is_other =
        name.has(MEASURE | QUANTITY) || name.has_role() || profile.kind.is_number() && !clues.has_header;
    // With no two lines of one order in the sample, a column may as well describe the item.
    let is_tested = orders.is_none_or(|orders| orders.later > 0);
    (clues.is_context(at) || is_few && is_tested && !is_other)
        && matches!(profile.kind, CellKind::Whole | CellKind::Date | CellKind::Code | CellKind::Words)
        && profile.values.iter().all(|(text, _)| text.len() <= LONGEST_VALUE)
        && orders.is_none_or(|orders| orders.agreement(profile).holds())
}
