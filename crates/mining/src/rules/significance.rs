//! Adjusting p-values for the number of rules that were tested.

use super::fisher;
use super::split::{RuleSink, Split};
use crate::report::Stack;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Correction {
    Bonferroni,
    Holm,
    BenjaminiHochberg,
}

/// A sink for a whole family of rules. No adjustment lowers a p-value, so only those within the
/// level are kept.
pub struct PValues {
    transactions: u32,
    level: f64,
    family: u64,
    small: Buffer<f64>,
}

impl PValues {
    pub fn new(transactions: u32, level: f64, account: &Account) -> Self {
        Self { transactions, level, family: 0, small: Buffer::new(account) }
    }
}

impl RuleSink for PValues {
    fn rules(&mut self, _: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        self.family += splits.len() as u64;
        let values = splits.iter().map(|split| fisher::p_value(split.contingency(count, self.transactions)));
        self.small.extend(values.filter(|&p| p <= self.level))
    }
}

/// Each distinct p-value that stays within the level, with its adjusted value, in ascending order.
pub struct Adjustment(Buffer<(f64, f64)>);

impl Adjustment {
    pub fn new(method: Correction, parts: Vec<PValues>, work: &Work) -> Result<Self> {
        let family = parts.iter().map(|part| part.family).sum::<u64>() as f64;
        let level = parts.first().map_or(0.0, |part| part.level);
        let mut small = Buffer::new(work.account());
        parts.into_iter().try_for_each(|part| small.extend_from_slice(&part.small))?;
        Self::within(level, method, small, family, work)
    }

    /// The adjustment of a whole family of p-values.
    pub fn of_all(method: Correction, all: Buffer<f64>, work: &Work) -> Result<Self> {
        let family = all.len() as f64;
        Self::within(1.0, method, all, family, work)
    }

    /// `small` has those of `family` p-values that are within `level`.
    fn within(
        level: f64,
        method: Correction,
        mut small: Buffer<f64>,
        family: f64,
        work: &Work,
    ) -> Result<Self> {
        work.sort(&mut small, f64::total_cmp)?;
        let (mut pairs, mut before, mut highest) = (Buffer::new(work.account()), 0.0, 0.0f64);
        for ties in small.chunk_by(|a, b| a == b) {
            let (p, rank) = (ties[0], before + ties.len() as f64);
            highest = highest.max(p * (family - before));
            let adjusted = match method {
                Correction::Bonferroni => p * family,
                Correction::Holm => highest,
                Correction::BenjaminiHochberg => p * family / rank,
            };
            pairs.push((p, adjusted))?;
            before = rank;
        }
        // A smaller p-value never adjusts to a larger one; the other methods rise already.
        pairs.iter_mut().rev().fold(1.0f64, |lowest, (_, adjusted)| {
            *adjusted = lowest.min(*adjusted);
            *adjusted
        });
        pairs.retain(|&(_, adjusted)| adjusted <= level);
        pairs.shrink_to_fit();
        Ok(Self(pairs))
    }

    /// The largest unadjusted p-value that passes, or a negative number if none does.
    pub fn cutoff(&self) -> f64 {
        self.0.last().map_or(-1.0, |&(p, _)| p)
    }

    /// The adjusted value of a p-value that passes.
    pub fn adjusted(&self, p: f64) -> f64 {
        self.0[self.0.partition_point(|&(other, _)| other < p)].1
    }
}
