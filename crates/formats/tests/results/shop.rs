//! Times, values and levels, against their definitions worked out by brute force.

use crate::*;
use basketry_base::budget::Buffer;
use basketry_engine::analysis::{Analysis, Evaluate, ListItems};
use basketry_engine::dataset::{ProductTable, Time};
use fastrand::Rng;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};

const PRODUCTS: u32 = 9;
const DAY: i64 = 86_400;
/// Monday, 20 December 2010.
const FIRST_DAY: i64 = 14_963;

/// A transaction's value for each of its items.
type Basket = BTreeMap<String, i64>;

struct Shop {
    /// Each order's day, counted from the first, and its products' values.
    orders: Vec<(Option<i64>, BTreeMap<u32, i64>)>,
    /// For each level, each product's value there, which may be empty.
    levels: BTreeMap<&'static str, Vec<String>>,
}

impl Shop {
    fn random(random: &mut Rng) -> Self {
        let order = |at: u32| {
            // The first orders see to it that every product is sold.
            let products = (0..PRODUCTS).filter(|&product| product == at || random.u32(..product + 2) == 0);
            let products =
                Vec::from_iter(products).into_iter().map(|product| (product, random.i64(-30_000..200_000)));
            let products = products.collect();
            ((at == 0 || random.u8(..10) > 0).then(|| random.i64(..30).rem_euclid(30)), products)
        };
        let orders = (0..40).map(order).collect();
        let mut level = |choices: &[&str]| {
            Vec::from_iter((0..PRODUCTS).map(|_| random.choice(choices).unwrap().to_string()))
        };
        let names = level(&["tea", "jam", "figs", "rye", "gin", "oats", "kale"]);
        let levels =
            [("name", names), ("shelf", level(&["A", "B", "C", "D", ""])), ("brand", level(&["X", "Y"]))];
        Self { orders, levels: levels.into() }
    }

    fn views(&self) -> Arc<Views> {
        let work = Work::unlimited(1);
        let (account, codes) = (work.account(), Vec::from_iter((0..PRODUCTS).map(name)));
        let rows =
            Vec::from_iter(self.orders.iter().map(|(_, held)| Vec::from_iter(held.keys().rev().copied())));
        let mut dataset = named_dataset(&codes, &rows);
        let time =
            |day: Option<i64>| day.map_or(Time::UNDATED, |day| Time((FIRST_DAY + day) * DAY + DAY - 1));
        dataset.times = Buffer::collect(account, self.orders.iter().map(|(day, _)| time(*day))).ok();
        dataset.values =
            Buffer::collect(account, self.orders.iter().flat_map(|(_, held)| held.values().rev().copied()))
                .ok();
        let cells = |level: &str| Texts::collect(account, &self.levels[level]).unwrap();
        let columns = ["shelf", "brand"].map(|level| (level.to_owned(), cells(level))).into();
        let table = ProductTable {
            keys: Texts::collect(account, &codes).unwrap(),
            names: Some(cells("name")),
            columns,
        };
        Views::new(dataset, Some(&table), &work).unwrap()
    }

    /// A random selection, the level that it mines, and the baskets that it leaves.
    fn choose(&self, random: &mut Rng) -> (String, &'static str, Vec<Basket>) {
        let newest = self.orders.iter().filter_map(|order| order.0).max().unwrap();
        let (brand, other) = (&self.levels["brand"][0], &self.levels["brand"][1]);
        let has_brand = |held: &BTreeMap<u32, i64>| {
            held.keys().any(|&product| self.levels["brand"][product as usize] == *brand)
        };
        let (condition, level) = (random.usize(..9), random.choice(["name", "shelf"]).unwrap());
        let mut query = match condition {
            0 => "where=time=2011".to_owned(),
            1 => "where=time=..2010-12-24&where=time=2011-01-05..2011-01".to_owned(),
            2 => "where=time=last:9d".to_owned(),
            3 => "where=time.weekday!=Sat&where=time.weekday!=Sun".to_owned(),
            4 => "where=time.week=2010-W52&where=time.hour=23".to_owned(),
            5 => format!("where=brand={brand}"),
            6 => format!("where=brand!={brand}"),
            7 => format!("exclude=brand={other}"),
            _ => "max_transaction_length=2".to_owned(),
        };
        let admits = |(day, held): &&(Option<i64>, BTreeMap<u32, i64>)| match condition {
            0 => day.is_some_and(|day| day >= 12),
            1 => day.is_some_and(|day| day <= 4 || day >= 16),
            2 => day.is_some_and(|day| day > newest - 9),
            3 => day.is_some_and(|day| day % 7 < 5),
            4 => day.is_some_and(|day| day / 7 == 1),
            5 | 6 => has_brand(held) == (condition == 5),
            7 => true,
            _ => {
                BTreeSet::from_iter(held.keys().map(|&product| &self.levels["name"][product as usize])).len()
                    <= 2
            }
        };
        let basket = |(_, held): &(_, BTreeMap<u32, i64>)| {
            let mut basket = Basket::new();
            for (&product, value) in held {
                let (item, is_excluded) =
                    (&self.levels[level][product as usize], self.levels["brand"][product as usize] == *other);
                if !(item.is_empty() || condition == 7 && is_excluded) {
                    *basket.entry(item.clone()).or_default() += value;
                }
            }
            basket
        };
        query += if level == "shelf" { "&level=shelf" } else { "" };
        (query, level, self.orders.iter().filter(admits).map(basket).collect())
    }

