//! Readings as order lines: each likely key with each likely item column.

use super::candidate::{Candidate, points};
use super::clues::{Clues, SEVERAL};
use super::keys::{OrderKey, keys};
use super::kind::CellKind;
use super::products::{ItemColumn, products};
use super::profile::{FEW, HALF, MOST, NEARLY_ALL};
use super::words::{
    CATEGORY, CONTEXT, COUNT, DATE, ID, ITEM, LINE, LIST, MEASURE, NAME, ORDER, PLACE, QUANTITY, UNKNOWN,
    UNSOLD,
};
use crate::read::options::{Layout, Role};
use crate::read::value;

// The evidence for a key and an item together, and its points.
const ITEMS_DIFFER: i32 = 1;
/// An order has an item twice less often than chance would have it.
const ITEMS_AVOID_EACH_OTHER: i32 = 2;
const ITEMS_REPEAT: i32 = -2;
const HAS_A_QUANTITY: i32 = 1;
/// For each of up to four categories that neither the order nor the product explains, as a table's are.
const LOOSE_CATEGORY: i32 = -2;
/// For each of up to three such numbers, beyond the two that a line's total and its discount may be.
const LOOSE_NUMBER: i32 = -1;
/// Neither the key nor the item column says anything about the many other columns.
const UNRELATED: i32 = -3;

/// The widest exports have fewer columns than this, and each pair of them is compared.
const MOST_COLUMNS: usize = 128;

pub fn candidates(clues: &Clues) -> Vec<Candidate> {
    let is_open = clues.given.layout.is_none()
        && clues.given.transaction_column.is_empty()
        && clues.given.item_column.is_none();
    if is_open && !clues.has_header && clues.spread(&clues.free).is_of_baskets() {
        return Vec::new();
    }
    let is_weighed = |&at: &usize| {
        let is_empty = clues.profiles[at].cells.is_empty() && clues.names[at].as_item() < 4;
        !is_empty && !clues.indexes.contains(&at)
    };
    let columns: Vec<_> = (0..clues.columns.len()).filter(is_weighed).take(MOST_COLUMNS).collect();
    let keys = keys(clues, &columns);
    let products = if keys.is_empty() { Vec::new() } else { products(clues, &columns) };
    let mut all = Vec::new();
    for key in &keys {
        let mut found: Vec<_> =
            products.iter().filter_map(|product| weigh(clues, key, product, &columns)).collect();
        found.sort_by_key(|candidate| -candidate.score);
        // A question has room for few readings, and a far worse item is not worth one.
        let best = found.first().map_or(0, |best| best.score);
        all.extend(found.into_iter().take_while(|candidate| best - candidate.score <= -LOOSE_CATEGORY));
    }
    all
}

fn weigh(clues: &Clues, key: &OrderKey, product: &ItemColumn, columns: &[usize]) -> Option<Candidate> {
    let (grouping, items) = (&key.grouping, &clues.profiles[product.item]);
    let is_chosen = clues.given.item_column.is_some() || clues.names[product.item].as_item() > 1;
    let is_fixed = |at: usize| grouping.later > 0 && key.agreement(clues, at).holds();
    if key.columns.contains(&product.item) || !is_chosen && is_fixed(product.item) {
        return None;
    }
    let is_spare = |at: usize| at != product.item && !key.columns.contains(&at);
    let quantity =
        quantity(clues, key, &clues.free_where(|at| is_spare(at) && columns.contains(&at)), product);
    let is_loose = |at: usize| {
        let profile = &clues.profiles[at];
        let is_varied = profile.fill() > MOST && profile.chance() < MOST && !profile.is_unique();
        is_varied && is_spare(at) && Some(at) != quantity && !product.explains(at) && !is_fixed(at)
    };
    let loose = || columns.iter().filter(|&&at| is_loose(at)).map(|&at| &clues.profiles[at]);
    let categories = loose()
        .filter(|it| matches!(it.kind, CellKind::Words | CellKind::Code) && it.variety() <= HALF)
        .count();
    let numbers = loose().filter(|it| it.kind.is_number()).count();
    let (repeats, is_avoided) = grouping.repeats(items);
    let is_related =
        key.is_borne_out || is_avoided || columns.iter().any(|&at| is_spare(at) && product.explains(at));
    let score = key.score
        + product.score
        + LOOSE_CATEGORY * categories.min(4) as i32
        + LOOSE_NUMBER * numbers.saturating_sub(2).min(3) as i32
        + points([
            (grouping.later > 0 && repeats < HALF / 2.0, ITEMS_DIFFER),
            (is_avoided, ITEMS_AVOID_EACH_OTHER),
            (repeats > HALF, ITEMS_REPEAT),
            (quantity.is_some() || clues.given.quantity_column.is_some(), HAS_A_QUANTITY),
            (!is_related && categories + numbers > 1, UNRELATED),
        ]);
    Some(Candidate {
        doubt: key.doubt.or(doubt(clues, key, product)),
        key: key.columns.clone(),
        fills_down: key.fills_down,
        item: Some(product.item),
        quantity,
        sides: clues.free_where(|at| is_spare(at) && Some(at) != quantity),
        codes: product
            .codes
            .iter()
            .copied()
            .filter(|&at| is_spare(at) && clues.profiles[at].is_coded())
            .collect(),
        witnesses: witnesses(clues, key, columns),
        ..Candidate::new(Layout::Lines, score)
    })
}

