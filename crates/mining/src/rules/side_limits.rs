//! Which items may stand on which side of a rule, and beside which others.

use crate::rows::{Item, Rows};
use basketry_base::budget::Buffer;

/// Each limit that is none allows everything.
#[derive(Default)]
pub struct SideLimits {
    /// For each item, whether it may be in the antecedent,
    pub antecedent: Option<Buffer<bool>>,
    /// and whether it may be in the consequent.
    pub consequent: Option<Buffer<bool>>,
    /// For each item, a row of groups. The two sides may share none.
    pub groups: Option<Rows>,
}

impl SideLimits {
    pub fn allow(
        &self,
        mut antecedent: impl Iterator<Item = Item> + Clone,
        consequent: impl Iterator<Item = Item> + Clone,
    ) -> bool {
        let are_apart = |groups: &Rows, left: Item| {
            let shares = |right: Item| {
                groups.get(left as usize).iter().any(|group| groups.get(right as usize).contains(group))
            };
            !consequent.clone().any(shares)
        };
        consequent.clone().all(|item| is_listed(&self.consequent, item))
            && antecedent.all(|item| {
                is_listed(&self.antecedent, item)
                    && self.groups.as_ref().is_none_or(|groups| are_apart(groups, item))
            })
    }

    /// Whether an item may be on either side.
    pub fn allow_item(&self, item: Item) -> bool {
        is_listed(&self.antecedent, item) || is_listed(&self.consequent, item)
    }
}

fn is_listed(list: &Option<Buffer<bool>>, item: Item) -> bool {
    list.as_ref().is_none_or(|list| list[item as usize])
}
