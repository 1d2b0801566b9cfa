//! Readings as baskets: a row's items have a cell each, or are listed in one.

use super::candidate::{Candidate, points};
use super::clues::{Clues, SEVERAL};
use super::grouping::Grouping;
use super::kind::{CellKind, pattern};
use super::profile::{FEW, HALF, MOST, SOME};
use super::separators::CellList;
use super::sides::{id_column, with_repeats};
use super::words::{DATE, LIST, numbered_from};
use crate::read::options::Layout;
use crate::read::options::Role;
use crate::read::value;
use basketry_base::error::Result;
use foldhash::HashSet;

// The evidence for items in cells, and its points. Only a header's absence, or what it says, speaks for them.
const NO_HEADER: i32 = 7;
const NAMED_AS_ITEMS: i32 = 9;
/// Any item may be in any column.
const ITEMS_MIX: i32 = 7;
/// Rows of one length whose columns differ in kind, or that hold a value twice.
const LIKE_RECORDS: i32 = -5;
const LIKE_PAIRS: i32 = -3;

// The same for a column of lists.
const SEPARATED: i32 = 4;
const BRACKETED: i32 = 9;
const NAMED_AS_LIST: i32 = 6;
/// No other column holds words that a table could be made of.
const STANDS_ALONE: i32 = 6;
const IDS_REPEAT: i32 = -6;

pub fn candidates(clues: &Clues) -> Result<Vec<Candidate>> {
    let mut all = lists(clues)?;
    if clues.given.item_column.is_none() && (all.is_empty() || clues.given.item_separator.is_none()) {
        let mut cells = in_cells(clues);
        // The cell of a single column is no item if it is a list.
        cells.retain(|cells| all.is_empty() || clues.free.len() > cells.key.len() + cells.sides.len() + 1);
        all.extend(cells);
    }
    Ok(all)
}

fn lists(clues: &Clues) -> Result<Vec<Candidate>> {
    let (separator, item) = (clues.given.item_separator()?, clues.given_item());
    let live: Vec<_> = (0..clues.columns.len()).filter(|&at| !clues.profiles[at].cells.is_empty()).collect();
    let is_wordy = |at: usize| clues.profiles[at].kind == CellKind::Words && !clues.profiles[at].is_coded();
    let wordy =
        clues.free_where(|at| is_wordy(at) && !clues.profiles[at].is_unique() && !clues.is_context(at));
    // Among baskets with no header, a comma in some names does not make their column a list.
    let may_have_lists = clues.has_header
        || live.len() == 1
        || live.len() == 2 && clues.profiles[live[0]].is_unique() && clues.rows > 1;
    let is_numbered = numbered(clues).is_some();
    let do_ids_repeat = live.iter().any(|&at| {
        clues.names[at].is_order() && clues.profiles[at].is_coded() && clues.profiles[at].variety() <= MOST
    });
    let weigh = |at: usize| {
        let (name, profile) = (clues.names[at], &clues.profiles[at]);
        let is_named = name.has(LIST) && name.has_role();
        let is_held = |it: &u8| item.is_some() || profile.share(|text| text.as_bytes().contains(it)) > 0.0;
        let listing = CellList::of(profile, is_named || item.is_some() && clues.given.layout.is_some());
        let found = separator.map_or(listing.map(|it| it.separator), |given| Some(given).filter(is_held));
        let is_native = profile.kind == CellKind::List;
        let is_list = is_native || found.is_some() && may_have_lists && !is_numbered;
        if !is_list
            && (item.is_none()
                || clues.given.layout.is_none() && live.len() > 1 && clues.given.repeat_column.is_none())
        {
            return None;
        }
        let key = id_column(clues, |first| !clues.has_header || !is_wordy(first), &[at]);
        let is_bracketed = is_native || profile.share(|text| value::bracketed(text).is_some()) > HALF;
        let score = points([
            (is_list, if is_bracketed { BRACKETED } else { SEPARATED }),
            (is_named || is_list && (name.as_item() > 1 || separator.is_some()), NAMED_AS_LIST),
            (wordy.iter().all(|&other| other == at) && live.len() <= 4, STANDS_ALONE),
            (do_ids_repeat, IDS_REPEAT),
        ]);
        let sides = clues.free_where(|other| other != at && !key.contains(&other));
        let separator = found.filter(|_| !is_native);
        Some(Candidate { key, item: Some(at), separator, sides, ..Candidate::new(Layout::Baskets, score) })
    };
    let columns = item.map_or_else(|| clues.free.clone(), |item| vec![item]);
    Ok(columns
        .into_iter()
        .filter_map(weigh)
        .take(SEVERAL)
        .flat_map(|list| with_repeats(clues, list))
        .collect())
}

