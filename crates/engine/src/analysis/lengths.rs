//! How many transactions there are of each length.

use super::question::Analysis;
use crate::parameters;
use crate::view::{Selection, Views};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;

parameters! {
    /// How many transactions hold each number of items.
    pub struct CountLengths {
        /// Which transactions and items count.
        selection: Selection,
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Lengths")]
pub struct LengthDistribution {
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
impl Analysis for CountLengths {
    type Answer = LengthDistribution;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<LengthDistribution> {
        let view = views.view(&views.filter(&self.selection, None)?, work)?;
        let mut counts = Buffer::filled(work.account(), 0, view.counts().len() + 1)?;
        for batch in view.rows().batches() {
            work.check()?;
            view.rows().range(batch).for_each(|row| counts[row.len()] += 1);
        }
        let all = counts.iter().enumerate().map(|(length, &count)| LengthCount { length, count });
        Ok(LengthDistribution { data: all.filter(|entry| entry.count > 0).collect() })
    }
}
