//! How surprising a rule must be, given all the others that could have been found.
//!
//! This is Bonferroni's correction, with weights. Rules about frequent items matter more and are
//! more likely to show again, so those whose rarest item is the r-th most frequent share a part
//! of the allowed error that falls as 1/r.

use super::evidence::LEAST_COUNT;
use crate::analysis::cooccurrences::Cooccurrences;
use crate::dataset::Item;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

/// The chance of finding any rule of one length in data that has none.
const FALSE_ALARMS: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct Significance {
    pub p_value: f64,
    /// About half of what that p takes under a normal law: a cheap bar to try first.
    pub least_z_squared: f64,
}

pub struct SignificanceLevels<'a> {
    counts: &'a [u32],
    /// The items that the request fixes, which are no choice of the search.
    named: &'a [Item],
    /// The counts of the items that are frequent enough for a rule, in descending order.
    ranked: Buffer<u32>,
    /// The sum of 1/r over those items.
    weights: f64,
}

impl<'a> SignificanceLevels<'a> {
    pub fn new(baskets: &'a Cooccurrences, named: &'a [Item]) -> Result<Self> {
        let eligible = baskets.counts.iter().copied().filter(|&count| count >= LEAST_COUNT);
        let mut ranked = Buffer::collect(baskets.work.account(), eligible)?;
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let weights = (1..=ranked.len()).map(|rank| (rank as f64).recip()).sum();
        Ok(Self { counts: &baskets.counts, named, ranked, weights })
    }

    /// The level for the rules of `items`.
    pub fn of(&self, items: &[Item]) -> Significance {
        let chosen = items.iter().filter(|item| !self.named.contains(item));
        let rarest = chosen.map(|&item| self.counts[item as usize]).min();
        let itemsets = rarest.map_or(1.0, |rarest| self.rivals(rarest, items.len() - self.named.len()));
        // The two directions of a pair are one test.
        Significance::among(itemsets * if items.len() == 2 { 1.0 } else { items.len() as f64 })
    }

    /// The level for pairs whose rarer item has this count, when the request names no items.
    pub fn of_pairs(&self, rarest: u32) -> Significance {
        Significance::among(self.rivals(rarest, 2))
    }

    /// What the error is divided by, for a choice of `chosen` items whose rarest has this count.
    fn rivals(&self, rarest: u32, chosen: usize) -> f64 {
        let rank = self.ranked.partition_point(|&count| count >= rarest);
        let others: f64 = (1..chosen).map(|index| rank.saturating_sub(index) as f64 / index as f64).product();
        others * rank as f64 * self.weights
    }
}

impl Significance {
    fn among(rules: f64) -> Self {
        let p_value = FALSE_ALARMS / rules.max(1.0);
        Self { p_value, least_z_squared: -p_value.ln() - 2.0 }
    }
}
