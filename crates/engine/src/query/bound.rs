//! The best rank that a rule can reach, when only some of its counts are known.

use super::order::{Rank, Sort, SortKey};
use crate::columns::Amount;
use basketry_mining::Tier;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::measures::Measure;

/// Most measures are at their best when each side is as rare as it can be, which is as rare as the rule.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    sort: Sort,
    measure: Measure,
    transactions: u32,
    /// No consequent has a lower count.
    least_consequent: u32,
}

impl Bound {
    /// None for an order that has no such bound.
    pub fn new(sort: Sort, transactions: u32, least_consequent: u32) -> Option<Self> {
        let measure = match sort.key {
            SortKey::Measure(measure) if measure.favors_rare_sides() => measure,
            // An improvement is a part of the confidence.
            SortKey::Improvement => Measure::Confidence,
            _ => return None,
        };
        (!sort.is_weakest_first()).then_some(Self { sort, measure, transactions, least_consequent })
    }

    fn best(&self, count: u32, antecedent: u32) -> Rank {
        let consequent = count.max(self.least_consequent);
        let best =
            self.measure.of(Contingency { transactions: self.transactions, count, antecedent, consequent });
        // A p-value this small has lost its digits, and may be out of order with its neighbors.
        let best = if best.abs() < 1e-300 { 0.0 } else { best };
        self.sort.of_amount(Amount::Real(best), Tier::new(count, 2))
    }

    /// The highest count of an antecedent with which a rule of `count` may rank as well as `last`.
    pub fn most_antecedent(&self, count: u32, last: Rank) -> u32 {
        let highest = self.transactions - self.least_consequent.saturating_sub(count);
        first_where(count, highest, |antecedent| self.best(count, antecedent) > last)
            .map_or(u32::MAX, |first| first - 1)
    }

    /// Whether a rule can do better for being rarer than `count`, as it can in lift. No count is then too low.
    pub fn favors_lower_counts(&self, count: u32) -> bool {
        count >= self.transactions || self.best(count, count).0 < self.best(count + 1, count + 1).0
    }

    /// The least count from `lowest` up with which a rule may rank as well as `last`.
    pub fn least_count(&self, lowest: u32, last: Rank) -> u32 {
        // With the count, each bound rises to one peak at most, and then falls.
        let peak = (self.transactions / 2).max(self.least_consequent).max(lowest);
        let best_up_to = |count: u32| {
            let key =
                [lowest, peak.min(count), count].map(|count| self.best(count, count).0).into_iter().min();
            Rank(key.unwrap_or(0), Tier::new(count, 2))
        };
        first_where(lowest, self.transactions, |count| best_up_to(count) <= last).unwrap_or(lowest)
    }
}

/// The first number from `low` to `high` that passes a test, which all later ones pass too.
fn first_where(mut low: u32, mut high: u32, passes: impl Fn(u32) -> bool) -> Option<u32> {
    if low > high || !passes(high) {
        return None;
    }
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if passes(middle) { (low, middle) } else { (middle + 1, high) };
    }
    Some(low)
}
