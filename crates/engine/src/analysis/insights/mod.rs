//! A short, varied list of rules that chance and basket size do not explain.
//!
//! [`candidates`] proposes itemsets, [`evidence`] tests their rules against what a [`shuffle`]
//! would give, and [`selection`] picks among those that pass, with an eye to [`variety`].

mod candidates;
mod evidence;
mod focus;
mod level;
mod selection;
mod shuffle;
mod variety;

use super::cooccurrences::Cooccurrences;
use super::listing::Listing;
use super::question::Analysis;
use crate::columns::{Measures, Rule, Values};
use crate::dataset::Money;
use crate::page::Note;
use crate::parameters;
use crate::query::{Pairing, Sides};
use crate::view::{Selection, Views};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use evidence::Judge;
use focus::{Focus, sorted};
use schemars::JsonSchema;
use selection::{Finding, MOST, select};
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

parameters! {
    /// Rules that are unlikely to be chance, by how far `count` exceeds `expected_count`.
    pub struct FindInsights {
        /// Every rule holds this item.
        include: BTreeSet<String>,
        /// What each side of a rule holds.
        sides: Sides,
        /// Which items may be on each side.
        pairing: Pairing,
        /// Which transactions and items count.
        selection: Selection,
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct InsightSummary {
    /// Transactions that count.
    pub transactions: u32,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Insight {
    #[serde(flatten)]
    pub rule: Rule,
    /// The count that chance would give in baskets of these sizes; for a longer antecedent, the
    /// count that the best rule with one item less predicts.
    pub expected_count: f64,
}

impl Analysis for FindInsights {
    type Answer = Listing<Insight, InsightSummary>;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Self::Answer> {
        let filter = views.filter(&self.selection, self.sides.target.as_deref())?;
        let focus = Focus::new(&filter, &self.include, &self.sides, self.pairing.limits(&filter, work)?)?;
        let view = views.view(&filter, work)?;
        let baskets = Cooccurrences::new(&view, work)?;
        let mut judge = Judge::new(&baskets, !filter.fields().is_empty())?;
        let findings = select(&baskets, filter.fields(), &focus, &mut judge)?;

        let transactions = view.rows().len() as u32;
        let mut outsized = baskets.outsized_counter();
        let value_index = view.value_index(work)?;
        let mut appraiser = value_index.as_ref().map(|index| index.appraiser(work));
        let describe = |Finding { antecedent, consequent, comparison }: &Finding| {
            // Outsized baskets are no evidence either way, so they add alike to both counts.
            let set_aside = outsized(&sorted(antecedent.iter().chain(consequent)))?;
            let counts = Contingency {
                transactions,
                count: comparison.count + set_aside,
                antecedent: comparison.antecedent + outsized(antecedent)?,
                consequent: judge.count(consequent)? + outsized(consequent)?,
            };
            let values = |totals: &[i64]| Values {
                whole: Money(totals.iter().sum()),
                consequent: Money(totals[antecedent.len()..].iter().sum()),
            };
            let totals =
                appraiser.as_mut().map(|appraiser| appraiser.totals(&[&antecedent[..], consequent].concat()));
            let measures = Measures { values: totals.transpose()?.map(values), ..counts.into() };
            let rule = Rule {
                antecedent: filter.names_of(antecedent),
                consequent: filter.names_of(consequent),
                measures,
            };
            Ok(Insight { rule, expected_count: comparison.expected + f64::from(set_aside) })
        };
        let insights: Vec<_> = findings.iter().map(describe).collect::<Result<_>>()?;
        let summary = InsightSummary { transactions, notes: notes(&baskets, findings.len()) };
        let measures = Measures::blank(value_index.is_some());
        let blank =
            Insight { rule: Rule { antecedent: vec![], consequent: vec![], measures }, expected_count: 0.0 };
        Ok(Listing::new(summary, blank, insights.len(), move |position| insights[position].clone()))
    }
}

fn notes(baskets: &Cooccurrences, found: usize) -> Vec<Note> {
    let mut notes = Vec::new();
    if found == 0 {
        let message = "No rule stands out from chance here. More transactions or fewer filters may give some; \
                       `rules` lists what goes together without testing it.";
        notes.push(Note::new("no_results", message));
    }
    if found == MOST {
        let message = format!("The list ends at {MOST} rules. Use `include` to see more about an item.");
        notes.push(Note::new("best_only", message));
    }
    let outsized = baskets.view.rows().len() - baskets.total() as usize;
    if outsized > 0 {
        let limit = baskets.sizes.limit;
        let message = format!(
            "Transactions of more than {limit} items are counted, but not taken as evidence: {outsized} of them."
        );
        notes.push(Note::new("outsized_transactions", message));
    }
    notes
}
