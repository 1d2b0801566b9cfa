//! Fisher's exact test.

use super::contingency::Contingency;
use std::f64::consts::{E, TAU};

/// The chance that independent sides with these counts would meet at least `count` times.
pub fn p_value(rule: Contingency) -> f64 {
    let [both, only_a, only_c, neither] = rule.cells();
    if both.min(neither) == 0 {
        1.0
    } else if rule.excess() > 0 {
        tail([both, neither], [only_a, only_c])
    } else {
        // Most of the mass lies above, so sum what lies below: that is the shorter sum.
        1.0 - tail([only_a + 1, only_c + 1], [both - 1, neither - 1])
    }
}

/// The chance of a 2×2 table with these diagonals, or of one with the same margins whose `growing`
/// diagonal is larger still. That diagonal is above its expectation, so the terms soon fall.
fn tail(growing: [u32; 2], shrinking: [u32; 2]) -> f64 {
    // In one order, so that a rule and its reverse get the very same float.
    let ordered = |[x, y]: [u32; 2]| (x.min(y), x.max(y));
    let ((a, d), (b, c)) = (ordered(growing), ordered(shrinking));
    let first = probability(a, b, c, d);
    let (mut term, mut sum) = (first, first);
    for step in 0..b {
        term *=
            f64::from(b - step) * f64::from(c - step) / (f64::from(a + step + 1) * f64::from(d + step + 1));
        if term <= sum * 1e-15 {
            break;
        }
        sum += term;
    }
    sum
}

/// The hypergeometric probability of the table with rows `a b` and `c d`.
///
/// Logarithms of factorials are huge and nearly cancel, which costs seven digits at ten million
/// transactions. Here Stirling's leading terms are cancelled by algebra, leaving each cell's
/// distance from its expectation.
fn probability(a: u32, b: u32, c: u32, d: u32) -> f64 {
    let (top, bottom, left, right) = (a + b, c + d, a + c, b + d);
    let excess = (u64::from(a) * u64::from(d)).wrapping_sub(u64::from(b) * u64::from(c)) as i64 as f64;
    let cells = [
        (a, top, left, excess),
        (b, top, right, -excess),
        (c, bottom, left, -excess),
        (d, bottom, right, excess),
    ];
    let mut scale = [top, bottom, left, right].map(stirling).iter().product::<f64>() / stirling(top + bottom);
    let mut deviance = 0.0;
    for (cell, row, column, excess) in cells.into_iter().filter(|(cell, ..)| *cell > 0) {
        deviance += f64::from(cell) * (excess / (f64::from(row) * f64::from(column))).ln_1p();
        scale /= stirling(cell);
    }
    scale * (-deviance).exp()
}

/// k! / (k/e)^k.
fn stirling(k: u32) -> f64 {
    const SERIES: [f64; 6] =
        [163_879.0 / 209_018_880.0, -571.0 / 2_488_320.0, -139.0 / 51_840.0, 1.0 / 288.0, 1.0 / 12.0, 1.0];
    let inverse = f64::from(k).recip();
    if k < 16 {
        return (1..=k).map(|factor| f64::from(factor) * E * inverse).product();
    }
    (TAU * f64::from(k)).sqrt() * SERIES.iter().fold(0.0, |sum, coefficient| sum * inverse + coefficient)
}
