//! Transactions in memory, and the questions that they answer.

use crate::limits::Limits;
use arrow_array::RecordBatchReader;
use basketry_base::budget::{Budget, Work};
use basketry_base::error::Result;
use basketry_engine::analysis::{Analysis, CountResults, Recommender};
use basketry_engine::columns::{Itemset, Rule};
use basketry_engine::dataset::{Dataset, Overview};
use basketry_engine::page::Note;
use basketry_engine::params::{Param, Parameters, Params, invalid};
use basketry_engine::query::{Kind, Plan, Purpose, Query, Sort};
use basketry_engine::results::SortedRows;
use basketry_engine::view::{Selection, Views};
use basketry_formats::read::{self, Data, KeptStream, Options, ProductColumns, ProductsInfo, Report};
use parking_lot::Mutex;
use serde::Serialize;
use std::fs::File;
use std::sync::Arc;

/// The recommender that was last used, and what it learnt from.
type LastRecommender = Mutex<Option<(Selection, Arc<Recommender>)>>;

/// Transactions, ready for questions. Any number of threads may ask at once, and clones share the data.
#[derive(Clone)]
pub struct Baskets {
    pub(crate) views: Arc<Views>,
    /// None for lists of names, about which nothing is guessed.
    report: Option<Arc<Report>>,
    products: Option<ProductsInfo>,
    /// Those of the report, and then those on a table of products.
    notes: Arc<[Note]>,
    pub(crate) last_recommender: Arc<LastRecommender>,
    limits: Limits,
    budget: Arc<Budget>,
}

/// What the data holds and how it was read, with the fields that the service shows of a dataset.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    #[serde(flatten)]
    pub overview: Overview,
    pub products: Option<ProductsInfo>,
    #[serde(flatten)]
    pub report: Option<Report>,
}

impl Baskets {
    pub(crate) fn new(
        dataset: Dataset,
        report: Option<Report>,
        limits: Limits,
        budget: Arc<Budget>,
        work: &Work,
    ) -> Result<Self> {
        let views = Views::new(dataset, None, work)?;
        budget.add_cache(Arc::<Views>::downgrade(&views));
        let (notes, report) = (report.iter().flat_map(|it| it.notes.clone()).collect(), report.map(Arc::new));
        Ok(Self { views, report, products: None, notes, last_recommender: Arc::default(), limits, budget })
    }

    /// The same transactions, with the names and levels of a table that has a row for each product. It takes the
    /// place of any earlier table.
    pub fn with_products(&self, table: &File, options: &Options, columns: &ProductColumns) -> Result<Self> {
        self.described_by(Data::File(table), options, columns, &self.work())
    }

    /// The same for a table in Arrow.
    pub fn with_arrow_products(
        &self,
        table: impl RecordBatchReader,
        options: &Options,
        columns: &ProductColumns,
    ) -> Result<Self> {
        let work = self.work();
        self.described_by(Data::Arrow(&KeptStream::new(table, &work)?), options, columns, &work)
    }

    fn described_by(
        &self,
        table: Data,
        options: &Options,
        columns: &ProductColumns,
        work: &Work,
    ) -> Result<Self> {
        let dataset = self.views.dataset();
        let read::ProductReading { table, key_column, name_column, notes } =
            read::read_products(table, options, columns, dataset, u64::MAX, work)?;
        let on_reading = self.report.iter().flat_map(|report| report.notes.clone());
        let notes = on_reading.chain(notes).chain(read::unlisted_products(&table, dataset)).collect();
        let products = Some(ProductsInfo { listed: table.keys.len(), key_column, name_column });
        let views = Views::new(dataset.clone(), Some(&table), work)?;
        self.budget.add_cache(Arc::<Views>::downgrade(&views));
        Ok(Self { views, products, notes, last_recommender: Arc::default(), ..self.clone() })
    }

    /// The same data under other limits, such as a cancellation for one call. The memory limit stays as it was.
    #[must_use]
    pub fn with_limits(&self, limits: Limits) -> Self {
        Self { limits, ..self.clone() }
    }

    pub fn describe(&self) -> Result<Description> {
        let report = self.report.as_deref().cloned().map(|report| {
            let mut report = Report { notes: self.notes.to_vec(), ..report };
            report.follow(self.views.dataset(), self.views.item_level());
            report
        });
        Ok(Description {
            overview: self.views.overview(&self.work())?,
            products: self.products.clone(),
            report,
        })
    }

    /// What reading guessed, dropped or merged.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Mines itemsets. They are held compactly, and sorted and spelled out only as far as they are read.
    pub fn mine_itemsets(
        &self,
        query: &Query,
    ) -> Result<impl ExactSizeIterator<Item = Result<Itemset>> + use<>> {
        if query.kind == Some(Kind::Rules) {
            return Err(invalid("kind", "is `rules`, which are not itemsets").hint("Call `mine_rules`."));
        }
        self.mine(query).map(SortedRows::itemsets)
    }

    /// Mines rules, whatever the query's `kind`, in the same way.
    pub fn mine_rules(&self, query: &Query) -> Result<impl ExactSizeIterator<Item = Result<Rule>> + use<>> {
        self.mine(&query.clone().kind(Kind::Rules))
    }

    /// Answers any [`Analysis`], such as [`FindInsights`](crate::FindInsights) or [`CountResults`].
    pub fn ask<A: Analysis>(&self, analysis: &A) -> Result<A::Answer> {
        analysis.run(&self.views, &self.work())
    }

    /// Learns once from the transactions of `selection`, to recommend for many carts.
    pub fn recommender(&self, selection: &Selection) -> Result<Recommender> {
        Recommender::new(&self.views, selection, &self.work())
    }

    fn mine(&self, query: &Query) -> Result<SortedRows> {
        let plan = Plan::new(&self.views, query, Purpose::Stream)?;
        let (sort, results) = (Sort::new(plan.kind(), &query.sorting)?, plan.run(&self.work())?);
        // The caller reads at its own pace, so no clock runs for that.
        let work = self.limits.untimed_work(&self.budget, self.views.bytes() + results.bytes());
        let all = 0..results.total();
        SortedRows::new(Arc::new(results), sort, all, false, work)
    }

    pub(crate) fn work(&self) -> Work {
        self.limits.work(&self.budget, self.views.bytes())
    }
}

/// The same, with parameters as names and values, the way that the HTTP interface takes them.
impl Baskets {
    /// The itemsets of a `kind`, in the order of `sort`.
    pub fn itemsets(&self, parameters: &[(&str, &str)]) -> Result<Vec<Itemset>> {
        let params = checked(parameters, &[&Query::itemset_params()])?;
        self.mine_itemsets(&Query::parse(&params)?)?.collect()
    }

    /// The rules, in the order of `sort`.
    pub fn rules(&self, parameters: &[(&str, &str)]) -> Result<Vec<Rule>> {
        let params = checked(parameters, &[&Query::rule_params()])?;
        self.mine_rules(&Query::parse(&params)?)?.collect()
    }

    /// The number of results of a `kind`, which may be `rules`.
    pub fn count(&self, parameters: &[(&str, &str)]) -> Result<u128> {
        Ok(self.ask(&CountResults::parse(&checked(parameters, &[&Query::params()])?)?)?.total)
    }
}

fn checked(parameters: &[(&str, &str)], known: &[&[Param]]) -> Result<Params> {
    let params: Params = parameters.iter().copied().collect();
    params.check(known).map(|()| params)
}
