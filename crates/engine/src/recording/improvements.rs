//! The `improvement` of recorded rules.

use crate::dataset::Item;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::{Split, Subsets, improvement_of};

/// The counts of the rules' subsets: a table for each value of a `target` in ascending order, or else just one.
pub struct Improvements(pub(crate) Vec<(Option<Item>, Subsets)>);

impl Improvements {
    pub fn of(&self, items: &[Item], split: Split, rule: Contingency, work: &Work) -> Result<f64> {
        let consequent = items[split.consequent.trailing_zeros() as usize];
        let table = self.0.partition_point(|(target, _)| target.is_some_and(|target| target < consequent));
        improvement_of(&mut &self.0[table].1, items, split, rule, work)
    }
}