/// Where the columns named like `Item 1, Item 2, …` start.
fn numbered(clues: &Clues) -> Option<usize> {
    let names: Vec<_> = (0..clues.columns.len()).map(|at| clues.columns.written(at)).collect();
    let named = names.iter().rposition(|name| !name.is_empty())?;
    numbered_from(&names[..=named])
}

fn in_cells(clues: &Clues) -> Vec<Candidate> {
    let key = id_column(clues, |first| are_ids(clues, first), &[]);
    let (first_numbered, has_slots) =
        (numbered(clues), clues.names.iter().filter(|name| name.is_item_slot()).count() > 1);
    let is_unnumbered = |at: usize| match has_slots {
        true => !clues.columns.written(at).is_empty() && !clues.names[at].is_item_slot(),
        false => first_numbered.is_some_and(|first| at < first),
    };
    let are_all_moments = clues.free.iter().all(|&at| clues.profiles[at].kind.is_moment());
    let is_described = |at: usize| {
        let (name, profile) = (clues.names[at], &clues.profiles[at]);
        clues.is_context(at)
            || name.is(DATE, 0)
            || name.is_person()
            || (clues.has_header || profile.fill() == 1.0) && clues.is_personal(at) && clues.free.len() > 1
            || profile.kind.is_moment() && profile.fill() == 1.0 && !are_all_moments
            || at <= 1 && counts_items(clues, at)
    };
    let is_item = |at: usize| clues.names[at].as_item() > 1 && !clues.profiles[at].kind.is_number();
    let is_side = |at: usize| is_described(at) || is_unnumbered(at) && !is_item(at);
    let (sides, items): (Vec<_>, Vec<_>) =
        clues.free.iter().filter(|at| !key.contains(at)).partition(|&&at| is_side(at));

    let spread = clues.spread(&items);
    let numbers = items.iter().filter(|&&at| clues.profiles[at].kind.is_number()).count();
    let codes = items
        .iter()
        .filter(|&&at| clues.profiles[at].is_coded() || clues.profiles[at].kind.is_number())
        .count();
    let is_mixed = (1..items.len()).contains(&numbers)
        || (1..items.len()).contains(&codes) && spread.overlap == 0.0
        || items.iter().any(|&at| clues.profiles[at].kind == CellKind::Decimal) && items.len() > 1;
    let is_like_records = !spread.is_ragged()
        && (is_mixed && spread.overlap < SOME || spread.repeats >= HALF && clues.rows >= SEVERAL);
    let last_named = (0..clues.columns.len()).rfind(|&at| !clues.columns.written(at).is_empty()).unwrap_or(0);
    // One name for the items may head all the columns from its own on.
    let heads_items = items.first() == Some(&last_named)
        && (items.len() > 1 || clues.free.len() == 1)
        && clues.names[last_named].has_role()
        && !is_mixed;
    let is_numbered = first_numbered.is_some() && spread.repeats < SOME;
    let is_from_pandas = is_numbered && value::is_digits(clues.columns.written(last_named));
    let do_mix = spread.is_of_baskets()
        && (is_numbered || spread.is_ragged() && spread.overlap > SOME && numbers == 0);
    let score = points([
        (!clues.has_header, NO_HEADER),
        (has_slots || heads_items, NAMED_AS_ITEMS),
        (clues.has_header && (do_mix || is_from_pandas && spread.is_ragged()), ITEMS_MIX),
        (is_like_records && !has_slots, LIKE_RECORDS),
        (!is_like_records && spread.lengths == 1 && are_pairs(clues, &items), LIKE_PAIRS),
    ]);
    // Beside `side1` and `side2`, `main` may be an item as well.
    let may_be_item = |&at: &usize| {
        let profile = &clues.profiles[at];
        !is_described(at)
            && !clues.names[at].is_known()
            && profile.kind == CellKind::Words
            && profile.variety() < SOME
    };
    let (kept, others): (Vec<_>, Vec<_>) = sides.iter().partition(|at| may_be_item(at));
    let plain = Candidate { key, sides, ..Candidate::new(Layout::Baskets, score) };
    let wider = (!kept.is_empty() && clues.given.layout.is_none()).then(|| Candidate {
        kept,
        sides: others,
        ..plain.clone()
    });
    with_repeats(clues, plain).into_iter().chain(wider).collect()
}

