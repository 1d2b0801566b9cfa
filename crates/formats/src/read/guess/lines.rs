//! The columns of order lines.

use super::body::{Profile, share};
use super::clues::{Clues, Parameters, ambiguous, either};

use super::words::Name;
use crate::read::options::Layout;
use crate::read::report::Role;
use basketry_base::error::{Code, Result};
use basketry_engine::page::Note;

/// The columns that a parameter, or else their name, makes likeliest to hold the transaction's id.
pub fn named_keys(clues: &Clues) -> Vec<usize> {
    let given = clues.with_role(Role::Transaction);
    let repeats = |column: &Profile| column.distinct() < column.filled;
    let rank = |name: &Name, column: &Profile| match name.order_rank() {
        _ if column.has_lists() || column.has_fractions() => 0,
        _ if column.has_marks() && (clues.body.rows > 50 || !column.is_numeric()) => 0,
        0 if name.is_bare_id() && repeats(column) => 3,
        0 if name.is_person() => 2,
        0 => name.is_bare_id().into(),
        rank => 3 + rank,
    };
    if given.is_empty() { clues.best(rank) } else { given }
}

/// The same for the item.
pub fn named_items(clues: &Clues) -> Vec<usize> {
    let given = clues.with_role(Role::Item);
    let rank = |name: &Name, column: &Profile| match name.item_rank() {
        _ if column.has_lists() => 0,
        Name::PLAIN_ITEM if column.is_coded() => Name::ITEM_CODE,
        rank => rank,
    };
    if given.is_empty() { clues.best(rank) } else { given }
}

/// Pairs of columns whose values behave as an order's id and its items: the one repeats, and the other
/// then differs. Words are preferred to numbers as items.
fn shaped_pairs(clues: &Clues, keys: &[usize]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let free = clues.free();
    for &key in keys.iter().take(8) {
        let is_item = |&item: &usize| {
            let column = clues.profile(item);
            item != key
                && !(column.has_fractions() || column.is_moment() || clues.names[item].is_measure())
                && share(column.filled, clues.body.rows) > 0.9
                && column.variation_within(&[clues.profile(key)]) >= 0.7
        };
        let mut items: Vec<_> = free.iter().copied().take(64).filter(is_item).collect();
        if items.iter().any(|&item| !clues.profile(item).is_numeric()) {
            items.retain(|&item| !clues.profile(item).is_numeric());
        }
        pairs.extend(items.into_iter().map(|item| (key, item)));
    }
    pairs
}

/// The columns whose values repeat as the ids of orders do.
fn shaped_keys(clues: &Clues) -> Vec<usize> {
    let free = clues.free();
    let is_key = |&at: &usize| {
        let column = clues.profile(at);
        // Of two columns, the first may also hold names or dates.
        let is_id = column.is_coded() || free.len() == 2 && at == free[0] && !column.has_fractions();
        let is_varied = column.distinct() >= 2 && column.distinct() * 100 >= column.filled;
        let is_full = share(column.filled, clues.body.rows) > 0.9;
        is_id && is_varied && is_full && column.is_grouped() && !clues.names[at].is_measure()
    };
    free.iter().copied().filter(is_key).collect()
}

