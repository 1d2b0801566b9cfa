//! Random order lines against brute force: products, votes, returns, values and times.

use crate::{check, read, read_within};
use basketry_base::budget::Work;
use basketry_engine::dataset::{Dataset, Time};
use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::{DateTime, date};
use std::collections::BTreeMap;
use std::fmt::Write;

const ROLES: &str = "layout=lines&transaction_column=order&item_column=name&code_column=code&level_column=brand\
                     &quantity_column=quantity&time_column=when";

struct Line {
    order: String,
    code: String,
    name: String,
    brand: String,
    /// In hundredths.
    quantity: Option<i64>,
    /// In hundred-thousandths.
    money: Option<i64>,
    when: Option<DateTime>,
}

/// Each transaction's time and its products' values; and the lines for each column, product and value.
type Contents = (BTreeMap<String, (Time, BTreeMap<String, i64>)>, BTreeMap<[String; 3], u32>);

fn random_lines(rng: &mut Rng, orders: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for order in 0..orders {
        let start = date(2025, 1, 1).at(0, 0, 0, 0) + rng.i64(0..500_000).minutes();
        for _ in 0..rng.usize(1..8) {
            let product = rng.usize(0..12);
            let mut cell = |usual: String, other: &str| match rng.u8(0..10) {
                0 => String::new(),
                1..4 => other.to_owned(),
                _ => usual,
            };
            lines.push(Line {
                order: format!("o{order}"),
                code: cell(format!("P{product}"), "P0"),
                name: cell(format!("a product called {}", product / 2), "P1"),
                brand: cell(format!("brand {}", product % 3), "own"),
                quantity: rng
                    .choice([None, Some(0), Some(100), Some(100), Some(-100), Some(35), Some(30_000)])
                    .flatten(),
                money: (rng.u8(0..9) > 0).then(|| rng.i64(-50_000..900_000)),
                when: (rng.u8(0..5) > 0).then(|| start + rng.i64(0..2).days()),
            });
        }
    }
    if rng.bool() {
        rng.shuffle(&mut lines);
    }
    lines
}

fn as_csv(lines: &[Line], time_format: &str) -> String {
    let decimal = |number: Option<i64>, places: usize| {
        number
            .map_or(String::new(), |number| format!("{:.places$}", number as f64 / 10f64.powi(places as i32)))
    };
    let mut text = "order,code,name,brand,quantity,money,when\n".to_owned();
    for Line { order, code, name, brand, quantity, money, when } in lines {
        let when = when.map_or(String::new(), |when| when.strftime(time_format).to_string());
        writeln!(
            text,
            "{order},{code},{name},{brand},{},{},{when}",
            decimal(*quantity, 2),
            decimal(*money, 5)
        )
        .unwrap();
    }
    text
}

fn brute_force(lines: &[Line], is_price: bool) -> Contents {
    let (mut sums, mut times, mut votes) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for line in lines.iter().filter(|line| !line.name.is_empty()) {
        let (product, quantity) =
            (if line.code.is_empty() { &line.name } else { &line.code }, line.quantity.unwrap_or(100));
        let exact = line.money.unwrap_or(0) * if is_price { quantity } else { 100 };
        let sum: &mut (i64, i64) = sums.entry((&line.order, product)).or_default();
        *sum = (sum.0 + quantity, sum.1 + exact.signum() * ((exact.abs() + 500) / 1000));
        let time = times.entry(&line.order).or_insert(Time::UNDATED);
        *time = line.when.map_or(Time::UNDATED, Time::from).min(*time);
        for (column, value) in [("code", &line.code), ("name", &line.name), ("brand", &line.brand)] {
            if quantity > 0 && !value.is_empty() {
                *votes.entry([column, product, value].map(str::to_owned)).or_default() += 1;
            }
        }
    }
    let mut orders = BTreeMap::new();
    for ((order, product), (_, value)) in sums.into_iter().filter(|(_, (quantity, _))| *quantity > 0) {
        orders
            .entry(order.clone())
            .or_insert((times[order], BTreeMap::new()))
            .1
            .insert(product.clone(), value);
    }
    (orders, votes)
}

fn contents(dataset: &Dataset) -> Contents {
    let (times, values) = (dataset.times.as_ref().unwrap(), dataset.values.as_ref().unwrap());
    assert_eq!((times.len(), values.len()), (dataset.rows.len(), dataset.rows.occurrences()));
    let name = |product: u32| dataset.names.get(product as usize);
    let orders = dataset.rows.iter().enumerate().map(|(at, row)| {
        let products = row.iter().map(|&product| name(product).to_owned());
        (
            dataset.id(at).into_owned(),
            (times[at], products.zip(values[dataset.rows.span(at)].to_vec()).collect()),
        )
    });
    let votes = dataset.votes.iter().flat_map(|votes| {
        assert!(votes.cast.is_sorted_by(|a, b| (a.product, a.value) < (b.product, b.value)));
        votes.cast.iter().map(|vote| {
            let cells = [&votes.column, name(vote.product), votes.values.get(vote.value as usize)];
            (cells.map(str::to_owned), vote.lines)
        })
    });
    (orders.collect(), votes.collect())
}

#[test]
fn random_lines_match_brute_force() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        // The large files fill several blocks, so orders lie across their borders.
        let lines = random_lines(&mut rng, if seed % 4 == 0 { 3000 } else { 40 });
        let format =
            rng.choice(["%F %T", "%-m/%-d/%Y %-I:%M %p", "%d/%m/%y %R", "%d.%m.%Y %R", "%-d %b %Y %R"]);
        let (text, is_price) = (as_csv(&lines, format.unwrap()), rng.bool());
        let query = format!("{ROLES}&{}_column=money", if is_price { "price" } else { "value" });
        let expected = brute_force(&lines, is_price);
        for threads in [1, 4] {
            let reading = read_within(text.as_bytes(), &query, u64::MAX, &Work::unlimited(threads)).unwrap();
            assert!(contents(&reading.dataset) == expected, "seed {seed}, {threads} threads");
        }
    }
}

#[test]
fn the_report_speaks_of_names() {
    let data = "order,sku,name\nA,1,Tea\nA,2,jam\nA,3,jam\nB,1,green tea\nC,1,green tea\nC,4,JAM\n";
    let reading = read(data, "transaction_column=order&item_column=name&code_column=sku").unwrap();
    assert_eq!(reading.report.preview[0].items, ["green tea", "jam"]);
    assert!(crate::note(&reading, "case_variants").contains("JAM"));
    assert!(crate::note(&reading, "products_renamed").ends_with(": 1."));
}

#[test]
fn a_kept_column_has_no_value() {
    let data = "order,name,size,price\nA,tea,big,2\nA,jam,big,3\n";
    let reading = read(data, "transaction_column=order&item_column=name&keep_column=size&price_column=price");
    assert_eq!(reading.unwrap().dataset.values.unwrap()[..], [20_000, 0, 30_000]);
}

#[test]
fn roles_that_cannot_go_together_are_refused() {
    let data = "order,name,a,b\nA,tea|jam,1,2\n";
    check(&[
        (data, "value_column=a&price_column=b", "InvalidParameter"),
        (data, "layout=table&level_column=a", "InvalidParameter"),
        (data, "time_column=a&ignore_column=a", "InvalidParameter"),
        (data, "time_column=a&time_column=b&time_column=order", "InvalidParameter"),
        (
            data,
            "transaction_column=order&item_column=name&item_separator=|&code_column=a",
            "InvalidParameter",
        ),
        (data, "transaction_column=order&item_column=name&item_separator=|&value_column=a", "UnreadableData"),
    ]);
}