/// What calls for a question about the item, where the user has said nothing.
fn doubt(clues: &Clues, key: &OrderKey, product: &ItemColumn) -> Option<&'static str> {
    let (given, items) = (clues.given, &clues.profiles[product.item]);
    let is_bare = !clues.has_header && given.delimiter.as_deref() == Some("space");
    match () {
        _ if given.layout.is_some() || given.item_column.is_some() => None,
        _ if is_bare && items.kind == CellKind::Whole => {
            Some("Numbers between spaces may be baskets of one length")
        }
        _ if clues.rows < SEVERAL || clues.names[key.columns[0]].as_id() > 1 => None,
        _ => items.is_unique().then_some("No item occurs twice, so the rows may be records"),
    }
}

/// The column that is named as the quantity, or else that behaves so: mostly 1, seldom 0, and not the
/// line's position, nor anything that the order or the product fixes.
fn quantity(clues: &Clues, key: &OrderKey, spare: &[usize], product: &ItemColumn) -> Option<usize> {
    let rank = |at: usize| {
        let (name, profile) = (clues.names[at], &clues.profiles[at]);
        let is_named = name.has(QUANTITY) && !name.has(UNSOLD) || name.is(COUNT, ITEM);
        if !is_named && !profile.kind.is_number() {
            return None;
        }
        let share =
            |test: fn(f64) -> bool| profile.share(|text| value::quantity(text, '.').is_some_and(test));
        let (ones, agreement) = (share(|n| n == 1.0), key.agreement(clues, at));
        let behaves = ones > FEW
            && ones < 1.0
            && share(|n| n == 0.0) < FEW / 2.0
            && share(|n| n < 0.0) < ones
            && profile.fill() > NEARLY_ALL
            && !(agreement.is_avoided() || agreement.is_fixed() || product.explains(at))
            && !name.has(ID | PLACE | CONTEXT | CATEGORY | DATE | UNSOLD);
        let is_plainly_named = name.is(QUANTITY, ITEM | LIST | LINE | ORDER);
        let is_named = is_named
            && share(|_| true) >= HALF
            && name.is(QUANTITY | COUNT, ITEM | LIST | LINE | ORDER | UNKNOWN | MEASURE);
        (is_named || behaves).then_some((
            is_named && is_plainly_named,
            is_named,
            share(|n| n < 0.0) > 0.0,
            (ones * 100.0) as u32,
        ))
    };
    let ranked = spare.iter().rev().filter_map(|&at| Some((rank(at)?, at)));
    ranked.max_by_key(|&(rank, _)| rank).map(|(_, at)| at).filter(|_| clues.given.quantity_column.is_none())
}

/// The date and the places that would show ids to start again further on in the file.
fn witnesses(clues: &Clues, key: &OrderKey, columns: &[usize]) -> Vec<usize> {
    let is_unproven = |&&at: &&usize| {
        let (profile, agreement) = (&clues.profiles[at], key.agreement(clues, at));
        let is_place = clues.names[at].is(PLACE, ID | NAME);
        // Scattered lines that agree have been put to the test already.
        let is_proven = !key.grouping.is_in_runs()
            && agreement.is_fixed()
            && profile.distinct() >= if is_place { 2 } else { SEVERAL };
        let may_be_place = key.grouping.is_in_runs()
            && profile.distinct() == 1
            && !clues.names[at].is_known()
            && !clues.profiles[at].is_tally();
        clues.roles[at].is_none_or(|role| role == Role::Time)
            && agreement.holds()
            && !is_proven
            && (is_place || may_be_place || clues.is_date(at))
    };
    let is_guessed = clues.given.transaction_column.is_empty();
    columns.iter().filter(|at| is_guessed && !key.columns.contains(at)).filter(is_unproven).copied().collect()
}
