//! Itemsets and rules as columns, straight from their items' numbers.

use super::batch::{CellPart, ColumnBatch, ColumnType, TableColumn};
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
            while !replay.is_done() && !tabulator.is_full() {
                replay.step(&results, &mut tabulator, work)?;
            }
            tabulator.into_batch()
        });
        Ok(Some(portion))
    })
}

pub struct Tabulator<'a> {
    batch: ColumnBatch,
    names: &'a Texts,
    figures: Vec<Figure>,
    measurer: Measurer<'a>,
    /// The present result's items in the order of their names. Each is in the high half of a word, and its position as
    /// the search has it in the low half.
    sorted: Vec<u64>,
    /// For each position: its item's key in the batch's dictionary, and the bytes of the names up to there.
    keys: Vec<(u32, usize)>,
    /// Items that the dictionary has, with their keys, each in the slot that its number names.
    recent: Vec<Option<(Item, u32)>>,
    /// The last few rows, whose figures are worked out a column at a time.
    waiting: Vec<Measures>,
}

impl<'a> Tabulator<'a> {
    const MOST_WAITING: usize = 128;

    pub fn new(batch: ColumnBatch, names: &'a Texts, figures: Vec<Figure>, measurer: Measurer<'a>) -> Self {
        let (sorted, keys, waiting) = Default::default();
        let recent = vec![None; names.len().min(1 << 12).next_power_of_two()];
        Self { batch, names, figures, measurer, sorted, keys, recent, waiting }
    }

    pub fn is_full(&self) -> bool {
        self.batch.is_full()
    }

    pub fn into_batch(mut self) -> Result<ColumnBatch> {
        self.add_figures().map(|()| self.batch)
    }

    /// Goes on in `empty`, and gives the batch so far.
    pub fn replace_batch(&mut self, empty: ColumnBatch) -> Result<ColumnBatch> {
        self.add_figures()?;
        self.sorted.clear();
        self.recent.fill(None);
        Ok(std::mem::replace(&mut self.batch, empty))
    }

    #[inline(always)]
    fn key(&mut self, item: Item, name: &str) -> Result<u32> {
        let slot = item as usize & (self.recent.len() - 1);
        match self.recent[slot] {
            Some((known, key)) if known == item => Ok(key),
            _ => Ok(self.recent[slot].insert((item, self.batch.define(name)?)).1),
        }
    }

    /// A result mostly differs from the last in an item or two, so only those are taken out and put in.
    #[inline(always)]
    fn sort(&mut self, items: &mut Stack) -> Result<()> {
        let (unchanged, sorted, mut kept) = (items.take_unchanged() as u32, &mut self.sorted[..], 0);
        for at in 0..sorted.len() {
            let entry = sorted[at];
            sorted[kept] = entry;
            kept += usize::from((entry as u32) < unchanged);
        }
        self.sorted.truncate(kept);
        self.keys.truncate(kept);
        let are_few = items.len() - kept <= 8;
        for (position, &item) in items.iter().enumerate().skip(kept) {
            let name = self.names.get(item as usize);
            let (key, before) = (self.key(item, name)?, self.keys.last().map_or(0, |&(_, bytes)| bytes));
            self.keys.push((key, before + name.len()));
            let mut carried = u64::from(item) << 32 | position as u64;
            if are_few {
                for entry in &mut self.sorted {
                    (*entry, carried) = (carried.min(*entry), carried.max(*entry));
                }
            }
            self.sorted.push(carried);
        }
        if !are_few {
            self.sorted.sort_unstable();
        }
        Ok(())
    }

    #[inline(always)]
    fn list(&mut self, column: usize, has_position: impl Fn(u32) -> bool) -> Result<()> {
        let keys = &self.keys[..];
        let keyed = |&entry: &u64| (keys[entry as u32 as usize].0, has_position(entry as u32));
        self.batch.push_list(column, self.sorted.iter().map(keyed))
    }

    #[inline(always)]
    fn end_row(&mut self, measures: Measures) -> Result<()> {
        self.batch.bytes += self.keys.last().map_or(0, |&(_, bytes)| bytes);
        self.waiting.push(measures);
        if self.waiting.len() < Self::MOST_WAITING { Ok(()) } else { self.add_figures() }
    }

    fn add_figures(&mut self) -> Result<()> {
        for (column, figure) in (self.batch.columns.len() - self.figures.len()..).zip(&self.figures) {
            for measures in &self.waiting {
                self.batch.push(column, CellPart::Amount(figure.of(measures)))?;
            }
        }
        self.waiting.clear();
        Ok(())
    }

    /// `value` is the itemset's, if the search knew it.
    pub fn itemset(&mut self, items: &mut Stack, count: u32, value: Option<i64>) -> Result<()> {
        self.sort(items)?;
        self.list(0, |_| true)?;
        let measures = self.measurer.itemset(items, count, value)?;
        self.end_row(measures)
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
            self.list(0, |position| split.consequent >> position & 1 == 0)?;
            self.list(1, |position| split.consequent >> position & 1 == 1)?;
            let measures = self.measurer.rule(items, count, split)?;
            self.end_row(measures)?;
        }
        Ok(())
    }
}
