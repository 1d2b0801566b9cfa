use crate::LINES;
use crate::common::Server;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[test]
fn totals_are_the_sums_of_the_lines_of_the_chosen_orders() {
    let mut random = fastrand::Rng::with_seed(1);
    // Each order has a month, 0 if it is undated, and the values of some of four items.
    let mut order = || {
        let lines = Vec::from_iter((0..random.usize(1..5)).map(|_| (random.usize(..4), random.i32(-9..99))));
        (random.usize(..4), lines)
    };
    let orders: Vec<_> = (0..200).map(|_| order()).collect();
    let mut csv = "order,name,day,gain\n".to_owned();
    for (id, (month, lines)) in orders.iter().enumerate() {
        let day = if *month == 0 { String::new() } else { format!("2026-0{month}-15") };
        lines.iter().for_each(|(item, value)| csv += &format!("{id},i{item},{day},{value}\n"));
    }
    let server = Server::start(&[]);
    server.put(&format!("/v1/datasets/d?{LINES}&time_column=day&value_column=gain"), csv).json(201);

    for (selection, held, excluded) in [("", None, None), ("&where=i0&exclude=i1", Some(0), Some(1))] {
        let mut months = BTreeMap::<usize, (u64, f64)>::new();
        for (month, lines) in &orders {
            if held.is_none_or(|held| lines.iter().any(|line| line.0 == held)) {
                let value: i32 =
                    lines.iter().filter(|line| Some(line.0) != excluded).map(|line| line.1).sum();
                let total = months.entry(*month).or_default();
                *total = (total.0 + 1, total.1 + f64::from(value));
            }
        }
        let found = server.get(&format!("/v1/datasets/d/totals?by=time.month{selection}")).json(200);
        let total = |row: &Value| (row["transactions"].as_u64().unwrap(), row["value"].as_f64().unwrap());
        assert_eq!(total(&found), months.values().fold((0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1)));
        let segments = found["segments"].as_array().unwrap();
        assert_eq!(
            Vec::from_iter(segments.iter().map(|row| (row["segment"].clone(), total(row)))),
            Vec::from_iter((1..4).map(|month| (json!(format!("2026-0{month}")), months[&month]))),
        );
    }
}

#[test]
fn totals_need_neither_values_nor_segments_and_refuse_too_many_segments() {
    let server = Server::start(&[]);
    let lines = String::from_iter((0..10_001).map(|id| format!("{id},tea,town {id}\n")));
    server.put(&format!("/v1/datasets/d?{LINES}&attribute_column=town"), format!("order,name,town\n{lines}"));
    assert_eq!(server.get("/v1/datasets/d/totals").json(200), json!({"transactions": 10_001, "value": null}));
    assert!(server.get("/v1/datasets/d/totals?by=town").problem(400, "invalid_parameter").contains("10000"));
}

#[test]
fn a_page_of_related_items_can_start_at_an_item() {
    let server = Server::start(&[]);
    let related = server.upload("d", server.get("/example.csv").text) + "/related";
    let rows = server.rows(&related);
    for name in ["", "pasta", "pb", "zzz"] {
        let first = rows.iter().take_while(|row| row["item"].as_str().unwrap() < name).count();
        let start = format!("{related}?limit=40&from_item={name}");
        assert_eq!(server.get(&start).json(200)["offset"], first);
        assert_eq!(server.rows(&start), rows[first..]);
    }
    for rival in ["offset=1", "format=csv"] {
        server.get(&format!("{related}?from_item=pasta&{rival}")).problem(400, "invalid_parameter");
    }
}
