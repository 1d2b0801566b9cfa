//! Any result as rows with typed columns.

mod arrow;
mod batch;
mod flatten;
mod mined;
mod recommendations;
mod sink;

pub use batch::{ColumnBatch, ColumnType, Datum, TableColumn};
pub use recommendations::recommendations;
pub use sink::{ArrowSink, BatchOutlet};

use super::page::SearchSummary;
use super::presentation::Presentation;
use super::replay::{BATCH_ROWS, Replay, take};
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

/// Some consecutive rows. It adds the next of them to a batch, until that is full or there are no more.
pub(super) type Portion = Box<dyn FnMut(ColumnBatch, &Work) -> Result<ColumnBatch> + Send>;

/// Gives the portions of a table in order. Different threads may spell them out.
pub(super) type Portions = Box<dyn FnMut(&Work) -> Result<Option<Portion>> + Send>;

/// Mined results or a listing. Its rows are spelled out only a batch at a time, and may be read any number of times.
pub struct ResultTable {
    columns: Arc<[TableColumn]>,
    len: usize,
    summary: Value,
    /// Starts a reading, in portions that fill about this many batches.
    start: Box<dyn Fn(usize) -> Portions + Send + Sync>,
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
        let figures = presentation.figures(results.plan(), results.context())?;
        let (columns, summary) =
            (mined::columns(presentation.kind, &figures), to_json(&SearchSummary::of(&results)));
        let start = move |batches| {
            mined::portions(replay(&results, &presentation), results.clone(), presentation.clone(), batches)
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
        let (columns, len, summary) =
            (columns_of(listing.blank())?, positions.len(), to_json(&listing.summary));
        let expected = columns.clone();
        let start = move |batches: usize| -> Portions {
            let (listing, columns, mut rest) = (listing.clone(), expected.clone(), positions.clone());
            Box::new(move |_| {
                let (listing, columns, mut own) =
                    (listing.clone(), columns.clone(), take(&mut rest, batches * BATCH_ROWS));
                Ok((!own.is_empty()).then(|| -> Portion {
                    Box::new(move |mut batch, _| {
                        while !batch.is_full()
                            && let Some(position) = own.next()
                        {
                            add_row(&listing.get(position), &columns, &mut batch)?;
                        }
                        Ok(batch)
                    })
                }))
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

    /// All rows in order, spelled out on every thread. They must fit in the memory of `work`, and no longer
    /// count against it once they are handed out. An empty table has no batch.
    pub fn record_batches(&self, work: &Work) -> Result<Vec<RecordBatch>> {
        let (schema, mut next) = (self.schema(), self.portions(2));
        let spell = |portion: Result<Portion>| {
            let (mut portion, mut batches, mut memory) = (portion?, Vec::new(), work.account().nothing());
            while let batch = portion(self.empty_batch(work), work)?
                && batch.len() > 0
            {
                let arrays = batch.to_arrow(&schema)?;
                memory.grow(arrays.get_array_memory_size())?;
                batches.push(arrays);
            }
            Ok((batches, memory))
        };
        let spelled = work.map(std::iter::from_fn(|| next(work).transpose()).take(self.len), spell)?;
        Ok(spelled.into_iter().flat_map(|(batches, _)| batches).collect())
    }

    pub(super) fn columns(&self) -> &[TableColumn] {
        &self.columns
    }

    pub(super) fn empty_batch(&self, work: &Work) -> ColumnBatch {
        ColumnBatch::new(&self.columns, work.account())
    }

    pub(super) fn portions(&self, batches: usize) -> Portions {
        (self.start)(batches)
    }

    pub(super) fn batches(&self) -> Batches {
        Batches { columns: self.columns.clone(), portions: self.portions(8), current: None }
    }
}

/// One reading of a table.
pub struct Batches {
    columns: Arc<[TableColumn]>,
    portions: Portions,
    /// The portion that filled the last batch.
    current: Option<Portion>,
}

impl Batches {
    pub fn next(&mut self, work: &Work) -> Result<Option<ColumnBatch>> {
        work.check()?;
        let mut batch = ColumnBatch::new(&self.columns, work.account());
        while !batch.is_full()
            && let Some(mut portion) =
                self.current.take().map_or_else(|| (self.portions)(work), |it| Ok(Some(it)))?
        {
            batch = portion(batch, work)?;
            self.current = batch.is_full().then_some(portion);
        }
        Ok((batch.len() > 0).then_some(batch))
    }
}

fn to_json(summary: &impl Serialize) -> Value {
    serde_json::to_value(summary).expect("a summary is plain data")
}

fn columns_of(row: &impl Serialize) -> Result<Arc<[TableColumn]>> {
    let mut columns = Vec::new();
    flatten(row, |name, part| {
        columns.extend(part.completes().map(|holds| TableColumn { name: name.to_owned(), holds }));
        Ok(())
    })?;
    Ok(columns.into())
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
