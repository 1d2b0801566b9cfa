//! What a request says about the two sides of a rule. Mining, evaluation and insights all check it here.

use crate::dataset::Item;
use crate::parameters;
use crate::params::invalid;
use crate::view::Filter;
use basketry_base::error::Result;
use std::collections::BTreeSet;

parameters! {
    /// What each side of a rule holds.
    pub struct Sides {
        /// The left side of a rule holds this item.
        antecedent: BTreeSet<String>,
        /// The right side of a rule holds this item.
        consequent: BTreeSet<String>,
        /// A column of a table to predict: each consequent is one of its values, and rows with no value there do
        /// not count.
        target: Option<String>,
    }
}

impl Sides {
    /// The items of the antecedent and of the consequent in ascending order, unless no rule could have them.
    pub(crate) fn items(&self, filter: &Filter) -> Result<(Vec<Item>, Vec<Item>)> {
        let antecedent = filter.kept_items(&self.antecedent, "antecedent")?;
        let consequent = filter.kept_items(&self.consequent, "consequent")?;
        if let Some(&item) = antecedent.iter().find(|item| consequent.binary_search(item).is_ok()) {
            let name = filter.names().get(item as usize);
            return Err(invalid("antecedent", format!("and `consequent` both name {name:?}")));
        }
        if let Some(column) = filter.target() {
            let (is_value, name) = (|item: &Item| column.items.contains(item), &column.name);
            if consequent.len() > 1 || !consequent.iter().all(is_value) {
                return Err(invalid(
                    "target",
                    format!("needs `consequent` to be one value of {name:?}, or left out"),
                ));
            }
            if antecedent.iter().any(is_value) {
                return Err(invalid(
                    "target",
                    format!("predicts {name:?}, so `antecedent` cannot hold a value of it"),
                ));
            }
        }
        Ok((antecedent, consequent))
    }
}
