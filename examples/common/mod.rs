//! Random draws that the generators of example data share.

use fastrand::Rng;

pub fn pick<'a, T>(rng: &mut Rng, choices: &'a [T], weight: impl Fn(&T) -> f64) -> &'a T {
    let mut left = rng.f64() * choices.iter().map(&weight).sum::<f64>();
    let reached = |choice: &&T| {
        left -= weight(choice);
        left < 0.0
    };
    choices.iter().find(reached).unwrap_or(&choices[0])
}

/// A geometric count from 1: many small values and a few large ones.
pub fn count(rng: &mut Rng, mean: f64) -> usize {
    1 + std::iter::repeat_with(|| rng.f64()).take_while(|draw| draw * mean > 1.0).count()
}
