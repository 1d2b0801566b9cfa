//! The library's front door.

use crate::limits::Limits;
use basketry_base::budget::{Budget, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::analysis::{Analysis, CountResults, Recommender};
use basketry_engine::columns::{Itemset, Rule};
use basketry_engine::dataset::{Dataset, Duplicates};
use basketry_engine::page::Note;
use basketry_engine::params::{Param, Parameters, Params, invalid};
use basketry_engine::query::{Kind, Plan, Purpose, Query, Sort};
use basketry_engine::results::SortedRows;
use basketry_engine::view::{Selection, Views};
use basketry_formats::read::{self, Options, ProductColumns, READING_PARAMS};
use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::Arc;

/// Transactions, ready for questions. Any number of threads may ask at once.
pub struct Baskets {
    views: Arc<Views>,
    notes: Vec<Note>,
    /// How many of `notes` are on the transactions. The rest are on a table of products.
    reading_notes: usize,
    limits: Limits,
    budget: Arc<Budget>,
}

/// Makes [`Baskets`] from a file or bytes in any format and layout, or from lists of names.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    options: Options,
    duplicates: Duplicates,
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

    /// What to do with a transaction id that several parts have. By default that is an error.
    #[must_use]
    pub fn duplicates(self, duplicates: Duplicates) -> Self {
        Self { duplicates, ..self }
    }

    pub fn path(self, path: impl AsRef<Path>) -> Result<Baskets> {
        self.paths([path])
    }

    /// Reads several files as the parts of one dataset. The first fixes how all are read.
    pub fn paths(self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Baskets> {
        self.parts(paths.into_iter().map(|path| {
            let name = format!("{:?}", path.as_ref());
            let unreadable = |error| Code::UnreadableData.because(format!("Cannot read {name}: {error}"));
            let file = File::open(path).map_err(unreadable)?;
            Ok((name, file))
        }))
    }

    /// The same for files that are open.
    pub fn files<'a>(self, files: impl IntoIterator<Item = &'a File>) -> Result<Baskets> {
        self.parts(files.into_iter().zip(1..).map(|(file, number)| Ok((format!("Part {number}"), file))))
    }

    fn parts<F: Borrow<File>>(self, parts: impl Iterator<Item = Result<(String, F)>>) -> Result<Baskets> {
        let duplicates = self.duplicates;
        self.load(|options, work| read::read_parts(parts, options, duplicates, work))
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
        self.files([file])
    }

    /// A transaction for each list of names.
    pub fn rows(self, rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>) -> Result<Baskets> {
        self.load(|_, work| Ok((Dataset::from_rows(rows, work)?, Vec::new())))
    }

    fn load(self, read: impl FnOnce(&Options, &Work) -> Result<(Dataset, Vec<Note>)>) -> Result<Baskets> {
        let Self { options, limits, .. } = self;
        let budget = Budget::new(limits.memory.unwrap_or(isize::MAX as usize));
        let work = limits.work(&budget, 0);
        let (dataset, notes) = read(&options, &work)?;
        let views = Views::new(dataset, None, &work)?;
        budget.add_cache(Arc::<Views>::downgrade(&views));
        Ok(Baskets { views, reading_notes: notes.len(), notes, limits, budget })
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

    /// The same transactions, with the names and levels of a table that has a row for each product. It takes the
    /// place of any earlier table.
    pub fn with_products(&self, table: &File, options: &Options, columns: &ProductColumns) -> Result<Self> {
        let (dataset, work) = (self.views.dataset(), self.work());
        let products = read::read_products(table, options, columns, dataset, u64::MAX, &work)?;
        let mut notes = [&self.notes[..self.reading_notes], &products.notes].concat();
        notes.extend(read::unlisted_products(&products.table, dataset));
        let views = Views::new(dataset.clone(), Some(&products.table), &work)?;
        self.budget.add_cache(Arc::<Views>::downgrade(&views));
        Ok(Self { views, notes, limits: self.limits.clone(), budget: self.budget.clone(), ..*self })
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
