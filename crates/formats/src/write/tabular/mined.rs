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

pub fn portions(mut rest: Replay, results: Arc<Results>, presentation: Presentation) -> Portions {
    Box::new(move |work| {
        if rest.is_done() {
            return Ok(None);
        }
        let sources = results.sources(presentation.extras(results.plan())?, work)?;
        let figures = presentation.figures(results.plan(), results.context())?;
        let (mut replay, results) = (rest.split_off(&results, work)?, results.clone());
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
    /// The present result's items in the order of their names, each with its position as the search has it.
    sorted: Vec<(Item, u32)>,
}

impl<'a> Tabulator<'a> {
    pub fn new(batch: ColumnBatch, names: &'a Texts, figures: Vec<Figure>, measurer: Measurer<'a>) -> Self {
        Self { batch, names, figures, measurer, sorted: Vec::new() }
    }

    #[inline]
    fn sort(&mut self, items: &[Item]) {
        self.sorted.clear();
        self.sorted.extend(items.iter().copied().zip(0..));
        self.sorted.sort_unstable_by_key(|&(item, _)| item);
    }

    #[inline]
    fn list(&mut self, column: usize, has_position: impl Fn(u32) -> bool) -> Result<()> {
        for &(item, _) in self.sorted.iter().filter(|&&(_, position)| has_position(position)) {
            self.batch.push(column, CellPart::Name(self.names.get(item as usize)))?;
        }
        self.batch.push(column, CellPart::EndOfList)
    }

    #[inline]
    fn numbers(&mut self, first_column: usize, measures: &Measures) -> Result<()> {
        for (at, figure) in self.figures.iter().enumerate() {
            self.batch.push(first_column + at, CellPart::Amount(figure.of(measures)))?;
        }
        Ok(())
    }

    /// `value` is the itemset's, if the search knew it.
    pub fn itemset(&mut self, items: &[Item], count: u32, value: Option<i64>) -> Result<()> {
        let measures = self.measurer.itemset(items, count, value)?;
        self.sort(items);
        self.list(0, |_| true)?;
        self.numbers(1, &measures)
    }
}

impl Sink for Tabulator<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let count = group.count;
        group.expand(|items| self.itemset(items, count, None))
    }

    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        self.itemset(&prefix.items, count, Some(value))
    }
}

impl RuleSink for Tabulator<'_> {
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        self.sort(items);
        for &split in splits {
            let measures = self.measurer.rule(items, count, split)?;
            self.list(0, |position| split.consequent >> position & 1 == 0)?;
            self.list(1, |position| split.consequent >> position & 1 == 1)?;
            self.numbers(2, &measures)?;
        }
        Ok(())
    }
}
