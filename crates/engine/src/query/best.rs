//! `most_frequent`: finding the best results without knowing their threshold.
//!
//! The search raises its own floor, which is enough to be right. To be quick it must also start near
//! the end, so the threshold is first estimated on a sample.

use super::Kind;
use super::cutoff::{Best, Cutoff};
use super::descent::descend;
use super::held::Held;
use super::recording::Recorder;
use super::run::{Context, Run};
use crate::dataset::Rows;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::Tier;
use std::time::Duration;

struct Round {
    held: Held,
    /// How many itemsets the results came from.
    used: usize,
    /// Whether the threshold, and not the number of itemsets asked for, ended the search.
    ran_out: bool,
}

impl Run<'_> {
    /// Results among which are the first `wanted` by count.
    pub fn best(&self, wanted: usize, work: &Work) -> Result<Held> {
        let estimate = self.estimate(wanted, work)?;
        let mut min_count = estimate.unwrap_or(1).max(self.min_count);
        let mut itemsets = match self.plan.kind {
            // It is unknown how many itemsets yield enough strong rules, so the estimate must limit the search.
            Kind::Rules if estimate.is_some() && !self.plan.criteria.admit_all() => 4 * wanted + (1 << 18),
            Kind::Rules => wanted.div_ceil(2),
            Kind::Generator => wanted + wanted / 2,
            _ => wanted,
        };
        loop {
            let Round { held, used, ran_out } = Run { min_count, ..self.clone() }.best_of(itemsets, work)?;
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
    fn best_of(&mut self, itemsets: usize, work: &Work) -> Result<Round> {
        let cutoff = Cutoff::new(itemsets, self.is_derived());
        let find = |strand| {
            let sinks = self.search(strand).run(work, || Ok(cutoff.sink(work)))?;
            Held::new(sinks.into_iter().map(Best::finish).collect())
        };
        let mut found = self.strands.iter().map(find).collect::<Result<Vec<_>>>()?;
        let ran_out = cutoff.floor() == Tier::WORST;
        if self.is_derived() && !ran_out {
            // Only down to the last floor is every subset of an itemset sure to be there.
            found = found.iter().map(|held| held.above(cutoff.floor(), work)).collect::<Result<_>>()?;
        }
        let used = found.iter().map(Held::total).sum();
        let record = |_: &Context| Ok(Recorder::new(work));
        let held = if self.is_derived() {
            Held::new(self.derive(&found, work, record)?)?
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
        let step = (self.rows.len() / 1024).clamp(1, 32);
        match self.estimate_from(step, wanted, work)? {
            None if step > 8 && wanted > 1000 => self.estimate_from(8, wanted, work),
            estimate => Ok(estimate),
        }
    }

    /// The same, from one row in every `step`.
    fn estimate_from(&self, step: usize, wanted: usize, work: &Work) -> Result<Option<u32>> {
        let (all, mut random, mut rows) =
            (self.rows.len(), fastrand::Rng::with_seed(1), Rows::new(work.account())?);
        for first in (0..all).step_by(step) {
            rows.push(self.rows.get(random.usize(first..all.min(first + step))).iter().copied())?;
        }
        let (counts, size) = (rows.counts(self.counts.len(), work)?, rows.len() as f64);
        let context = Context { transactions: rows.len() as u32, adjustment: None };
        let mut sample = Run { rows: &rows, counts: &counts, context, ..self.clone() };

        let patience = Duration::from_nanos(20_000_000 + 200 * (wanted + rows.occurrences()) as u64);
        let mut trial = work.trial(usize::MAX, patience);
        if rows.occurrences() + 8 * wanted < 1 << 18 {
            trial = trial.alone();
        }
        let total = |min_count| {
            sample.min_count = min_count;
            Some(sample.count_all(&trial).ok()?.values().map(|&total| total as f64).sum())
        };
        let required = self.plan.required.iter().map(|&item| counts[item as usize]).min();
        let highest = required.or(counts.iter().copied().max()).unwrap_or(0);
        let lowest = (self.min_count / step as u32).max(if step == 1 { 1 } else { 3 });
        let Some(count) = descend(highest, lowest, 1.2 * wanted as f64, total).map(f64::from) else {
            return Ok(None);
        };
        // The counts of dense data rise and fall together, so their sampling errors do not cancel.
        let share = count / size;
        let error = if step == 1 { 0.0 } else { 1.0 + 2.0 * (count * (1.0 - share) * share.sqrt()).sqrt() };
        Ok(Some(((count - error) / size * all as f64) as u32))
    }
}
