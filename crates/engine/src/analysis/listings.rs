//! Pages of a dataset's items and of its transactions.

use super::names;
use crate::dataset::{Dataset, Filter, Item, MAX_TRANSACTION_LENGTH, WHERE, normalize};
use crate::page::{LIMIT, OFFSET, Page, Paging};
use crate::params::{Param, Params, Shape};
use crate::rule::INCLUDE;
use basketry_base::budget::{Buffer, Reservation, Work};
use basketry_base::error::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;

const SEARCH: Param = Param::new("search", Shape::Text, "Part of an item's name, in any letter case.");

pub const ITEMS_PARAMS: &[Param] = &[SEARCH, WHERE, LIMIT, OFFSET];
pub const TRANSACTIONS_PARAMS: &[Param] = &[INCLUDE, WHERE, MAX_TRANSACTION_LENGTH, LIMIT, OFFSET];

#[derive(Debug, Serialize, JsonSchema)]
pub struct ItemCount {
    pub item: String,
    /// Transactions that hold it.
    pub count: u32,
    /// Their share of all that count.
    pub support: f64,
}

/// The items that occur, most frequent first.
pub fn items(dataset: &Dataset, params: &Params, work: &Work) -> Result<Page<ItemCount>> {
    let view = Filter::new(dataset, params)?.apply(work)?;
    let part = params.text(&SEARCH).map(|part| fold(&normalize(part)));
    let mut found = Buffer::new(work.account());
    for (item, (name, &count)) in dataset.names.iter().zip(view.counts()).enumerate() {
        if item % 4096 == 0 {
            work.check()?;
        }
        if count > 0 && part.as_ref().is_none_or(|part| fold(name).contains(part)) {
            found.push((Reverse(count), item as Item))?;
        }
    }
    let paging = Paging::new(params);
    let (total, range) = (found.len(), paging.range(found.len()));
    // Only the page itself needs sorting.
    for (end, boundary) in [(total, range.end), (range.end, range.start)] {
        if boundary < end {
            found[..end].select_nth_unstable(boundary);
        }
    }
    found[range.clone()].sort_unstable();
    let row = |&(Reverse(count), item): &(_, Item)| ItemCount {
        item: dataset.names.get(item as usize).to_owned(),
        count,
        support: f64::from(count) / view.rows().len() as f64,
    };
    Ok(paging.page(found[range].iter().map(row).collect(), total))
}

/// Upper case has one sigma, wherever in a word it stands, and spells ß as SS.
fn fold(text: &str) -> String {
    text.to_uppercase()
}

#[derive(Serialize, JsonSchema)]
pub struct Transaction {
    /// Its id in the data, or else its position from 1.
    pub id: String,
    /// In byte order.
    pub items: Vec<String>,
    #[serde(skip)]
    _memory: Reservation,
}

/// The transactions that pass the filters and hold every included item, each with all its items.
pub fn transactions(dataset: &Dataset, params: &Params, work: &Work) -> Result<Page<Transaction>> {
    let filter = Filter::new(dataset, params)?;
    let included = dataset.items(params.texts(&INCLUDE), &INCLUDE)?;
    let paging = Paging::new(params);
    let wanted = paging.range(usize::MAX);
    let (mut data, mut total) = (Vec::new(), 0);
    for batch in dataset.rows.batches() {
        work.check()?;
        for (position, row) in batch.clone().zip(dataset.rows.range(batch)) {
            if included.iter().all(|item| row.contains(item)) && filter.admits(position) {
                if wanted.contains(&total) {
                    data.push(transaction(dataset, position, work)?);
                }
                total += 1;
            }
        }
    }
    Ok(paging.page(data, total))
}

fn transaction(dataset: &Dataset, position: usize, work: &Work) -> Result<Transaction> {
    let mut items = Buffer::collect(work.account(), dataset.rows.get(position).iter().copied())?;
    items.sort_unstable();
    // Each name is held here, and again in the JSON.
    let bytes = items.iter().map(|&item| 2 * (dataset.names.get(item as usize).len() + size_of::<String>()));
    let _memory = work.account().reserve(bytes.sum())?;
    Ok(Transaction { id: dataset.id(position).into_owned(), items: names(dataset, &items), _memory })
}
