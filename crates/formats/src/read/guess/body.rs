//! The shapes of the values in a sample's rows of data.

use super::sample::{LIST, Record};
use crate::read::value;
use foldhash::{HashMap, HashSet};

pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// What values of one type have in common: `#` for any number, and `T#` or `#-#-#` for codes and dates.
/// Plain words have none.
pub fn pattern(text: &str) -> Option<String> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if value::is_digits(text) || value::any_number(text).is_some() {
        return Some("#".to_owned());
    }
    if text.len() >= 8
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && text.contains(char::is_alphabetic)
    {
        return Some("hex".to_owned());
    }
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    Some(runs.take(64).map(|run| if run[0].is_ascii_digit() { '#' } else { char::from(run[0]) }).collect())
}

/// One column of the sample.
pub struct Profile<'a> {
    /// Each row's cell, empty where it is missing.
    pub cells: Vec<&'a str>,
    /// How often each value occurs.
    pub counts: HashMap<&'a str, usize>,
    pub filled: usize,
    /// The pattern that nearly all values have.
    pub pattern: Option<String>,
}

impl<'a> Profile<'a> {
    fn new(cells: Vec<&'a str>) -> Self {
        let (mut counts, mut patterns) = (HashMap::default(), HashMap::default());
        cells.iter().filter(|cell| !cell.is_empty()).for_each(|&cell| *counts.entry(cell).or_insert(0) += 1);
        counts.iter().for_each(|(cell, count)| *patterns.entry(pattern(cell)).or_insert(0) += count);
        let filled = counts.values().sum();
        let pattern =
            patterns.into_iter().find(|&(_, count)| share(count, filled) >= 0.85).and_then(|(it, _)| it);
        Self { cells, counts, filled, pattern }
    }

    pub fn distinct(&self) -> usize {
        self.counts.len()
    }

    /// The share of the filled cells for which `test` holds.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        share(self.counts.iter().filter(|(cell, _)| test(cell)).map(|(_, count)| count).sum(), self.filled)
    }

    pub fn is_numeric(&self) -> bool {
        self.pattern.as_deref() == Some("#")
    }

    pub fn has_fractions(&self) -> bool {
        self.is_numeric() && self.share(|cell| cell.contains(['.', ','])) > 0.0
    }

    /// Whether the values are dates or times of day.
    pub fn is_moment(&self) -> bool {
        let is_moment =
            |pattern: &String| ["#-#-#", "#/#/#", "#.#.#", "#:#"].iter().any(|it| pattern.starts_with(it));
        self.pattern.as_ref().is_some_and(is_moment)
    }

    /// Whether the values look like ids: whole numbers, or codes of one pattern.
    pub fn is_coded(&self) -> bool {
        self.pattern.is_some() && !self.has_fractions() && !self.is_moment()
    }

    pub fn is_unique(&self) -> bool {
        self.distinct() == self.cells.len()
    }

    pub fn has_lists(&self) -> bool {
        self.counts.contains_key(LIST)
    }

    /// Whether the values count up by one from row to row.
    pub fn counts_rows(&self) -> bool {
        let follows =
            |pair: &[&str]| pair[0].parse::<u64>().is_ok_and(|n| pair[1].parse() == Ok(n.wrapping_add(1)));
        self.is_numeric() && self.cells.windows(2).all(follows)
    }

    /// Whether equal values are next to each other, and some are equal.
    pub fn is_grouped(&self) -> bool {
        let runs = self.cells.chunk_by(|a, b| a == b).filter(|run| !run[0].is_empty()).count();
        self.distinct() < self.filled && share(self.distinct(), runs) >= 0.9
    }

    /// Whether nearly all values are from one pair of marks, such as yes and no.
    pub fn has_marks(&self) -> bool {
        let pair = |cell: &str| value::mark(cell).map(|(pair, _)| pair);
        self.counts
            .keys()
            .filter_map(|cell| pair(cell))
            .any(|it| self.share(|cell| pair(cell) == Some(it)) >= 0.95)
    }

    /// Whether the values are marks or small counts.
    pub fn has_counts(&self) -> bool {
        self.has_marks() || self.share(|cell| cell.len() <= 3 && value::is_digits(cell)) >= 0.95
    }

    /// The share of rows that say no, or nothing.
    pub fn absence(&self) -> f64 {
        let says_no = |cell: &str| value::mark(cell).is_some_and(|(_, is_yes)| !is_yes);
        1.0 - (1.0 - self.share(says_no)) * share(self.filled, self.cells.len())
    }

    /// The share of rows whose value is not the one that an earlier row with the same `key` has.
    /// Only rows that have such an earlier row count.
    pub fn variation_within(&self, keys: &[&Profile<'a>]) -> f64 {
        let (mut firsts, mut later, mut differing) = (HashMap::default(), 0, 0);
        for (row, &cell) in self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let key = (keys[0].cells[row], keys[keys.len() - 1].cells[row]);
            if !key.0.is_empty()
                && let Some(first) = firsts.insert(key, cell)
            {
                (later, differing) = (later + 1, differing + usize::from(first != cell));
            }
        }
        share(differing, later)
    }
}

