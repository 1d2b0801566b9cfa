//! Where the data starts: after which titles, and whether after a header.

use super::candidate::points;
use super::kind::{CellKind, pattern};
use super::profile::{FEW, HALF, MOST, Profile, SOME, Spread, share};
use super::sample::{Record, Sample};
use super::separators::is_comment;
use super::words::{ID, Name, numbered_from};
use crate::read::value;
use foldhash::HashSet;

// The evidence that a row is a header, and its points.
/// Columns are commonly called so, or are numbered.
const NAMES_COLUMNS: i32 = 8;
/// It has words above numbers, dates, codes or marks.
const UNLIKE_BELOW: i32 = 4;
const HAS_A_ROLE_NAME: i32 = 3;
/// None of its words occurs again, though those below do.
const NOVEL: i32 = 1;
/// And the rows below are no baskets, so that a new word is out of place.
const NOVEL_ABOVE_RECORDS: i32 = 2;
const NOVEL_ABOVE_EVEN_BASKETS: i32 = 1;
/// It has values that the rows below have, or of their type.
const LIKE_BELOW: i32 = -4;

/// From this score a row is a header. One point less leaves it open, and below 0 it is data.
pub const HEADER: i32 = 3;
/// How many rows a row is compared with when titles are sought.
const ROWS_BELOW: usize = 100;
/// A row of data is all new by at most these chances, for it to be novel and very much so.
const UNLIKELY: f64 = 0.05;
const VERY_UNLIKELY: f64 = 0.002;

/// How many of the first records are titles or comments.
pub fn titles(records: &[Record], missing: &[String]) -> usize {
    let placed = &records[..records.len().min(Sample::PLACED)];
    let filled = |at: usize| records[at].filled().count();
    let has_role = |at: usize| records[at].filled().any(|cell| Name::new(cell).has_role());
    let is_set_off = |at: usize| records[at].position > records[at - 1].position + 1;
    let is_header = |at: usize| {
        score(&records[at], &records[at + 1..records.len().min(at + ROWS_BELOW)], missing) > HEADER
    };
    let is_new_above = |at: usize| {
        let above: HashSet<_> = records[..at].iter().flat_map(Record::filled).collect();
        !records[at..].iter().flat_map(Record::filled).any(|cell| above.contains(cell))
    };
    let comments = placed.iter().take_while(|record| record.filled().next().is_some_and(is_comment)).count();
    let may_follow_titles = |&at: &usize| {
        let is_narrower = |above| filled(above) < filled(at) || filled(above) <= 2 && has_role(at);
        (is_set_off(at) || filled(at) > 1 && (comments..at).all(is_narrower))
            && records[at].filled().all(|cell| value::any_number(cell).is_none())
    };
    let outranks_first = |at: usize| filled(0) < filled(at) || has_role(at) && !has_role(0) || !is_header(0);
    let header =
        (1..placed.len().saturating_sub(1)).filter(may_follow_titles).take(8).find(|&at| is_header(at));
    if let Some(at) = header.filter(|&at| outranks_first(at) && (has_role(at) || is_new_above(at))) {
        return at;
    }
    if (1..placed.len()).contains(&comments) {
        return comments;
    }
    // With no header to go by, a title is a few lines of a few words that never recur, above the only blank line.
    let is_prose = |at: usize| {
        (0..at).all(|above| filled(above) <= 3)
            && records[..at].iter().flat_map(Record::filled).any(|cell| cell.contains([' ', ':']))
    };
    let last_gap = (1..placed.len()).rfind(|&at| is_set_off(at));
    last_gap
        .filter(|&at| at <= 5 && at + 5 <= records.len() && is_prose(at) && is_new_above(at) && !is_header(0))
        .unwrap_or(0)
}

