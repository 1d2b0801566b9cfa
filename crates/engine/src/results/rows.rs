//! Results one at a time, with their names.

use super::mined::Results;
use crate::columns::{Itemset, Measures, Rule};
use crate::query::{Kind, Sort};
use crate::recording::Window;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::measures::Measure;
use std::ops::Range;
use std::sync::Arc;

/// Some results in one order. They are sorted a window at a time, so reading the first few costs little.
/// An itemset comes as a rule with no consequent.
pub struct SortedRows {
    results: Arc<Results>,
    sort: Sort,
    positions: Range<usize>,
    has_all_measures: bool,
    window: Option<Window>,
    work: Work,
}

impl SortedRows {
    pub fn new(
        results: Arc<Results>,
        sort: Sort,
        positions: Range<usize>,
        has_all_measures: bool,
        work: Work,
    ) -> Self {
        Self { results, sort, positions, has_all_measures, window: None, work }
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
        let measures = if results.kind() == Kind::Rules {
            let improvements = self.has_all_measures.then(|| results.improvements(work)).transpose()?;
            results.context().measures((items, count, split), improvements, work)?
        } else {
            Measures::from(Contingency::of_itemset(count, results.context().transactions))
        };
        let filter = results.filter();
        Ok(Rule {
            antecedent: filter.names_of(antecedent),
            consequent: filter.names_of(consequent),
            measures,
        })
    }

    pub fn itemsets(self) -> impl ExactSizeIterator<Item = Result<Itemset>> {
        let itemset = |Rule { antecedent: items, measures: Measures { counts, .. }, .. }| Itemset {
            items,
            count: counts.count,
            support: Measure::Support.of(counts),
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
