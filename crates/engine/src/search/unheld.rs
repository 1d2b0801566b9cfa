//! Searches that hold nothing, and judge each itemset alone. A search by value must, since it skips subsets of
//! its results, and a count may, to save memory.

use super::run::{Run, Subproblem};
use crate::query::{Kind, Plan};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::{GoalFilter, Lengths, Search, Sink, UtilitySearch};

impl Run<'_> {
    /// Reports the itemsets of the plan's kind, or those that its rules come from, holding none of them.
    pub(super) fn each_itemset<S: Sink>(
        &self,
        subproblem: &Subproblem,
        work: &Work,
        new_sink: impl Fn() -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        let Plan { kind, lengths, .. } = *self.plan;
        let least = lengths.least.max(if kind == Kind::Rules { 2 } else { 1 });
        let search = Search { lengths: Lengths { least, ..lengths }, ..self.search(subproblem) };
        let needs_judging = kind == Kind::Generator
            || self.plan.searches_by_value() && matches!(kind, Kind::Closed | Kind::Maximal);
        if !needs_judging {
            return self.run_search(search, work, new_sink);
        }
        let index = self.view.index(work)?;
        let filters = self.run_search(search, work, || GoalFilter::new(search, &index, work, new_sink()?))?;
        Ok(filters.into_iter().map(GoalFilter::finish).collect())
    }

    fn run_search<S: Sink>(
        &self,
        search: Search,
        work: &Work,
        new_sink: impl Fn() -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        if !self.plan.searches_by_value() {
            return search.run(work, new_sink);
        }
        let Search { rows, counts, min_count, lengths, required, .. } = search;
        let required = required.map_or(&[][..], |required| required.items);
        let min_value = self.plan.min_value.map(|least| least.0);
        self.view.with_values(work, |values| {
            let values = values.expect("the plan has checked for values");
            UtilitySearch { rows, values, counts, min_value, min_count, lengths, required }
                .run(work, new_sink)
        })
    }
}