    fn brands(&self, level: &str, items: &[String]) -> BTreeSet<&String> {
        self.levels[level]
            .iter()
            .zip(&self.levels["brand"])
            .filter(|(item, _)| items.contains(item))
            .map(|it| it.1)
            .collect()
    }
}

/// The count of `items`, and the value of `part` of them in those baskets.
fn count_and_value(baskets: &[Basket], items: &[String], part: &[String]) -> (usize, i64) {
    let holding = baskets.iter().filter(|basket| items.iter().all(|item| basket.contains_key(item)));
    (holding.clone().count(), holding.flat_map(|basket| part.iter().map(|item| basket[item])).sum())
}

fn subsets(items: &[String]) -> impl Iterator<Item = Vec<String>> {
    (0..1u32 << items.len())
        .map(|mask| (0..items.len()).filter(|at| mask >> at & 1 == 1).map(|at| items[at].clone()).collect())
}

fn units(value: &Value) -> i64 {
    (value.as_f64().unwrap() * 10_000.0).round() as i64
}

fn names(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap_or_default()
}

/// A result's sides (an itemset has only the first), its count, its value and its consequent's.
type Row = (Vec<String>, Vec<String>, usize, i64, i64);

fn every_result(baskets: &[Basket], kind: &str, min_count: usize) -> Vec<Row> {
    let all = Vec::from_iter(BTreeSet::from_iter(baskets.iter().flat_map(|basket| basket.keys().cloned())));
    let count = |items: &[String]| count_and_value(baskets, items, &[]).0;
    let mut rows = Vec::new();
    for items in subsets(&all).filter(|items| !items.is_empty() && count(items) >= min_count) {
        let (own, value) = count_and_value(baskets, &items, &items);
        let others = all.iter().filter(|item| !items.contains(item));
        let best_extension =
            others.map(|item| count(&[&items[..], std::slice::from_ref(item)].concat())).max().unwrap_or(0);
        let is_result = match kind {
            "closed" => best_extension < own,
            "maximal" => best_extension < min_count,
            "generator" => subsets(&items).all(|subset| subset == items || count(&subset) > own),
            _ => kind == "frequent",
        };
        rows.extend(is_result.then(|| (items.clone(), Vec::new(), own, value, 0)));
        for right in subsets(&items).filter(|right| kind == "rules" && !right.is_empty() && *right != items) {
            let left = items.iter().filter(|item| !right.contains(item)).cloned().collect();
            rows.push((left, right.clone(), own, value, count_and_value(baskets, &items, &right).1));
        }
    }
    rows.sort_by_key(|(left, right, count, ..)| {
        (!count, left.len() + right.len(), left.clone(), right.clone())
    });
    rows
}

fn row(json: &Value) -> Row {
    let left = names(json.get("items").unwrap_or(&json["antecedent"]));
    let (count, part) =
        (json["count"].as_u64().unwrap() as usize, json.get("consequent_value").map_or(0, units));
    (left, names(&json["consequent"]), count, units(&json["value"]), part)
}

