//! Results as Arrow while they are being found, so that none are held.

use super::arrow;
use super::batch::{ColumnBatch, TableColumn};
use super::mined::{Tabulator, columns};
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::columns::{Extras, Figure};
use basketry_engine::dataset::Texts;
use basketry_engine::query::Kind;
use basketry_engine::results::{Context, Measurer};
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Sink, Stack};

/// Where batches go as they are made.
pub type BatchOutlet<'a> = &'a (dyn Fn(RecordBatch) -> Result<()> + Sync);

/// Sends on itemsets or rules with their usual columns, about a megabyte at a time.
pub struct ArrowSink<'a> {
    tabulator: Tabulator<'a>,
    columns: Vec<TableColumn>,
    schema: SchemaRef,
    outlet: BatchOutlet<'a>,
    work: &'a Work,
}

impl<'a> ArrowSink<'a> {
    pub fn new(
        kind: Kind,
        names: &'a Texts,
        transactions: u32,
        outlet: BatchOutlet<'a>,
        work: &'a Work,
    ) -> Self {
        let columns = columns(kind, &usual_figures(kind));
        let measurer = Measurer::new(&Context { transactions, adjustment: None }, work);
        let batch = ColumnBatch::new(&columns, work.account());
        let tabulator = Tabulator::new(batch, names, usual_figures(kind), measurer);
        Self { tabulator, columns, schema: Self::schema(kind), outlet, work }
    }

    pub fn schema(kind: Kind) -> SchemaRef {
        arrow::schema(&columns(kind, &usual_figures(kind)))
    }

    /// Sends the rows that are still here.
    pub fn flush(&mut self) -> Result<()> {
        let empty = ColumnBatch::new(&self.columns, self.work.account());
        let batch = self.tabulator.replace_batch(empty)?;
        if batch.len() == 0 { Ok(()) } else { (self.outlet)(batch.to_arrow(&self.schema)?) }
    }

    fn flush_if_full(&mut self) -> Result<()> {
        if self.tabulator.is_full() { self.flush() } else { Ok(()) }
    }
}

fn usual_figures(kind: Kind) -> Vec<Figure> {
    match kind {
        Kind::Rules => Figure::of_rules(Extras::default(), false),
        _ => Figure::of_itemsets(Extras::default()),
    }
}

impl Sink for ArrowSink<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let count = group.count;
        group.expand(|items| self.tabulator.itemset(items, count, None).and_then(|()| self.flush_if_full()))
    }
}

impl RuleSink for ArrowSink<'_> {
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        self.tabulator.rules(items, count, splits).and_then(|()| self.flush_if_full())
    }
}
