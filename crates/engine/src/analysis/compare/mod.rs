//! What differs between two sets of transactions.
//!
//! Candidates are mined from both sets together, since choosing them in one would find differences in its noise.

mod contrasted;
mod defaults;

use super::listing::Listing;
use super::question::Analysis;
use crate::columns::Measures;
use crate::params::{Number, Parameters, Shape};
use crate::query::{Defaults, Kind, Pairing, Plan, Purpose, Query, Sides};
use crate::search::Run;
use crate::view::{Contrast, Filter, Selection, View, Views};
use crate::{choices, parameters};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::{Code, Error, Result};
use basketry_mining::rules::difference::two_sided_p;
use basketry_mining::rules::measures::Measure;
use basketry_mining::rules::{Adjustment, Contingency, Correction};
use contrasted::{Contrasted, Contraster};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

parameters! {
    /// The rules or itemsets that differ most between two sets of transactions.
    pub struct Compare {
        /// The first set, as conditions like those of `where`. The items that they name are removed from both sets.
        a: BTreeSet<String>,
        /// The second set. Without it, all the transactions that are not in `a`.
        b: BTreeSet<String>,
        /// What to compare: how strong `rules` are (the default), or how `frequent` itemsets are.
        kind: Option<Compared>,
        /// The least share of the two sets together that hold a result, as `0.02` or `2%`.
        min_support: Option<Number> = Shape::Share,
        /// The least number of transactions in the two sets together that hold a result.
        min_count: Option<u32>,
        /// Keep only this many rows. Their p-values are adjusted for all of them first.
        top: Option<u32>,
        /// The fewest items in an itemset, or in a whole rule.
        min_length: Option<u32>,
        /// The most items in an itemset, or in a whole rule.
        max_length: Option<u32>,
        /// Every result holds this item.
        include: BTreeSet<String>,
        /// Which transactions and items count.
        selection: Selection,
        /// What each side of a rule holds.
        sides: Sides,
        /// Which items may be on each side.
        pairing: Pairing,
        /// The most items on the left of a rule.
        max_antecedent: Option<u32>,
        /// The most items on the right of a rule.
        max_consequent: Option<u32>,
        /// Of a rule and its reverse, which differ equally, keep the one that is more confident in the two sets together.
        prune: Option<PruneCompared>,
    }
}

choices! {
    pub enum Compared {
        Rules = "rules",
        Frequent = "frequent",
    }
}

choices! {
    pub enum PruneCompared {
        Mirrored = "mirrored",
        MirroredPairs = "mirrored_pairs",
    }
}

/// A rule or an itemset, counted in two sets of transactions.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Difference {
    #[serde(flatten)]
    pub subject: ComparedItems,
    pub a: SetFigures,
    pub b: SetFigures,
    /// How many standard errors the sets are apart, positive where `a` is higher: in support for an itemset, and in
    /// the log odds ratio for a rule.
    pub z: f64,
    /// Two-sided.
    pub p_value: f64,
    /// Adjusted over all rows, by Benjamini and Hochberg.
    pub p_adjusted: f64,
}

impl Difference {
    fn blank(kind: Kind) -> Self {
        let (subject, [a, b]) = if kind == Kind::Rules {
            let subject = ComparedItems::Rule { antecedent: vec![], consequent: vec![] };
            (subject, [Measures::blank(false); 2].map(SetFigures::Rule))
        } else {
            (
                ComparedItems::Itemset { items: vec![] },
                [0; 2].map(|count| SetFigures::Itemset { count, support: 0.0 }),
            )
        };
        Self { subject, a, b, z: 0.0, p_value: 1.0, p_adjusted: 1.0 }
    }
}

/// Item names, in byte order.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ComparedItems {
    Rule { antecedent: Vec<String>, consequent: Vec<String> },
    Itemset { items: Vec<String> },
}

/// The exact counts and measures in one set.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum SetFigures {
    Rule(Measures),
    Itemset { count: u32, support: f64 },
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ComparisonSummary {
    pub transactions_a: u32,
    pub transactions_b: u32,
    /// The threshold as a count, in the two sets together.
    pub min_count: u32,
    pub defaults: Defaults,
}

