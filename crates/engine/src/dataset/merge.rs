//! The parts of a dataset, made one.
//!
//! Names are numbered as they come, and the numbers become positions in byte order at the end. So a part can be
//! dropped as soon as it has been added.

use super::by_name::ByName;
use super::dictionary::{Dictionary, UNUSED};
use super::duplicates::{self, Duplicates, PartRows};
use super::names::Texts;
use super::products::{Product, Vote, Votes};
use super::time::Time;
use super::transactions::{Attribute, Dataset, Field};
use basketry_base::budget::{Account, Buffer, Reservation, Work};
use basketry_base::error::{Code, Result};
use basketry_mining::{Item, Rows};
use hashbrown::{HashMap, HashSet};

/// How many lines give a product a value.
type LineCounts = HashMap<(Product, u32), u32>;

/// A part, and how it was sent.
#[derive(Clone, Copy)]
pub struct SentPart<'a> {
    pub dataset: &'a Dataset,
    /// Any number that is greater for a part that was last sent later.
    pub sent: u64,
    pub duplicates: Duplicates,
}

impl<'a> SentPart<'a> {
    /// Parts that are merged already, and were all sent before those that follow.
    pub fn merged(dataset: &'a Dataset) -> Self {
        Self { dataset, sent: 0, duplicates: Duplicates::Separate }
    }
}

impl Dataset {
    /// What one upload of all the rows of `parts` would give. A column that a part lacks is empty there.
    pub fn merge(parts: &[SentPart], work: &Work) -> Result<Self> {
        let mut merger = Merger::new(work.account(), work)?;
        merger.add(parts)?;
        merger.finish()
    }
}

/// [`Dataset::merge`], for parts that are not all in memory at once.
pub struct Merger<'a> {
    account: &'a Account,
    work: &'a Work,
    names: Dictionary,
    counts: Buffer<u32>,
    starts: Buffer<u32>,
    items: Buffer<Item>,
    ids: Texts,
    with_ids: Vec<PartRows>,
    times: Option<Buffer<Time>>,
    values: Option<Buffer<i64>>,
    attributes: ByName<(Dictionary, Buffer<u32>)>,
    fields: ByName<HashSet<Item>>,
    votes: ByName<(Dictionary, LineCounts)>,
    /// Covers the hash tables of `fields` and `votes`.
    tables: Reservation,
    item_column: Option<String>,
    folds_case: bool,
}

impl<'a> Merger<'a> {
    /// The dataset's memory will be that of `account`.
    pub fn new(account: &'a Account, work: &'a Work) -> Result<Self> {
        Ok(Self {
            account,
            work,
            names: Dictionary::new(account),
            counts: Buffer::new(account),
            starts: Buffer::filled(account, 0, 1)?,
            items: Buffer::new(account),
            ids: Texts::new(account),
            with_ids: Vec::new(),
            times: None,
            values: None,
            attributes: ByName::empty(),
            fields: ByName::empty(),
            votes: ByName::empty(),
            tables: account.nothing(),
            item_column: None,
            folds_case: false,
        })
    }

    /// Appends `parts`, in order.
    pub fn add(&mut self, parts: &[SentPart]) -> Result<()> {
        let rows: usize = parts.iter().map(|part| part.dataset.rows.len()).sum();
        let occurrences: usize = parts.iter().map(|part| part.dataset.rows.occurrences()).sum();
        if (self.items.len() + occurrences).max(self.starts.len() + rows) >= u32::MAX as usize {
            return Err(
                Code::TooLarge.because("A dataset holds fewer than 2^32 transactions and item occurrences")
            );
        }
        self.starts.reserve(rows)?;
        self.items.reserve(occurrences)?;
        if parts.iter().any(|part| part.dataset.values.is_some()) {
            self.values.get_or_insert_with(|| Buffer::new(self.account)).reserve(occurrences)?;
        }
        parts.iter().try_for_each(|part| self.append(part))
    }

