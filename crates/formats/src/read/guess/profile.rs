//! What the sample shows of each column, and of how the cells of several lie.

use super::kind::{CellKind, pattern};
use super::sample::{LIST, Record};
use crate::read::value;
use foldhash::{HashMap, HashSet};
use std::cell::OnceCell;

/// The shares that evidence is graded by.
pub const FEW: f64 = 0.1;
pub const SOME: f64 = 0.25;
pub const HALF: f64 = 0.5;
pub const MOST: f64 = 0.75;
pub const NEARLY_ALL: f64 = 0.9;

pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// One column of the sample.
pub struct Profile<'a> {
    /// Each row that has a value, with that value's place in `values`.
    pub cells: Vec<(usize, usize)>,
    /// The distinct values, each with how often it occurs.
    pub values: Vec<(&'a str, usize)>,
    pub rows: usize,
    pub kind: CellKind,
    /// The pattern that nearly all values have.
    pub pattern: Option<u64>,
    /// These are asked once for every other column, and take a look at every value.
    has_marks: OnceCell<bool>,
    is_tally: OnceCell<bool>,
}

impl<'a> Profile<'a> {
    pub fn new(texts: impl Iterator<Item = (usize, &'a str)>, rows: usize) -> Self {
        let (mut places, mut values, mut cells) = (HashMap::default(), Vec::new(), Vec::new());
        for (row, text) in texts {
            let place = *places.entry(text).or_insert(values.len());
            values.extend((place == values.len()).then_some((text, 0)));
            values[place].1 += 1;
            cells.push((row, place));
        }
        // Some hundred values show a column's kind as well as all do.
        let (mut kinds, mut patterns) = ([0; CellKind::List as usize + 1], HashMap::default());
        for &(text, count) in values.iter().step_by(values.len() / 100 + 1) {
            let kind = CellKind::of(text);
            kinds[kind as usize] += count;
            *patterns.entry(pattern(text, kind)).or_insert(0) += count;
        }
        let is_usual = |count| share(count, kinds.iter().sum()) >= NEARLY_ALL;
        let are = |these: &[CellKind]| is_usual(these.iter().map(|&kind| kinds[kind as usize]).sum());
        let has = |kind: CellKind| kinds[kind as usize] > 0;
        let kind = match () {
            _ if values.iter().any(|(text, _)| text.starts_with(LIST)) => CellKind::List,
            _ if are(&[CellKind::Date]) => CellKind::Date,
            _ if are(&[CellKind::Time]) => CellKind::Time,
            _ if are(&[CellKind::Date, CellKind::Timestamp]) => CellKind::Timestamp,
            _ if are(&[CellKind::Whole, CellKind::Decimal]) && has(CellKind::Decimal) => CellKind::Decimal,
            // A number or a code may look like a date by chance.
            _ if are(&[CellKind::Whole, CellKind::Date]) => CellKind::Whole,
            _ if are(&[CellKind::Whole, CellKind::Date, CellKind::Code]) => CellKind::Code,
            _ => CellKind::Words,
        };
        let pattern = patterns.into_iter().find(|&(_, count)| is_usual(count)).and_then(|(it, _)| it);
        Self { cells, values, rows, kind, pattern, has_marks: OnceCell::new(), is_tally: OnceCell::new() }
    }

    /// A profile for each of at least `width` columns.
    pub fn all(records: &[&'a Record], width: usize, missing: &[String]) -> Vec<Self> {
        let mut columns =
            vec![Vec::new(); records.iter().map(|record| record.width()).fold(width, usize::max)];
        for (row, record) in records.iter().enumerate() {
            for (column, cell) in record.cells().filter(|(_, cell)| missing.iter().all(|it| it != cell)) {
                columns[column].push((row, value::without_point(cell)));
            }
        }
        columns.into_iter().map(|texts| Self::new(texts.into_iter(), records.len())).collect()
    }

    pub fn texts(&self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.cells.iter().map(|&(row, place)| (row, self.values[place].0))
    }

    /// Each row's value, if it has one.
    pub fn by_row(&self) -> Vec<Option<&'a str>> {
        let mut texts = vec![None; self.rows];
        self.texts().for_each(|(row, text)| texts[row] = Some(text));
        texts
    }

    pub fn distinct(&self) -> usize {
        self.values.len()
    }

    /// The share of rows that have a value.
    pub fn fill(&self) -> f64 {
        share(self.cells.len(), self.rows)
    }

    /// Distinct values for each value: near 0 for a category, 1 for an id.
    pub fn variety(&self) -> f64 {
        share(self.distinct(), self.cells.len())
    }

    /// The share of the values for which `test` holds.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        share(
            self.values.iter().filter(|(text, _)| test(text)).map(|(_, count)| count).sum(),
            self.cells.len(),
        )
    }

    /// The chance that two rows drawn at random have one value.
    pub fn chance(&self) -> f64 {
        let pairs = |count: usize| count * count.saturating_sub(1);
        share(self.values.iter().map(|&(_, count)| pairs(count)).sum(), pairs(self.cells.len()))
    }

    /// Whether the values look like ids: whole numbers, or codes.
    pub fn is_coded(&self) -> bool {
        matches!(self.kind, CellKind::Whole | CellKind::Code)
            || self.kind == CellKind::Words && self.pattern.is_some()
    }

    pub fn is_unique(&self) -> bool {
        self.distinct() == self.rows
    }

    /// Whether the values are sentences.
    pub fn is_prose(&self) -> bool {
        const LONGEST_NAME: usize = 6;
        self.variety() > MOST && self.share(|text| text.split(' ').count() > LONGEST_NAME) > HALF
    }

    /// Whether the values end in numbers that leave few gaps, as a counter's do.
    pub fn is_serial(&self) -> bool {
        let number = |text: &str| text.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok();
        let mut numbers: Vec<_> = self.values.iter().filter_map(|(text, _)| number(text)).collect();
        numbers.sort_unstable();
        let steps = numbers.windows(2).filter(|pair| pair[1] - pair[0] == 1).count();
        self.is_coded() && share(steps, self.distinct().saturating_sub(1)) >= HALF
    }

    /// Whether the values count up by one from row to row.
    pub fn counts_rows(&self) -> bool {
        let follows = |pair: &[(&str, usize)]| {
            pair[0].0.parse::<u64>().is_ok_and(|n| pair[1].0.parse() == Ok(n.wrapping_add(1)))
        };
        self.kind == CellKind::Whole && self.is_unique() && self.values.windows(2).all(follows)
    }

    /// Whether nearly all values are the usual marks, such as yes and no.
    pub fn has_marks(&self) -> bool {
        let is_other = |text: &str| value::mark(text).is_none();
        *self.has_marks.get_or_init(|| !self.cells.is_empty() && self.share(is_other) < FEW / 2.0)
    }

    /// Whether it holds numbers that are often no more than 1, as counts do and ids do not.
    pub fn is_tally(&self) -> bool {
        let is_small = |text: &str| value::any_number(text).is_some_and(|number| number.abs() <= 1.0);
        *self.is_tally.get_or_init(|| self.kind.is_number() && self.share(is_small) >= SOME)
    }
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
    pub fn of<'a>(columns: impl Iterator<Item = &'a Profile<'a>>, rows: usize) -> Self {
        let (mut values, mut has_hole) = (vec![Vec::new(); rows], vec![false; rows]);
        // Each value's number, in how many columns of words it is, and in how many of their cells.
        let mut known: HashMap<&str, (usize, usize, usize)> = HashMap::default();
        for (rank, column) in columns.enumerate() {
            let words = usize::from(!column.kind.is_number());
            let number = |&(text, count): &(&'a str, usize)| {
                let next = known.len();
                let entry = known.entry(text).or_insert((next, 0, 0));
                *entry = (entry.0, entry.1 + words, entry.2 + words * count);
                entry.0
            };
            let numbers: Vec<_> = column.values.iter().map(number).collect();
            for &(row, place) in &column.cells {
                has_hole[row] |= values[row].len() < rank;
                values[row].push(numbers[place]);
            }
        }
        values.iter_mut().for_each(|row| row.sort_unstable());
        let cells = |least| known.values().filter(|it| it.1 >= least).map(|it| it.2).sum();
        Self {
            lengths: values.iter().map(Vec::len).collect::<HashSet<_>>().len(),
            holes: share(has_hole.iter().filter(|&&it| it).count(), rows),
            repeats: share(values.iter().filter(|row| !row.is_sorted_by(|a, b| a < b)).count(), rows),
            overlap: share(cells(2), cells(1)),
        }
    }

    /// Whether rows differ in length, and are filled from the left.
    pub fn is_ragged(&self) -> bool {
        self.lengths > 1 && self.holes < FEW
    }

    /// Whether any item may be in any column, and at most once in a row.
    pub fn is_of_baskets(&self) -> bool {
        self.repeats < SOME && (self.overlap > SOME || self.is_ragged() && self.lengths > 2)
    }
}