pub struct Body<'a> {
    pub columns: Vec<Profile<'a>>,
    pub rows: usize,
}

/// How the cells of some columns lie, which tells baskets from records.
pub struct Spread {
    /// How many different numbers of cells rows have.
    pub lengths: usize,
    /// The share of rows with an empty cell before a filled one.
    pub holes: f64,
    /// The share of rows that hold some value twice.
    pub repeats: f64,
    /// The share of words, as opposed to numbers, that also occur in another column.
    pub overlap: f64,
}

impl Spread {
    /// Whether any item may be in any column, and at most once in a row.
    pub fn is_of_baskets(&self) -> bool {
        self.repeats < 0.3 && (self.overlap > 0.2 || self.holes < 0.1 && self.lengths > 2)
    }
}

impl<'a> Body<'a> {
    pub fn new(records: &[&'a Record], width: usize, missing: &[String]) -> Self {
        let width = records.iter().map(|record| record.cells.len()).fold(width, usize::max);
        let cell = |record: &'a Record, column: usize| {
            record
                .cells
                .get(column)
                .filter(|cell| !missing.contains(cell))
                .map_or("", |cell| value::without_point(cell))
        };
        let profile = |column| Profile::new(records.iter().map(|record| cell(record, column)).collect());
        Self { columns: (0..width).map(profile).collect(), rows: records.len() }
    }

    /// The columns that hold something.
    pub fn live(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].filled > 0).collect()
    }

    pub fn spread(&self, columns: &[usize]) -> Spread {
        let (mut lengths, mut holes, mut repeats) = (HashSet::default(), 0, 0);
        let mut seen = HashSet::default();
        for row in 0..self.rows {
            let cells = || columns.iter().map(|&column| self.columns[column].cells[row]);
            let filled = cells().filter(|cell| !cell.is_empty()).count();
            seen.clear();
            lengths.insert(filled);
            holes += usize::from(cells().take(filled).any(str::is_empty));
            repeats += usize::from(cells().any(|cell| !cell.is_empty() && !seen.insert(cell)));
        }
        let mut words: HashMap<&str, (usize, usize)> = HashMap::default();
        for profile in columns.iter().map(|&column| &self.columns[column]).filter(|it| !it.is_numeric()) {
            for (word, count) in &profile.counts {
                let (columns, cells) = words.entry(word).or_default();
                (*columns, *cells) = (*columns + 1, *cells + count);
            }
        }
        let cells =
            |least| words.values().filter(|(columns, _)| *columns >= least).map(|(_, cells)| cells).sum();
        let (holes, repeats) = (share(holes, self.rows), share(repeats, self.rows));
        Spread { lengths: lengths.len(), holes, repeats, overlap: share(cells(2), cells(1)) }
    }
}
