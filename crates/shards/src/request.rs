//! What is asked for, before anything is known of the data.

use arrow_schema::SchemaRef;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::Dataset;
use basketry_engine::params::{Param, Parameters, Params, Shape};
use basketry_engine::query::{Kind, Plan, Purpose, Query};
use basketry_engine::view::Views;
use basketry_formats::write::ArrowSink;

/// The parameters of one machine that a cluster has too.
const OFFERED: [&str; 8] = [
    "min_support",
    "min_count",
    "min_length",
    "max_length",
    "min_confidence",
    "min_lift",
    "max_antecedent",
    "max_consequent",
];

const KIND: Param = Param::new(
    "kind",
    Shape::Choice(Kind::NAMES.split_at(Kind::Generator as usize).0),
    "Every frequent itemset (the default), or those with no superset of the same count (`closed`) or no frequent \
     superset (`maximal`).",
);

#[derive(Clone)]
pub struct Request {
    /// Made for no transactions, since none of the parameters depends on them.
    pub(crate) plan: Plan,
}

impl Request {
    pub fn params(is_for_rules: bool) -> Vec<Param> {
        let applies = |param: &Param| OFFERED.contains(&param.name) && (is_for_rules || !param.is_for_rules);
        (!is_for_rules)
            .then_some(KIND)
            .into_iter()
            .chain(Query::params().into_iter().filter(applies))
            .collect()
    }

    pub fn new(is_for_rules: bool, params: &Params) -> Result<Self> {
        params.check(&[&Self::params(is_for_rules)])?;
        let query = Query::parse(params)?;
        if query.min_support.is_none() && query.min_count.is_none() {
            let error =
                Code::InvalidParameter.because("Mining on a cluster needs `min_support` or `min_count`");
            return Err(error.hint("Give a threshold such as `min_support=0.01`."));
        }
        let (query, work) = (if is_for_rules { query.kind(Kind::Rules) } else { query }, Work::unlimited(1));
        let nothing = Views::new(Dataset::from_rows([[""; 0]; 0], &work)?, None, &work)?;
        Ok(Self { plan: Plan::new(&nothing, &query, Purpose::Stream)? })
    }

    /// The columns of the result.
    pub fn schema(&self) -> SchemaRef {
        ArrowSink::schema(self.plan.kind())
    }

    /// A count that the threshold is sure to reach, however many transactions there are.
    pub fn least_count(&self) -> u32 {
        self.plan.min_count(1)
    }
}
