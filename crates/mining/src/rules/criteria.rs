//! Which rules are worth keeping. Each criterion judges a rule by the data alone.

use super::contingency::{Contingency, times};
use super::counts::{SubsetCounts, each_simpler_rule};
use super::decimal::Decimal;
use super::fisher;
use super::split::Split;
use crate::rows::Item;
use basketry_base::error::Result;

/// The highest p-value with which an item of the antecedent counts as significant.
const SIGNIFICANT: f64 = 0.05;

/// How strong a rule must be. The default admits every rule.
#[derive(Clone, Debug, Default)]
pub struct Criteria {
    pub min_confidence: Decimal,
    pub min_lift: Decimal,
    pub min_improvement: Option<Decimal>,
    /// Unadjusted.
    pub max_p_value: Option<f64>,
    pub prune_redundant: bool,
    /// It prunes the redundant rules too.
    pub prune_insignificant: bool,
    /// Rules of up to this many items are pruned if they are mirrored.
    pub longest_mirrored: usize,
}

impl Criteria {
    pub fn admit_all(&self) -> bool {
        self.min_confidence.is_zero() && self.need_only_confidence()
    }

    #[inline]
    pub(super) fn need_only_confidence(&self) -> bool {
        self.min_lift.is_zero() && self.longest_mirrored == 0 && !self.are_costly()
    }

    /// Whether [`Self::admit_costly`] has anything to do.
    #[inline]
    pub(super) fn are_costly(&self) -> bool {
        self.max_p_value.is_some() || self.need_simpler_rules()
    }

    #[inline]
    fn need_simpler_rules(&self) -> bool {
        self.prune_redundant || self.prune_insignificant || self.min_improvement.is_some()
    }

    /// The criteria, other than confidence, that take a few multiplications.
    #[inline]
    pub(super) fn admit_cheap(&self, items: &[Item], split: Split, rule: Contingency) -> bool {
        // The side with the lower count gives the more confident rule. Items are numbered in the order of names.
        let first = |side| Split::side(side, items).min();
        let is_mirrored = items.len() <= self.longest_mirrored
            && (rule.consequent.cmp(&rule.antecedent))
                .then_with(|| first(split.consequent).cmp(&first(split.antecedent(items.len()))))
                .is_lt();
        let (observed, expected) =
            (times(rule.count, rule.transactions), times(rule.antecedent, rule.consequent));
        !is_mirrored
            && (self.min_lift.is_zero() || self.min_lift.is_met_by(observed as u64, expected as u64))
            && self.improves_on(rule, rule.consequent, rule.transactions)
    }

    /// Those that take Fisher's test, or the counts of simpler rules. `step` is called for each of these.
    pub(super) fn admit_costly(
        &self,
        counts: &mut impl SubsetCounts,
        items: &[Item],
        split: Split,
        rule: Contingency,
        mut step: impl FnMut() -> Result<()>,
    ) -> Result<bool> {
        let mut is_better = true;
        if self.need_simpler_rules() {
            each_simpler_rule(counts, items, split, |count, antecedent| {
                let is_redundant = times(count, rule.antecedent) >= times(rule.count, antecedent);
                is_better = !(is_redundant && (self.prune_redundant || self.prune_insignificant))
                    && self.improves_on(rule, count, antecedent);
                step().map(|()| is_better)
            })?;
        }
        Ok(is_better
            && self.max_p_value.is_none_or(|most| fisher::p_value(rule) <= most)
            && (!self.prune_insignificant || is_significant(counts, items, split, rule)?))
    }

    /// Whether `rule` is `min_improvement` more confident than one that holds `count` times of `antecedent`.
    #[inline]
    fn improves_on(&self, rule: Contingency, count: u32, antecedent: u32) -> bool {
        self.min_improvement.as_ref().is_none_or(|least| {
            let gain = times(rule.count, antecedent) - times(count, rule.antecedent);
            gain >= 0 && least.is_met_by(gain as u64, times(rule.antecedent, antecedent) as u64)
        })
    }
}

/// Whether each item of the antecedent goes with the consequent, among the transactions that hold the others.
fn is_significant(
    counts: &mut impl SubsetCounts,
    items: &[Item],
    split: Split,
    rule: Contingency,
) -> Result<bool> {
    let mut untested = split.antecedent(items.len()).count_ones();
    if untested == 1 {
        return Ok(fisher::p_value(rule) <= SIGNIFICANT);
    }
    each_simpler_rule(counts, items, split, |consequent, transactions| {
        let passes = fisher::p_value(Contingency { transactions, consequent, ..rule }) <= SIGNIFICANT;
        untested -= u32::from(passes);
        Ok(passes && untested > 0)
    })?;
    Ok(untested == 0)
}
