//! A whole result, piece by piece.

use super::binary::BinaryStream;
use super::csv::CsvStream;
use super::export::{Export, OutputFormat};
use super::lines::LineStream;
use super::presentation::Presentation;
use super::records::csv_header;
use super::tabular::ResultTable;
use super::text::{CHUNK, Text, without_controls};
use super::writer::{Outlet, Writer};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::analysis::Listing;
use basketry_engine::query::Plan;
use basketry_engine::results::{Measurer, Results};
use serde::Serialize;
use std::sync::Arc;

type NextChunk = dyn FnMut(&Work) -> Result<Option<Vec<u8>>> + Send;

/// A result as the bytes of a file. It works only when asked for a chunk, so a slow reader keeps no thread busy.
pub struct Stream {
    /// About the most bytes that a chunk has.
    pub chunk_bytes: usize,
    next_chunk: Box<NextChunk>,
}

impl Stream {
    fn with(rows: usize, next_chunk: impl FnMut(&Work) -> Result<Option<Vec<u8>>> + Send + 'static) -> Self {
        Self { chunk_bytes: rows.saturating_mul(256).min(CHUNK), next_chunk: Box::new(next_chunk) }
    }

    pub fn new(results: Arc<Results>, presentation: Presentation) -> Result<Self> {
        if presentation.format().is_binary() {
            return Ok(Self::binary(ResultTable::of_results(results, &presentation)?, presentation.export));
        }
        let (rows, mut lines) = (results.total(), LineStream::new(results, presentation));
        Ok(Self::with(rows, move |work| lines.next_chunk(work)))
    }

    pub fn of_listing<Row, Summary>(listing: Arc<Listing<Row, Summary>>, export: Export) -> Result<Self>
    where
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        if export.format.is_binary() {
            return Ok(Self::binary(ResultTable::of_listing(listing)?, export));
        }
        let mut positions = 0..listing.len();
        if export.format == OutputFormat::Csv {
            let mut csv = CsvStream::new(&ResultTable::of_listing(listing)?);
            return Ok(Self::with(positions.len(), move |work| csv.next_chunk(work)));
        }
        Ok(Self::with(positions.len(), move |work| {
            let mut text = Text::new(work.account());
            while text.len() < CHUNK
                && let Some(position) = positions.next()
            {
                let row = serde_json::to_string(&listing.get(position)).expect("a row is plain data");
                text.push(without_controls(row) + "\n")?;
            }
            Ok(text.into_chunk())
        }))
    }

    fn binary(table: ResultTable, export: Export) -> Self {
        let (rows, mut file) = (table.len(), BinaryStream::new(table, export));
        Self::with(rows, move |work| file.next_chunk(work))
    }

    /// The next bytes, or none at the end. The first call does whatever can fail before any are made.
    /// A chunk of a text format is whole lines.
    pub fn next_chunk(&mut self, work: &Work) -> Result<Option<Vec<u8>>> {
        (self.next_chunk)(work)
    }

    /// Gives every chunk to `outlet`.
    pub fn send(mut self, outlet: Outlet, work: &Work) -> Result<()> {
        while let Some(chunk) = self.next_chunk(work)? {
            outlet(&chunk)?;
        }
        Ok(())
    }
}

/// Mines and writes a whole result. When it is lines in any order, each thread's go out as it finds
/// them, and no results are held.
pub fn write(plan: &Plan, presentation: &Presentation, outlet: Outlet, work: &Work) -> Result<()> {
    let format = presentation.format();
    let needs_all = presentation.is_sorted || format == OutputFormat::Pmml || format.is_binary();
    if needs_all || !plan.can_stream(presentation.extras(plan)?) {
        return Stream::new(Arc::new(plan.run(work)?), presentation.clone())?.send(outlet, work);
    }
    let header = std::sync::OnceLock::new();
    let writers = plan.stream(work, |context| {
        if format == OutputFormat::Csv {
            header.get_or_init(|| outlet(csv_header(presentation, plan, context)?.as_bytes())).clone()?;
        }
        Ok(Writer::new(plan, presentation, Measurer::new(context, work), usize::MAX, work)?
            .sending_to(outlet))
    })?;
    writers.into_iter().try_for_each(Writer::finish)
}
