//! Datasets for the tests, and counting by brute force.

use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_engine::analysis::Analysis;
use basketry_engine::columns::Rule;
use basketry_engine::dataset::{Attribute, Dataset, Field, ProductTable, Rows, Texts, Time};
use basketry_engine::params::Parameters;
use basketry_engine::view::Views;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub type Basket = BTreeSet<String>;

pub fn work() -> Work {
    Work::unlimited(2)
}

pub fn parse<T: Parameters>(query: &str) -> T {
    T::parse(&form_urlencoded::parse(query.as_bytes()).collect()).unwrap()
}

pub fn ask<A: Analysis>(data: &Arc<Views>, query: &str) -> Result<A::Answer> {
    parse::<A>(query).run(data, &work())
}

/// `name=item` for each of `items`, as part of a query.
pub fn repeated(name: &str, items: impl IntoIterator<Item: AsRef<str>>) -> String {
    items.into_iter().map(|item| format!("&{name}={}", item.as_ref())).collect()
}

/// Baskets written as `"a b, b c"`.
pub fn baskets(text: &str) -> Vec<Basket> {
    text.split(',').map(|basket| basket.split_whitespace().map(String::from).collect()).collect()
}

pub fn dataset(baskets: &[Basket]) -> Arc<Views> {
    views(plain(baskets))
}

fn plain(baskets: &[Basket]) -> Dataset {
    let work = work();
    let names = Texts::collect(work.account(), baskets.iter().flatten().collect::<BTreeSet<_>>()).unwrap();
    let mut rows = Rows::new(work.account()).unwrap();
    for basket in baskets {
        // Backwards, as nothing may rely on rows being sorted.
        rows.push(basket.iter().rev().map(|name| names.position(name).unwrap())).unwrap();
    }
    Dataset::new(names, rows, &work).unwrap()
}

/// A table, whose items are all named `column=value`.
pub fn table(records: &[Basket]) -> Arc<Views> {
    let mut dataset = plain(records);
    let mut columns: BTreeMap<String, Vec<u32>> = BTreeMap::new();
    for (name, item) in dataset.names.iter().zip(0..) {
        columns.entry(name.split_once('=').unwrap().0.into()).or_default().push(item);
    }
    let field = |(name, items)| Field { name, items: Buffer::collect(work().account(), items).unwrap() };
    dataset.fields = columns.into_iter().map(field).collect();
    views(dataset)
}

/// Baskets with the attribute `store`. An empty value is a missing one.
pub fn with_stores(baskets: &[Basket], stores: &[&str]) -> Arc<Views> {
    let mut dataset = plain(baskets);
    let distinct: BTreeSet<_> = stores.iter().filter(|store| !store.is_empty()).collect();
    let values = Texts::collect(work().account(), distinct).unwrap();
    let of_row = stores.iter().map(|store| values.position(store).unwrap_or(Attribute::MISSING));
    let of_row = Buffer::collect(work().account(), of_row).unwrap();
    dataset.attributes.push(Attribute { name: "store".into(), values, of_row });
    views(dataset)
}

/// Baskets with these times.
pub fn with_times(baskets: &[Basket], times: impl IntoIterator<Item = Time>) -> Arc<Views> {
    let times = Buffer::collect(work().account(), times).unwrap();
    views(Dataset { times: Some(times), ..plain(baskets) })
}

/// Baskets whose products have the level `shelf`: the first letter of their names.
pub fn with_shelves(baskets: &[Basket]) -> Arc<Views> {
    let (dataset, work) = (plain(baskets), work());
    let keys = Texts::collect(work.account(), dataset.names.iter()).unwrap();
    let shelves = Texts::collect(work.account(), keys.iter().map(|name| &name[..1])).unwrap();
    let products = ProductTable { keys, names: None, columns: vec![("shelf".into(), shelves)] };
    Views::new(dataset, Some(&products), &work).unwrap()
}

/// The example's baskets.
pub fn example() -> Vec<Basket> {
    let mut orders: BTreeMap<&str, Basket> = BTreeMap::new();
    for line in include_str!("../../../../examples/groceries.csv").lines().skip(1) {
        let cells: Vec<_> = line.split(',').collect();
        orders.entry(cells[0]).or_default().insert(cells[1].into());
    }
    orders.into_values().collect()
}

/// Baskets of very different sizes, whose items are skewed in popularity and otherwise unrelated.
pub fn noise(rng: &mut Rng, rows: usize, items: usize, largest: usize) -> Vec<Basket> {
    let mut skewed = |most: usize| (most as f64 + 1.0).powf(rng.f64()) as usize;
    (0..rows).map(|_| (0..skewed(largest)).map(|_| format!("i{}", skewed(items))).collect()).collect()
}

/// The same sizes and item counts: pairs of baskets trade the items that they do not share.
pub fn shuffled(rng: &mut Rng, mut baskets: Vec<Basket>) -> Vec<Basket> {
    for _ in 0..10 * baskets.len() {
        let (a, b) = (rng.usize(..baskets.len()), rng.usize(..baskets.len()));
        let shared = &baskets[a] & &baskets[b];
        let mut traded = Vec::from_iter(&baskets[a] ^ &baskets[b]);
        rng.shuffle(&mut traded);
        let for_b = traded.split_off(baskets[a].len() - shared.len());
        baskets[a] = shared.iter().cloned().chain(traded).collect();
        baskets[b] = shared.into_iter().chain(for_b).collect();
    }
    baskets
}

pub fn count(baskets: &[Basket], items: &[String]) -> u32 {
    baskets.iter().filter(|basket| items.iter().all(|item| basket.contains(item))).count() as u32
}

pub fn items_of(rule: &Rule) -> Vec<String> {
    let mut items = [&rule.antecedent[..], &rule.consequent].concat();
    items.sort();
    items
}

pub fn assert_exact(rule: &Rule, baskets: &[Basket]) {
    let counts = rule.measures.counts;
    let expected =
        [&[][..], &items_of(rule), &rule.antecedent, &rule.consequent].map(|items| count(baskets, items));
    assert_eq!(
        [counts.transactions, counts.count, counts.antecedent, counts.consequent],
        expected,
        "{rule:?}"
    );
}

pub fn views(dataset: Dataset) -> Arc<Views> {
    Views::new(dataset, None, &Work::unlimited(1)).unwrap()
}
