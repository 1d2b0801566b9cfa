//! Itemsets and rules as columns, straight from their items' numbers.

use super::batch::{CellPart, ColumnBatch, ColumnType, TableColumn};
use crate::write::presentation::Presentation;
use crate::write::replay::Replay;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::columns::{Figure, Measures};
use basketry_engine::dataset::{Item, Texts};
use basketry_engine::results::{Measurer, Results};
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Prefix, Sink, Stack};

pub fn columns(results: &Results, presentation: &Presentation) -> Result<Vec<TableColumn>> {
    let lists = presentation.lists().iter().map(|&name| (name, ColumnType::Names));
    let figures = presentation.figures(results.plan(), results.context())?;
    let figures =
        figures.into_iter().map(|figure| (figure.name(), ColumnType::of(figure.of(&Measures::blank(true)))));
    Ok(lists.chain(figures).map(|(name, holds)| TableColumn { name: name.to_owned(), holds }).collect())
}

pub fn fill(
    batch: &mut ColumnBatch,
    replay: &mut Replay,
    results: &Results,
    presentation: &Presentation,
    work: &Work,
) -> Result<()> {
    let sources = results.sources(presentation.extras(results.plan())?, work)?;
    let mut tabulator = Tabulator {
        batch,
        names: results.filter().names(),
        figures: presentation.figures(results.plan(), results.context())?,
        measurer: sources.measurer(work),
        sorted: Vec::new(),
    };
    while !replay.is_done() && !tabulator.batch.is_full() {
        replay.step(results, &mut tabulator, work)?;
    }
    Ok(())
}

struct Tabulator<'a> {
    batch: &'a mut ColumnBatch,
    names: &'a Texts,
    figures: Vec<Figure>,
    measurer: Measurer<'a>,
    /// The present result's items in the order of their names, each with its position as the search has it.
    sorted: Vec<(Item, u32)>,
}

impl Tabulator<'_> {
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
    fn itemset(&mut self, items: &[Item], count: u32, value: Option<i64>) -> Result<()> {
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
