//! Batches in Arrow's layout.

use super::batch::{ColumnBatch, ColumnType, ColumnValues, TableColumn};
use arrow_array::{
    ArrayRef, DictionaryArray, Float64Array, Int64Array, ListArray, RecordBatch, StringArray, UInt32Array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, Schema, SchemaRef};
use basketry_base::error::{Code, Error, Result};
use basketry_engine::dataset::Texts;
use std::iter::once;
use std::sync::Arc;

/// No name is null, but this is the list that other programs take for the usual one.
fn list_element(holds: DataType) -> FieldRef {
    Arc::new(Field::new_list_field(holds, true))
}

pub fn schema(columns: &[TableColumn]) -> SchemaRef {
    let field = |TableColumn { name, holds }: &TableColumn| match holds {
        ColumnType::Text => Field::new(name, DataType::Utf8, false),
        ColumnType::Names => Field::new(name, DataType::List(list_element(DataType::Utf8)), false),
        // Signed and wide, since Spark has no unsigned numbers, and a product of two counts must not wrap.
        ColumnType::Count => Field::new(name, DataType::Int64, false),
        ColumnType::Real | ColumnType::Money => Field::new(name, DataType::Float64, true),
    };
    Arc::new(Schema::new(Vec::from_iter(columns.iter().map(field))))
}

fn too_long() -> Error {
    Code::TooLarge.because("The names of a few rows take more than Arrow's limit of 2 GiB")
}

fn offsets(ends: &[u32]) -> Result<OffsetBuffer<i32>> {
    i32::try_from(ends.last().copied().unwrap_or(0)).map_err(|_| too_long())?;
    Ok(OffsetBuffer::new(once(0).chain(ends.iter().map(|&end| end as i32)).collect()))
}

fn strings(texts: &Texts) -> Result<ArrayRef> {
    let (text, ends) = texts.parts();
    Ok(Arc::new(StringArray::new(offsets(ends)?, text.as_bytes().into(), None)))
}

/// The names that `keys` stand for. Arrow's own `take` makes a call for each one, where most need only a move.
fn spelled(dictionary: &Texts, keys: &[u32]) -> Result<ArrayRef> {
    const MOVE: usize = 32;
    let (text, ends) = dictionary.parts();
    let padded = [text.as_bytes(), &[0; MOVE]].concat();
    let spans = Vec::from_iter(once(&0).chain(ends).zip(ends).map(|(&start, end)| (start, end - start)));
    let total: usize = keys.iter().map(|&key| spans[key as usize].1 as usize).sum();
    i32::try_from(total).map_err(|_| too_long())?;
    let (mut bytes, mut offsets, mut at) = (vec![0; total + MOVE], vec![0; keys.len() + 1], 0);
    for (&key, end) in keys.iter().zip(&mut offsets[1..]) {
        let (start, len) = (spans[key as usize].0 as usize, spans[key as usize].1 as usize);
        if len <= MOVE {
            bytes[at..][..MOVE].copy_from_slice(&padded[start..][..MOVE]);
        } else {
            bytes[at..][..len].copy_from_slice(&padded[start..][..len]);
        }
        at += len;
        *end = at as i32;
    }
    bytes.truncate(total);
    Ok(Arc::new(StringArray::new(OffsetBuffer::new(offsets.into()), bytes.into(), None)))
}

/// `names` makes the elements of a list from their keys.
fn array(values: &ColumnValues, names: impl Fn(&[u32]) -> Result<ArrayRef>) -> Result<ArrayRef> {
    Ok(match values {
        ColumnValues::Texts(texts) => strings(texts)?,
        ColumnValues::Lists(keys, ends) => {
            let names = names(keys)?;
            Arc::new(ListArray::new(list_element(names.data_type().clone()), offsets(ends)?, names, None))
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
        let array = |values| array(values, |keys| spelled(&self.dictionary, keys));
        let arrays = self.columns.iter().map(array).collect::<Result<_>>()?;
        Ok(RecordBatch::try_new(schema.clone(), arrays).expect("the schema is that of these columns"))
    }

    /// The columns, with the names in lists left as keys to a dictionary.
    pub fn to_keyed_arrow(&self) -> Result<Vec<ArrayRef>> {
        let dictionary = strings(&self.dictionary)?;
        let keyed = |keys: &[u32]| -> Result<ArrayRef> {
            Ok(Arc::new(DictionaryArray::new(UInt32Array::from(keys.to_vec()), dictionary.clone())))
        };
        self.columns.iter().map(|values| array(values, keyed)).collect()
    }
}
