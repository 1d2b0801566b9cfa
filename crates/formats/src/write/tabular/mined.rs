//! Itemsets and rules as columns, straight from their items' numbers.

use super::batch::{CellPart, ColumnBatch, ColumnType, Defined, TableColumn};
use super::{Portion, Portions};
use crate::write::presentation::{Presentation, lists};
use crate::write::replay::Replay;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::columns::{Figure, Measures};
use basketry_engine::dataset::{Item, Texts};
use basketry_engine::query::Kind;
use basketry_engine::results::{Measurer, Results};
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Prefix, Sink, Stack};
use std::hint::select_unpredictable;
use std::sync::Arc;

pub fn columns(kind: Kind, figures: &[Figure]) -> Vec<TableColumn> {
    let lists = lists(kind).iter().map(|&name| (name, ColumnType::Names));
    let figures =
        figures.iter().map(|figure| (figure.name(), ColumnType::of(figure.of(&Measures::blank(true)))));
    lists.chain(figures).map(|(name, holds)| TableColumn { name: name.to_owned(), holds }).collect()
}

pub fn portions(
    mut rest: Replay,
    results: Arc<Results>,
    presentation: Presentation,
    size: usize,
) -> Portions {
    Box::new(move |work| {
        if rest.is_done() {
            return Ok(None);
        }
        let sources = results.sources(presentation.extras(results.plan())?, work)?;
        let figures = presentation.figures(results.plan(), results.context())?;
        let (mut replay, results) = (rest.split_off(size, &results, work)?, results.clone());
        let portion: Portion = Box::new(move |batch, work: &Work| {
            let names = results.filter().names();
            let mut tabulator = Tabulator::new(batch, names, figures.clone(), sources.measurer(work));
            while !replay.is_done() && !tabulator.batch.is_full() {
                replay.step(&results, &mut tabulator, work)?;
            }
            Ok(tabulator.batch)
        });
        Ok(Some(portion))
    })
}

pub struct Tabulator<'a> {
    pub batch: ColumnBatch,
    names: &'a Texts,
    figures: Vec<Figure>,
    measurer: Measurer<'a>,
    /// The present result's items, in the order of their names.
    sorted: Vec<Defined>,
    /// Items that the batch's dictionary has, each in the slot that its number names.
    recent: Vec<Option<Defined>>,
}

impl<'a> Tabulator<'a> {
    pub fn new(batch: ColumnBatch, names: &'a Texts, figures: Vec<Figure>, measurer: Measurer<'a>) -> Self {
        let recent = vec![None; names.len().min(1 << 12).next_power_of_two()];
        Self { batch, names, figures, measurer, sorted: Vec::new(), recent }
    }

    /// Goes on in `empty`, and gives the batch so far.
    pub fn replace_batch(&mut self, empty: ColumnBatch) -> ColumnBatch {
        self.sorted.clear();
        self.recent.fill(None);
        std::mem::replace(&mut self.batch, empty)
    }

    #[inline(always)]
    fn defined(&mut self, item: Item, position: usize) -> Result<Defined> {
        let slot = item as usize & (self.recent.len() - 1);
        let known = match self.recent[slot] {
            Some(known) if known.item == item => known,
            _ => {
                let name = self.names.get(item as usize);
                let new =
                    Defined { item, position: 0, key: self.batch.define(name)?, len: name.len() as u32 };
                *self.recent[slot].insert(new)
            }
        };
        Ok(Defined { position: position as u32, ..known })
    }

    /// A result mostly differs from the last in an item or two, so only those are taken out and put in.
    #[inline(always)]
    fn sort(&mut self, items: &mut Stack) -> Result<()> {
        let (unchanged, mut kept) = (items.take_unchanged() as u32, 0);
        for at in 0..self.sorted.len() {
            let entry = self.sorted[at];
            self.sorted[kept] = entry;
            kept += usize::from(entry.position < unchanged);
        }
        self.sorted.truncate(kept);
        let are_few = items.len() - kept <= 8;
        for (position, &item) in items.iter().enumerate().skip(kept) {
            let mut carried = self.defined(item, position)?;
            for entry in self.sorted.iter_mut().take(if are_few { usize::MAX } else { 0 }) {
                (*entry, carried) =
                    select_unpredictable(entry.item < carried.item, (*entry, carried), (carried, *entry));
            }
            self.sorted.push(carried);
        }
        if !are_few {
            self.sorted.sort_unstable_by_key(|entry| entry.item);
        }
        Ok(())
    }

    #[inline]
    fn numbers(&mut self, first_column: usize, measures: &Measures) -> Result<()> {
        for (at, figure) in self.figures.iter().enumerate() {
            self.batch.push(first_column + at, CellPart::Amount(figure.of(measures)))?;
        }
        Ok(())
    }

    /// `value` is the itemset's, if the search knew it.
    pub fn itemset(&mut self, items: &mut Stack, count: u32, value: Option<i64>) -> Result<()> {
        let measures = self.measurer.itemset(items, count, value)?;
        self.sort(items)?;
        self.batch.push_list(0, &self.sorted, |_| true)?;
        self.numbers(1, &measures)
    }
}

impl Sink for Tabulator<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let count = group.count;
        group.expand(|items| self.itemset(items, count, None))
    }

    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        self.itemset(&mut prefix.items, count, Some(value))
    }
}

impl RuleSink for Tabulator<'_> {
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        self.sort(items)?;
        for &split in splits {
            let measures = self.measurer.rule(items, count, split)?;
            self.batch.push_list(0, &self.sorted, |name| split.consequent >> name.position & 1 == 0)?;
            self.batch.push_list(1, &self.sorted, |name| split.consequent >> name.position & 1 == 1)?;
            self.numbers(2, &measures)?;
        }
        Ok(())
    }
}
