//! A selection as tests on integers.

use crate::dataset::{Calendar, Dataset, Item, Level, Levels};
use std::collections::{BTreeMap, BTreeSet};

/// What a condition looks at in a transaction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    /// Its day, counted from the start of 1970.
    Time,
    Calendar(Calendar),
    /// Its value of the attribute at this position.
    Attribute(usize),
    /// Its products' values at the level at this position.
    Level(usize),
    /// Its item in the table's column at this position.
    Field(usize),
    /// Whether it holds this item of the level that is mined. Each is a subject of its own, as all must be held.
    Item(Item),
}

/// Inclusive ranges of a subject's values. Only those of [`Subject::Time`] hold more than one.
pub(super) type Ranges = BTreeSet<(i64, i64)>;

/// Selections that mean the same have equal conditions.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Conditions {
    /// The position of the level that is mined.
    pub level: usize,
    /// A transaction must be in one of the ranges of each of these subjects,
    pub wanted: BTreeMap<Subject, Ranges>,
    /// and in none of these.
    pub unwanted: BTreeMap<Subject, Ranges>,
    /// It must also meet one of these, if there are any.
    pub any_of: Vec<Conditions>,
    pub max_length: Option<u32>,
    /// The products with these values at these levels are taken out, as the parameter beside each says.
    pub removed: BTreeMap<(usize, Item), &'static str>,
}

impl Conditions {
    pub fn admit_all(&self) -> bool {
        self.wanted.is_empty()
            && self.unwanted.is_empty()
            && self.any_of.is_empty()
            && self.max_length.is_none()
    }

    /// Whether the transaction at `position` counts.
    pub fn admit(&self, dataset: &Dataset, levels: &Levels, position: usize) -> bool {
        let row = dataset.rows.get(position);
        // An undated transaction is neither in a range of time nor outside it.
        let is_in = |(subject, ranges): (&Subject, &Ranges)| -> Option<bool> {
            let has = |value: i64| ranges.contains(&(value, value));
            let holds = |level: &Level| row.iter().any(|&product| has(level.of(product).into()));
            let time = || Some(dataset.times.as_ref()?[position]).filter(|time| time.is_dated());
            Some(match *subject {
                Subject::Time => time()
                    .map(|time| ranges.iter().any(|&(first, last)| (first..=last).contains(&time.day())))?,
                Subject::Calendar(attribute) => has(attribute.of(time()?)),
                Subject::Attribute(column) => has(dataset.attributes[column].of_row[position].into()),
                Subject::Level(level) => holds(&levels[level]),
                Subject::Field(_) => row.iter().any(|&product| has(product.into())),
                Subject::Item(_) => holds(&levels[self.level]),
            })
        };
        self.wanted.iter().all(|condition| is_in(condition) == Some(true))
            && self.unwanted.iter().all(|condition| is_in(condition) == Some(false))
            && (self.any_of.is_empty()
                || self.any_of.iter().any(|part| part.admit(dataset, levels, position)))
            && self
                .max_length
                .is_none_or(|most| row.len() <= most as usize || distinct_items(row, levels) <= most as usize)
    }
}

/// Products that share a name are one item.
fn distinct_items(row: &[Item], levels: &Levels) -> usize {
    if levels[Levels::ITEMS].is_products() {
        return row.len();
    }
    let mut items: Vec<_> = row.iter().map(|&product| levels[Levels::ITEMS].of(product)).collect();
    items.sort_unstable();
    items.chunk_by(Item::eq).count()
}
