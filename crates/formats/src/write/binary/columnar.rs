//! The two formats that are written from Arrow's record batches.

use super::encoder::{EncodedRows, Pipe, TableEncoder, unwritable};
use crate::write::tabular::{ColumnBatch, ColumnType, ResultTable};
use arrow_array::RecordBatch;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::SchemaRef;
use basketry_base::error::Result;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::Compression;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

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

pub struct RecordBatches {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl EncodedRows for RecordBatches {
    fn add(&mut self, batch: ColumnBatch) -> Result<()> {
        batch.to_arrow(&self.schema).map(|batch| self.batches.push(batch))
    }

    fn bytes(&self) -> usize {
        self.batches.iter().map(RecordBatch::get_array_memory_size).sum()
    }
}

impl TableEncoder for ArrowEncoder {
    type Piece = RecordBatches;
    const BATCHES: usize = 8;

    fn new_piece(&self) -> Result<RecordBatches> {
        Ok(RecordBatches { schema: self.schema.clone(), batches: Vec::new() })
    }

    fn append(&mut self, piece: RecordBatches) -> Result<()> {
        piece.batches.into_iter().try_for_each(|batch| self.writer.write(&batch)).map_err(unwritable)
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.finish().map_err(unwritable)
    }

    fn bytes(&self) -> usize {
        0
    }
}

pub struct ParquetEncoder {
    writer: SerializedFileWriter<Pipe>,
    row_groups: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
}

impl ParquetEncoder {
    /// About what is kept for the footer, for each column of each row group.
    const FOOTER_ENTRY_BYTES: usize = 1 << 10;

    pub fn new(table: &ResultTable, pipe: Pipe) -> Result<Self> {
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
        let (writer, row_groups) = ArrowWriter::try_new(pipe, schema.clone(), Some(properties.build()))
            .and_then(ArrowWriter::into_serialized_writer)
            .map_err(unwritable)?;
        Ok(Self { writer, row_groups, schema })
    }
}

pub struct RowGroup {
    schema: SchemaRef,
    columns: Vec<ArrowColumnWriter>,
    rows: usize,
}

impl EncodedRows for RowGroup {
    fn add(&mut self, batch: ColumnBatch) -> Result<()> {
        self.rows += batch.len();
        let columns = self.columns.iter_mut().zip(self.schema.fields());
        for ((writer, field), array) in columns.zip(batch.to_keyed_arrow()?) {
            let leaves = compute_leaves(field, &array).map_err(unwritable)?;
            leaves.iter().try_for_each(|leaf| writer.write(leaf)).map_err(unwritable)?;
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        // Writers hold some memory from the start, which must not make an empty group look full.
        if self.rows == 0 { 0 } else { self.columns.iter().map(ArrowColumnWriter::memory_size).sum() }
    }
}

impl TableEncoder for ParquetEncoder {
    type Piece = RowGroup;
    const BATCHES: usize = 32;

    fn new_piece(&self) -> Result<RowGroup> {
        // The group's number matters only to encryption.
        let columns = self.row_groups.create_column_writers(0).map_err(unwritable)?;
        Ok(RowGroup { schema: self.schema.clone(), columns, rows: 0 })
    }

    fn append(&mut self, piece: RowGroup) -> Result<()> {
        if piece.rows == 0 {
            return Ok(());
        }
        let mut group = self.writer.next_row_group().map_err(unwritable)?;
        for column in piece.columns {
            column.close().and_then(|chunk| chunk.append_to_row_group(&mut group)).map_err(unwritable)?;
        }
        group.close().map(drop).map_err(unwritable)
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.finish().map(drop).map_err(unwritable)
    }

    fn bytes(&self) -> usize {
        self.writer.flushed_row_groups().len() * self.schema.fields().len() * Self::FOOTER_ENTRY_BYTES
    }
}
