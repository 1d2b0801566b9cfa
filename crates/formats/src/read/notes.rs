//! Counts of what a reading dropped or merged, and the notes that tell of them.

use super::options::{DateOrder, DecimalMark};
use super::plan::ColumnPlan;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::dataset::Texts;
use basketry_engine::page::Note;

/// The code of the note that says why dates like `3/4/2011` gave no time.
pub const AMBIGUOUS_DATES: &str = "ambiguous_dates";
pub const REPEATS_MERGED: &str = "repeats_merged";

#[derive(Clone, Copy)]
pub enum Event {
    Dropped,
    NotBought,
    Voided,
    NoId,
    NoItem,
    Totals,
    RepeatedHeader,
    UnreadableQuantity,
    NoValue,
    DoubtfulValue,
    NoTime,
    MissingValue,
    RepeatedItem,
    RespelledName,
    Renamed,
}

/// Each event's code and what its count is of, in the order of [`Event`].
const EVENTS: [(&str, &str); 15] = [
    ("rows_dropped", "Rows left out by `drop`"),
    ("returns_dropped", "Rows dropped for a quantity of 0 or less"),
    ("purchases_voided", "Purchases dropped because the same transaction returned them"),
    ("rows_without_id", "Rows dropped for having no transaction id"),
    ("rows_without_item", "Rows dropped for having no item"),
    ("totals_dropped", "Rows of totals dropped"),
    ("headers_dropped", "Repeats of the header dropped"),
    ("unreadable_quantities", "Rows kept although their quantity is not a number"),
    ("unreadable_values", "Lines that are worth 0 because they have no number for their value or price"),
    ("doubtful_values", "Amounts like 1.234 or 1,234, read with a decimal point for want of `decimal_mark`"),
    ("unreadable_times", "Rows with no readable time"),
    ("missing_values", "Cells that gave no item because `missing` lists their value"),
    (REPEATS_MERGED, "Repeats of an item within a transaction, counted once"),
    ("names_cleaned", "Names that were trimmed, normalised, or rid of a final `.0`"),
    ("products_renamed", "Codes whose lines have several names, of which the commonest stands"),
];

pub struct Conflict {
    pub column: usize,
    /// In how many transactions the value differs.
    pub transactions: usize,
    /// Whether that is too many for the column to be an attribute.
    pub is_common: bool,
}

#[derive(Default)]
pub struct Tally {
    counts: [usize; EVENTS.len()],
    /// The columns whose numbers were put into bins.
    pub binned: Vec<usize>,
    /// The attributes whose value differs between the lines of a transaction.
    pub conflicts: Vec<Conflict>,
    /// Whether more than a few ids come back after the lines of other transactions.
    pub are_lines_apart: bool,
    /// What was given, or what the dates settled.
    pub date_order: Option<DateOrder>,
    /// Whether there are no times, because the day or the month could be first.
    pub are_dates_ambiguous: bool,
    /// What was given, or what amounts like `1.234` were read with.
    pub decimal_mark: Option<DecimalMark>,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, event: Event, count: usize) {
        self.counts[event as usize] += count;
    }

    pub fn merge(&mut self, other: &Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
    }

    pub fn notes(&self, plan: &ColumnPlan) -> Vec<Note> {
        let counted = EVENTS.iter().zip(self.counts).filter(|(_, count)| *count > 0);
        let mut notes: Vec<_> =
            counted.map(|((code, what), count)| Note::new(code, format!("{what}: {count}."))).collect();
        notes.extend(self.conflicts.iter().map(|conflict| {
            let (name, count) = (plan.columns.list(&[conflict.column]), conflict.transactions);
            let outcome = if conflict.is_common { "It is no attribute" } else { "The first value stands" };
            let message = format!("Transactions whose lines differ in {name}: {count}. {outcome}.");
            Note::new("attribute_conflicts", message)
        }));
        if self.are_dates_ambiguous {
            let message = format!(
                "The dates in {} do not settle whether the day or the month is first, so the data has no time. \
                 `date_order` says which.",
                plan.columns.list(&plan.time)
            );
            notes.push(Note::new(AMBIGUOUS_DATES, message));
        }
        if !self.binned.is_empty() {
            let columns = plan.columns.list(&self.binned);
            notes.push(Note::new(
                "binned",
                format!("The numbers in {columns} were put into ranges; `bins` sets them."),
            ));
        }
        notes
    }
}

/// A note on names that differ only by letter case, if there are any.
pub fn case_variants(names: &Texts, work: &Work) -> Result<Option<Note>> {
    use std::hash::BuildHasher;
    let has_capital = |name: &str| name.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii());
    if !names.iter().any(has_capital) {
        return Ok(None);
    }
    let (hasher, mut hashes) = (foldhash::quality::FixedState::default(), Buffer::new(work.account()));
    for (item, name) in names.iter().enumerate() {
        hashes.push((hasher.hash_one(name.to_lowercase()), item))?;
        if item % (1 << 16) == 0 {
            work.check()?;
        }
    }
    hashes.sort_unstable();
    let pairs = hashes.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| (pair[0].1, pair[1].1));
    Ok(pairs.clone().min().map(|(a, b)| {
        let (count, a, b) = (pairs.count(), names.get(a), names.get(b));
        let what = format!("Names that differ from another only by letter case, like {a:?} and {b:?}");
        Note::new(
            "case_variants",
            format!("{what}: {count}. They are kept apart; `fold_case=true` merges them."),
        )
    }))
}
