//! The itemsets that are worth testing.

use super::evidence::{Comparison, Judge, LEAST_COUNT};
use super::focus::{Focus, sorted};
use super::level::SignificanceLevels;
use crate::analysis::best::Best;
use crate::analysis::cooccurrences::{Cooccurrences, Partners};
use crate::dataset::Item;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

/// The pairs that an item puts forward. It can be in only two, but its best partners may be taken.
const PAIRS_PER_ITEM: usize = 8;
const TRIPLES_PER_PAIR: usize = 3;

pub struct Candidate {
    /// In ascending order.
    pub items: Vec<Item>,
    pub count: u32,
    /// No rule of these items exceeds its expected count by more.
    pub promise: f32,
}

/// The best pairs of every item with a more frequent one, among those that are striking.
pub fn pairs(
    baskets: &Cooccurrences,
    focus: &Focus,
    judge: &Judge,
    levels: &SignificanceLevels,
) -> Result<impl Iterator<Item = Candidate> + use<>> {
    let (counts, pool) = (&*baskets.counts, baskets.total());
    let runs = baskets.each_item(LEAST_COUNT, |item, tally, found| {
        let antecedent = counts[item as usize];
        let (mut best, level) = (Best::new(PAIRS_PER_ITEM), levels.of_pairs(antecedent));
        for partner in tally.partners().filter(|&partner| tally.together(partner) >= LEAST_COUNT) {
            let (count, consequent) = (tally.together(partner), counts[partner as usize]);
            let expected = f64::from(antecedent) * f64::from(consequent) / f64::from(pool);
            let mut pair = Comparison { count, antecedent, pool, expected };
            // Each test is dearer than the last, and allowing for size only lowers the gain.
            if (consequent, partner) <= (antecedent, item)
                || (pair.gain() as f32) < best.floor()
                || !pair.may_strike(level)
                || !focus.allows_pair(item, partner)
            {
                continue;
            }
            let rate = judge.rate_by_size(&tally.sizes, &[item], &[partner]).unwrap_or(0.0);
            pair.expected = expected.max(rate * f64::from(antecedent));
            if pair.gain() as f32 >= best.floor() && pair.is_striking(level) {
                best.offer(partner, pair.gain() as f32);
            }
        }
        found.extend(best.finish().map(|(partner, gain)| ([item, partner], tally.together(partner), gain)))
    })?;
    let drain = |mut run: Buffer<_>| std::iter::from_fn(move || run.pop());
    Ok(runs.into_iter().flat_map(drain).map(|(pair, count, promise)| Candidate {
        items: sorted(&pair),
        count,
        promise,
    }))
}

/// `given` itself, and `given` with each of its partners.
pub fn around<'a>(given: &'a [Item], tally: &'a mut Partners) -> Result<impl Iterator<Item = Candidate>> {
    tally.count(given)?;
    let tally = &*tally;
    let partners =
        tally.partners().filter(|&item| tally.together(item) >= LEAST_COUNT && !given[1..].contains(&item));
    Ok(partners.map(|item| {
        let count = tally.together(item);
        Candidate { items: sorted(given.iter().chain([&item])), count, promise: count as f32 }
    }))
}

/// The third items that add most to the pair `[a, b]`, before size is allowed for.
pub fn triples([a, b]: [Item; 2], baskets: &Cooccurrences, focus: &Focus) -> Result<Vec<Candidate>> {
    let tally = |given: &[Item]| {
        let mut tally = Partners::new(baskets)?;
        tally.count(given).map(|()| tally)
    };
    let tallies = baskets.work.map([&[a][..], &[b], &[a, b]], tally)?;
    let (with_a, with_b, with_both) = (&tallies[0], &tallies[1], &tallies[2]);
    let mut best = Best::new(TRIPLES_PER_PAIR);
    for c in with_both.partners().filter(|&c| c != a && c != b && with_both.together(c) >= LEAST_COUNT) {
        let items = [a, b, c];
        let alone = items.map(|item| baskets.counts[item as usize] as f32);
        // The count of the other two, for each of the three.
        let others = [with_b.together(c), with_a.together(c), with_a.together(b)].map(|count| count as f32);
        let expected = |consequent: usize| {
            let (x, y) = ((consequent + 1) % 3, (consequent + 2) % 3);
            others[consequent] * (others[y] / alone[x]).max(others[x] / alone[y])
        };
        let allowed = (0..3).filter(|&consequent| focus.allows_consequent(items[consequent]));
        best.offer(c, with_both.together(c) as f32 - allowed.map(expected).fold(f32::INFINITY, f32::min));
    }
    let candidate =
        |(c, promise)| Candidate { items: sorted(&[a, b, c]), count: with_both.together(c), promise };
    Ok(best.finish().map(candidate).collect())
}
