//! What each column is for, once the layout is known.

use super::body::{Profile, pattern, share};
use super::clues::{Clues, ambiguous};
use super::header::numbered_from;
use super::words::Name;
use super::{lines, separators};
use crate::read::options::{Bins, Layout, spell};
use crate::read::report::Role;
use crate::read::value;
use basketry_base::error::Result;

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
        if let Some(column) = id_column(clues, layout) {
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
        _ if clues.body.rows >= ROWS_TO_TELL_IDS && name.order_rank() > 2 && column.distinct() > 10 => true,
        _ if clues.body.rows < ROWS_TO_TELL_IDS || column.distinct() < ROWS_TO_TELL_IDS / 2 => false,
        distinct if column.is_numeric() => {
            column.is_coded() && (column.counts_rows() || name.says_id() && distinct > 0.5)
        }
        distinct => distinct > 0.5 && column.share(|cell| value::any_number(cell).is_some()) < 0.8,
    };
    if let (None, Some(&split)) = (&clues.options.item_separator, clues.with_role(Role::Item).first())
        && !clues.options.split_column.is_empty()
    {
        clues.options.item_separator =
            Some(spell(separators::item_separator(clues.profile(split), true).unwrap_or(b',')));
    }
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
    if let ([column], Some(_)) = (&clues.with_role(Role::Item)[..], &clues.options.item_column) {
        let column = *column;
        // One item in each row is no list, but `layout=baskets` leaves nothing else for a separator to mean.
        let is_sure = given.is_some() || clues.options.layout == Some(Layout::Baskets);
        let separator = separator(&clues.names[column], clues.profile(column), is_sure);
        return Ok((separator.is_some() || clues.profile(column).has_lists()).then_some((column, separator)));
    }
    // Columns count whatever their role: naming an id does not make a list of what is left.
    let live = clues.body.live();
    let wordy = live.iter().filter(|&&column| clues.profile(column).pattern.is_none()).count();
    // Among baskets with no header, a comma in some names does not make their column a list.
    let may_be_unnamed = match live[..] {
        [_] => true,
        [first, _] => clues.has_header || clues.profile(first).is_unique() && clues.body.rows > 1,
        _ => clues.has_header && wordy <= 1 && live.len() <= 4,
    };
    let is_numbered = numbered_from(&clues.names).is_some();
    let columns = clues.best(|name, column| match name.item_rank() + 8 * u8::from(name.is_list()) {
        rank if column.has_lists() => 32 + rank,
        0 if !may_be_unnamed || clues.has_header && name.text().is_empty() => 0,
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

/// The column of ids, in a layout that has a row for each transaction.
pub fn id_column(clues: &Clues, layout: Layout) -> Option<usize> {
    let (free, has_list) = (clues.free(), !clues.with_role(Role::Item).is_empty());
    if !clues.options.transaction_column.is_empty() || free.len() + usize::from(has_list) < 2 {
        return None;
    }
    // Where a column can be nothing else, its name is enough.
    let may_repeat = layout == Layout::Baskets;
    let named = clues.best(|name, column| match name.order_rank() {
        _ if column.has_lists() || !(may_repeat || column.is_unique()) => 0,
        _ if !may_repeat && column.has_marks() && !name.text().ends_with("id") => 0,
        0 if name.is_bare_id() => 3,
        0 if name.is_person() => 2 * u8::from(column.is_unique()),
        0 => u8::from(name.says_id() && column.is_unique() && column.is_coded() && clues.body.rows > 2),
        rank => 3 + rank,
    });
    named.first().copied().or_else(|| starts_with_ids(clues, &free, layout).then(|| free[0]))
}

/// Whether the first of the `free` columns is the first of all, and its values are ids by their shape.
fn starts_with_ids(clues: &Clues, free: &[usize], layout: Layout) -> bool {
    let Some((&first, others)) = free.split_first() else { return false };
    let (name, column, rows) = (&clues.names[first], clues.profile(first), clues.body.rows);
    let others = || others.iter().map(|&other| clues.profile(other));
    if !column.is_unique() || clues.body.live().first() != Some(&first) {
        return false;
    }
    match layout {
        _ if clues.has_header && name.is_index() => true,
        Layout::Onehot => {
            let is_field = column.has_marks() || column.is_numeric() && name.is_known();
            rows > 2 && !is_field && others().len() > 1 && others().all(Profile::has_marks)
        }
        Layout::Baskets if !clues.has_header && clues.options.item_column.is_some() => true,
        Layout::Baskets if !name.is_item_slot() && numbered_from(&clues.names) != Some(first) => {
            let are_none = |test: &dyn Fn(&str) -> bool| others().all(|other| other.share(test) < 0.1);
            let is_unlike = column.is_coded() && are_none(&|cell| pattern(cell) == column.pattern);
            let rises = column.is_coded() && column.cells.is_sorted_by_key(|cell| (cell.len(), *cell));
            let is_serial =
                column.counts_rows() || rises && are_none(&|cell| column.counts.contains_key(cell));
            rows > 1 && is_unlike || rows >= 10 && is_serial && !clues.is_spaced()
        }
        _ => false,
    }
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
    let has_slots = clues.names.iter().filter(|name| name.is_item_slot()).count() > 1;
    let are_all_moments = free.iter().all(|&column| clues.profile(column).is_moment());
    let is_beside = |&column: &usize| {
        let (name, profile) = (&clues.names[column], clues.profile(column));
        let is_unnumbered = column < first_numbered || has_slots && !name.text().is_empty();
        let names_items = name.is_item_slot() || name.item_rank() > 0 && !profile.is_numeric();
        let describes = name.is_context() || name.is_date() || name.is_person();
        is_unnumbered && !names_items
            || describes
            || profile.is_moment() && profile.filled == rows && !are_all_moments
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
        let has_given_mark = column.share(|cell| clues.options.mark.iter().any(|mark| mark == cell)) > 0.0;
        !(column.has_marks()
            || has_given_mark
            || is_own_name
            || is_readable && is_count && !name.is_measure())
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
    // With no two lines of one order in the sample, a column may as well describe the item.
    let is_tested = layout != Layout::Lines || transactions < keys[0].filled;
    (name.is_context() || is_few && is_tested && !is_measure)
        && is_short
        && !profile.has_lists()
        && (layout != Layout::Lines || profile.variation_within(&keys) <= 0.02)
}