/// Whether rows whose names do not say so are order lines, judged by their values.
pub fn have_shape(clues: &Clues) -> Result<bool> {
    let free = clues.free();
    let spread = clues.body.spread(&free);
    let is_ragged = !clues.has_header && spread.lengths > 1 && spread.holes == 0.0 && free.len() < 4;
    let has_order_ids = named_keys(clues).iter().any(|&key| clues.names[key].order_rank() > 2);
    if spread.is_of_baskets() && !has_order_ids
        || is_ragged && free.iter().any(|&at| share(clues.profile(at).filled, clues.body.rows) < 0.9)
    {
        return Ok(false);
    }
    // A `ticket` or a `customer` may be a mere field of a record, and an `order_id` hardly.
    let is_named = |&(key, item): &(usize, usize)| match clues.names[key].order_rank() {
        rank if rank > 2 || clues.roles[key].is_some() => true,
        0 => free.len() <= 3 && !clues.profile(item).is_numeric(),
        _ => free.len() <= 3 || clues.profile(key).is_grouped(),
    };
    let verdict = match shaped_pairs(clues, &shaped_keys(clues))[..] {
        _ if shaped_pairs(clues, &named_keys(clues)).iter().any(is_named) => Some(true),
        [] => are_scattered_lines(clues),
        [(key, item), ref others @ ..] => are_grouped_lines(clues, key, item, others.is_empty()),
    };
    let other = if clues.has_header { Layout::Table } else { Layout::Baskets };
    verdict.ok_or_else(|| {
        either("The rows may be order lines, with a transaction's id in one column", [Layout::Lines, other])
    })
}

/// Whether rows that `key` groups are order lines; `None` if they may be.
fn are_grouped_lines(clues: &Clues, key: usize, item: usize, is_only_pair: bool) -> Option<bool> {
    let (keys, items, free) = (clues.profile(key), clues.profile(item), clues.free());
    if keys.is_numeric() && items.is_numeric() && !clues.has_header {
        // Numbers alone are as likely baskets of one length, sorted, unless a third looks like a quantity.
        let has_quantity =
            free.len() == 3 && free.iter().any(|&at| clues.profile(at).distinct() * 4 < keys.distinct());
        let may_be = clues.body.rows >= 8 && keys.distinct() >= 4 && (free.len() == 2 || has_quantity);
        return if may_be && (clues.is_spaced() || has_quantity) { None } else { Some(may_be) };
    }
    let is_code_and_name = keys.is_coded() && keys.pattern != items.pattern;
    match free.len() {
        2 if is_code_and_name => Some(true),
        2 if keys.distinct() >= 5 => None,
        3..=4 if is_code_and_name && is_only_pair && !clues.has_header => Some(true),
        3..=12 if is_code_and_name && keys.distinct() >= 10 => None,
        _ => Some(false),
    }
}

/// Whether two columns are order lines in no order; `None` if they may be.
fn are_scattered_lines(clues: &Clues) -> Option<bool> {
    let [a, b] = clues.free()[..] else { return Some(false) };
    let (a, b) = (clues.profile(a), clues.profile(b));
    let (keys, items) = if a.is_coded() { (a, b) } else { (b, a) };
    let shared = items.share(|cell| keys.counts.contains_key(cell));
    match keys.is_coded() && !items.has_fractions() && items.variation_within(&[keys]) > 0.0 {
        false => Some(false),
        // Two sets of numbers that never meet are two kinds of thing.
        true if keys.pattern == items.pattern
            && (clues.has_header || shared > 0.0 || keys.distinct() < 20) =>
        {
            Some(false)
        }
        true if clues.has_header && items.variation_within(&[keys]) < 0.7 => Some(false),
        true if keys.pattern == items.pattern || clues.has_header => None,
        true => Some(true),
    }
}

