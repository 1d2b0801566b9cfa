//! Whether a result differs between two sets of transactions. A z is positive where the first is higher.

use super::contingency::{Contingency, times};
use std::f64::consts::SQRT_2;

/// The pooled statistic for two supports, or 0 if all transactions hold the itemset.
pub fn z_of_supports(first: Contingency, second: Contingency) -> f64 {
    let (count, all) = (first.count + second.count, first.transactions + second.transactions);
    let gap = times(first.count, second.transactions) - times(second.count, first.transactions);
    let spread = times(count, all - count) as f64 * times(first.transactions, second.transactions) as f64;
    if gap == 0 { 0.0 } else { gap as f64 / (spread / f64::from(all)).sqrt() }
}

/// Woolf's statistic for two odds ratios, which do not change when a side merely sells more.
pub fn z_of_odds_ratios(first: Contingency, second: Contingency) -> f64 {
    // Half a transaction in each cell keeps an empty one from making the ratio infinite.
    let [first, second] = [first, second].map(|rule| {
        let [both, only_a, only_c, neither] = rule.cells().map(|cell| f64::from(cell) + 0.5);
        // Summed in pairs, so that a rule and its mirror image get the very same float.
        let variance = (both.recip() + neither.recip()) + (only_a.recip() + only_c.recip());
        ((both * neither / (only_a * only_c)).ln(), variance)
    });
    (first.0 - second.0) / (first.1 + second.1).sqrt()
}

/// The chance of a standard normal value at least this far from 0.
pub fn two_sided_p(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}
