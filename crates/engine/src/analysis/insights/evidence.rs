//! Whether a rule is more than chance, basket size and its own shorter rules explain.

use super::focus::sorted;
use super::level::Significance;
use super::shuffle::{Shuffle, chance, odds};
use crate::analysis::cooccurrences::{Cooccurrences, Histogram};
use crate::dataset::Item;
use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::fisher;
use hashbrown::HashMap;

/// A rule is seen at least this often,
pub const LEAST_COUNT: u32 = 5;
/// and the odds of its consequent are at least this many times those expected. In large data, far
/// less would be significant, and of no use.
const LEAST_ODDS_RATIO: f64 = 1.3;

/// A rule, set against a shorter one: the same with one item less in its antecedent.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub count: u32,
    pub antecedent: u32,
    /// Baskets that hold the shorter antecedent.
    pub pool: u32,
    /// The count if that one item made no difference.
    pub expected: f64,
}

impl Comparison {
    pub fn gain(&self) -> f64 {
        f64::from(self.count) - self.expected
    }

    fn rate(&self) -> f64 {
        self.expected / f64::from(self.antecedent)
    }

    /// The cheap part of [`Self::is_striking`].
    #[inline]
    pub fn may_strike(&self, level: Significance) -> bool {
        let (rate, drawn) = (self.rate(), f64::from(self.antecedent) / f64::from(self.pool));
        let variance = self.expected * (1.0 - rate) * (1.0 - drawn);
        self.count >= LEAST_COUNT
            && self.gain().powi(2) >= level.least_z_squared * variance
            && odds(f64::from(self.count) / f64::from(self.antecedent)) >= LEAST_ODDS_RATIO * odds(rate)
    }

    /// Whether the difference is large, and too rare by chance.
    pub fn is_striking(&self, level: Significance) -> bool {
        let Self { count, antecedent, pool, .. } = *self;
        // Fisher's test, in a pool that holds the consequent at the expected rate.
        let consequent = ((self.rate() * f64::from(pool)).round() as u32).max(count);
        self.may_strike(level)
            && consequent - count <= pool - antecedent
            && fisher::p_value(Contingency { transactions: pool, count, antecedent, consequent })
                <= level.p_value
    }
}

/// Tests rules on the ordinary baskets.
pub struct Judge<'a> {
    baskets: &'a Cooccurrences<'a>,
    /// None for a table, where a short row is a record with gaps and not a smaller basket.
    shuffle: Option<Shuffle>,
    /// The sizes of the baskets that hold each itemset met so far.
    known: HashMap<Vec<Item>, Histogram>,
    memory: Reservation,
}

impl<'a> Judge<'a> {
    pub fn new(baskets: &'a Cooccurrences<'a>, is_table: bool) -> Result<Self> {
        let shuffle = (!is_table).then(|| Shuffle::fit(baskets)).transpose()?;
        Ok(Self { baskets, shuffle, known: HashMap::new(), memory: baskets.work.account().nothing() })
    }

    fn sizes(&mut self, items: &[Item]) -> Result<Histogram> {
        if let Some(sizes) = self.known.get(items) {
            return Ok(*sizes);
        }
        self.memory.grow(4 * size_of::<(Vec<Item>, Histogram)>())?;
        let sizes = self.baskets.holding(items)?;
        self.known.insert(items.to_vec(), sizes);
        Ok(sizes)
    }

    /// The ordinary baskets that hold all of `items`, which are in ascending order.
    pub fn count(&mut self, items: &[Item]) -> Result<u32> {
        match *items {
            [item] => Ok(self.baskets.counts[item as usize]),
            _ => Ok(self.sizes(items)?.iter().sum()),
        }
    }

    /// The share of baskets with these `sizes` and `given` items that size alone would give `wanted`.
    pub fn rate_by_size(&self, sizes: &Histogram, given: &[Item], wanted: &[Item]) -> Option<f64> {
        self.shuffle.as_ref().map(|shuffle| shuffle.rate(sizes, given, wanted))
    }

    /// The comparison that the rule does worst in, if it is striking in all of them.
    pub fn test(
        &mut self,
        antecedent: &[Item],
        consequent: &[Item],
        count: u32,
        level: Significance,
    ) -> Result<Option<Comparison>> {
        let mut hardest: Option<Comparison> = None;
        for &dropped in antecedent {
            let mut comparison = self.compare(antecedent, dropped, consequent, count)?;
            // An item that is sold mostly in big baskets shows only in its own baskets' sizes.
            if let ([_], &[other]) = (antecedent, consequent) {
                let reverse = self.compare(consequent, other, antecedent, count)?;
                comparison.expected = comparison.expected.max(reverse.expected);
            }
            if !comparison.is_striking(level) {
                return Ok(None);
            }
            hardest = hardest.filter(|hardest| hardest.expected >= comparison.expected).or(Some(comparison));
        }
        Ok(hardest)
    }

    fn compare(
        &mut self,
        antecedent: &[Item],
        dropped: Item,
        consequent: &[Item],
        count: u32,
    ) -> Result<Comparison> {
        let shorter: Vec<Item> = antecedent.iter().copied().filter(|&item| item != dropped).collect();
        let shorter_rule = sorted(shorter.iter().chain(consequent));
        let (sizes, pool_sizes) = (self.sizes(antecedent)?, self.sizes(&shorter)?);
        let (held, pool): (u32, u32) = (sizes.iter().sum(), pool_sizes.iter().sum());
        let confidence = f64::from(self.count(&shorter_rule)?) / f64::from(pool);
        // Baskets with one more given item are bigger, which raises the odds of anything. Size is
        // never allowed to lower them, so that a finding is also above plain independence.
        let by_size = self.rate_by_size(&sizes, antecedent, consequent).zip(self.rate_by_size(
            &pool_sizes,
            &shorter,
            consequent,
        ));
        let rate = match by_size {
            Some((with, without)) if with > without => chance(odds(confidence) * odds(with) / odds(without)),
            _ => confidence,
        };
        Ok(Comparison { count, antecedent: held, pool, expected: rate * f64::from(held) })
    }
}
