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

use super::baskets::Baskets;
use super::names;
use crate::dataset::{Dataset, EXCLUDE, Filter, MAX_TRANSACTION_LENGTH, TARGET, WHERE};
use crate::page::{LIMIT, Note, OFFSET, Page, Paging};
use crate::params::{Param, Params};
use crate::rule::{ANTECEDENT, CONSEQUENT, INCLUDE};
use crate::rule::{Measures, Rule};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::measures::Contingency;
use evidence::Judge;
use focus::{Focus, sorted};
use schemars::JsonSchema;
use selection::{Finding, MOST, select};
use serde::Serialize;

const HOW_MANY: Param = Param { about: "Rules on the page; 20 by default.", ..LIMIT };
pub const INSIGHTS_PARAMS: &[Param] =
    &[INCLUDE, ANTECEDENT, CONSEQUENT, WHERE, EXCLUDE, MAX_TRANSACTION_LENGTH, TARGET, HOW_MANY, OFFSET];

/// Rules that are unlikely to be chance, by how far `count` exceeds `expected_count`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Insights {
    #[serde(flatten)]
    pub page: Page<Insight>,
    /// Transactions that count.
    pub transactions: u32,
    pub notes: Vec<Note>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Insight {
    #[serde(flatten)]
    pub rule: Rule,
    /// The count that chance would give in baskets of these sizes; for a longer antecedent, the
    /// count that the best rule with one item less predicts.
    pub expected_count: f64,
}

pub fn insights(dataset: &Dataset, params: &Params, work: &Work) -> Result<Insights> {
    let filter = Filter::new(dataset, params)?;
    let focus = Focus::new(dataset, &filter, params)?;
    let view = filter.apply(work)?;
    let baskets = Baskets::new(&view, work)?;
    let mut judge = Judge::new(&baskets)?;
    let findings = select(&baskets, &focus, &mut judge)?;

    let transactions = view.rows().len() as u32;
    let mut outsized = baskets.outsized_counter();
    let describe = |Finding { antecedent, consequent, comparison }: &Finding| {
        // Outsized baskets are no evidence either way, so they add alike to both counts.
        let set_aside = outsized(&sorted(antecedent.iter().chain(consequent)))?;
        let counts = Contingency {
            transactions,
            count: comparison.count + set_aside,
            antecedent: comparison.antecedent + outsized(antecedent)?,
            consequent: judge.count(consequent)? + outsized(consequent)?,
        };
        let measures = Measures { counts, improvement: None };
        let rule =
            Rule { antecedent: names(dataset, antecedent), consequent: names(dataset, consequent), measures };
        Ok(Insight { rule, expected_count: comparison.expected + f64::from(set_aside) })
    };
    let paging = Paging { limit: params.value(&HOW_MANY).unwrap_or(20), ..Paging::new(params) };
    let data = findings[paging.range(findings.len())].iter().map(describe).collect::<Result<_>>()?;
    Ok(Insights {
        page: paging.page(data, findings.len()),
        transactions,
        notes: notes(&baskets, findings.len()),
    })
}

fn notes(baskets: &Baskets, found: usize) -> Vec<Note> {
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
