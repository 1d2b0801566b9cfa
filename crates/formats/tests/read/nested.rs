//! JSON that is nested, or has its records in other places than a list.

use crate::{check, food, read, rows};
use serde_json::{Value, json};

#[test]
fn a_document_may_hold_its_records_in_many_ways() {
    let documents = [
        r#"{"columns": ["order_id", "item"], "index": [4, 5, 6], "data": [[1, "a"], [1, "b"], [2, "a"]]}"#,
        r#"{"order_id": {"4": 1, "5": 1, "6": 2}, "item": {"4": "a", "5": "b", "6": "a"}}"#,
        r#"{"4": {"order_id": 1, "item": "a"}, "5": {"order_id": 1, "item": "b"}, "6": {"order_id": 2, "item": "a"}}"#,
        r#"{"order_id": [1, 1, 2], "item": ["a", "b", "a"]}"#,
        r#"{"1": ["a", "b"], "2": ["a"]}"#,
        r#"{"1": [{"name": "a"}, {"name": "b"}], "2": [{"name": "a"}]}"#,
        r#"{"errors": [], "result": {"sales": [{"id": 1, "items": ["a", "b"]}, {"id": 2, "items": ["a"]}]}}"#,
        r#"{"orders": [{"id": 1, "items": ["a", "b"]}]} {"orders": [{"id": 2, "items": ["a"]}]}"#,
        r#"{"id": 1, "items": {"a": 2, "b": true}} {"id": 2, "items": {"a": 1, "b": 0}}"#,
        r#"{"id": 1, "rows": [{"name": "a"}, {"name": "b"}]} {"id": 2, "rows": [{"name": "a"}]}"#,
        r#"[{"id": {"$numberLong": "1"}, "items": ["a", "b", NaN]}, {"id": 2e0, "items": [-Infinity, "a"]}]"#,
    ];
    let query = |document: &str| {
        if document.contains(r#""rows""#) { "transaction_column=id&item_column=rows.name" } else { "" }
    };
    check(&documents.map(|document| (document, query(document), "1:a+b / 2:a")));
}

#[test]
fn objects_are_columns_named_with_dots() {
    let order = r#"[{"a": {"b": 1, "c": {"d": "NaN x"}}, "t": {"$date": 1291191960000}}, {"a": null}, {}]"#;
    check(&[
        (order, "layout=table&keep_column=t", "a.b=1+a.c.d=NaN x+t=2010-12-01 08:26:00 /  / "),
        (order, "layout=table&ignore_column=a.c&ignore_column=t", "a.b=1 /  / "),
        (r#"{"T1": {"tea": 2, "jam": 1}, "T2": {"tea": 1, "rum": 3}}"#, "", "T1:jam+tea / T2:rum+tea"),
        (r#"{"1001": {"tea": 2, "jam": 1}, "1002": {"tea": 3}}"#, "", "1001:jam+tea / 1002:tea"),
        (r#"[null, ["a"], null]"#, "", " / a / "),
        (
            r#"{"a": {"0": 1, "1": 2}, "b": {"0": 1, "1": 2}, "c": {"0": 1, "1": 2}}"#,
            "layout=table",
            "a=1+b=1+c=1 / a=2+b=2+c=2",
        ),
    ]);
}

#[test]
fn a_shops_orders_give_the_baskets_that_they_were_made_from() {
    let mut random = fastrand::Rng::with_seed(1);
    let basket = |_| {
        Vec::from_iter(
            (0..random.usize(1..5))
                .map(|_| food(random.usize(..99)))
                .collect::<std::collections::BTreeSet<_>>(),
        )
    };
    let baskets: Vec<_> = (0..3000).map(basket).collect();
    let line = |title: &&str, quantity| json!({"title": title, "quantity": quantity, "tax_lines": [{"title": "VAT"}]});
    let order = |(id, basket): (usize, &Vec<&str>)| {
        let lines: Vec<_> = basket.iter().map(|title| line(title, 1)).chain([line(&"box", 0)]).collect();
        json!({"shipping_lines": [{"title": "Post"}, {"title": "Van"}], "id": id, "total": "NaN!", "line_items": lines})
    };
    let document = json!({"orders": Value::from_iter(baskets.iter().enumerate().map(order))});
    let reading = read(document.to_string().replace(r#""NaN!""#, "NaN"), "").unwrap();
    assert_eq!(reading.report.read_as.item_column.as_deref(), Some("line_items.title"));
    assert!(rows(&reading.dataset) == baskets);
}
