//! The questions that need no search for itemsets: listings, one given rule, insights and recommendations.

mod baskets;
mod best;
mod evaluate;
mod improvement;
mod insights;
mod lengths;
mod listings;
mod recommend;

pub use evaluate::{EVALUATE_PARAMS, Evaluation, Segment, evaluate};
pub use insights::{INSIGHTS_PARAMS, Insight, Insights, insights};
pub use lengths::{LengthCount, Lengths, lengths};
pub use listings::{ITEMS_PARAMS, ItemCount, TRANSACTIONS_PARAMS, Transaction, items, transactions};
pub use recommend::{RECOMMEND_PARAMS, Recommendation, Recommendations, Recommender};

use crate::dataset::{Dataset, Filter, Item, TARGET};
use crate::params::Params;
use crate::rule::{ANTECEDENT, CONSEQUENT};
use basketry_base::error::Result;

fn names(dataset: &Dataset, items: &[Item]) -> Vec<String> {
    items.iter().map(|&item| dataset.names.get(item as usize).to_owned()).collect()
}

/// The items that `antecedent` and `consequent` name, unless no rule could have them.
fn sides(dataset: &Dataset, filter: &Filter, params: &Params) -> Result<(Vec<Item>, Vec<Item>)> {
    let (antecedent, consequent) =
        (filter.kept_items(params, &ANTECEDENT)?, filter.kept_items(params, &CONSEQUENT)?);
    if let Some(&item) = consequent.iter().find(|item| antecedent.binary_search(item).is_ok()) {
        let name = dataset.names.get(item as usize);
        return Err(CONSEQUENT.invalid(format!("names {name:?}, and so does `{}`", ANTECEDENT.name)));
    }
    if let Some(target) = filter.target()
        && (consequent.len() > 1 || !consequent.iter().all(|item| target.items.contains(item)))
    {
        let complaint = format!("must be one value of {:?}, which `{}` names", target.name, TARGET.name);
        return Err(CONSEQUENT.invalid(complaint));
    }
    Ok((antecedent, consequent))
}
