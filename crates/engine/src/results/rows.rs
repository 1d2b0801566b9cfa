//! Results one at a time, with their names.

use super::mined::Results;
use crate::columns::{Itemset, Measures, Rule};
use crate::query::Sort;
use crate::recording::{Sources, Window};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::measures::Measure;
use std::ops::Range;
use std::sync::Arc;

/// Some results in one order. They are sorted a window at a time, so reading the first few costs little.
/// An itemset comes as a rule with no consequent.
pub struct SortedRows {
    results: Arc<Results>,
    sort: Sort,
    positions: Range<usize>,
    sources: Sources,
    window: Option<Window>,
    work: Work,
}

impl SortedRows {
    pub fn new(
        results: Arc<Results>,
        sort: Sort,
        positions: Range<usize>,
        all_measures: bool,
        work: Work,
    ) -> Result<Self> {
        let sources = results.sources(results.plan.extras(all_measures, sort)?, &work)?;
        Ok(Self { results, sort, positions, sources, window: None, work })
    }

    fn row(&mut self, position: usize) -> Result<Rule> {
        let Self { results, work, .. } = self;
        let window = match self.window.take().filter(|window| window.range().contains(&position)) {
            Some(window) => window,
            // Each window costs a scan of all results, so they grow.
            None => results.window_from(self.sort, position, (8 * position).max(1 << 10), work)?,
        };
        let (items, count, split) = self.window.insert(window).get(position);
        let (antecedent, consequent) = items.split_at(items.len() - split.consequent.count_ones() as usize);
        let mut measurer = self.sources.measurer(work);
        let measures = if consequent.is_empty() {
            measurer.itemset(items, count, None)
        } else {
            measurer.rule(items, count, split)
        }?;
        let filter = results.filter();
        Ok(Rule {
            antecedent: filter.names_of(antecedent),
            consequent: filter.names_of(consequent),
            measures,
        })
    }

    pub fn itemsets(self) -> impl ExactSizeIterator<Item = Result<Itemset>> {
        let itemset = |Rule { antecedent: items, measures: Measures { counts, values, .. }, .. }| Itemset {
            items,
            count: counts.count,
            support: Measure::Support.of(counts),
            value: values.map(|values| values.whole),
        };
        self.map(move |row| row.map(itemset))
    }
}

impl Iterator for SortedRows {
    type Item = Result<Rule>;

    fn next(&mut self) -> Option<Result<Rule>> {
        self.positions.next().map(|position| self.row(position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl ExactSizeIterator for SortedRows {}
