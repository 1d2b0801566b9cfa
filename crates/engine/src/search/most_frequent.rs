//! `most_frequent`: finding the top K results without knowing their threshold.
//!
//! The search raises its own floor, which is enough to be right. To be quick it must also start near
//! the end, so the threshold is first estimated on a sample.

use super::run::Run;
use crate::query::Kind;
use crate::recording::{Context, Cutoff, CutoffSink, Recorder, ResultSet};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::Tier;

struct Round {
    held: ResultSet,
    /// How many itemsets the results came from.
    used: usize,
    /// Whether the threshold, and not the number of itemsets asked for, ended the search.
    ran_out: bool,
}

impl Run<'_> {
    /// Results among which are the first `wanted` by count.
    pub(super) fn top_k(&self, wanted: usize, work: &Work) -> Result<ResultSet> {
        let estimate = self.estimate(wanted, |sample, work| sample.count(work), work)?;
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
}
