//! The library's front door.

use crate::limits::Limits;
use basketry_base::budget::{Budget, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::analysis::{Analysis, CountResults, Recommender};
use basketry_engine::columns::{Itemset, Rule};
use basketry_engine::dataset::Dataset;
use basketry_engine::page::Note;
use basketry_engine::params::{Param, Parameters, Params, invalid};
use basketry_engine::query::{Kind, Plan, Purpose, Query, Sort};
use basketry_engine::results::SortedRows;
use basketry_engine::view::{Selection, Views};
use basketry_formats::read::{self, Options, READING_PARAMS, Reading};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::Arc;

/// Transactions, ready for questions. Any number of threads may ask at once.
pub struct Baskets {
    views: Arc<Views>,
    notes: Vec<Note>,
    limits: Limits,
    budget: Arc<Budget>,
}

/// Makes [`Baskets`] from a file or bytes in any format and layout, or from lists of names.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    options: Options,
    limits: Limits,
}

impl Loader {
    /// Overrides what would be guessed about the data.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// They hold for reading, and for every question after it.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    pub fn path(self, path: impl AsRef<Path>) -> Result<Baskets> {
        let unreadable =
            |error| Code::UnreadableData.because(format!("Cannot read {:?}: {error}", path.as_ref()));
        self.file(&File::open(&path).map_err(unreadable)?)
    }

    /// The readers work on files, so the bytes are copied to a temporary one.
    pub fn bytes(self, bytes: &[u8]) -> Result<Baskets> {
        let copy = || -> io::Result<File> {
            let mut file = tempfile::tempfile()?;
            file.write_all(bytes).and_then(|()| file.rewind()).map(|()| file)
        };
        self.file(
            &copy()
                .map_err(|error| Code::Internal.because(format!("Cannot write a temporary file: {error}")))?,
        )
    }

    pub fn file(self, file: &File) -> Result<Baskets> {
        self.load(|options, work| {
            let Reading { dataset, report } = read::read(file, options, u64::MAX, work)?;
            Ok((dataset, report.notes))
        })
    }

    /// A transaction for each list of names.
    pub fn rows(self, rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>) -> Result<Baskets> {
        self.load(|_, work| Ok((Dataset::from_rows(rows, work)?, Vec::new())))
    }

    fn load(self, read: impl FnOnce(&Options, &Work) -> Result<(Dataset, Vec<Note>)>) -> Result<Baskets> {
        let Self { options, limits } = self;
        let budget = Budget::new(limits.memory.unwrap_or(isize::MAX as usize));
        let work = limits.work(&budget, 0);
        let (dataset, notes) = read(&options, &work)?;
        let views = Views::new(dataset, None, &work)?;
        budget.add_cache(Arc::<Views>::downgrade(&views));
        Ok(Baskets { views, notes, limits, budget })
    }
}

impl Baskets {
    /// Reads a file, guessing all about it and with no limits. [`Self::loader`] has the other ways.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::loader().path(path)
    }

    pub fn loader() -> Loader {
        Loader::default()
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

    fn work(&self) -> Work {
        self.limits.work(&self.budget, self.views.bytes())
    }
}

/// The same, with parameters as names and values, the way that the HTTP interface takes them.
impl Baskets {
    /// Reads a file in any format and layout. The reading `parameters` override what is guessed.
    pub fn read(file: &File, parameters: &[(&str, &str)]) -> Result<Self> {
        Self::loader().options(Options::new(&checked(parameters, &[READING_PARAMS])?)?).file(file)
    }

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