    fn append(&mut self, &SentPart { dataset, sent, duplicates }: &SentPart) -> Result<()> {
        // Taken apart, so that a new field cannot be forgotten here.
        let Dataset {
            names,
            rows,
            counts,
            ids,
            attributes,
            fields,
            folds_case,
            times,
            values,
            item_column,
            votes,
        } = dataset;
        let (account, first_row, first_item) = (self.account, self.starts.len() - 1, self.items.len());
        self.work.check()?;
        let products = self.names.add(names)?;
        let (product, (starts, items)) = (|&item: &Item| products[item as usize], rows.parts());
        self.counts.resize(self.names.len(), 0)?;
        products
            .iter()
            .zip(counts.iter())
            .for_each(|(&product, count)| self.counts[product as usize] += count);
        self.starts.extend(starts[1..].iter().map(|end| first_item as u32 + end))?;
        if products.iter().copied().eq(0..products.len() as u32) {
            self.items.extend_from_slice(items)?;
        } else {
            self.items.extend(items.iter().map(product))?;
        }
        if let Some(ids) = ids {
            self.number_ids(first_row)?;
            self.ids.append(ids)?;
            self.with_ids.push(PartRows { rows: first_row..self.ids.len(), sent, duplicates });
        }
        if let Some(times) = times {
            let all = self.times.get_or_insert_with(|| Buffer::new(account));
            all.resize(first_row, Time::UNDATED)?;
            all.extend_from_slice(times)?;
        }
        if let (Some(all), Some(values)) = (&mut self.values, values) {
            all.resize(first_item, 0)?;
            all.extend_from_slice(values)?;
        }
        for Attribute { name, values, of_row } in attributes {
            let (known, all) =
                self.attributes.column(name, || (Dictionary::new(account), Buffer::new(account)));
            let numbers = known.add(values)?;
            all.resize(first_row, Attribute::MISSING)?;
            all.extend(of_row.iter().map(|&value| renumbered(value, &numbers)))?;
        }
        for Field { name, items } in fields {
            let all = self.fields.column(name, HashSet::new);
            let before = all.len();
            all.extend(items.iter().map(product));
            self.tables.grow(18 * (all.len() - before))?;
        }
        for Votes { column, values, cast } in votes {
            let (known, lines) = self.votes.column(column, || (Dictionary::new(account), HashMap::new()));
            let (numbers, before) = (known.add(values)?, lines.len());
            self.tables.grow(48 * cast.len())?;
            for vote in cast.iter() {
                let sum = lines.entry((product(&vote.product), numbers[vote.value as usize])).or_default();
                *sum = vote.lines.saturating_add(*sum);
            }
            self.tables.shrink_to(self.tables.bytes() - 48 * (before + cast.len() - lines.len()));
        }
        self.item_column = self.item_column.take().or_else(|| item_column.clone());
        self.folds_case |= folds_case;
        Ok(())
    }

    /// Gives the transactions before `end` that have no id their positions.
    fn number_ids(&mut self, end: usize) -> Result<()> {
        (self.ids.len()..end).try_for_each(|row| self.ids.push(&(row + 1).to_string()))
    }

