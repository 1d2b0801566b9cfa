//! Recommendations for one cart.

use super::recommender::Recommender;
use crate::analysis::question::Analysis;
use crate::columns::Rule;
use crate::dataset::Item;
use crate::parameters;
use crate::params::{Parameters, Shape};
use crate::view::{Filter, Selection, Views};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use hashbrown::HashSet;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;

parameters! {
    /// What else the owner of a cart may want.
    pub struct Recommend {
        /// An item in the cart. With none, the answer is the popular items.
        item: Vec<String>,
        /// Which transactions to learn from. An excluded item is never recommended.
        selection: Selection,
        /// Items to recommend; 10 by default.
        limit: Option<u32> = Shape::Integer { least: 1, most: 10_000 },
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Recommendations {
    /// Best first.
    pub data: Vec<Recommendation>,
    /// Items of the cart that the dataset lacks, and that were ignored.
    pub unknown_items: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Recommendation {
    pub item: String,
    /// From 0 to 1: roughly the chance that this is the next item in the cart.
    pub score: f64,
    /// Of the rules with a lift above 1, the one that adds most to the score. It is null if none adds anything.
    pub because: Option<Rule>,
}

/// This learns from the data each time. To answer many carts, keep a [`Recommender`].
impl Analysis for Recommend {
    type Answer = Recommendations;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Recommendations> {
        Recommender::new(views, &Recommender::training(&self.selection), work)?.recommend(self)
    }
}

impl Recommender {
    /// Of the request's selection only `exclude` counts: the rest was settled when this was made.
    pub fn recommend(&self, request: &Recommend) -> Result<Recommendations> {
        request.check()?;
        let excluded = self.excluded(&request.selection)?;
        let (mut cart, unknown_items) = cart(&self.filter, &request.item);
        let barred = self.barred(&cart, &excluded);
        cart.retain(|item| excluded.binary_search(item).is_err());
        let offers = self.model.offers(&cart, &barred, request.limit.unwrap_or(10) as usize);
        let data = offers.iter().map(|offer| Recommendation {
            item: self.name(offer.item),
            score: offer.score(),
            because: offer.reason.map(|link| Rule {
                antecedent: vec![self.name(link.from)],
                consequent: vec![self.name(link.to)],
                measures: self.model.contingency(link).into(),
            }),
        });
        Ok(Recommendations { data: data.collect(), unknown_items })
    }
}

/// The distinct items of the cart in ascending order, and the distinct names that are no item.
fn cart(filter: &Filter, names: &[String]) -> (Vec<Item>, Vec<String>) {
    let (mut items, mut unknown, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for name in names {
        match filter.find(name) {
            Some(item) => items.push(item),
            None if seen.insert(name) => unknown.push(name.to_owned()),
            None => {}
        }
    }
    items.sort_unstable();
    items.dedup();
    (items, unknown)
}
