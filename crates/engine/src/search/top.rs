//! `top`: the first results in any order, found without holding the rest.
//!
//! In most orders a rare rule cannot beat a good common one. So the search starts at a high count and goes down
//! in rounds, until no lower count can reach the last of the rules that it has.

use super::run::Run;
use crate::columns::Extras;
use crate::query::{Bound, Kind, Rank, Sort};
use crate::recording::{self, Recorder, ResultSet, Sources, SubsetSource, Top};
use basketry_base::budget::Work;
use basketry_base::error::Result;

/// Each round meets this many times the itemsets of the one before, so the last is most of the cost.
const GROWTH: usize = 8;

impl Run<'_> {
    /// The results that the plan keeps.
    pub fn hold(&mut self, work: &Work) -> Result<ResultSet> {
        let plan = self.plan;
        match (plan.top, plan.most_frequent) {
            (Some((wanted, sort)), _) => self.top_by(sort, wanted, work),
            // An adjustment depends on every frequent rule.
            (_, Some(wanted)) if plan.correction.is_none() && !plan.searches_by_value() => {
                recording::most_frequent(self.top_k(wanted, work)?, wanted, &self.context, work)
            }
            (_, Some(wanted)) => self.top_by(Sort::BY_COUNT, wanted, work),
            (None, None) => ResultSet::new(self.produce(work, |_| Ok(Recorder::new(work)))?),
        }
    }

    fn top_by(&mut self, sort: Sort, wanted: usize, work: &Work) -> Result<ResultSet> {
        let bound = Bound::new(sort, self.context.transactions, self.least_consequent());
        let (mut top, lowest) = (Top { wanted, sort, bound, last: Rank::LAST }, self.min_count);
        let goes_by_count = self.plan.correction.is_none() && !self.plan.searches_by_value();
        let Some(bound) = bound.filter(|bound| goes_by_count && !bound.favors_lower_counts(lowest)) else {
            return self.top_round(&mut top, work);
        };
        let (mut itemsets, mut min_count) = (4 * wanted + 1000, u32::MAX);
        loop {
            let needed = bound.least_count(lowest, top.last);
            let next = Run { min_count: needed, ..self.clone() }.count_near(itemsets, work)?;
            min_count = next.min(min_count - 1).max(needed);
            let held = Run { min_count, ..self.clone() }.top_round(&mut top, work)?;
            if min_count <= bound.least_count(lowest, top.last) {
                return Ok(held);
            }
            itemsets = itemsets.saturating_mul(GROWTH);
        }
    }

    /// The first of the results that reach this run's count.
    fn top_round(&mut self, top: &mut Top, work: &Work) -> Result<ResultSet> {
        let Extras { all_measures, values } = top.sort.extras();
        let subsets = all_measures.then(|| self.view.index(work).map(SubsetSource::Index)).transpose()?;
        let is_appraised = values && (self.plan.kind == Kind::Rules || !self.plan.searches_by_value());
        let values = is_appraised.then(|| self.view.value_index(work)).transpose()?.flatten();
        let sources = Sources::for_ranking(&self.context, subsets, values);
        let sinks = self.produce(work, |_| Ok(top.sink(sources.measurer(work), work)))?;
        top.finish(sinks, work)
    }

    /// The least count that a consequent can have. More is known of it only when it is one given item.
    fn least_consequent(&self) -> u32 {
        let counts = self.subproblems.iter().map(|subproblem| match subproblem.shape.consequent[..] {
            [item] if subproblem.shape.max_consequent == 1 => self.view.counts()[item as usize],
            _ => 0,
        });
        counts.min().unwrap_or(0)
    }
}
