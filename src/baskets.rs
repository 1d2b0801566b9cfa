//! The library's front door.

use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::dataset::{Dataset, Item};
use basketry_engine::page::Note;
use basketry_engine::params::{Param, Params};
use basketry_engine::query::{
    ITEMSET_KIND, KIND, Kind, MINING_PARAMS, ORDER, Plan, Purpose, RULE_PARAMS, SORT, Sort,
};
use basketry_engine::rule::{Measures, Rule};
use basketry_formats::read::{self, Options, READING_PARAMS, Reading};
use basketry_formats::write::Itemset;
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Sink, Stack};
use std::fs::File;
use std::sync::Arc;

/// Transactions, ready to mine.
///
/// Parameters are names and values as the HTTP interface takes them. Every call uses all cores and,
/// unlike the service, has no limit on memory or time, so [`count`](Self::count) a search that may be large.
pub struct Baskets {
    dataset: Arc<Dataset>,
    notes: Vec<Note>,
}

impl Baskets {
    /// Reads a file in any format and layout. The reading `parameters` override what is guessed.
    pub fn read(file: &File, parameters: &[(&str, &str)]) -> Result<Self> {
        let options = Options::new(&checked(parameters, &[READING_PARAMS])?)?;
        let Reading { dataset, report } = read::read(file, &options, u64::MAX, &work())?;
        Ok(Self { dataset: Arc::new(dataset), notes: report.notes })
    }

    /// What reading guessed, dropped or merged.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The itemsets of a `kind`, in the order of `sort`.
    pub fn itemsets(&self, parameters: &[(&str, &str)]) -> Result<Vec<Itemset>> {
        let params = checked(parameters, &[&[ITEMSET_KIND, SORT, ORDER], MINING_PARAMS])?;
        Ok(self.list(Kind::new(&params), &params)?.itemsets)
    }

    /// The rules, in the order of `sort`.
    pub fn rules(&self, parameters: &[(&str, &str)]) -> Result<Vec<Rule>> {
        let params = checked(parameters, &[&[SORT, ORDER], MINING_PARAMS, RULE_PARAMS])?;
        Ok(self.list(Kind::Rules, &params)?.rules)
    }

    /// The number of results of a `kind`, which may be `rules`.
    pub fn count(&self, parameters: &[(&str, &str)]) -> Result<u128> {
        let params = checked(parameters, &[&[KIND], MINING_PARAMS, RULE_PARAMS])?;
        Ok(Plan::new(self.dataset.clone(), Kind::new(&params), &params, Purpose::Count)?
            .count(&work())?
            .total)
    }

    fn list(&self, kind: Kind, params: &Params) -> Result<Lists<'_>> {
        let (sort, work) = (Sort::new(kind, params)?, work());
        let results = Plan::new(self.dataset.clone(), kind, params, Purpose::Stream)?.run(&work)?;
        let (all, transactions) = (0..results.total(), results.context().transactions);
        let mut lists =
            Lists { dataset: &self.dataset, transactions, itemsets: Vec::new(), rules: Vec::new() };
        if !all.is_empty() {
            results.window(sort, all.clone(), &work)?.replay(all, &mut lists)?;
        }
        Ok(lists)
    }
}

fn checked(parameters: &[(&str, &str)], known: &[&[Param]]) -> Result<Params> {
    let params: Params = parameters.iter().copied().collect();
    params.check(known).map(|()| params)
}

fn work() -> Work {
    Work::unlimited(std::thread::available_parallelism().map_or(1, usize::from))
}

/// Takes sorted results, which come one at a time with their items in order and a rule's consequent last.
struct Lists<'a> {
    dataset: &'a Dataset,
    transactions: u32,
    itemsets: Vec<Itemset>,
    rules: Vec<Rule>,
}

impl Lists<'_> {
    fn names(&self, items: &[Item]) -> Vec<String> {
        items.iter().map(|&item| self.dataset.names.get(item as usize).to_owned()).collect()
    }
}

impl Sink for Lists<'_> {
    fn group(&mut self, Group { prefix, count, .. }: Group) -> Result<()> {
        let support = f64::from(count) / f64::from(self.transactions);
        self.itemsets.push(Itemset { items: self.names(&prefix.items), count, support });
        Ok(())
    }
}

impl RuleSink for Lists<'_> {
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        for split in splits {
            let (left, right) = items.split_at(split.consequent.trailing_zeros() as usize);
            let measures =
                Measures { counts: split.contingency(count, self.transactions), improvement: None };
            self.rules.push(Rule { antecedent: self.names(left), consequent: self.names(right), measures });
        }
        Ok(())
    }
}
