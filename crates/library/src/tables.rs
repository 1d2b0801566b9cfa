//! Whole results as Arrow.

use crate::baskets::Baskets;
use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::analysis::{Analysis, Listing, Recommend, Recommender};
use basketry_engine::params::Parameters;
use basketry_engine::query::{Plan, Purpose, Query};
use basketry_formats::write::{self, MeasureSet, Output, Presentation, ResultTable};
use serde::Serialize;
use serde_json::{Value, json};
use std::sync::Arc;

/// A whole result, in the order of its pages and with the columns of `format=arrow`. It had to fit within the
/// memory limit, but is the caller's from then on, and no longer counts against it.
#[derive(Clone, Debug)]
pub struct Table {
    pub schema: SchemaRef,
    pub batches: Vec<RecordBatch>,
    /// What a page says of the whole result, such as its `defaults` and `notes`; null if that is nothing.
    pub summary: Value,
}

impl Table {
    fn new(rows: &ResultTable, work: &Work) -> Result<Self> {
        let too_many = |error: Error| match error.code() {
            Code::TooLarge => Code::TooManyResults
                .because(format!("A table of these {} rows is too large. {}", rows.len(), error.detail()))
                .hint("Ask for fewer, with `where` or a higher `min_count`."),
            _ => error,
        };
        let batches = rows.record_batches(work).map_err(too_many)?;
        Ok(Self { schema: rows.schema(), batches, summary: rows.summary().clone() })
    }
}

impl Baskets {
    /// The itemsets or rules of a query. With no threshold, they are the best ones, as on a page.
    pub fn mine_table(&self, query: &Query, all_measures: bool) -> Result<Table> {
        let mut output = Output::default();
        output.measures = all_measures.then_some(MeasureSet::All);
        let (presentation, work) = (Presentation::new(query, &output.to_params())?, self.work());
        let plan = Plan::new(&self.views, query, Purpose::Page)?.tabulated();
        // Figures that the data cannot give are refused before the search.
        presentation.extras(&plan)?;
        Table::new(&ResultTable::of_results(Arc::new(plan.run(&work)?), &presentation)?, &work)
    }

    /// The answer to any analysis that lists rows.
    pub fn list_table<Row, Summary>(
        &self,
        analysis: &impl Analysis<Answer = Listing<Row, Summary>>,
    ) -> Result<Table>
    where
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        analysis.check_for(Purpose::Page)?;
        let work = self.work();
        Table::new(&ResultTable::of_listing(Arc::new(analysis.run(&self.views, &work)?))?, &work)
    }

    /// Recommendations for one cart. What was learnt for it is kept for the next.
    pub fn recommendation_table(&self, request: &Recommend) -> Result<Table> {
        let training = Recommender::training(&request.selection);
        let kept = self.last_recommender.lock().clone().filter(|(known, _)| *known == training);
        let recommender = match kept {
            Some((_, recommender)) => recommender,
            None => Arc::new(self.recommender(&training)?),
        };
        *self.last_recommender.lock() = Some((training, recommender.clone()));
        let found = recommender.recommend(request)?;
        let batch = write::recommendations(&found.data, &self.work())?;
        let summary = json!({"unknown_items": found.unknown_items});
        Ok(Table { schema: batch.schema(), batches: vec![batch], summary })
    }
}
