//! What one task of the cluster does with its partition.

use arrow_array::{Array, ArrayRef, RecordBatch};
use basketry_base::error::{Code, Result};
use basketry_formats::write::BatchOutlet;

/// Takes batches, and sends others on as soon as it has them.
pub trait Step: Send {
    fn add(&mut self, batch: &RecordBatch, outlet: BatchOutlet) -> Result<()>;

    /// Called once, after the last batch.
    fn finish(&mut self, outlet: BatchOutlet) -> Result<()>;
}

/// The column of an earlier step's batch that has this name and type.
pub fn column<'a, A: Array + 'static>(batch: &'a RecordBatch, name: &str) -> Result<&'a A> {
    let found = batch.column_by_name(name).and_then(|array| array.as_any().downcast_ref());
    found.ok_or_else(|| Code::Internal.because(format!("A batch lacks `{name}`, or has it in another type")))
}

pub fn batch<const COLUMNS: usize>(columns: [(&str, ArrayRef); COLUMNS]) -> RecordBatch {
    let nullable = columns.map(|(name, array)| (name, array, true));
    RecordBatch::try_from_iter_with_nullable(nullable).expect("each column has a cell for each row")
}