    pub fn finish(mut self) -> Result<Dataset> {
        let (account, work, len) = (self.account, self.work, self.starts.len() - 1);
        if !self.with_ids.is_empty() {
            self.number_ids(len)?;
        }
        self.times.iter_mut().try_for_each(|times| times.resize(len, Time::UNDATED))?;
        self.values.iter_mut().try_for_each(|values| values.resize(self.items.len(), 0))?;
        self.attributes.columns().try_for_each(|(_, of_row)| of_row.resize(len, Attribute::MISSING))?;
        let replaced = duplicates::replaced(&self.ids, &self.with_ids, work)?;
        if !replaced.is_empty() {
            self.remove(&replaced)?;
        }
        self.values.iter().try_for_each(|values| check_magnitude(values))?;

        let sold = (0..).zip(self.counts.iter()).filter(|(_, count)| **count > 0).map(|(product, _)| product);
        let voted = self.votes.columns().flat_map(|(_, lines)| lines.keys().map(|&(product, _)| product));
        let (names, positions) = self.names.sorted(sold.chain(voted), work)?;
        let mut counts = Buffer::filled(account, 0, names.len())?;
        for (&position, &count) in positions.iter().zip(self.counts.iter()).filter(|(_, count)| **count > 0) {
            counts[position as usize] = count;
        }
        if !positions.iter().copied().eq(0..positions.len() as u32) {
            work.map(self.items.chunks_mut(1 << 18), |items| {
                items.iter_mut().for_each(|item| *item = positions[*item as usize]);
                Ok(())
            })?;
        }
        self.starts.shrink_to_fit();
        self.items.shrink_to_fit();
        self.ids.shrink_to_fit();
        self.times.iter_mut().for_each(Buffer::shrink_to_fit);
        self.values.iter_mut().for_each(Buffer::shrink_to_fit);

        let mut dataset = Dataset::counted(names, Rows::from_parts(self.starts, self.items), counts);
        dataset.ids = (!self.with_ids.is_empty()).then_some(self.ids);
        (dataset.times, dataset.values) = (self.times, self.values);
        (dataset.item_column, dataset.folds_case) = (self.item_column, self.folds_case);
        for (name, (known, mut of_row)) in self.attributes.in_order() {
            let used = of_row.iter().copied().filter(|&value| value != Attribute::MISSING);
            let (values, places) = known.sorted(used, work)?;
            of_row.iter_mut().for_each(|value| *value = renumbered(*value, &places));
            of_row.shrink_to_fit();
            dataset.attributes.push(Attribute { name, values, of_row });
        }
        for (name, items) in self.fields.in_order() {
            let items = items.iter().map(|&item| positions[item as usize]).filter(|&item| item != UNUSED);
            let mut items = Buffer::collect(account, items)?;
            items.sort_unstable();
            dataset.fields.extend((!items.is_empty()).then_some(Field { name, items }));
        }
        for (column, (known, lines)) in self.votes.in_order() {
            let (values, places) = known.sorted(lines.keys().map(|&(_, value)| value), work)?;
            let cast = lines.iter().map(|(&(product, value), &lines)| Vote {
                product: positions[product as usize],
                value: places[value as usize],
                lines,
            });
            let mut cast = Buffer::collect(account, cast)?;
            work.sort(&mut cast, Ord::cmp)?;
            dataset.votes.push(Votes { column, values, cast });
        }
        Ok(dataset)
    }

    /// Takes out the transactions at `rows`, which ascend. Their votes stay, since votes are not kept by transaction.
    fn remove(&mut self, rows: &[usize]) -> Result<()> {
        let span = |&row: &usize| self.starts[row] as usize..self.starts[row + 1] as usize;
        let occurrences = rows.iter().flat_map(span);
        occurrences.clone().for_each(|at| self.counts[self.items[at] as usize] -= 1);
        self.values.iter_mut().for_each(|values| values.retain(all_but(occurrences.clone())));
        self.items.retain(all_but(occurrences));

        let gone = rows.iter().copied();
        self.times.iter_mut().for_each(|times| times.retain(all_but(gone.clone())));
        self.attributes.columns().for_each(|(_, of_row)| of_row.retain(all_but(gone.clone())));
        self.ids = Texts::collect(self.account, self.ids.iter().filter(all_but(gone.clone())))?;
        let lengths = self.starts.windows(2).map(|ends| ends[1] - ends[0]).filter(all_but(gone));
        let ends = lengths.scan(0, |end, length| {
            *end += length;
            Some(*end)
        });
        self.starts = Buffer::collect(self.account, std::iter::once(0).chain(ends))?;
        Ok(())
    }
}

/// A filter that drops the elements at the ascending positions `gone`.
fn all_but<T>(gone: impl Iterator<Item = usize>) -> impl FnMut(&T) -> bool {
    let (mut gone, mut positions) = (gone.peekable(), 0..);
    move |_| positions.next().is_some_and(|position| gone.next_if_eq(&position).is_none())
}

fn renumbered(value: u32, numbers: &[u32]) -> u32 {
    numbers.get(value as usize).copied().unwrap_or(Attribute::MISSING)
}

fn check_magnitude(values: &[i64]) -> Result<()> {
    let magnitude: u128 = values.iter().map(|value| u128::from(value.unsigned_abs())).sum();
    if magnitude <= i64::MAX as u128 {
        return Ok(());
    }
    Err(Code::TooLarge
        .because("The values of all parts add up to more than 922 trillion, which exact sums cannot hold")
        .hint("Check that the column holds money, or send it in a larger unit."))
}
