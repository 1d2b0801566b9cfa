//! A table as an Arrow stream, a Parquet file or a workbook, none of which ever needs to be whole in memory.

mod columnar;
mod encoder;
mod lanes;
mod survey;
mod workbook;

use super::export::{Export, OutputFormat};
use super::tabular::ResultTable;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use columnar::{ArrowEncoder, ParquetEncoder};
use encoder::{Pipe, TableEncoder};
use lanes::Lanes;
use workbook::WorkbookEncoder;

/// Writes some more of the file, and says whether that was its end.
type Advance = Box<dyn FnMut(&Work) -> Result<bool> + Send>;

pub struct BinaryStream {
    /// None once the file is begun.
    unbegun: Option<(ResultTable, Export)>,
    /// What wrote the file is kept until the pipe is empty, since it has reserved the pipe's memory.
    advance: Advance,
    is_written: bool,
    pipe: Pipe,
}

impl BinaryStream {
    pub fn new(table: ResultTable, export: Export) -> Self {
        Self {
            unbegun: Some((table, export)),
            advance: Box::new(|_| Ok(true)),
            is_written: false,
            pipe: Pipe::default(),
        }
    }

    pub fn next_chunk(&mut self, work: &Work) -> Result<Option<Vec<u8>>> {
        if let Some((table, export)) = self.unbegun.take() {
            let pipe = self.pipe.clone();
            self.advance = match export.format {
                OutputFormat::Arrow => self.begin(ArrowEncoder::new(&table, pipe)?, table, work),
                OutputFormat::Parquet => self.begin(ParquetEncoder::new(&table, pipe)?, table, work),
                _ => self.begin(WorkbookEncoder::new(&table, export.request, pipe, work)?, table, work),
            };
        }
        while !self.is_written && !self.pipe.has_whole_chunk() {
            self.is_written = (self.advance)(work)?;
        }
        Ok(self.pipe.take())
    }

    fn begin(&self, encoder: impl TableEncoder, table: ResultTable, work: &Work) -> Advance {
        let mut lanes = Lanes::new(table, encoder, self.pipe.clone(), work);
        Box::new(move |work| lanes.advance(work))
    }
}