/// How much speaks for `first` being the header of `rest`.
pub fn score(first: &Record, rest: &[Record], missing: &[String]) -> i32 {
    let (cells, names) = (first.padded(), Vec::from_iter(first.filled().map(Name::new)));
    let has_role = names.iter().any(|name| name.has_role());
    // Files that were joined repeat their header.
    let copies = rest.iter().filter(|record| record.is_copy_of(first)).count();
    let drops_copies = has_role && names.len() > 1 || copies * 100 < rest.len();
    let rest: Vec<_> =
        rest.iter().filter(|it| !(it.is_totals() || drops_copies && it.is_copy_of(first))).collect();
    let columns = Profile::all(&rest, 0, missing);
    let live = || columns.iter().filter(|column| !column.cells.is_empty());
    let headed =
        || cells.iter().zip(&columns).filter(|(cell, column)| !cell.is_empty() && !column.cells.is_empty());
    let spread = Spread::of(live(), rest.len());

    let words: HashSet<_> = first.filled().filter(|cell| value::any_number(cell).is_none()).collect();
    let recurs = live().any(|column| column.values.iter().any(|(text, _)| words.contains(text)));
    let recurs_below =
        headed().filter(|(cell, column)| words.contains(*cell) && column.share(|text| text == **cell) > 0.0);
    let is_echoed = recurs && spread.is_of_baskets() || share(recurs_below.count(), names.len()) >= FEW;
    let typed = || {
        headed().filter(|(cell, column)| {
            column.pattern.is_some() && column.fill() >= HALF && !missing.iter().any(|it| it == *cell)
        })
    };
    let is_alike = |cell: &str, column: &Profile| pattern(cell, CellKind::of(cell)) == column.pattern;
    let alike = typed().filter(|(cell, column)| is_alike(cell, column)).count();
    let unlike = typed()
        .filter(|(cell, column)| {
            !is_alike(cell, column) && (words.contains(*cell) || !column.kind.is_number())
        })
        .count();
    let is_short = cells.len().max(first.len) + usize::from(has_row_names(first, &rest)) < columns.len();

    let known = names.iter().filter(|name| name.is_known()).count();
    // No product is called `order_id`.
    let is_telling = known == names.len() && has_role && (names.len() > 1 || !rest.is_empty())
        || names.iter().any(|name| name.is_order() && name.has(ID));
    let may_be_marks = |column: &Profile| {
        column.has_marks()
            || column.distinct() <= 2 && column.kind == CellKind::Words && spread.repeats > SOME && !recurs
    };
    let marks = headed().filter(|(cell, column)| may_be_marks(column) && value::mark(cell).is_none()).count();
    let heads_marks = share(marks, live().count()) > HALF && (spread.repeats > 0.0 || spread.holes > 0.0);
    // One telling word does not make a header of a basket that is longer than most.
    let trails_off = spread.holes == 0.0
        && columns.get(cells.len().saturating_sub(1)).is_none_or(|last| last.fill() < MOST);
    let may_be_names =
        words.len() == names.len() && !spread.is_of_baskets() && (known > 1 || !trails_off) && !is_short;
    // The chance that a row of data has only new values, from how many values have occurred once.
    let newness = |column: &Profile| {
        (column.values.iter().filter(|(_, count)| *count == 1).count() as f64 + HALF)
            / (column.cells.len() + 1) as f64
    };
    let chance: f64 = live().map(newness).product();
    let is_varied = live().count() > 1 && live().any(|column| column.distinct() > 1);
    // Baskets have no holes, so above those even a few rows will do.
    let has_holes = spread.holes > SOME && !recurs && words.len() == cells.len();
    let is_novel = is_varied && !is_short && (chance <= UNLIKELY && rest.len() >= 4 || has_holes);
    let is_ragged = rest.iter().any(|record| record.len != first.len)
        && spread.is_ragged()
        && (spread.overlap > 0.0 || spread.lengths > 2);
    points([
        (
            !recurs && (is_telling || is_numbered(&cells, &columns))
                || is_from_pandas(first, &rest)
                || heads_marks && !is_short,
            NAMES_COLUMNS,
        ),
        (unlike > alike && !is_short, UNLIKE_BELOW),
        (
            may_be_names
                && (has_role || known * 2 >= names.len().max(2) && names.len() > 1 && spread.lengths == 1),
            HAS_A_ROLE_NAME,
        ),
        (is_novel, NOVEL),
        (is_novel && !is_ragged && !spread.is_of_baskets(), NOVEL_ABOVE_RECORDS),
        (
            is_novel && spread.is_of_baskets() && spread.lengths == 1 && chance < VERY_UNLIKELY,
            NOVEL_ABOVE_EVEN_BASKETS,
        ),
        (
            is_echoed
                || alike > 0 && alike >= unlike
                || (is_short || rest.is_empty()) && (recurs || words.len() < names.len()),
            LIKE_BELOW,
        ),
    ])
}

/// The names that a header gives the columns.
pub fn names(header: &Record, rows: &[&Record]) -> Vec<String> {
    let row_names = has_row_names(header, rows).then_some("");
    let mut names: Vec<_> = row_names
        .into_iter()
        .chain(header.padded())
        .map(|name| value::without_point(name).to_owned())
        .collect();
    // A header may end in columns with no name.
    let width = rows.iter().map(|row| row.width()).max().unwrap_or(0);
    names.resize(names.len().max(width.min(header.len)), String::new());
    names
}

/// Whether a row like the header can only be the header again.
pub fn is_never_data(header: &Record, records: &[Record]) -> bool {
    let (names, mut others) =
        (header.padded(), records.iter().filter(|record| !record.is_copy_of(header)).peekable());
    header.filled().count() > 1
        && header.filled().any(|name| value::any_number(name).is_none())
        && others.peek().is_some()
        && !others.flat_map(Record::cells).any(|(column, cell)| names.get(column) == Some(&cell))
}

/// Whether each row has one cell more than the header, as R writes its row names.
fn has_row_names(header: &Record, rows: &[&Record]) -> bool {
    header.len > 1
        && rows.len() > 2
        && rows.iter().all(|row| row.len == header.len + 1)
        && rows.iter().any(|row| row.width() == row.len)
        && rows.iter().map(|row| row.cells().next()).collect::<HashSet<_>>().len() == rows.len()
}

/// Whether the cells number their columns, in a way that the items below are not numbered.
fn is_numbered(cells: &[&str], columns: &[Profile]) -> bool {
    let pattern = |text: &str| pattern(text, CellKind::of(text));
    let slots: Vec<_> = (0..cells.len()).filter(|&at| Name::new(cells[at]).is_item_slot()).take(2).collect();
    numbered_from(cells).or_else(|| (slots.len() > 1).then(|| slots[0])).is_some_and(|start| {
        let own = pattern(cells[start]);
        columns.iter().skip(start).all(|column| column.share(|text| pattern(text) == own) <= SOME)
            && cells[..start].iter().all(|cell| pattern(cell).is_none())
    })
}

/// Whether the row is `0,1,2,…` above rows that are padded to its length, as pandas saves a list of baskets.
fn is_from_pandas(first: &Record, rest: &[&Record]) -> bool {
    first.filled().enumerate().all(|(at, cell)| cell.parse() == Ok(at))
        && first.width() == first.len
        && rest.iter().all(|record| record.len == first.len)
        && rest.iter().any(|record| record.width() < record.len)
}
