//! Counting results without keeping them.

use super::run::Run;
use crate::query::Kind;
use crate::recording::{Context, ResultSet, Stretch};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_mining::{Group, LengthCounts};
use std::collections::BTreeMap;

/// The number of results of each length.
pub(super) type ByLength = BTreeMap<usize, u128>;

impl Run<'_> {
    /// Counts the results that meet the threshold, whatever `most_frequent` says.
    pub fn count(&mut self, work: &Work) -> Result<ByLength> {
        let lengths = self.plan.lengths;
        let new_sink = |_: &Context| Ok(LengthCounts::new(lengths));
        if self.plan.kind == Kind::Rules && self.plan.admits_every_rule() {
            return self.count_every_rule(work);
        }
        if !self.is_derived() || self.plan.searches_by_value() {
            return LengthCounts::sum(&self.produce(work, new_sink)?);
        }
        // Generators and strong rules are judged by their subsets. A table of those is much the quicker way,
        // while it fits in a part of the memory.
        match self.produce(&work.within(work.account().most() / 4), new_sink) {
            Err(error) if matches!(error.code(), Code::TooLarge | Code::TooManyResults) => {
                LengthCounts::sum(&self.produce_unheld(work, new_sink)?)
            }
            counted => LengthCounts::sum(&counted?),
        }
    }

    /// With no measure to meet, an itemset's length says how many rules it has.
    fn count_every_rule(&self, work: &Work) -> Result<ByLength> {
        let (lengths, mut by_length) = (self.plan.lengths, ByLength::new());
        for subproblem in &self.subproblems {
            let itemsets = self.each_itemset(subproblem, work, || Ok(LengthCounts::new(lengths)))?;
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

    /// About the memory of `held` with every name spelled out, and of sorting it for that.
    pub fn table_bytes(&self, held: &ResultSet, work: &Work) -> Result<usize> {
        // An item is in results about as often as it is in transactions.
        let named = self.plan.filter.names().iter().zip(self.view.counts());
        let (text, occurrences) = named.filter(|(_, count)| **count >= self.min_count).fold(
            (0, 0),
            |(text, all), (name, &count)| {
                (text + name.len() as u64 * u64::from(count), all + u64::from(count))
            },
        );
        let item_bytes = 2 * size_of::<u32>() + text.div_ceil(occurrences.max(1)) as usize;
        let row_bytes = if self.plan.kind == Kind::Rules { 128 } else { 64 };
        let by_length = self.count_held(held, work)?;
        Ok(by_length.iter().map(|(length, &rows)| rows as usize * (row_bytes + length * item_bytes)).sum())
    }
}
