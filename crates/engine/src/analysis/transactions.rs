//! A dataset's transactions.

use super::listing::Listing;
use super::question::Analysis;
use crate::parameters;
use crate::view::{Selection, Views};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

parameters! {
    /// The transactions that count, in order of first appearance. An item that `where` names stays in them.
    pub struct ListTransactions {
        /// Only transactions that hold this item.
        include: BTreeSet<String>,
        /// Which transactions and items count.
        selection: Selection,
    }
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Transaction {
    /// Its id in the data, or else its position from 1.
    pub id: String,
    /// In byte order.
    pub items: Vec<String>,
}

impl Analysis for ListTransactions {
    type Answer = Listing<Transaction>;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Self::Answer> {
        let filter = views.filter(&self.selection, None)?.keeping_where_items();
        let included = filter.kept_items(&self.include, "include")?;
        let view = views.view(&filter, work)?;
        let holding =
            (!included.is_empty()).then(|| view.index(work)?.rows_holding(&included, work)).transpose()?;
        let len = holding.as_ref().map_or(view.rows().len(), |rows| rows.len());
        Ok(Listing::new((), Transaction::default(), len, move |position| {
            let row = holding.as_ref().map_or(position, |rows| rows[position] as usize);
            let mut items = view.rows().get(row).to_vec();
            items.sort_unstable();
            Transaction {
                id: filter.dataset().id(view.position(row)).into_owned(),
                items: filter.names_of(&items),
            }
        }))
    }
}
