//! Which products a rule may set against which, in terms of their levels.

use crate::dataset::{Item, Level, Product, Rows};
use crate::parameters;
use crate::view::Filter;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::SideLimits;
use std::collections::BTreeSet;

parameters! {
    /// Which items may be on each side of a rule. An item has every value that any of its products has.
    pub struct Pairing {
        /// Only rules whose two sides share no value of this level, such as a department.
        across: Option<String>,
        /// Every item on the left is one of these: an item, or `LEVEL=VALUE`.
        antecedent_in: BTreeSet<String>,
        /// Every item on the right is one of these: an item, or `LEVEL=VALUE`.
        consequent_in: BTreeSet<String>,
    }
}

impl Pairing {
    /// Refuses names that the dataset lacks, without the work of [`Self::limits`].
    pub(crate) fn check_names(&self, filter: &Filter) -> Result<()> {
        self.across.iter().try_for_each(|level| filter.level_named(level, "across").map(drop))?;
        self.sides().into_iter().try_for_each(|(param, names)| groups(names, param, filter).map(drop))
    }

    /// None if it allows every rule.
    pub(crate) fn limits(&self, filter: &Filter, work: &Work) -> Result<Option<SideLimits>> {
        if *self == Self::default() {
            return Ok(None);
        }
        let listed = |(param, names): (_, &BTreeSet<String>)| {
            (!names.is_empty()).then(|| members(&groups(names, param, filter)?, filter, work)).transpose()
        };
        let [antecedent, consequent] = self.sides().map(listed);
        let across = |level: &String| {
            values_of_items(&filter.levels()[filter.level_named(level, "across")?], filter, work)
        };
        let groups = self.across.as_ref().map(across).transpose()?;
        Ok(Some(SideLimits { antecedent: antecedent?, consequent: consequent?, groups }))
    }

    fn sides(&self) -> [(&'static str, &BTreeSet<String>); 2] {
        [("antecedent_in", &self.antecedent_in), ("consequent_in", &self.consequent_in)]
    }
}

fn groups(names: &BTreeSet<String>, param: &str, filter: &Filter) -> Result<BTreeSet<(usize, Item)>> {
    names.iter().map(|name| filter.group(name, param)).collect()
}

/// Each product that has an item at the level that is mined, with that item.
fn products(filter: &Filter) -> impl Iterator<Item = (Product, Item)> {
    let all =
        (0..filter.dataset().names.len() as Product).map(|product| (product, filter.level().of(product)));
    all.filter(|&(_, item)| item != Level::NO_VALUE)
}

/// For each item, whether one of its products is in one of `groups`.
fn members(groups: &BTreeSet<(usize, Item)>, filter: &Filter, work: &Work) -> Result<Buffer<bool>> {
    let mut is_member = Buffer::filled(work.account(), false, filter.names().len())?;
    for (product, item) in products(filter) {
        is_member[item as usize] |=
            filter.levels().iter().enumerate().any(|(at, level)| groups.contains(&(at, level.of(product))));
    }
    Ok(is_member)
}

/// For each item, the distinct values that its products have at `level`.
fn values_of_items(level: &Level, filter: &Filter, work: &Work) -> Result<Rows> {
    let pairs = products(filter).map(|(product, item)| (item, level.of(product)));
    let mut pairs = Buffer::collect(work.account(), pairs.filter(|&(_, value)| value != Level::NO_VALUE))?;
    work.sort(&mut pairs, Ord::cmp)?;
    let (mut distinct, mut rows) =
        (pairs.chunk_by(|a, b| a == b).map(|same| same[0]).peekable(), Rows::new(work.account())?);
    for item in 0..filter.names().len() as Item {
        rows.push(std::iter::from_fn(|| distinct.next_if(|pair| pair.0 == item)).map(|(_, value)| value))?;
    }
    Ok(rows)
}
