//! What each column is for, once the layout is known.

use super::body::{Profile, pattern, share};
use super::clues::{Clues, ambiguous};
use super::header::numbered_from;
use super::words::Name;
use super::{lines, separators};
use crate::error::Result;
use crate::ingest::options::{Bins, Layout, spell};
use crate::ingest::report::Role;
use crate::ingest::value;

/// With fewer rows, any column may have all its values distinct.
const ROWS_TO_TELL_IDS: usize = 50;
const MOST_ATTRIBUTES: usize = 8;

/// Leaves out the row numbers that pandas and R write first.
pub fn drop_index(clues: &mut Clues) {
    let is_index = |name: &Name, column: &Profile| {
        name.is_index()
            && column.is_numeric()
            && column.is_unique()
            && (!name.text().is_empty() || column.counts_rows())
    };
    let mut columns = if clues.has_header { clues.free_where(is_index) } else { Vec::new() };
    columns.retain(|&column| column == 0 || !clues.names[column].text().is_empty());
    // Numbers from 1 may be ids, unless another column is.
    if !lines::named_keys(clues).is_empty()
        || columns.iter().all(|&column| clues.profile(column).cells[0] == "0")
    {
        clues.ignore(&columns, "as row numbers");
    }
}

pub fn assign(clues: &mut Clues, layout: Layout) -> Result<()> {
    if layout == Layout::Lines {
        lines::assign(clues)?;
    } else {
        if layout == Layout::Baskets
            && let Some((column, separator)) = list_column(clues)?
        {
            if clues.options.item_column.is_none() {
                clues.assign(column, Role::Item);
            }
            clues.options.item_separator = separator.map(spell);
        }
        if let Some(column) = id_column(clues, layout != Layout::Baskets) {
            clues.assign(column, Role::Transaction);
        }
    }
    let sides = match layout {
        _ if clues.options.item_column.is_some() => clues.free(),
        Layout::Onehot => beside_marks(clues),
        Layout::Table => {
            table(clues);
            return Ok(());
        }
        _ => beside_baskets(clues),
    };
    if clues.options.attribute_column.is_empty() {
        let attributes: Vec<_> = sides
            .iter()
            .copied()
            .filter(|&at| is_attribute(clues, at, layout))
            .take(MOST_ATTRIBUTES)
            .collect();
        attributes.into_iter().for_each(|column| clues.assign(column, Role::Attribute));
    }
    let rest: Vec<_> = sides.into_iter().filter(|&column| clues.roles[column].is_none()).collect();
    clues.ignore(&rest, "as neither items nor attributes");
    Ok(())
}

fn table(clues: &mut Clues) {
    let is_open_ended = |name: &Name, column: &Profile| match share(column.distinct(), column.filled) {
        _ if column.has_lists() => true,
        _ if clues.body.rows < ROWS_TO_TELL_IDS || column.distinct() < ROWS_TO_TELL_IDS / 2 => false,
        distinct if column.is_numeric() => {
            column.is_coded() && (column.counts_rows() || name.says_id() && distinct > 0.5)
        }
        distinct => distinct > 0.5 && column.share(|cell| value::any_number(cell).is_some()) < 0.8,
    };
    let bins = clues.options.bins().map(|bins| bins.edges).unwrap_or_default();
    let mut columns = clues.free_where(is_open_ended);
    columns.retain(|&column| {
        !bins.iter().any(|(name, _)| name.to_lowercase() == clues.columns.name(column).to_lowercase())
    });
    clues.ignore(&columns, "as ids or free text");
    if clues.options.bins.iter().all(|bins| bins.contains(':')) {
        clues.options.bins.insert(0, Bins::DEFAULT_COUNT.to_string());
    }
}

/// The column whose cells list a basket's items, with their separator unless the format has lists of its own.
pub fn list_column(clues: &Clues) -> Result<Option<(usize, Option<u8>)>> {
    let given = clues.options.item_separator()?;
    let separator = |name: &Name, column: &Profile, is_sure: bool| {
        let is_held =
            |&separator: &u8| is_sure || column.share(|cell| cell.as_bytes().contains(&separator)) > 0.0;
        given.map_or_else(
            || separators::item_separator(column, is_sure || name.is_list()),
            |it| Some(it).filter(is_held),
        )
    };
    if let [column] = clues.with_role(Role::Item)[..] {
        // One item in each row is no list, but `layout=baskets` leaves nothing else for a separator to mean.
        let is_sure = given.is_some() || clues.options.layout == Some(Layout::Baskets);
        let separator = separator(&clues.names[column], clues.profile(column), is_sure);
        return Ok((separator.is_some() || clues.profile(column).has_lists()).then_some((column, separator)));
    }
    let free = clues.free();
    let is_alone = free
        .iter()
        .filter(|&&column| clues.profile(column).pattern.is_none() || clues.profile(column).has_lists())
        .count()
        <= 1;
    let is_narrow = free.len() <= 2 || clues.has_header && is_alone && free.len() <= 4;
    // Among baskets with no header, a comma in some names does not make their column a list.
    let may_be_unnamed =
        is_narrow && (clues.has_header || free.len() == 1 || id_column(clues, false).is_some());
    let is_numbered = numbered_from(&clues.names).is_some();
    let columns = clues.best(|name, column| match name.item_rank() + 8 * u8::from(name.is_list()) {
        rank if column.has_lists() => 32 + rank,
        0 if !may_be_unnamed => 0,
        _ if is_numbered || separator(name, column, false).is_none() => 0,
        rank => 1 + rank,
    });
    match columns[..] {
        [] => Ok(None),
        [column] if clues.profile(column).has_lists() => Ok(Some((column, None))),
        [column] => Ok(Some((column, separator(&clues.names[column], clues.profile(column), false)))),
        _ if !clues.profile(columns[0]).has_lists() => Ok(None),
        _ => {
            let reading = |&column: &usize| vec![("item_column", clues.columns.name(column).to_owned())];
            Err(ambiguous("Several columns hold lists, and any may be of items", columns.iter().map(reading)))
        }
    }
}

