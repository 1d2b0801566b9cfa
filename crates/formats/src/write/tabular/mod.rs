//! Any result as rows with typed columns.

mod arrow;
mod batch;
mod flatten;
mod mined;

pub use batch::{ColumnBatch, ColumnType, Datum, TableColumn};

use super::page::SearchSummary;
use super::presentation::Presentation;
use super::replay::Replay;
use super::text::CHUNK;
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::analysis::Listing;
use basketry_engine::results::Results;
use flatten::flatten;
use serde::Serialize;
use serde_json::Value;
use std::ops::Range;
use std::sync::Arc;

/// Adds the next rows to a batch, until that is full or there are no more.
type Fill = Box<dyn FnMut(&mut ColumnBatch, &Work) -> Result<()> + Send>;

/// Mined results or a listing. Its rows are spelled out only a batch at a time, and may be read any number of times.
pub struct ResultTable {
    columns: Arc<[TableColumn]>,
    len: usize,
    summary: Value,
    start: Box<dyn Fn() -> Fill + Send + Sync>,
}

impl ResultTable {
    /// All of `results`, with the fields and in the order that `presentation` asks for.
    pub fn of_results(results: Arc<Results>, presentation: &Presentation) -> Result<Self> {
        Self::mined(results.total(), results, presentation, Replay::all)
    }

    /// The results on the page that `presentation` asks for.
    pub(super) fn of_page(results: Arc<Results>, presentation: &Presentation) -> Result<Self> {
        Self::mined(
            presentation.paging.range(results.total()).len(),
            results,
            presentation,
            |results, asked| Replay::sorted(asked.sort, asked.paging.range(results.total())),
        )
    }

    fn mined(
        len: usize,
        results: Arc<Results>,
        presentation: &Presentation,
        replay: fn(&Results, &Presentation) -> Replay,
    ) -> Result<Self> {
        let presentation = presentation.clone();
        let (columns, summary) =
            (mined::columns(&results, &presentation)?, to_json(&SearchSummary::of(&results)));
        let start = move || -> Fill {
            let (mut replay, results, presentation) =
                (replay(&results, &presentation), results.clone(), presentation.clone());
            Box::new(move |batch, work| mined::fill(batch, &mut replay, &results, &presentation, work))
        };
        Ok(Self { columns: columns.into(), len, summary, start: Box::new(start) })
    }

    /// The columns are the fields of the rows as JSON, those of a nested object `a` being named `a_count` and so on.
    pub fn of_listing<Row, Summary>(listing: Arc<Listing<Row, Summary>>) -> Result<Self>
    where
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        Self::of_listed(0..listing.len(), listing)
    }

    /// The rows of `listing` at `positions`.
    pub(super) fn of_listed<Row, Summary>(
        positions: Range<usize>,
        listing: Arc<Listing<Row, Summary>>,
    ) -> Result<Self>
    where
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        let mut columns = Vec::new();
        flatten(listing.blank(), |name, part| {
            columns.extend(part.completes().map(|holds| TableColumn { name: name.to_owned(), holds }));
            Ok(())
        })?;
        let (columns, len, summary) = (Arc::<[_]>::from(columns), positions.len(), to_json(&listing.summary));
        let expected = columns.clone();
        let start = move || -> Fill {
            let (listing, columns, mut positions) = (listing.clone(), expected.clone(), positions.clone());
            Box::new(move |batch, _| {
                while !batch.is_full()
                    && let Some(position) = positions.next()
                {
                    add_row(&listing.get(position), &columns, batch)?;
                }
                Ok(())
            })
        };
        Ok(Self { columns, len, summary, start: Box::new(start) })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// What a page says of the whole result, such as its `notes`; null if that is nothing.
    pub fn summary(&self) -> &Value {
        &self.summary
    }

    /// Names are `Utf8`, lists of items are lists of that, counts are `Int64`, and all else is a nullable `Float64`.
    pub fn schema(&self) -> SchemaRef {
        arrow::schema(&self.columns)
    }

    /// The rows in order, about a megabyte at a time. An empty table has no batch. A batch that has been
    /// handed out no longer counts against the memory of `work`.
    pub fn record_batches(&self, work: Work) -> impl Iterator<Item = Result<RecordBatch>> + Send + use<> {
        let (schema, mut batches) = (self.schema(), Some(self.batches()));
        std::iter::from_fn(move || {
            let batch = batches.as_mut()?.next(&work).transpose()?.and_then(|batch| batch.to_arrow(&schema));
            // Rows after a failure would hide a gap.
            batches.take_if(|_| batch.is_err());
            Some(batch)
        })
    }

    pub(super) fn columns(&self) -> &[TableColumn] {
        &self.columns
    }

    pub(super) fn batches(&self) -> Batches {
        Batches { columns: self.columns.clone(), left: self.len, fill: (self.start)() }
    }
}

/// One reading of a table.
pub struct Batches {
    columns: Arc<[TableColumn]>,
    left: usize,
    fill: Fill,
}

impl Batches {
    pub fn next(&mut self, work: &Work) -> Result<Option<ColumnBatch>> {
        if self.left == 0 {
            return Ok(None);
        }
        work.check()?;
        let mut batch =
            ColumnBatch::new(&self.columns, CHUNK.min(work.account().most() / 32), work.account());
        (self.fill)(&mut batch, work)?;
        self.left -= batch.len();
        Ok(Some(batch))
    }
}

fn to_json(summary: &impl Serialize) -> Value {
    serde_json::to_value(summary).expect("a summary is plain data")
}

fn add_row(row: &impl Serialize, columns: &[TableColumn], batch: &mut ColumnBatch) -> Result<()> {
    let misfit = |name: &str| Code::Internal.because(format!("A row differs from its table at `{name}`"));
    let mut at = 0;
    flatten(row, |name, part| {
        if columns.get(at).is_none_or(|column| column.name != name) {
            return Err(misfit(name));
        }
        batch.push(at, part)?;
        at += usize::from(part.completes().is_some());
        Ok(())
    })?;
    columns.get(at).map_or(Ok(()), |missing| Err(misfit(&missing.name)))
}
