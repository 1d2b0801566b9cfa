//! Where the data starts: after which titles, and whether after a header.

use super::body::{Body, pattern, share};
use super::sample::{Record, Sample};
use super::separators::is_comment;
use super::words::Name;
use crate::read::options::Layout;
use crate::read::value;
use foldhash::HashSet;

/// What a row is, judged by the rows that follow it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Verdict {
    /// It has values that the rows below have, or of their type.
    Data,
    Unknown,
    /// None of its words occurs again, in ragged baskets whose other items do.
    Odd,
    /// The same, in baskets of one length.
    Suspect,
    /// None of its words occurs again, in columns whose other values do.
    Novel,
    /// It has the names of columns, or words above numbers.
    Header,
}

/// How many of the first records are titles or comments.
pub fn titles(records: &[Record], missing: &[String]) -> usize {
    let placed = &records[..records.len().min(Sample::PLACED)];
    let filled = |at: usize| records[at].filled().count();
    let has_role = |at: usize| records[at].filled().any(|cell| Name::new(cell).has_role());
    let is_set_off = |at: usize| records[at].position > records[at - 1].position + 1;
    let is_header = |at: usize| {
        judge(&records[at], &records[at + 1..records.len().min(at + 100)], missing) == Verdict::Header
    };
    let is_new_above = |at: usize| {
        let above: HashSet<_> = records[..at].iter().flat_map(Record::filled).collect();
        !records[at..].iter().flat_map(Record::filled).any(|cell| above.contains(cell))
    };
    let is_comment = |record: &&Record| record.cells.first().is_some_and(|cell| is_comment(cell));
    let comments = placed.iter().take_while(is_comment).count();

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
    // With no header to go by, a title is a few words that never recur, above the only blank line.
    let is_prose = |at: usize| {
        (0..at).all(|above| filled(above) <= 3)
            && records[..at].iter().flat_map(Record::filled).any(|cell| cell.contains([' ', ':']))
    };
    let last_gap = (1..placed.len()).rfind(|&at| is_set_off(at));
    last_gap
        .filter(|&at| at <= 5 && at + 5 <= records.len() && is_prose(at) && is_new_above(at) && !is_header(0))
        .unwrap_or(0)
}

impl Verdict {
    /// Whether the row is a header, if that is clear. Every layout but baskets nearly always has one.
    pub fn is_header(self, layouts: &[Layout]) -> Option<bool> {
        match self {
            Self::Data => Some(false),
            _ if !layouts.contains(&Layout::Baskets) => Some(true),
            Self::Unknown | Self::Odd => Some(false),
            Self::Suspect | Self::Novel if layouts == [Layout::Baskets] => Some(false),
            Self::Suspect => None,
            Self::Novel | Self::Header => Some(true),
        }
    }
}

pub fn judge(first: &Record, rest: &[Record], missing: &[String]) -> Verdict {
    let names: Vec<_> = first.filled().map(Name::new).collect();
    let has_role = names.iter().any(Name::has_role);
    // Files that were joined repeat their header.
    let is_copy = |record: &Record| record.cells == first.cells;
    let drops_copies =
        has_role && names.len() > 1 || share(rest.iter().filter(|it| is_copy(it)).count(), rest.len()) < 0.01;
    let rest: Vec<_> =
        rest.iter().filter(|record| !(record.is_totals() || drops_copies && is_copy(record))).collect();
    let body = Body::new(&rest, 0, missing);
    let live = body.live();
    let cell = |column: usize| first.cells.get(column).map_or("", String::as_str);
    let is_word = |cell: &&str| value::any_number(cell).is_none();
    let words: HashSet<_> = first.filled().filter(is_word).collect();
    let recurs = body.columns.iter().any(|column| column.counts.keys().any(|cell| words.contains(cell)));
    let is_known = |name: &Name| name.is_known() || name.numbered().is_some_and(|(stem, _)| stem.has_role());
    let known = names.iter().filter(|name| is_known(name)).count();
    // No product is called `order_id`.
    let is_telling = known == names.len() && has_role || names.iter().any(|name| name.order_rank() > 2);
    if is_telling && !recurs && !(rest.is_empty() && names.len() == 1) {
        return Verdict::Header;
    }
    if rest.is_empty() {
        return if words.len() == names.len() { Verdict::Unknown } else { Verdict::Data };
    }
    if !recurs && is_numbered(first, &body) || is_from_pandas(first, &rest) {
        return Verdict::Header;
    }
    if first.cells.len() + usize::from(has_row_names(first, &rest)) < body.columns.len() {
        return if recurs || words.len() < names.len() { Verdict::Data } else { Verdict::Unknown };
    }
    if heads_marks(first, &body) {
        return Verdict::Header;
    }
    let (alike, unlike) = type_votes(first, &body, missing);
    let recurs_below = live
        .iter()
        .filter(|&&at| body.columns[at].counts.contains_key(cell(at)) && is_word(&cell(at)))
        .count();
    let spread = body.spread(&live);
    let is_plain = !(recurs && spread.is_of_baskets()) && recurs_below * 10 < names.len();
    // One telling word does not make a header of a basket that is longer than most.
    let last_named = body.columns.get(first.cells.len().saturating_sub(1));
    let trails_off = spread.holes == 0.0 && last_named.is_none_or(|last| share(last.filled, body.rows) < 0.7);
    let may_be_names = words.len() == names.len() && !spread.is_of_baskets() && (known > 1 || !trails_off);
    if is_plain && (unlike > alike || has_role && may_be_names) {
        return Verdict::Header;
    }
    if !is_plain || alike > 0 {
        return Verdict::Data;
    }
    if known * 2 >= names.len() && names.len() > 1 && may_be_names && spread.lengths == 1 {
        return Verdict::Header;
    }
    // The chance that a row of data has only new values, from how many values have occurred once.
    let newness = |&at: &usize| {
        let once = body.columns[at].counts.values().filter(|&&count| count == 1).count();
        (once as f64 + 0.5) / (body.columns[at].filled as f64 + 1.0)
    };
    let is_varied =
        live.len() > 1 && body.rows >= 4 && live.iter().any(|&at| body.columns[at].distinct() > 1);
    let is_ragged =
        rest.iter().any(|record| record.len != first.len) && spread.holes == 0.0 && spread.lengths > 1;
    match live.iter().map(newness).product::<f64>() {
        chance if chance > 0.05 || !is_varied => Verdict::Unknown,
        _ if is_ragged && (spread.overlap > 0.0 || spread.lengths > 2) => Verdict::Odd,
        _ if !spread.is_of_baskets() => Verdict::Novel,
        chance if spread.lengths == 1 && chance < 0.002 => Verdict::Suspect,
        _ => Verdict::Odd,
    }
}

