//! The items that a request wants in its rules.

use crate::dataset::Item;
use crate::query::Sides;
use crate::view::Filter;
use basketry_base::error::{Code, Result};
use basketry_mining::rules::SideLimits;
use std::collections::BTreeSet;

/// Each item of a rule multiplies the shorter rules that it is tested against.
const MOST_NAMED: usize = 8;

/// All lists are in ascending order.
pub struct Focus {
    /// Every item that a rule must hold, on either side.
    pub named: Vec<Item>,
    antecedent: Vec<Item>,
    consequent: Vec<Item>,
    /// With `target`, the items that a consequent may be.
    pub targets: Option<Vec<Item>>,
    limits: SideLimits,
}

impl Focus {
    pub fn new(
        filter: &Filter,
        include: &BTreeSet<String>,
        sides: &Sides,
        limits: Option<SideLimits>,
    ) -> Result<Self> {
        let (antecedent, consequent) = sides.items(filter)?;
        let named =
            sorted(filter.kept_items(include, "include")?.iter().chain(&antecedent).chain(&consequent));
        if named.len() > MOST_NAMED {
            let detail =
                format!("`include`, `antecedent` and `consequent` name more than {MOST_NAMED} items");
            return Err(Code::InvalidParameter
                .because(detail)
                .hint("Use `evaluate` or `rules` for longer rules."));
        }
        Ok(Self {
            limits: limits.unwrap_or_default(),
            named,
            antecedent,
            consequent,
            targets: filter.target().map(|field| field.items.to_vec()),
        })
    }

    /// The ways to make a wanted rule of `items`, as antecedent and consequent. Unless the request
    /// names a longer one, the consequent is one item.
    pub fn splits(&self, items: &[Item]) -> Vec<(Vec<Item>, Vec<Item>)> {
        let consequents = if self.consequent.is_empty() {
            items.iter().filter(|&&item| self.allows_consequent(item)).map(|&item| vec![item]).collect()
        } else {
            vec![self.consequent.clone()]
        };
        let split = |consequent: Vec<Item>| {
            let antecedent: Vec<Item> =
                items.iter().copied().filter(|item| !consequent.contains(item)).collect();
            let is_allowed = self.limits.allow(antecedent.iter().copied(), consequent.iter().copied());
            (is_allowed && !antecedent.is_empty()).then_some((antecedent, consequent))
        };
        consequents.into_iter().filter_map(split).collect()
    }

    /// Whether a rule between the two is allowed in either direction.
    pub fn allows_pair(&self, a: Item, b: Item) -> bool {
        [(a, b), (b, a)]
            .into_iter()
            .any(|(left, right)| self.limits.allow([left].into_iter(), [right].into_iter()))
    }

    pub fn asks_for(&self, item: Item) -> bool {
        self.named.contains(&item) || self.targets.as_ref().is_some_and(|targets| targets.contains(&item))
    }

    pub fn allows_consequent(&self, item: Item) -> bool {
        (self.consequent.is_empty() || self.consequent.contains(&item))
            && !self.antecedent.contains(&item)
            && self.targets.as_ref().is_none_or(|targets| targets.binary_search(&item).is_ok())
    }
}

/// The distinct `items`, in ascending order.
pub fn sorted<'a>(items: impl IntoIterator<Item = &'a Item>) -> Vec<Item> {
    let mut all: Vec<Item> = items.into_iter().copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}
