//! Batches in Arrow's layout.

use super::batch::{ColumnBatch, ColumnType, ColumnValues, TableColumn};
use arrow_array::{ArrayRef, Float64Array, Int64Array, ListArray, RecordBatch, StringArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::Texts;
use std::iter::once;
use std::sync::Arc;

/// No name is null, but this is the list that other programs take for the usual one.
fn list_element() -> FieldRef {
    Arc::new(Field::new_list_field(DataType::Utf8, true))
}

pub fn schema(columns: &[TableColumn]) -> SchemaRef {
    let field = |TableColumn { name, holds }: &TableColumn| match holds {
        ColumnType::Text => Field::new(name, DataType::Utf8, false),
        ColumnType::Names => Field::new(name, DataType::List(list_element()), false),
        // Signed and wide, since Spark has no unsigned numbers, and a product of two counts must not wrap.
        ColumnType::Count => Field::new(name, DataType::Int64, false),
        ColumnType::Real | ColumnType::Money => Field::new(name, DataType::Float64, true),
    };
    Arc::new(Schema::new(Vec::from_iter(columns.iter().map(field))))
}

fn offsets(ends: &[u32]) -> Result<OffsetBuffer<i32>> {
    if ends.last().is_some_and(|&end| i32::try_from(end).is_err()) {
        return Err(Code::TooLarge.because("The names of a few rows take more than Arrow's limit of 2 GiB"));
    }
    Ok(OffsetBuffer::new(once(0).chain(ends.iter().map(|&end| end as i32)).collect()))
}

fn strings(texts: &Texts) -> Result<ArrayRef> {
    let (text, ends) = texts.parts();
    Ok(Arc::new(StringArray::new(offsets(ends)?, text.as_bytes().into(), None)))
}

fn array(values: &ColumnValues) -> Result<ArrayRef> {
    Ok(match values {
        ColumnValues::Texts(texts) => strings(texts)?,
        ColumnValues::Lists(names, ends) => {
            Arc::new(ListArray::new(list_element(), offsets(ends)?, strings(names)?, None))
        }
        ColumnValues::Counts(counts) => {
            Arc::new(Int64Array::from_iter_values(counts.iter().map(|&count| count.into())))
        }
        ColumnValues::Reals(reals) => {
            let has_nulls = !reals.iter().all(|real| real.is_finite());
            let nulls = has_nulls.then(|| NullBuffer::from_iter(reals.iter().map(|real| real.is_finite())));
            Arc::new(Float64Array::new(reals.to_vec().into(), nulls))
        }
        ColumnValues::Money(amounts) => {
            Arc::new(Float64Array::from_iter_values(amounts.iter().map(|money| money.to_f64())))
        }
    })
}

impl ColumnBatch {
    pub fn to_arrow(&self, schema: &SchemaRef) -> Result<RecordBatch> {
        let arrays = self.columns.iter().map(array).collect::<Result<_>>()?;
        Ok(RecordBatch::try_new(schema.clone(), arrays).expect("the schema is that of these columns"))
    }
}
