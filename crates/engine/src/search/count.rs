//! Counting results without keeping them.

use super::derive::Supply;
use super::run::Run;
use crate::query::Kind;
use crate::recording::{ResultSet, Stretch};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_mining::{GeneratorSink, Group, LengthCounts, Search};
use std::collections::BTreeMap;

/// The number of results of each length.
type ByLength = BTreeMap<usize, u128>;

impl Run<'_> {
    /// Counts the results that meet the threshold, whatever `most_frequent` says.
    pub fn count(&mut self, work: &Work) -> Result<ByLength> {
        let lengths = self.plan.lengths;
        if self.plan.kind == Kind::Rules && self.plan.criteria.admit_all() {
            return self.count_every_rule(work);
        }
        if !self.is_derived() {
            return LengthCounts::sum(&self.produce(work, |_| Ok(LengthCounts::new(lengths)))?);
        }
        // Generators and strong rules are judged by their subsets. A table of those is much the quicker way,
        // while it fits in a part of the memory.
        match self.produce(&work.within(work.account().most() / 4), |_| Ok(LengthCounts::new(lengths))) {
            Err(error) if matches!(error.code(), Code::TooLarge | Code::TooManyResults) => self.recount(work),
            counted => LengthCounts::sum(&counted?),
        }
    }

    /// Judges each itemset as it is found, by counting its subsets in the index.
    fn recount(&mut self, work: &Work) -> Result<ByLength> {
        let lengths = self.plan.lengths;
        if self.plan.kind == Kind::Rules {
            return LengthCounts::sum(
                &self.rules(Supply::Recounted, work, |_| Ok(LengthCounts::new(lengths)))?,
            );
        }
        let index = self.view.index(work)?;
        let new_sink = || Ok(GeneratorSink::new(&index, work, LengthCounts::new(lengths)));
        let sinks = Search { lengths, ..self.search(&self.subproblems[0]) }.run(work, new_sink)?;
        LengthCounts::sum(&Vec::from_iter(sinks.into_iter().map(GeneratorSink::finish)))
    }

    /// With no measure to meet, an itemset's length says how many rules it has.
    fn count_every_rule(&self, work: &Work) -> Result<ByLength> {
        let (lengths, mut by_length) = (self.plan.lengths, ByLength::new());
        for subproblem in &self.subproblems {
            let itemsets =
                Search { lengths, ..self.search(subproblem) }.run(work, || Ok(LengthCounts::new(lengths)))?;
            for (length, itemsets) in LengthCounts::sum(&itemsets)? {
                let sum = by_length.entry(length).or_default();
                let rules = subproblem.shape.rules_of(length).and_then(|rules| rules.checked_mul(itemsets));
                *sum = rules.and_then(|rules| sum.checked_add(rules)).ok_or_else(LengthCounts::overflow)?;
            }
        }
        by_length.retain(|_, rules| *rules > 0);
        Ok(by_length)
    }

    pub fn count_held(&self, held: &ResultSet, work: &Work) -> Result<ByLength> {
        let count = |counts: &mut LengthCounts, stretch: Stretch| match self.plan.kind {
            Kind::Rules => stretch.replay(counts),
            // A held group may have fewer lengths than the search had.
            _ => stretch.replay_itemsets(&mut |mut group: Group| {
                group.lengths.range().for_each(|length| counts.add(length, group.of_length(length).size()));
                Ok(())
            }),
        };
        LengthCounts::sum(&held.share(work, || Ok(LengthCounts::new(self.plan.lengths)), count)?)
    }
}