impl Analysis for Compare {
    type Answer = Listing<Difference, ComparisonSummary>;

    fn check_for(&self, purpose: Purpose) -> Result<()> {
        if purpose == Purpose::Page || self.min_support.is_some() || self.min_count.is_some() {
            return Ok(());
        }
        let error = Code::InvalidParameter.because("A whole comparison needs `min_support` or `min_count`");
        Err(error.hint("Give a threshold such as `min_support=1%`."))
    }

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Self::Answer> {
        self.check()?;
        let mut query = Query::parse(&self.to_params())?;
        query.kind.get_or_insert(Kind::Rules);
        query.check_for(Purpose::Page)?;
        let mut sets = self.sets(&query, views, work)?;
        let defaults = if query.has_threshold() {
            Defaults::default()
        } else {
            self.defaults(&query, &mut sets, views, work)?
        };
        let query = defaults.complete(&query)?;
        let (plan, Sets { filter, both, rows: sets }) = (sets.plan(&query, views)?, sets);
        let mut run = Run::new(&plan, &both, work)?;

        // Only the smaller set is counted. The other has what is left of the counts in both.
        let smaller = usize::from(sets[1].len() < sets[0].len());
        let index = both.subset(&sets[smaller], work)?.index(work)?;
        let sizes = sets.map(|set| set.len() as u32);
        let found = run.produce(work, |_| Ok(Contraster::new(&index, smaller, sizes, work)));
        let mut found = found.and_then(|parts| Contrasted::join(parts, work)).map_err(too_many)?;

        let p_values = Buffer::collect(work.account(), found.all_z().map(two_sided_p))?;
        let adjustment = Adjustment::of_all(Correction::BenjaminiHochberg, p_values, work)?;
        found.keep(query.top.map_or(usize::MAX, |top| top as usize));
        let summary = ComparisonSummary {
            transactions_a: sizes[0],
            transactions_b: sizes[1],
            min_count: run.min_count,
            defaults,
        };
        Ok(Listing::new(summary, Difference::blank(plan.kind), found.len(), move |position| {
            let ([left, right], counts, z) = found.get(position);
            let figures = |counts: Contingency| match right {
                [] => SetFigures::Itemset { count: counts.count, support: Measure::Support.of(counts) },
                _ => SetFigures::Rule(counts.into()),
            };
            let ([a, b], antecedent) = (counts.map(figures), filter.names_of(left));
            let subject = match right {
                [] => ComparedItems::Itemset { items: antecedent },
                _ => ComparedItems::Rule { antecedent, consequent: filter.names_of(right) },
            };
            Difference {
                subject,
                a,
                b,
                z,
                p_value: two_sided_p(z),
                p_adjusted: adjustment.adjusted(two_sided_p(z)),
            }
        }))
    }
}

/// The two sets of transactions.
struct Sets {
    /// What chooses `both`.
    filter: Filter,
    both: Arc<View>,
    /// The rows of each set in `both`.
    rows: [Buffer<u32>; 2],
}

impl Sets {
    /// The search for candidates.
    fn plan(&self, query: &Query, views: &Arc<Views>) -> Result<Plan> {
        Plan::filtered(views, query, self.filter.clone())
    }
}

impl Compare {
    fn sets(&self, query: &Query, views: &Views, work: &Work) -> Result<Sets> {
        let chosen = views.filter(&query.selection, query.sides.target.as_deref())?;
        let contrast = Contrast::new(&chosen, &self.a, &self.b)?;
        let both = views.view(&contrast.both, work)?;
        Ok(Sets { rows: contrast.rows(&both, work)?, both, filter: contrast.both })
    }
}

fn too_many(error: Error) -> Error {
    if !matches!(error.code(), Code::TooLarge | Code::TooManyResults) {
        return error;
    }
    Code::TooManyResults
        .because("There are too many results to compare")
        .hint("Raise the threshold, or narrow the search with `max_length` or `max_transaction_length`.")
        .with("suggested_min_count", ())
}
