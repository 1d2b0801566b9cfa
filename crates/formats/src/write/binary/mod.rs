//! A table as an Arrow stream, a Parquet file or a workbook, none of which ever needs to be whole in memory.

mod columnar;
mod encoder;
mod survey;
mod workbook;

use super::export::{Export, OutputFormat};
use super::tabular::{Batches, ResultTable};
use super::text::CHUNK;
use basketry_base::budget::{Reservation, Work};
use basketry_base::error::Result;
use columnar::{ArrowEncoder, ParquetEncoder};
use encoder::{Pipe, TableEncoder};
use workbook::WorkbookEncoder;

enum Phase {
    NotBegun(ResultTable, Export),
    Writing(Box<dyn TableEncoder>, Batches),
    Ended,
}

pub struct BinaryStream {
    phase: Phase,
    pipe: Pipe,
    /// For what the encoder and the pipe hold between chunks.
    memory: Option<Reservation>,
}

impl BinaryStream {
    pub fn new(table: ResultTable, export: Export) -> Self {
        Self { phase: Phase::NotBegun(table, export), pipe: Pipe::default(), memory: None }
    }

    pub fn next_chunk(&mut self, work: &Work) -> Result<Option<Vec<u8>>> {
        while self.pipe.len() < CHUNK / 2 && !matches!(self.phase, Phase::Ended) {
            self.advance(work)?;
        }
        Ok(Some(self.pipe.take(CHUNK)).filter(|chunk| !chunk.is_empty()))
    }

    fn advance(&mut self, work: &Work) -> Result<()> {
        let memory = self.memory.get_or_insert_with(|| work.account().nothing());
        self.phase = match std::mem::replace(&mut self.phase, Phase::Ended) {
            Phase::NotBegun(table, export) => {
                let pipe = self.pipe.clone();
                let encoder: Box<dyn TableEncoder> = match export.format {
                    OutputFormat::Arrow => Box::new(ArrowEncoder::new(&table, pipe)?),
                    OutputFormat::Parquet => Box::new(ParquetEncoder::new(&table, pipe, work)?),
                    _ => Box::new(WorkbookEncoder::new(&table, export.request, pipe, work)?),
                };
                Phase::Writing(encoder, table.batches())
            }
            Phase::Writing(mut encoder, mut batches) => {
                let batch = batches.next(work)?;
                // Any step may move all that the encoder holds into the pipe. On its way there a batch is copied
                // to Arrow's layout, and again as it is encoded.
                let batch_bytes = batch.as_ref().map_or(0, |batch| batch.bytes());
                memory.resize(self.pipe.capacity() + 2 * encoder.bytes() + 3 * batch_bytes)?;
                match batch {
                    Some(batch) => encoder.write(&batch).map(|()| Phase::Writing(encoder, batches))?,
                    None => encoder.finish().map(|()| Phase::Ended)?,
                }
            }
            Phase::Ended => Phase::Ended,
        };
        Ok(())
    }
}
