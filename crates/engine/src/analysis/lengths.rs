//! How many transactions there are of each length.

use crate::dataset::{Dataset, Filter};
use crate::params::Params;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Lengths {
    /// Each length that occurs, in ascending order.
    pub data: Vec<LengthCount>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LengthCount {
    /// A number of items.
    pub length: usize,
    /// Transactions that hold that many.
    pub count: u32,
}

/// The answer needs no paging: k different lengths take about k²/2 occurrences.
pub fn lengths(dataset: &Dataset, params: &Params, work: &Work) -> Result<Lengths> {
    let view = Filter::new(dataset, params)?.apply(work)?;
    let mut counts = Buffer::filled(work.account(), 0, dataset.names.len() + 1)?;
    for batch in view.rows().batches() {
        work.check()?;
        view.rows().range(batch).for_each(|row| counts[row.len()] += 1);
    }
    let all = counts.iter().enumerate().map(|(length, &count)| LengthCount { length, count });
    Ok(Lengths { data: all.filter(|entry| entry.count > 0).collect() })
}