/// The column of ids in data that has a row for each transaction. In `has_fixed_columns` data, nothing but
/// an id has a new value in each row; a basket's first item may.
pub fn id_column(clues: &Clues, has_fixed_columns: bool) -> Option<usize> {
    let free = clues.free();
    if !clues.options.transaction_column.is_empty() || free.len() + clues.with_role(Role::Item).len() < 2 {
        return None;
    }
    let is_apart = !clues.with_role(Role::Item).is_empty() || !has_fixed_columns && clues.has_header;
    let named = clues.best(|name, column| match name.order_rank() {
        _ if column.has_lists() || !(is_apart || column.is_unique()) => 0,
        _ if has_fixed_columns && column.has_marks() && !name.text().ends_with("id") => 0,
        0 if name.is_bare_id() => 3,
        0 if name.is_person() => 2 * u8::from(column.is_unique()),
        0 => u8::from(name.says_id() && column.is_unique() && column.is_coded() && clues.body.rows > 2),
        rank => 3 + rank,
    });
    let (&first, others) = free.split_first()?;
    let column = clues.profile(first);
    let others = || others.iter().map(|&other| clues.profile(other));
    let is_unnamed = clues.has_header && clues.names[first].is_index() && column.is_unique();
    let is_unlike =
        column.is_coded() && others().all(|other| other.share(|cell| pattern(cell) == column.pattern) < 0.1);

    let is_shaped = match has_fixed_columns {
        _ if first > 0 && !clues.body.columns[..first].iter().all(|it| it.filled == 0) => false,
        true => {
            column.is_unique()
                && !column.has_marks()
                && clues.body.rows > 2
                && column.absence() < 0.4
                && others().all(Profile::has_marks)
        }
        false if clues.has_header && numbered_from(&clues.names) == Some(first) => false,
        false if is_apart && !clues.has_header => column.is_unique(),
        false => {
            column.is_unique()
                && clues.body.rows > 1
                && (is_unlike || column.counts_rows() && clues.body.rows >= 10 && !clues.is_spaced())
        }
    };
    named.first().copied().or((is_unnamed || is_shaped).then_some(first))
}

/// The columns beside a basket's cells that hold no items.
pub fn beside_baskets(clues: &Clues) -> Vec<usize> {
    let (free, rows) = (clues.free(), clues.body.rows);
    let counts_items = |column: usize| {
        let after = |row: usize| {
            free.iter().filter(|&&at| at > column && !clues.profile(at).cells[row].is_empty()).count()
        };
        let profile = clues.profile(column);
        profile.distinct() > 1
            && rows >= 5
            && (0..rows).all(|row| profile.cells[row].parse() == Ok(after(row)))
    };
    let first_numbered = numbered_from(&clues.names).unwrap_or(0);
    let is_beside = |&column: &usize| {
        let (name, profile) = (&clues.names[column], clues.profile(column));

        column < first_numbered && (name.item_rank() == 0 || profile.is_numeric())
            || name.is_context()
            || name.is_date()
            || name.is_person()
            || profile.is_moment()
                && profile.filled == rows
                && free.iter().any(|&at| !clues.profile(at).is_moment())
            || column <= 1 && !clues.is_spaced() && counts_items(column)
    };
    free.iter().copied().filter(is_beside).collect()
}

/// The columns beside one-hot marks that are no item.
fn beside_marks(clues: &Clues) -> Vec<usize> {
    let has_only_marks =
        share(clues.free_where(|_, column| column.has_marks()).len(), clues.free().len()) > 0.5;
    clues.free_where(|name, column| {
        let is_readable =
            column.share(|cell| value::mark(cell).is_some() || value::any_number(cell).is_some()) > 0.5;
        let is_own_name =
            column.distinct() == 1 && column.share(|cell| Name::new(cell).text() == name.text()) == 1.0;
        let is_count = column.absence() > 0.2 || !has_only_marks && !name.is_known();
        !(column.has_marks() || is_own_name || is_readable && is_count && !name.is_measure())
    })
}

/// Whether a column has few values, and one for each transaction.
fn is_attribute(clues: &Clues, column: usize, layout: Layout) -> bool {
    let (name, profile) = (&clues.names[column], clues.profile(column));
    let keys: Vec<_> = clues.with_role(Role::Transaction).into_iter().map(|key| clues.profile(key)).collect();
    let transactions = if layout == Layout::Lines { keys[0].distinct() } else { clues.body.rows };
    let is_few = profile.distinct() <= 100 && profile.distinct() * 2 <= transactions;
    let is_measure = name.is_measure()
        || profile.has_fractions()
        || name.has_role()
        || profile.is_numeric() && !clues.has_header;
    let is_short = profile.share(|cell| cell.len() > 200 || profile.is_moment() && cell.contains(':')) == 0.0;
    (name.is_context() || is_few && !is_measure)
        && is_short
        && !profile.has_lists()
        && (layout != Layout::Lines || profile.variation_within(&keys) <= 0.02)
}