/// Assigns the transaction's id, the item and the quantity.
pub fn assign(clues: &mut Clues) -> Result<()> {
    let (keys, items) = (key_choices(clues), named_items(clues));
    let mut readings: Vec<(Vec<usize>, usize)> = Vec::new();
    for key in keys {
        let shaped = shaped_pairs(clues, &key[..1]).into_iter().map(|(_, item)| item).collect();
        let is_text = |&at: &usize| !clues.profile(at).is_numeric();
        let choices =
            [items.clone(), shaped, clues.free().into_iter().filter(is_text).collect(), clues.free()];
        let without_key =
            |items: Vec<usize>| Vec::from_iter(items.into_iter().filter(|item| !key.contains(item)));
        let items = choices.into_iter().map(without_key).find(|items| !items.is_empty()).unwrap_or_default();
        readings.extend(items.into_iter().take(8).map(|item| (key.clone(), item)));
    }
    let (key, item) = match &readings[..] {
        [reading] => reading.clone(),
        [] => {
            let error = Code::UnreadableData.because("Order lines need a column of ids and another of items");
            return Err(error.hint("Check `delimiter` and `layout`."));
        }
        _ => {
            let detail = "It is not clear which columns hold the transaction's id and the item";
            return Err(ambiguous(detail, readings.iter().map(|(key, item)| parameters(clues, key, *item))));
        }
    };
    if clues.options.transaction_column.is_empty() {
        key.into_iter().for_each(|column| clues.assign(column, Role::Transaction));
    }
    if clues.options.item_column.is_none() {
        clues.assign(item, Role::Item);
        let codes = clues.free_where(|name, _| name.item_rank() == Name::ITEM_CODE);
        if !codes.is_empty() {
            let (names, codes) = (clues.columns.list(&[item]), clues.columns.list(&codes));
            let message =
                format!("Items are read from {names}, not from the codes in {codes}; `item_column` chooses.");
            clues.notes.push(Note::new("names_preferred", message));
        }
    }
    let is_counted =
        |column: &Profile| column.share(|cell| crate::read::value::quantity(cell, '.').is_some()) >= 0.5;
    let quantities = clues.best(|name, column| if is_counted(column) { name.quantity_rank() } else { 0 });
    if let (None, Some(&quantity)) = (&clues.options.quantity_column, quantities.first()) {
        clues.assign(quantity, Role::Quantity);
    }
    Ok(())
}

/// The keys that the transaction may have, each of one column or two.
fn key_choices(clues: &Clues) -> Vec<Vec<usize>> {
    if !clues.options.transaction_column.is_empty() {
        return vec![clues.with_role(Role::Transaction)];
    }
    let items = named_items(clues);
    let shaped = shaped_pairs(clues, &shaped_keys(clues)).into_iter().map(|(key, _)| key).collect();
    let free = clues.free_where(|_, column| !column.has_fractions());
    let coded = clues.free_where(|name, column| column.is_coded() && !name.is_measure());
    let choices = [named_keys(clues), shaped, coded, free].map(|mut keys: Vec<usize>| {
        keys.retain(|key| items.binary_search(key).is_err());
        keys.dedup();
        keys.truncate(if clues.free().len() == 2 { 1 } else { 8 });
        keys
    });
    let mut keys = choices.into_iter().find(|keys| !keys.is_empty()).unwrap_or_default();
    // Two columns that group the rows alike are the same key.
    if let Some(&first) = keys.first() {
        let is_fixed_by = |a: usize, b: usize| clues.profile(a).variation_within(&[clues.profile(b)]) == 0.0;
        keys.retain(|&key| key == first || !(is_fixed_by(key, first) && is_fixed_by(first, key)));
    }
    let [key] = keys[..] else { return keys.into_iter().map(|key| vec![key]).collect() };
    // A customer comes back on other days, and stores may each number their receipts from 1.
    let is_person = clues.names[key].is_person();
    let splits = |name: &Name, column: &Profile| {
        let is_day = name.is_date() && column.share(|cell| cell.contains(':')) == 0.0;
        let variation = || column.variation_within(&[clues.profile(key)]);
        if is_person {
            name.is_date() && (!clues.is_whole || variation() > 0.0)
        } else {
            (is_day || name.is_place()) && variation() > 0.1
        }
    };
    let splitting = clues.free_where(splits).into_iter().filter(|&column| column != key);
    splitting.map(|column| vec![key, column]).chain([vec![key]]).collect()
}

fn parameters(clues: &Clues, key: &[usize], item: usize) -> Parameters {
    let name = |column: usize| clues.columns.name(column).to_owned();
    let key = key.iter().map(|&column| ("transaction_column", name(column)));
    [("layout", "lines".to_owned())].into_iter().chain(key).chain([("item_column", name(item))]).collect()
}