#[test]
fn mining_any_selection_by_count_or_by_value_matches_brute_force() {
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let shop = Shop::random(&mut random);
        let (data, (selection, level, baskets)) = (shop.views(), shop.choose(&mut random));
        let (kind, min_count) = (random.choice(Kind::NAMES).unwrap(), random.usize(1..4));
        let (mut query, mut expected) = (
            format!("{selection}&kind={kind}&min_count={min_count}"),
            every_result(&baskets, kind, min_count),
        );
        if let Some(least) =
            random.choice(&expected).map(|row| row.3).filter(|&least| least > 0 && random.bool())
        {
            query += &format!("&min_value={least}e-4");
            expected.retain(|row| row.3 >= least);
        }
        let (brand, item) = (&shop.levels["brand"][0], shop.levels[level].iter().max().unwrap());
        match if *kind == "rules" { random.u8(..4) } else { 3 } {
            0 => {
                query += "&across=brand";
                expected.retain(|row| shop.brands(level, &row.0).is_disjoint(&shop.brands(level, &row.1)));
            }
            1 => {
                query += &format!("&antecedent_in=brand={brand}&consequent_in={item}");
                let has_brand = |item| shop.brands(level, std::slice::from_ref(item)).contains(brand);
                expected = expected
                    .iter()
                    .filter(|row| row.0.iter().all(has_brand) && row.1 == [item.clone()])
                    .cloned()
                    .collect();
            }
            _ if random.u8(..3) == 0 => {
                query += &format!("&include={item}");
                expected.retain(|row| row.0.contains(item) || row.1.contains(item));
            }
            _ => (),
        }
        let (whole, work) = (plan(&data, &query).unwrap(), Work::unlimited(random.usize(1..4)));
        let found = |plan: &Plan, view: &str| Vec::from_iter(sorted_rows(plan, view, &work).iter().map(row));
        assert_eq!(found(&whole, "sort=count&measures=all"), expected, "seed {seed}: {query}");
        assert_eq!(whole.count(&work).unwrap().total, expected.len() as u128, "seed {seed}: {query}");
        let unsorted = found(&whole, if query.contains("min_value") { "" } else { "measures=all" });
        assert_eq!(BTreeSet::from_iter(&unsorted), BTreeSet::from_iter(&expected), "seed {seed}: {query}");

        let (top, sign) = (random.choice([1, 5, 40]).unwrap(), random.choice([-1, -1, 1]).unwrap());
        let by_part = *kind == "rules" && random.bool();
        let view = format!(
            "sort={}&order={}",
            if by_part { "consequent_value" } else { "value" },
            if sign < 0 { "desc" } else { "asc" }
        );
        expected.sort_by_key(|row| sign * if by_part { row.4 } else { row.3 });
        assert_eq!(found(&whole, &view), expected, "seed {seed}: {query}&{view}");
        expected.truncate(top);
        let query = format!("{query}&{view}&top={top}");
        assert_eq!(found(&plan(&data, &query).unwrap(), &view), expected, "seed {seed}: {query}");
    }
}

#[test]
fn items_and_a_rule_by_month_carry_their_values() {
    for seed in 0..100 {
        let (mut random, work) = (Rng::with_seed(seed), Work::unlimited(2));
        let shop = Shop::random(&mut random);
        let (data, (selection, _, baskets)) = (shop.views(), shop.choose(&mut random));
        let items =
            ListItems::parse(&params(&format!("{selection}&sort=value"))).unwrap().run(&data, &work).unwrap();
        let items =
            Vec::from_iter(items.iter().map(|row| ([row.item], (row.count as usize, row.value.unwrap().0))));
        assert!(
            items.iter().all(|(item, found)| *found == count_and_value(&baskets, item, item)),
            "seed {seed}"
        );
        assert!(items.is_sorted_by_key(|(_, (_, value))| -value));

        let [([left], _), ([right], _), ..] = &items[..] else { continue };
        let evaluate = |more: &str| {
            let query = format!("{selection}&antecedent={left}&consequent={right}{more}");
            json!(Evaluate::parse(&params(&query)).unwrap().run(&data, &work).unwrap())
        };
        let (both, rule) = ([left.clone(), right.clone()], evaluate("&by=time.month"));
        let (count, value) = count_and_value(&baskets, &both, &both);
        assert_eq!(
            row(&rule),
            (
                vec![left.clone()],
                vec![right.clone()],
                count,
                value,
                count_and_value(&baskets, &both, &both[1..]).1
            )
        );
        for segment in rule["segments"].as_array().unwrap() {
            let month = evaluate(&format!("&where=time.month={}", segment["segment"].as_str().unwrap()));
            assert!(
                ["transactions", "count", "value", "excess_value"]
                    .iter()
                    .all(|&field| month[field] == segment[field])
            );
        }
    }
}

#[test]
fn malformed_and_impossible_questions_name_their_cause() {
    let (shop, plain) = (Shop::random(&mut Rng::with_seed(1)).views(), dataset(&[vec![0, 1]]));
    for (data, query, cause) in [
        (&shop, "where=time=2011-13", "last:90d"),
        (&shop, "where=time=last:0d", "last:90d"),
        (&shop, "where=time.week=2011-W53", "2011-W07"),
        (&shop, "where=time.day=2011-02-30", "2011-06-01"),
        (&shop, "where=brand=Z", "not a value of \"brand\""),
        (&shop, "level=aisle", "The levels are: shelf, brand."),
        (&shop, "min_value=0", "above 0"),
        (&shop, "top=5&most_frequent=5", "`most_frequent`"),
        (&plain, "where=time=2011", "date_order"),
        (&plain, "min_value=1", "value_column"),
        (&plain, "min_count=1&sort=value", "value_column"),
    ] {
        let error = plan(data, query).err().unwrap().to_string();
        assert!(error.contains(cause), "{query}: {error}");
    }
}
