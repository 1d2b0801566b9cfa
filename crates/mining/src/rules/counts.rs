//! Where a rule gets the counts of its sides from.

use super::contingency::{Contingency, times};
use super::measures::improvement;
use super::split::{Split, bits};
use crate::index::ItemIndex;
use crate::intersection::Intersection;
use crate::rows::Item;
use basketry_base::budget::Work;
use basketry_base::error::Result;

/// Counts subsets of an itemset. A table finds them by a key, which is the sum of their items' keys.
pub trait SubsetCounts: Send {
    /// The count of the items at the positions in `part`, which is not empty and has this `key`.
    fn count(&mut self, items: &[Item], part: u32, key: u64) -> Result<u32>;

    fn item_key(&self, _: Item) -> u64 {
        0
    }

    #[inline(always)]
    fn key(&self, items: &[Item]) -> u64 {
        items.iter().fold(0, |key, &item| key.wrapping_add(self.item_key(item)))
    }

    /// Says that a key will soon be looked up, so that the cache misses of several lookups overlap.
    fn prefetch(&self, _key: u64) {}
}

/// Counts each subset in the index when it is asked for, and so needs no table.
pub struct Recounter<'a> {
    rows: Intersection<'a>,
    subset: Vec<Item>,
}

impl<'a> Recounter<'a> {
    pub fn new(index: &'a ItemIndex, work: &'a Work) -> Self {
        Self { rows: index.intersection(work), subset: Vec::new() }
    }
}

impl SubsetCounts for Recounter<'_> {
    fn count(&mut self, items: &[Item], part: u32, _: u64) -> Result<u32> {
        self.subset.clear();
        self.subset.extend(Split::side(part, items));
        self.rows.count(&self.subset)
    }
}

/// For each non-empty proper subset of a rule's antecedent, shows `visit` its count with the consequent and its
/// count without, until that answers false. Subsets one item short come first, as the likeliest to be as confident.
#[inline]
pub(super) fn each_simpler_rule(
    counts: &mut impl SubsetCounts,
    items: &[Item],
    split: Split,
    mut visit: impl FnMut(u32, u32) -> Result<bool>,
) -> Result<()> {
    let antecedent = split.antecedent(items.len());
    let (left_key, right_key) = (key_of(counts, items, antecedent), key_of(counts, items, split.consequent));
    let smaller =
        std::iter::successors(Some(antecedent), |part| part.checked_sub(1).map(|less| less & antecedent));
    let dropped = bits(antecedent).chain(smaller.filter(|part| part.count_ones() > 1));
    for dropped in dropped.filter(|&dropped| dropped != antecedent) {
        let (part, key) = (antecedent ^ dropped, left_key.wrapping_sub(key_of(counts, items, dropped)));
        let with_consequent = counts.count(items, part | split.consequent, key.wrapping_add(right_key))?;
        if !visit(with_consequent, counts.count(items, part, key)?)? {
            break;
        }
    }
    Ok(())
}

#[inline]
fn key_of(counts: &impl SubsetCounts, items: &[Item], part: u32) -> u64 {
    bits(part).fold(0, |key, bit| key.wrapping_add(counts.item_key(items[bit.ilog2() as usize])))
}

/// The [`improvement`] of one rule of `items`.
pub fn improvement_of(
    counts: &mut impl SubsetCounts,
    items: &[Item],
    split: Split,
    rule: Contingency,
    work: &Work,
) -> Result<f64> {
    let (mut best, mut tried) = ((rule.consequent, rule.transactions), 0);
    each_simpler_rule(counts, items, split, |count, antecedent| {
        if times(count, best.1) > times(best.0, antecedent) {
            best = (count, antecedent);
        }
        tried += 1;
        if tried % 4096 == 128 { work.check().map(|()| true) } else { Ok(true) }
    })?;
    Ok(improvement(rule, best.0, best.1))
}
