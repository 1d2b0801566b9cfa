//! Requests with no threshold.

use crate::*;
use basketry_base::budget::{Account, Budget};
use fastrand::Rng;

/// The first page, once its defaults are shown to explain it.
fn explained(data: &Arc<Views>, query: &str, view: &str) -> Value {
    let (query, work) = (format!("{query}&{view}"), Work::unlimited(2));
    let results = plan(data, &query).unwrap().run(&work).unwrap();
    let defaults = results.defaults().params();
    assert!(
        defaults.iter().all(|(name, _)| params(&query).iter().all(|(given, _)| given != name)),
        "{query}"
    );
    let spelled = String::from_iter(defaults.iter().map(|(name, value)| format!("&{name}={value}")));
    let again = plan(data, &format!("{query}{spelled}")).unwrap().run(&work).unwrap();
    let (first, again) = (page(&results, view, &work), page(&again, view, &work));
    assert_eq!((&first["data"], &first["total"]), (&again["data"], &again["total"]), "{query}{spelled}");
    assert_eq!(again["defaults"], serde_json::json!({}));
    first
}

fn sides(page: &Value) -> Vec<(Vec<u32>, Vec<u32>)> {
    let rows = page["data"].as_array().unwrap();
    rows.iter().map(|row| (items(&row["antecedent"]), items(&row["consequent"]))).collect()
}

#[test]
fn sending_the_defaults_gives_the_same_rows() {
    let queries = [
        "kind=rules",
        "kind=rules&top=4&prune=redundant",
        "kind=rules&min_length=4",
        "kind=rules&max_antecedent=1&min_length=3",
        "kind=rules&include=i0000&include=i0001&include=i0003&include=i0005",
        "kind=rules&consequent=i0000&consequent=i0001&max_length=4",
        "kind=rules&min_confidence=0.7&min_improvement=0",
        "kind=closed",
        "kind=generator&min_length=2",
    ];
    for seed in 0..90 {
        let (mut random, query) = (Rng::with_seed(seed), queries[seed as usize % queries.len()]);
        let data = dataset(&brute::transactions(&mut random, 12));
        let views = ["sort=count", "sort=length", "order=asc", "sort=lift", "sort=improvement", ""];
        explained(&data, query, views[random.usize(..if query.contains("rules") { 6 } else { 3 })]);
    }
}

/// Items 0 and 1 go together, 2 is in half of the baskets whatever else is, and 3 shuns 0. Item 5 sells twice.
fn habits() -> Vec<Vec<u32>> {
    let basket = |row: u32| {
        let (has_0, has_1) = (row.is_multiple_of(5), row.is_multiple_of(5) || row % 35 == 1);
        let held = [
            has_0,
            has_1,
            row.is_multiple_of(2),
            !has_0 && row.is_multiple_of(3),
            row.is_multiple_of(11),
            row == 11 || row == 33,
        ];
        (0..).zip(held).filter(|(_, is_held)| *is_held).map(|(item, _)| item).collect()
    };
    (0..2310).map(basket).collect()
}

#[test]
fn the_first_page_has_no_mirror_image_and_no_passenger() {
    assert_eq!(sides(&explained(&dataset(&habits()), "kind=rules", ""))[0], (vec![0], vec![1]));
    for (left, right) in sides(&explained(&dataset(&habits()), "kind=rules", "")) {
        assert!(!left.contains(&2) && (left, right) != (vec![1], vec![0]));
    }
}

#[test]
fn no_rule_gives_way_to_a_mirror_image_that_is_not_shown() {
    // Item 2 comes only with both 0 and 1, so its rule to them is certain, and the more confident.
    let rows = [vec![0, 1, 2], vec![0, 1, 2], vec![0, 1], vec![0], vec![1], vec![0], vec![1], vec![3]];
    let data = dataset(&Vec::from_iter(rows.into_iter().cycle().take(800)));
    assert!(sides(&explained(&data, "kind=rules", "")).contains(&(vec![0, 1], vec![2])));
}

#[test]
fn what_was_asked_for_is_not_hidden() {
    let data = dataset(&habits());
    assert!(sides(&explained(&data, "kind=rules&antecedent=i0001", "")).contains(&(vec![1], vec![0])));
    assert!(sides(&explained(&data, "kind=rules&antecedent=i0005", "")).contains(&(vec![5], vec![4])));
    assert!(sides(&explained(&data, "kind=rules&consequent=i0005", "")).contains(&(vec![4], vec![5])));
    assert!(explained(&data, "kind=rules", "order=asc")["data"][0]["lift"].as_f64().unwrap() < 1.0);
}

#[test]
fn rules_that_may_all_be_accidents_say_so() {
    let first = explained(&dataset(&[vec![0, 1], vec![0, 1, 2], vec![2]]), "kind=rules", "");
    assert!(!sides(&first).is_empty());
    assert_eq!(first["notes"][0]["code"], "nothing_significant");
}

#[test]
fn the_most_frequent_items_of_a_giant_basket_take_little_memory() {
    let data = dataset(&[vec![0, 1], Vec::from_iter(1..9000)]);
    let work = Work::new(Account::new(&Budget::new(24 << 20), 0), 2);
    assert_eq!(plan(&data, "").unwrap().run(&work).unwrap().total(), 1000);
}

#[test]
fn a_giant_basket_cannot_make_it_explode() {
    let data = dataset(&[vec![0, 1], vec![0, 1], vec![0, 2], Vec::from_iter(3..5000)]);
    assert_eq!(sides(&explained(&data, "kind=rules", "sort=lift")), [(vec![1], vec![0])]);
    assert_eq!(explained(&data, "kind=rules&antecedent=i0100", "")["total"], 1000);
    assert_eq!(items(&explained(&data, "", "offset=999")["data"][0]["items"]), [998]);
    assert_eq!(items(&explained(&data, "", "sort=length")["data"][0]["items"]), [0, 1]);
}
