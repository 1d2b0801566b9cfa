//! Random datasets, written in each layout and format, read back as they were.

use crate::writers::{self, Value};
use crate::{lines, read, rows};
use basketry_engine::dataset::Dataset;
use fastrand::Rng;
use std::collections::BTreeSet;

type Carts = Vec<BTreeSet<String>>;

/// Names on both sides of 8 bytes, with every character that a format treats specially but `|`.
fn names(random: &mut Rng, count: usize) -> Vec<String> {
    let parts = [
        "a",
        "B",
        "é",
        "茶",
        " ",
        ",",
        ";",
        "\"",
        "'",
        "\\",
        "\n",
        "\t",
        "%",
        "{",
        "<",
        "&",
        "=",
        "0",
        "long part",
    ];
    let name = |n| {
        format!("n{}{n}z", (0..random.usize(..5)).map(|_| random.choice(parts).unwrap()).collect::<String>())
    };
    (0..count).map(name).collect()
}

/// Every eighth seed is large enough for many blocks, and so for several threads.
fn carts(seed: u64, random: &mut Rng, names: &[String]) -> Carts {
    let count = if seed.is_multiple_of(8) { 6000 } else { random.usize(1..40) };
    (0..count)
        .map(|_| (0..random.usize(1..7)).map(|_| random.choice(names).unwrap().clone()).collect())
        .collect()
}

#[track_caller]
fn assert_holds(dataset: &Dataset, carts: &Carts, context: &str) {
    let is_same = rows(dataset)
        .into_iter()
        .eq(carts.iter().map(|cart| cart.iter().map(String::as_str).collect::<Vec<_>>()));
    assert!(is_same, "{context}");
    let names: BTreeSet<_> = carts.iter().flatten().collect();
    assert!(dataset.names.iter().eq(names), "{context}");
    let mut counts = vec![0; dataset.names.len()];
    dataset.rows.iter().flatten().for_each(|&item| counts[item as usize] += 1);
    assert_eq!(counts, *dataset.counts, "{context}");
}

/// Reads the table back from each format that can hold it.
fn in_each_format(
    seed: u64,
    names: &[&str],
    table: &[Vec<Value>],
    query: &str,
    carts: &Carts,
) -> Vec<Dataset> {
    let random = &mut Rng::with_seed(seed);
    let headed = [&[names.iter().map(|name| Value::Text((*name).to_owned())).collect()], table].concat();
    let (delimiter, text) = writers::delimited(&headed, random);
    let as_text = format!("&header=true&skip_rows=0&delimiter=%{delimiter:02X}");
    let objects = writers::json_objects(names, table);
    let mut files = vec![
        ("utf-16", writers::utf16(str::from_utf8(&text).unwrap()), &*as_text),
        ("gzip", writers::gzip(&text), &as_text),
        ("text", text, &as_text),
        ("json", serde_json::to_vec_pretty(&objects).unwrap(), ""),
        ("ndjson", lines(objects.len(), |n| objects[n].to_string()).into(), ""),
        ("arff", writers::arff(names, table, random.bool()), ""),
        ("xlsx", writers::xlsx(&[("Sheet", &headed)]), "&header=true&skip_rows=0"),
    ];
    if names.iter().all(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        files.push((
            "parquet",
            writers::parquet(names, table, random.usize(1..=table.len()).max(table.len() / 9)),
            "",
        ));
    }
    let read_back = |(format, file, more): (&str, Vec<u8>, &str)| {
        let context = format!("seed {seed}, {format}");
        let dataset = read(file, &format!("{query}{more}"))
            .unwrap_or_else(|error| panic!("{context}: {error}"))
            .dataset;
        assert_holds(&dataset, carts, &context);
        dataset
    };
    files.into_iter().map(read_back).collect()
}

#[test]
fn baskets_of_cells() {
    for seed in 0..24 {
        let random = &mut Rng::with_seed(seed);
        let names = names(random, 300);
        let carts = carts(seed, random, &names);
        // An item may be there twice.
        let row = |cart: &BTreeSet<String>| {
            cart.iter()
                .chain(cart.first().filter(|_| random.u8(..9) == 0))
                .cloned()
                .map(Value::Text)
                .collect()
        };
        let table: Vec<Vec<_>> = carts.iter().map(row).collect();
        let (delimiter, text) = writers::delimited(&table, random);
        let number = |name: &String| names.iter().position(|it| it == name).unwrap().to_string();
        let numbered: Carts = carts.iter().map(|cart| cart.iter().map(number).collect()).collect();
        let fimi = lines(carts.len(), |n| numbered[n].iter().map(|item| format!("{item} ")).collect());
        let spmf = lines(names.len(), |n| format!("@ITEM={n}={n}")) + &fimi;
        let plain = "layout=baskets&header=false&skip_rows=0";
        for (file, query, carts) in [
            (text, format!("{plain}&delimiter=%{delimiter:02X}"), &carts),
            (writers::xlsx(&[("Sheet", &table)]), plain.to_owned(), &carts),
            (serde_json::to_vec(&carts).unwrap(), String::new(), &carts),
            (fimi.into(), String::new(), &numbered),
            (spmf.into(), String::new(), &numbered),
        ] {
            assert_holds(&read(file, &query).unwrap().dataset, carts, &format!("seed {seed}, {query}"));
        }
    }
}

