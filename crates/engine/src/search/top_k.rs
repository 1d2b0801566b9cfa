//! `most_frequent`: finding the top K results without knowing their threshold.
//!
//! The search raises its own floor, which is enough to be right. To be quick it must also start near
//! the end, so the threshold is first estimated on a sample.

use super::run::Run;
use super::threshold_search::search_threshold;
use crate::columns::Extras;
use crate::query::{Kind, Sort};
use crate::recording::{
    self, Context, Cutoff, CutoffSink, Ranker, Recorder, ResultSet, Sources, SubsetSource,
};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::Tier;
use std::time::Duration;

struct Round {
    held: ResultSet,
    /// How many itemsets the results came from.
    used: usize,
    /// Whether the threshold, and not the number of itemsets asked for, ended the search.
    ran_out: bool,
}

impl Run<'_> {
    /// The results that the plan keeps, and whether `most_frequent` left any out.
    pub fn hold(&mut self, work: &Work) -> Result<(ResultSet, bool)> {
        let plan = self.plan;
        let found = match (plan.top, plan.most_frequent) {
            (Some((wanted, sort)), _) => self.top_by(sort, wanted, work)?,
            // An adjustment depends on every frequent rule. One more than is wanted shows whether there are more.
            (_, Some(wanted)) if plan.correction.is_none() && !plan.searches_by_value() => {
                self.top_k(wanted + usize::from(plan.is_cut_by_default()), work)?
            }
            (_, Some(wanted)) => self.top_by(Sort::BY_COUNT, wanted, work)?,
            (None, None) => ResultSet::new(self.produce(work, |_| Ok(Recorder::new(work)))?)?,
        };
        let wanted = plan.most_frequent.unwrap_or(usize::MAX);
        let is_cut = found.total() > wanted;
        Ok((recording::most_frequent(found, wanted, &self.context, work)?, is_cut))
    }

    /// The first `wanted` results in any order. It meets every result, but holds few.
    fn top_by(&mut self, sort: Sort, wanted: usize, work: &Work) -> Result<ResultSet> {
        let Extras { all_measures, values } = sort.extras();
        let subsets = all_measures.then(|| self.view.index(work).map(SubsetSource::Index)).transpose()?;
        let is_appraised = values && (self.plan.kind == Kind::Rules || !self.plan.searches_by_value());
        let values = is_appraised.then(|| self.view.value_index(work)).transpose()?.flatten();
        let sources = Sources::for_ranking(&self.context, subsets, values);
        let parts = self.produce(work, |_| Ok(Ranker::top(wanted, sort, sources.measurer(work), work)))?;
        Ranker::finish(parts, wanted, work)
    }

    /// Results among which are the first `wanted` by count.
    fn top_k(&self, wanted: usize, work: &Work) -> Result<ResultSet> {
        let estimate = self.estimate(wanted, work)?;
        let mut min_count = estimate.unwrap_or(1).max(self.min_count);
        let mut itemsets = match self.plan.kind {
            // It is unknown how many itemsets yield enough strong rules, so the estimate must limit the search.
            Kind::Rules if estimate.is_some() && !self.plan.admits_every_rule() => 4 * wanted + (1 << 18),
            Kind::Rules => wanted.div_ceil(2),
            Kind::Generator => wanted + wanted / 2,
            _ => wanted,
        };
        loop {
            let Round { held, used, ran_out } =
                Run { min_count, ..self.clone() }.top_k_round(itemsets, work)?;
            if held.total() >= wanted || (ran_out && min_count == self.min_count) {
                return Ok(held);
            }
            let growth = (1.2 * wanted as f64 / held.total() as f64).clamp(1.5, 16.0);
            if self.is_derived() {
                itemsets = (used.max(wanted / 2 + 1) as f64 * growth) as usize + 1;
            }
            if ran_out {
                min_count = ((f64::from(min_count) / growth) as u32).max(self.min_count);
            }
        }
    }

    /// The results that the best `itemsets` yield.
    fn top_k_round(&mut self, itemsets: usize, work: &Work) -> Result<Round> {
        let cutoff = Cutoff::new(itemsets, self.is_derived());
        let find = |subproblem| {
            let sinks = self.search(subproblem).run(work, || Ok(cutoff.sink(work)))?;
            ResultSet::new(sinks.into_iter().map(CutoffSink::finish).collect())
        };
        let mut found = self.subproblems.iter().map(find).collect::<Result<Vec<_>>>()?;
        let ran_out = cutoff.floor() == Tier::WORST;
        if self.is_derived() && !ran_out {
            // Only down to the last floor is every subset of an itemset sure to be there.
            found = found.iter().map(|held| held.above(cutoff.floor(), work)).collect::<Result<_>>()?;
        }
        let used = found.iter().map(ResultSet::total).sum();
        let record = |_: &Context| Ok(Recorder::new(work));
        let held = if self.is_derived() {
            ResultSet::new(self.derive(&found, work, record)?)?
        } else {
            found.swap_remove(0)
        };
        Ok(Round { held, used, ran_out })
    }

    /// A threshold that probably gives a little more than `wanted` results, if a sample shows one.
    fn estimate(&self, wanted: usize, work: &Work) -> Result<Option<u32>> {
        if self.plan.kind == Kind::Maximal {
            return Ok(None);
        }
        // A threshold that is too low to show in a thin sample may show in a thicker one.
        let step = (self.rows().len() / 1024).clamp(1, 32);
        match self.estimate_from(step, wanted, work)? {
            None if step > 8 && wanted > 1000 => self.estimate_from(8, wanted, work),
            estimate => Ok(estimate),
        }
    }

    /// The same, from one row in every `step`.
    fn estimate_from(&self, step: usize, wanted: usize, work: &Work) -> Result<Option<u32>> {
        let (all, mut random) = (self.rows().len(), fastrand::Rng::with_seed(1));
        let chosen = (0..all).step_by(step).map(|first| random.usize(first..all.min(first + step)) as u32);
        let view = self.view.subset(&Buffer::collect(work.account(), chosen)?, work)?;
        let (rows, counts, size) = (view.rows(), view.counts(), view.rows().len() as f64);
        let mut sample = Run::new(self.plan, &view, work)?;

        let patience = Duration::from_nanos(20_000_000 + 200 * (wanted + rows.occurrences()) as u64);
        let mut trial = work.trial(usize::MAX, patience);
        if rows.occurrences() + 8 * wanted < 1 << 18 {
            trial = trial.alone();
        }
        let total = |min_count| {
            sample.min_count = min_count;
            Some(sample.count(&trial).ok()?.values().map(|&total| total as f64).sum())
        };
        let required = self.plan.required.iter().map(|&item| counts[item as usize]).min();
        let highest = required.or(counts.iter().copied().max()).unwrap_or(0);
        let lowest = (self.min_count / step as u32).max(if step == 1 { 1 } else { 3 });
        let Some(count) = search_threshold(highest, lowest, 1.2 * wanted as f64, total).map(f64::from) else {
            return Ok(None);
        };
        // The counts of dense data rise and fall together, so their sampling errors do not cancel.
        let share = count / size;
        let error = if step == 1 { 0.0 } else { 1.0 + 2.0 * (count * (1.0 - share) * share.sqrt()).sqrt() };
        Ok(Some(((count - error) / size * all as f64) as u32))
    }
}