/// In how many columns of one type the row has a value of that type, and in how many a word.
fn type_votes(first: &Record, body: &Body, missing: &[String]) -> (usize, usize) {
    let (mut alike, mut unlike) = (0, 0);
    for (cell, column) in first.cells.iter().zip(&body.columns) {
        if column.pattern.is_some() && column.filled * 2 >= body.rows && !missing.contains(cell) {
            let is_alike = pattern(cell) == column.pattern;
            alike += usize::from(is_alike);
            unlike += usize::from(!is_alike && cell.contains(char::is_alphabetic));
        }
    }
    (alike, unlike)
}

/// The names that a header gives the columns.
pub fn names(header: &Record, rows: &[&Record]) -> Vec<String> {
    let row_names = has_row_names(header, rows).then(String::new);
    row_names
        .into_iter()
        .chain(header.cells.iter().map(|name| value::without_point(name).to_owned()))
        .collect()
}

/// Whether each row has one cell more than the header, as R writes its row names.
fn has_row_names(header: &Record, rows: &[&Record]) -> bool {
    let firsts: HashSet<_> = rows.iter().map(|row| row.cells.first()).collect();
    header.len > 1
        && rows.len() > 2
        && firsts.len() == rows.len()
        && rows.iter().all(|row| row.len == header.len + 1)
        && rows.iter().any(|row| row.cells.len() == row.len)
}

/// Where a run like `Item 1, Item 2, …` starts that goes on to the last name.
pub fn numbered_from(names: &[Name]) -> Option<usize> {
    let follows = |pair: &[Name]| match (pair[0].numbered(), pair[1].numbered()) {
        (Some((a, m)), Some((b, n))) => a.text() == b.text() && Some(n) == m.checked_add(1),
        _ => false,
    };
    let start =
        names.len().checked_sub(1 + names.windows(2).rev().take_while(|pair| follows(pair)).count())?;
    (start + 1 < names.len() && names[start].numbered()?.1 <= start + 1).then_some(start)
}

/// Whether the row numbers its columns, in a way that the items below are not numbered.
fn is_numbered(first: &Record, body: &Body) -> bool {
    let names: Vec<_> = first.cells.iter().map(|cell| Name::new(cell)).collect();
    let slots: Vec<_> = (0..names.len()).filter(|&at| names[at].is_item_slot()).take(2).collect();
    let start = numbered_from(&names).or_else(|| (slots.len() > 1).then(|| slots[0]));
    start.is_some_and(|start| {
        let own = pattern(&first.cells[start]);
        let is_alike =
            body.columns.iter().skip(start).any(|column| column.share(|cell| pattern(cell) == own) > 0.3);
        !is_alike && first.cells[..start].iter().all(|cell| pattern(cell).is_none())
    })
}

/// Whether the row is `0,1,2,…` above rows that are padded to its length, as pandas saves a list of baskets.
fn is_from_pandas(first: &Record, rest: &[&Record]) -> bool {
    first.filled().enumerate().all(|(at, cell)| cell.parse() == Ok(at))
        && first.cells.len() == first.len
        && rest.iter().all(|record| record.len == first.len)
        && rest.iter().any(|record| record.cells.len() < record.len)
}

/// Whether the row has names above columns of marks.
fn heads_marks(first: &Record, body: &Body) -> bool {
    let marked: Vec<_> = body.live().into_iter().filter(|&at| body.columns[at].has_marks()).collect();
    let is_name = |&&at: &&usize| {
        first.cells.get(at).is_some_and(|cell| !cell.is_empty() && value::mark(cell).is_none())
    };
    let is_matrix = body.spread(&marked).repeats > 0.0 || body.spread(&marked).holes > 0.0;
    is_matrix
        && marked.len() * 2 > body.live().len()
        && marked.iter().filter(is_name).count() * 2 >= marked.len()
}