#[test]
fn baskets_in_one_cell() {
    for seed in 0..8 {
        let random = &mut Rng::with_seed(seed);
        let names = names(random, 50);
        let carts = carts(seed, random, &names);
        let row = |(n, cart): (usize, &BTreeSet<_>)| {
            vec![Value::Text(format!("T{n}")), Value::List(cart.iter().cloned().collect())]
        };
        let table: Vec<_> = carts.iter().enumerate().map(row).collect();
        for dataset in in_each_format(
            seed,
            &["id", "items"],
            &table,
            "layout=baskets&item_column=items&item_separator=|",
            &carts,
        ) {
            assert!((0..carts.len()).all(|n| dataset.id(n) == format!("T{n}")));
        }
    }
}

#[test]
fn order_lines_together_and_apart() {
    for seed in 0..9 {
        let random = &mut Rng::with_seed(seed);
        let names = names(random, 200);
        let mut carts = carts(seed, random, &names);
        let mut order_lines: Vec<_> = carts
            .iter()
            .enumerate()
            .flat_map(|(n, cart)| cart.iter().map(move |item| (n, item.clone(), 1)))
            .collect();
        if seed % 3 != 0 {
            order_lines.extend((0..20).map(|n| (n, "returned".to_owned(), -random.i64(0..3))));
            order_lines.push(order_lines[0].clone());
            random.shuffle(&mut order_lines);
        }
        let mut seen = BTreeSet::new();
        let order: Vec<_> = order_lines
            .iter()
            .filter(|line| line.2 != 0 && line.0 < carts.len() && seen.insert(line.0))
            .map(|line| line.0)
            .collect();
        carts = order.iter().map(|&n| carts[n].clone()).collect();
        let row = |(n, item, quantity): (usize, String, i64)| {
            vec![
                Value::Number(n as i64),
                Value::Text(item),
                Value::Number(quantity),
                Value::Text(format!("s{}", n % 5)),
            ]
        };
        let table: Vec<_> = order_lines.into_iter().map(row).collect();
        let query = "layout=lines&quantity_column=qty";
        for dataset in in_each_format(seed, &["order", "item", "qty", "store"], &table, query, &carts) {
            let store = &dataset.attributes[dataset.attribute("store").unwrap()];
            for (position, n) in order.iter().enumerate() {
                assert_eq!(dataset.id(position), n.to_string());
                assert_eq!(store.values.get(store.of_row[position] as usize), format!("s{}", n % 5));
            }
        }
    }
}

#[test]
fn one_hot_marks() {
    for seed in 0..8 {
        let random = &mut Rng::with_seed(seed);
        let names =
            if seed % 2 == 0 { (0..9).map(|n| format!("item{n}")).collect() } else { names(random, 9) };
        let carts = carts(seed, random, &names);
        let [yes, no] = random.choice([["1", "0"], ["True", "False"], ["yes", "NO"], ["x", ""]]).unwrap();
        let row = |cart: &BTreeSet<_>| {
            names
                .iter()
                .map(|name| Value::Text(if cart.contains(name) { yes } else { no }.to_owned()))
                .collect()
        };
        let table: Vec<_> = carts.iter().map(row).collect();
        in_each_format(
            seed,
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
            &table,
            "layout=onehot",
            &carts,
        );
    }
}

#[test]
fn tables_with_gaps() {
    for seed in 0..8 {
        let random = &mut Rng::with_seed(seed);
        let (columns, values) = (["a", "b", "c"], names(random, 6));
        let count = carts(seed, random, &values).len();
        let row = |_| {
            let number = Value::Number(random.i64(-3..3));
            let mut text = || {
                if random.u8(..5) == 0 {
                    Value::Null
                } else {
                    Value::Text(random.choice(&values).unwrap().clone())
                }
            };
            vec![text(), number, text()]
        };
        let table: Vec<_> = (0..count).map(row).collect();
        let item = |(column, value): (&&str, &Value)| {
            (!matches!(value, Value::Null)).then(|| format!("{column}={}", value.text()))
        };
        let carts = table.iter().map(|row| columns.iter().zip(row).filter_map(item).collect()).collect();
        for dataset in in_each_format(seed, &columns, &table, "layout=table", &carts) {
            let is_of = |field: &basketry_engine::dataset::Field, item: &u32| {
                dataset.names.get(*item as usize).starts_with(&field.name)
            };
            assert!(dataset.fields.iter().all(|field| field.items.iter().all(|item| is_of(field, item))));
            assert_eq!(
                dataset.fields.iter().map(|field| field.items.len()).sum::<usize>(),
                dataset.names.len()
            );
        }
    }
}
