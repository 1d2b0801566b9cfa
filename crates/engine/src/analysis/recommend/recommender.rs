//! A model, with the names of its items.

use super::model::Model;
use crate::dataset::{Field, Item};
use crate::view::{Filter, Selection, Views};
use basketry_base::budget::Work;
use basketry_base::error::Result;

/// What was learnt from some transactions: each item's popularity and strongest partners, and where it was bought.
pub struct Recommender {
    pub(super) filter: Filter,
    pub(super) model: Model,
}

impl Recommender {
    pub fn new(views: &Views, selection: &Selection, work: &Work) -> Result<Self> {
        let filter = views.filter(selection, None)?;
        let model = Model::new(views.view(&filter, work)?, work)?;
        Ok(Self { filter, model })
    }

    /// What it must have learnt from to answer a question about `selection`. Items are excluded as it answers,
    /// so that a shop can leave out what is sold out without learning again.
    pub fn training(selection: &Selection) -> Selection {
        let exclude = selection.exclude.iter().filter(|name| may_name_products(name)).cloned().collect();
        Selection { exclude, ..selection.clone() }
    }

    /// The items that [`Self::training`] left to be excluded now, in ascending order.
    pub(super) fn excluded(&self, selection: &Selection) -> Result<Vec<Item>> {
        self.filter.items(selection.exclude.iter().filter(|name| !may_name_products(name)), "exclude")
    }

    /// What must not be offered for `cart`. Both are in ascending order.
    pub(super) fn barred(&self, cart: &[Item], excluded: &[Item]) -> Vec<Item> {
        let mut barred = [cart, excluded].concat();
        // A record has one value in a column, so another would contradict the cart.
        let is_taken = |field: &&Field| field.items.iter().any(|item| cart.binary_search(item).is_ok());
        self.filter.fields().iter().filter(is_taken).for_each(|field| barred.extend(&*field.items));
        barred.sort();
        barred
    }

    pub(super) fn name(&self, item: Item) -> String {
        self.filter.names().get(item as usize).to_owned()
    }
}

/// Excluding a `LEVEL=VALUE` may take out some of an item's products and leave others, which changes its counts.
fn may_name_products(excluded: &str) -> bool {
    excluded.contains('=')
}
