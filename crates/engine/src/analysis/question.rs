//! What all questions have in common.

use crate::parameters;
use crate::params::Parameters;
use crate::query::{Plan, Purpose, Query};
use crate::results::Counts;
use crate::view::Views;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use std::sync::Arc;

/// A question about a dataset.
pub trait Analysis: Parameters {
    type Answer;

    /// Refuses a question that cannot be answered for this `purpose`, whatever the data.
    fn check_for(&self, _purpose: Purpose) -> Result<()> {
        Ok(())
    }

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Self::Answer>;
}

parameters! {
    /// How many results a query has, which may be far more than would fit in memory.
    pub struct CountResults {
        /// It needs a threshold.
        query: Query,
    }
}

impl Analysis for CountResults {
    type Answer = Counts;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Counts> {
        Plan::new(views, &self.query, Purpose::Count)?.count(work)
    }
}