/// Whether two or three columns start with one of another sort of thing: it comes in runs, or its values
/// are not the next one's.
fn are_pairs(clues: &Clues, columns: &[usize]) -> bool {
    let (&[first, second] | &[first, second, _]) = columns else { return false };
    let (first, second) = (&clues.profiles[first], &clues.profiles[second]);
    let own: HashSet<_> = first.values.iter().map(|&(text, _)| text).collect();
    let is_apart = || Grouping::by(first).is_in_runs() || second.share(|text| own.contains(text)) == 0.0;
    first.distinct() >= SEVERAL / 2 && first.variety() < MOST && is_apart()
}

/// Whether the distinct values of the first column are ids, and not items like those after them.
fn are_ids(clues: &Clues, first: usize) -> bool {
    if clues.names[first].is_item_slot() || numbered(clues) == Some(first) {
        return false;
    }
    let profile = &clues.profiles[first];
    let own: HashSet<_> = profile.values.iter().map(|&(text, _)| text).collect();
    let others = || clues.free.iter().filter(|&&at| at != first).map(|&at| &clues.profiles[at]);
    let are_never = |test: &dyn Fn(&str) -> bool| others().all(|other| other.share(test) < FEW);
    let is_unlike = || {
        profile.is_coded()
            && profile.pattern.is_some()
            && are_never(&|text| pattern(text, CellKind::of(text)) == profile.pattern)
    };
    let rises = profile.is_coded() && profile.values.is_sorted_by_key(|&(text, _)| (text.len(), text));
    // Items recur, so as many names that never do are something else.
    let stands_out =
        others().next().is_some_and(|second| second.variety() <= HALF) && profile.kind == CellKind::Words;
    let is_apart = || profile.counts_rows() || (rises || stands_out) && are_never(&|text| own.contains(text));
    clues.rows > 1 && is_unlike()
        || clues.rows >= SEVERAL && clues.given.delimiter.as_deref() != Some("space") && is_apart()
}

/// Whether a column says how many cells follow it.
fn counts_items(clues: &Clues, column: usize) -> bool {
    let profile = &clues.profiles[column];
    if profile.kind != CellKind::Whole
        || profile.distinct() < 2
        || clues.rows < SEVERAL / 2
        || profile.fill() < 1.0
    {
        return false;
    }
    let mut after = vec![0; clues.rows];
    let later =
        (column + 1..clues.roles.len()).filter(|&at| matches!(clues.roles[at], None | Some(Role::Item)));
    later.flat_map(|at| &clues.profiles[at].cells).for_each(|&(row, _)| after[row] += 1);
    clues.given.delimiter.as_deref() != Some("space")
        && profile.texts().all(|(row, text)| text.parse() == Ok(after[row]))
}
