//! The two formats that are written from Arrow's record batches.

use super::encoder::{Pipe, TableEncoder, unwritable};
use crate::write::tabular::{ColumnBatch, ColumnType, ResultTable};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::SchemaRef;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

/// An IPC stream. It is not compressed, so that every reader takes it, and with no copy.
pub struct ArrowEncoder {
    writer: StreamWriter<Pipe>,
    schema: SchemaRef,
}

impl ArrowEncoder {
    pub fn new(table: &ResultTable, pipe: Pipe) -> Result<Self> {
        let schema = table.schema();
        Ok(Self { writer: StreamWriter::try_new(pipe, &schema).map_err(unwritable)?, schema })
    }
}

impl TableEncoder for ArrowEncoder {
    fn write(&mut self, batch: &ColumnBatch) -> Result<()> {
        self.writer.write(&batch.to_arrow(&self.schema)?).map_err(unwritable)
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.finish().map_err(unwritable)
    }

    fn bytes(&self) -> usize {
        0
    }
}

pub struct ParquetEncoder {
    writer: ArrowWriter<Pipe>,
    schema: SchemaRef,
    /// A row group is held until it is whole, so it ends once it takes this much.
    group_bytes: usize,
}

impl ParquetEncoder {
    /// About what is kept for the footer, for each column of each row group.
    const FOOTER_ENTRY_BYTES: usize = 1 << 10;

    pub fn new(table: &ResultTable, pipe: Pipe, work: &Work) -> Result<Self> {
        // An index of pages would grow with the file. Statistics help a reader only where it can filter, and a
        // dictionary only where values repeat.
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_coerce_types(true)
            .set_offset_index_disabled(true)
            .set_statistics_enabled(EnabledStatistics::None);
        for column in table.columns().iter().filter(|column| column.holds != ColumnType::Names) {
            let (name, repeats) =
                (column.name.as_str(), !matches!(column.holds, ColumnType::Real | ColumnType::Money));
            properties = properties
                .set_column_statistics_enabled(name.into(), EnabledStatistics::Chunk)
                .set_column_dictionary_enabled(name.into(), repeats);
        }
        let schema = table.schema();
        let writer =
            ArrowWriter::try_new(pipe, schema.clone(), Some(properties.build())).map_err(unwritable)?;
        Ok(Self { writer, schema, group_bytes: (work.account().most() / 16).min(16 << 20) })
    }
}

impl TableEncoder for ParquetEncoder {
    fn write(&mut self, batch: &ColumnBatch) -> Result<()> {
        self.writer.write(&batch.to_arrow(&self.schema)?).map_err(unwritable)?;
        if self.writer.memory_size() < self.group_bytes {
            Ok(())
        } else {
            self.writer.flush().map_err(unwritable)
        }
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.finish().map(drop).map_err(unwritable)
    }

    fn bytes(&self) -> usize {
        let footer_entries = self.writer.flushed_row_groups().len() * self.schema.fields().len();
        self.writer.memory_size() + footer_entries * Self::FOOTER_ENTRY_BYTES
    }
}
