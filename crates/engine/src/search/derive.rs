//! From the itemsets that a search finds to the results that were asked for.

use super::run::{Run, Subproblem};
use crate::query::Kind;
use crate::recording::{Context, Receiver, Recorder, ResultSet};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::{
    Adjustment, Criteria, Deriver, PValues, Recounter, RuleSink, SubsetCounts, Subsets,
};
use basketry_mining::{Candidates, Group, Lengths, Sink};
use parking_lot::Mutex;
use std::sync::Arc;

/// Where rules get their itemsets and the counts of their sides from.
#[derive(Clone, Copy)]
enum Supply<'a> {
    /// Each subproblem's itemsets are held, with a table of counts.
    Held(&'a [ResultSet], &'a [Subsets]),
    /// Itemsets come straight from the search, and each side is counted in the index. It is slower, but holds nothing.
    Recounted,
}

impl Run<'_> {
    /// Reports every result that meets the threshold, whatever `most_frequent` says.
    pub fn produce<S: Receiver>(
        &mut self,
        work: &Work,
        new_sink: impl Fn(&Context) -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        if self.plan.searches_by_value() {
            return self.produce_unheld(work, new_sink);
        }
        if !self.is_derived() {
            return self.search(&self.subproblems[0]).run(work, || new_sink(&self.context));
        }
        let finding = work.stage(0.0, 0.3);
        let find =
            |subproblem| ResultSet::new(self.search(subproblem).run(&finding, || Ok(Recorder::new(work)))?);
        let found = self.subproblems.iter().map(find).collect::<Result<Vec<_>>>()?;
        self.derive(&found, &work.stage(0.3, 1.0), new_sink)
    }

    /// The same, holding no itemsets.
    pub(super) fn produce_unheld<S: Receiver>(
        &mut self,
        work: &Work,
        new_sink: impl Fn(&Context) -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        match self.plan.kind {
            Kind::Rules => self.rules(Supply::Recounted, work, new_sink),
            _ => self.each_itemset(&self.subproblems[0], work, || new_sink(&self.context)),
        }
    }

    /// Reports the generators or rules of the itemsets that each subproblem has `found`.
    pub(super) fn derive<S: Receiver>(
        &mut self,
        found: &[ResultSet],
        work: &Work,
        new_sink: impl Fn(&Context) -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        if self.plan.kind == Kind::Generator {
            let mut candidates = Candidates::new(work.account());
            found[0].each_group(work, |group| candidates.push(&group.prefix.items, group.count))?;
            let search = self.search(&self.subproblems[0]);
            return candidates.judge(&search, self.plan.lengths, work, || new_sink(&self.context));
        }
        let subsets = self.count_subsets(found, &work.stage(0.0, 0.2))?;
        self.rules(Supply::Held(found, &subsets), &work.stage(0.2, 1.0), new_sink)
    }

    /// An adjustment depends on the p-value of every rule, so it takes a pass of its own.
    fn rules<S: RuleSink>(
        &mut self,
        supply: Supply,
        work: &Work,
        new_sink: impl Fn(&Context) -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        let mut criteria = self.plan.criteria.clone();
        if let Some(correction) = self.plan.correction {
            let level = criteria.max_p_value.unwrap_or(1.0);
            let new_sink = || Ok(PValues::new(self.context.transactions, level, work.account()));
            let family = self.rules_meeting(&Criteria::default(), supply, &work.stage(0.0, 0.5), new_sink)?;
            let adjustment = Adjustment::new(correction, family, work)?;
            criteria.max_p_value = Some(adjustment.cutoff());
            self.context.adjustment = Some(Arc::new(adjustment));
        }
        self.rules_meeting(&criteria, supply, work, || new_sink(&self.context))
    }

    fn rules_meeting<S: RuleSink>(
        &self,
        criteria: &Criteria,
        supply: Supply,
        work: &Work,
        new_sink: impl Fn() -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        // Sinks pass from one subproblem to the next, so a target with many values needs no more of them.
        let idle = Mutex::new(Vec::new());
        let sink = || idle.lock().pop().map_or_else(&new_sink, Ok);
        let least = self.plan.lengths.least;
        for (at, subproblem) in self.subproblems.iter().enumerate() {
            let sinks: Result<Vec<S>> = match supply {
                Supply::Held(found, subsets) => {
                    let start = || Ok(self.deriver(&subsets[at], subproblem, criteria, work, sink()?));
                    let derivers = found[at].share(work, start, |deriver, stretch| {
                        stretch.replay_itemsets(&mut |group: Group| {
                            let lengths = Lengths { least: group.lengths.least.max(least), ..group.lengths };
                            Group::new(group.prefix, group.count, lengths)
                                .map_or(Ok(()), |group| deriver.group(group))
                        })
                    })?;
                    derivers.into_iter().map(Deriver::finish).collect()
                }
                Supply::Recounted => {
                    let index = self.view.index(work)?;
                    let start = || {
                        Ok(self.deriver(Recounter::new(&index, work), subproblem, criteria, work, sink()?))
                    };
                    self.each_itemset(subproblem, work, start)?.into_iter().map(Deriver::finish).collect()
                }
            };
            idle.lock().extend(sinks?);
        }
        Ok(idle.into_inner())
    }

    fn deriver<'d, Counts: SubsetCounts, S: RuleSink>(
        &self,
        counts: Counts,
        subproblem: &'d Subproblem,
        criteria: &'d Criteria,
        work: &'d Work,
        sink: S,
    ) -> Deriver<'d, Counts, S> {
        Deriver::new(counts, &subproblem.shape, criteria, self.context.transactions, work, sink)
    }
}
