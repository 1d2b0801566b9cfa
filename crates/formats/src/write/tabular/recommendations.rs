//! Recommendations as Arrow. They alone have a column that is itself a row, or null: the rule behind each.

use super::batch::ColumnBatch;
use super::{add_row, arrow, columns_of};
use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray, StructArray};
use arrow_buffer::NullBuffer;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::analysis::Recommendation;
use basketry_engine::columns::{Measures, Rule};
use std::sync::Arc;

pub fn recommendations(rows: &[Recommendation], work: &Work) -> Result<RecordBatch> {
    let blank = Rule { antecedent: Vec::new(), consequent: Vec::new(), measures: Measures::blank(false) };
    let columns = columns_of(&blank)?;
    let mut rules = ColumnBatch::new(&columns, work.account());
    rows.iter().try_for_each(|row| add_row(row.because.as_ref().unwrap_or(&blank), &columns, &mut rules))?;
    let (fields, arrays, _) = StructArray::from(rules.to_arrow(&arrow::schema(&columns))?).into_parts();
    let has_reason = NullBuffer::from_iter(rows.iter().map(|row| row.because.is_some()));
    let columns: [(_, ArrayRef, _); _] = [
        ("item", Arc::new(StringArray::from_iter_values(rows.iter().map(|row| &row.item))), false),
        ("score", Arc::new(Float64Array::from_iter_values(rows.iter().map(|row| row.score))), false),
        ("because", Arc::new(StructArray::new(fields, arrays, Some(has_reason))), true),
    ];
    Ok(RecordBatch::try_from_iter_with_nullable(columns).expect("each column has a cell for each row"))
}
