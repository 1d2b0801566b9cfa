//! Generated exports whose headers mean nothing: each is read rightly or asked about, and never misread.

use crate::{food, lines, note, read, rows};
use basketry_base::error::Code;
use basketry_formats::read::{Layout, Reading};
use fastrand::Rng;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    ByOrder,
    Shuffled,
    ByProduct,
    IdOnFirstLine,
    IdsRestartDaily,
}

/// Order lines with some returns, in columns of any order, and their baskets in rising order.
fn export(random: &mut Rng, shape: Shape, orders: usize) -> (String, Vec<Vec<String>>) {
    let (mut table, mut baskets) = (Vec::new(), Vec::new());
    let per_day = orders / 12;
    for order in 0..orders {
        let id = if shape == Shape::IdsRestartDaily { 1 + order % per_day } else { 5000 + order };
        let date = format!("2025-03-{:02}", 1 + order / per_day);
        let head = [id.to_string(), date, format!("C{}", 7 * random.usize(..orders))];
        let products: BTreeSet<_> =
            (0..random.usize(1..6)).map(|_| (random.f64().powi(2) * 70.0) as usize).collect();
        let (start, mut basket) = (table.len(), Vec::new());
        for product in products {
            let name = format!(
                "{} {}",
                food(product / 10),
                ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"][product % 10].repeat(3)
            );
            let (quantity, is_voided) = (random.choice([1, 1, 1, 2, 3]).unwrap(), random.u8(..25) == 0);
            for quantity in [quantity, -quantity].into_iter().take(1 + usize::from(is_voided)) {
                let is_bare = shape == Shape::IdOnFirstLine && table.len() > start;
                let line = [
                    name.clone(),
                    format!("K{}", product * 37),
                    quantity.to_string(),
                    format!("{}.25", 1 + product % 9),
                ];
                table.push(
                    [if is_bare { Default::default() } else { head.clone() }.to_vec(), line.to_vec()]
                        .concat(),
                );
            }
            basket.extend((!is_voided).then_some(name));
        }
        basket.sort();
        baskets.extend((!basket.is_empty()).then_some(basket));
    }
    match shape {
        Shape::Shuffled => random.shuffle(&mut table),
        Shape::ByProduct => table.sort_by(|a, b| a[3].cmp(&b[3])),
        _ => {}
    }
    let mut columns: Vec<_> = (0..7).filter(|column| ![2, 4, 6].contains(column) || random.bool()).collect();
    random.shuffle(&mut columns);
    let header: Vec<_> =
        columns.iter().map(|_| (0..6).map(|_| random.char('α'..='ω')).collect::<String>()).collect();
    let line = |row: usize| columns.iter().map(|&column| &*table[row][column]).collect::<Vec<_>>().join(",");
    baskets.sort();
    (format!("{}\n{}", header.join(","), lines(table.len(), line)), baskets)
}

/// Whether the data had to be asked about. It panics unless it is read rightly, or a reading on offer is right.
#[track_caller]
fn is_asked(data: &str, is_right: impl Fn(&Reading) -> bool) -> bool {
    let error = match read(data, "") {
        Ok(reading) => {
            assert!(is_right(&reading), "{:?} for {data:.300}", reading.report.read_as);
            return false;
        }
        Err(error) => error,
    };
    assert_eq!(error.code(), Code::AmbiguousData, "{error}");
    let problem = serde_json::to_value(&error).unwrap();
    let readings = problem["readings"].as_array().unwrap();
    let works = |query: &serde_json::Value| is_right(&read(data, query.as_str().unwrap()).unwrap());
    assert!(readings.len() <= 4 && readings.iter().any(works), "{error} for {data:.300}");
    true
}

fn is_export_asked(seed: u64, shape: Shape, orders: usize) -> bool {
    let (data, baskets) = export(&mut Rng::with_seed(seed), shape, orders);
    is_asked(&data, |reading| {
        let mut found = rows(&reading.dataset);
        found.sort();
        found == baskets
    })
}

#[test]
fn order_lines_are_known_by_their_values() {
    for shape in [Shape::ByOrder, Shape::Shuffled, Shape::ByProduct, Shape::IdOnFirstLine] {
        let asked = (0..10).filter(|&seed| is_export_asked(seed, shape, 240)).count();
        assert!(asked <= 2, "{asked} of 10 {shape:?}");
    }
    assert!((0..10).all(|seed| is_export_asked(seed, Shape::IdsRestartDaily, 240)));
}

#[test]
fn the_head_of_a_large_file_does_not_mislead() {
    assert!(!is_export_asked(1, Shape::ByProduct, 6000));
    // The head shows only the first day.
    assert!(is_export_asked(1, Shape::IdsRestartDaily, 6000));
}

#[test]
fn pupils_in_classes_are_no_order_lines() {
    for seed in 0..10 {
        let random = &mut Rng::with_seed(seed);
        let pupil = |n: usize| {
            let answers = [(); 4].map(|()| food(random.usize(..49)));
            format!(
                "{},{},{},{}\n",
                700 + n / 25,
                ["east", "west"][n / 25 % 2],
                answers.join(","),
                random.u8(9..19)
            )
        };
        let data = format!("qa,qb,qc,qd,qe,qf,qg\n{}", (0..400).map(pupil).collect::<String>());
        is_asked(&data, |reading| reading.report.read_as.layout == Some(Layout::Table));
    }
}

#[test]
fn personal_details_are_left_out_unless_asked_for() {
    let row = |n: usize| {
        format!(
            "{},p{}@example.org,+44 20 7946 000{},Ann {},{}",
            food(n),
            n % 3,
            n % 4,
            ["Lee", "Roy"][n % 2],
            n % 2
        )
    };
    let data = format!("likes,qa,qb,Customer Name,won\n{}", lines(20, row));
    let reading = read(&data, "layout=table").unwrap();
    assert_eq!(rows(&reading.dataset)[0], ["likes=tea", "won=0"]);
    assert!(note(&reading, "personal_details").contains("Customer Name"));
    assert_eq!(rows(&read(&data, "layout=table&keep_column=qa").unwrap().dataset)[0].len(), 3);
}
