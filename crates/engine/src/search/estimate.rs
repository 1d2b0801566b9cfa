//! Choosing a threshold by how much it would find.

use super::count::ByLength;
use super::run::Run;
use super::threshold_search::search_threshold;
use crate::query::Kind;
use crate::recording::{Cutoff, Gauge};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::LengthCounts;
use std::time::Duration;

type Counter = fn(&mut Run, &Work) -> Result<ByLength>;

impl Run<'_> {
    /// A count above which results are unlikely to be accidents, yet low enough for the niches of a large shop:
    /// half the root of the number of transactions that hold the required items.
    pub fn usual_count(&self, work: &Work) -> Result<u32> {
        let transactions = match self.index.as_ref().filter(|_| !self.plan.required.is_empty()) {
            Some(index) => index.intersection(work).count(&self.plan.required)?,
            None => self.context.transactions,
        };
        Ok(((f64::from(transactions).sqrt() / 2.0).ceil() as u32).max(1))
    }

    /// Exactly the least count from `lowest` up at which the search meets fewer than so many `itemsets`.
    pub fn count_within(&self, itemsets: usize, lowest: u32, work: &Work) -> Result<u32> {
        let cutoff = Cutoff::new(itemsets, false);
        let mut run = Run { min_count: lowest, ..self.clone() };
        for subproblem in &self.subproblems {
            let mut gauges = run.search(subproblem).run(work, || Ok(Gauge::new(&cutoff)))?;
            run.min_count = gauges.iter_mut().map(Gauge::report).fold(run.min_count, u32::max);
        }
        Ok(run.min_count)
    }

    /// About the same from the plan's own threshold, but far quicker where a sample shows it.
    pub(super) fn count_near(&self, itemsets: usize, work: &Work) -> Result<u32> {
        let count: Counter = |sample, work| {
            let mut counts = Vec::new();
            for subproblem in &sample.subproblems {
                counts.extend(
                    sample.search(subproblem).run(work, || Ok(LengthCounts::new(sample.plan.lengths)))?,
                );
            }
            LengthCounts::sum(&counts)
        };
        self.estimate(itemsets, count, work)?
            .map_or_else(|| self.count_within(itemsets, self.min_count, work), Ok)
    }

    /// A threshold that probably gives a little more than `wanted` of what `count` counts, if a sample shows one.
    pub(super) fn estimate(&self, wanted: usize, count: Counter, work: &Work) -> Result<Option<u32>> {
        if self.plan.kind == Kind::Maximal {
            return Ok(None);
        }
        // A threshold that is too low to show in a thin sample may show in a thicker one.
        let step = (self.rows().len() / 1024).clamp(1, 32);
        match self.estimate_from(step, wanted, count, work)? {
            None if step > 8 && wanted > 1000 => self.estimate_from(8, wanted, count, work),
            estimate => Ok(estimate),
        }
    }

    /// The same, from one row in every `step`.
    fn estimate_from(&self, step: usize, wanted: usize, count: Counter, work: &Work) -> Result<Option<u32>> {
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
            Some(count(&mut sample, &trial).ok()?.values().map(|&total| total as f64).sum())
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
