//! What one row is.

use super::body::{Profile, share};
use super::clues::{Clues, either};
use super::header::numbered_from;
use super::words::Name;
use super::{lines, roles};
use crate::read::options::Layout;
use crate::read::report::Role;
use crate::read::value::is_digits;
use basketry_base::error::Result;

/// The first of the `allowed` layouts that the sample bears out, from the most particular to the least.
pub fn layout(clues: &Clues, allowed: &[Layout]) -> Result<Layout> {
    let list = roles::list_column(clues)?;
    let keys = lines::named_keys(clues);
    let keys_repeat = keys.iter().any(|&key| clues.profile(key).distinct() < clues.profile(key).filled);
    let has_named_lines =
        !keys.is_empty() && !lines::named_items(clues).is_empty() && !has_item_columns(clues);
    // Names such as `Milk, whole` in order lines are no lists.
    let is_listed = list.is_some_and(|(column, separator)| {
        let (name, profile) = (&clues.names[column], clues.profile(column));
        let is_usual = separator
            .is_none_or(|it| it != b' ' && profile.share(|cell| cell.contains(char::from(it))) >= 0.3);
        let is_named = name.is_list() || name.item_rank() > 0;
        !has_named_lines || is_named && !keys_repeat || name.is_list() && is_usual
    });
    if allowed == [Layout::Baskets, Layout::Lines] {
        let is_lines = !is_listed
            && (keys_repeat || clues.options.item_separator.is_none() && clues.body.live().len() > 1);
        return Ok(if is_lines { Layout::Lines } else { Layout::Baskets });
    }
    if is_listed && (has_named_lines || !lines::have_shape(clues)?) {
        return Ok(Layout::Baskets);
    }
    if is_onehot(clues)? {
        return Ok(Layout::Onehot);
    }
    if has_named_lines {
        return if keys_repeat { Ok(Layout::Lines) } else { lines_or_records(clues, keys[0]) };
    }
    if !has_item_columns(clues) && lines::have_shape(clues)? {
        return Ok(Layout::Lines);
    }
    Ok(if are_baskets(clues) { Layout::Baskets } else { Layout::Table })
}

/// Rows that name an id and an item, where no id occurs twice: a record for each customer or sale may
/// well name one product among its many fields.
fn lines_or_records(clues: &Clues, key: usize) -> Result<Layout> {
    let is_order = clues.names[key].order_rank() > 0;
    // The lines of very many orders, shuffled, may show no id twice in a sample.
    if clues.free().len() <= 4 || clues.body.rows < 50 || is_order && !clues.is_whole {
        return Ok(Layout::Lines);
    }
    if !is_order && (clues.is_whole || clues.profile(key).counts_rows()) {
        return Ok(Layout::Table);
    }
    Err(either(
        "No id occurs twice in the first rows, so they may be records",
        [Layout::Lines, Layout::Table],
    ))
}

/// Whether the header reads `Item 1, Item 2, …`, or rows go on past its one name for items.
fn has_item_columns(clues: &Clues) -> bool {
    let named = clues.names.iter().rposition(|name| !name.text().is_empty()).map_or(0, |last| last + 1);
    let names = &clues.names[..named];
    let is_item = |name: &Name| name.item_rank() > 0 || name.is_list();
    let is_numbered = names.iter().filter(|name| name.is_item_slot()).count() > 1;
    let overflows = |column: &Profile| share(column.filled, clues.body.rows) > 0.2;
    is_numbered || names.last().is_some_and(is_item) && clues.body.columns.get(named).is_some_and(overflows)
}

fn is_onehot(clues: &Clues) -> Result<bool> {
    let key = roles::id_column(clues, Layout::Onehot);
    let describes = |name: &Name, column: &Profile| {
        let is_remark = column.distinct() == 1 && !column.is_numeric();
        !column.has_marks()
            && (name.says_id() || name.is_context() || name.is_date() || column.is_moment() || is_remark)
    };
    let mut columns = clues.free_where(|name, column| !describes(name, column));
    columns.retain(|&column| Some(column) != key);
    let profiles = || columns.iter().map(|&column| clues.profile(column));
    if !clues.has_header {
        let is_plain =
            |cell: &str| ["0", "1", "true", "false"].iter().any(|mark| mark.eq_ignore_ascii_case(cell));
        let is_matrix =
            profiles().all(|column| column.filled == clues.body.rows && column.share(is_plain) == 1.0);
        return Ok(columns.len() >= 3 && clues.body.rows > 1 && is_matrix);
    }
    let marked = profiles().filter(|column| column.has_marks()).count();
    let absence = profiles().map(Profile::absence).sum::<f64>() / columns.len().max(1) as f64;
    // A sex and a country beside a few yes-or-no answers are a survey.
    let traits =
        clues.free_where(|name, column| name.is_context() && !name.is_place() && !column.has_marks());
    let are_counts = absence >= 0.4 && profiles().all(|column| column.has_counts() && column.absence() > 0.1);
    match absence {
        _ if columns.len() < 2 || marked < 5 && traits.len() > 1 => Ok(false),
        _ if marked == columns.len() || are_counts => Ok(true),
        // Beside other fields, marks are purchases if most say no, and answers if not.
        _ if share(marked, columns.len()) < 0.8 => Ok(false),
        0.7.. => Ok(true),
        0.55.. => Err(either(
            "Most columns may mark items, but some hold other values",
            [Layout::Onehot, Layout::Table],
        )),
        _ => Ok(false),
    }
}

fn are_baskets(clues: &Clues) -> bool {
    let sides = roles::beside_baskets(clues);
    let key = roles::id_column(clues, Layout::Baskets);
    let mut columns = clues.free();
    columns.retain(|column| sides.binary_search(column).is_err() && Some(*column) != key);
    let spread = clues.body.spread(&columns);
    let numeric = columns.iter().filter(|&&column| clues.profile(column).is_numeric()).count();
    if clues.has_header {
        let is_numbered = numbered_from(&clues.names).is_some();
        let is_one_list = columns.len() == 1 && clues.names[columns[0]].has_role();
        let is_ragged = spread.lengths > 1 && spread.holes < 0.1 && (numeric == 0 || is_numbered);
        let is_mixed = spread.is_of_baskets() && (is_numbered || is_ragged && spread.overlap > 0.2);
        let is_from_pandas =
            is_numbered && is_ragged && clues.names.last().is_some_and(|name| is_digits(name.text()));
        return has_item_columns(clues) || is_one_list || is_mixed || is_from_pandas;
    }
    // With no names, only a record's fields need their position: `x` may mean something else in each.
    let is_mixed =
        numeric > 0 && numeric < columns.len() || columns.iter().any(|&at| clues.profile(at).has_fractions());
    let is_record = clues.body.rows >= 10 && columns.len() > 2 && (spread.lengths == 1 || spread.holes > 0.0);

    let has_given_id = !clues.with_role(Role::Transaction).is_empty();
    !is_record
        || (clues.is_spaced() || has_given_id) && !is_mixed
        || spread.repeats < 0.5 && (!is_mixed || spread.overlap > 0.2)
}
