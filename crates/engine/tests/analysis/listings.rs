use crate::data::{ask, baskets, count, dataset, noise, with_stores};
use basketry_engine::analysis::{ListItems, ListTransactions};
use basketry_engine::page::Paging;
use fastrand::Rng;
use serde_json::json;
use std::cmp::Reverse;

#[test]
fn items_come_most_frequent_first() {
    let rows = noise(&mut Rng::with_seed(1), 200, 80, 10);
    let data = dataset(&rows);
    let mut all: Vec<_> =
        data.dataset().names.iter().map(|name| (name.to_owned(), count(&rows, &[name.into()]))).collect();
    all.sort_by_key(|(_, count)| Reverse(*count));
    assert_eq!(
        Vec::from_iter(ask::<ListItems>(&data, "").unwrap().iter().map(|row| (row.item, row.count))),
        all
    );
}

#[test]
fn items_are_searched_in_any_case_within_a_segment() {
    let data = with_stores(&baskets("Crème tea, CRÈME-fraîche, Crème, tea"), &["A", "B", "A", "A"]);
    let found = ask::<ListItems>(&data, "search=rÈm&where=store=A").unwrap();
    let found: Vec<_> = found.iter().map(|row| (row.item, row.count, row.support)).collect();
    assert_eq!(found, [("Crème".to_owned(), 2, 2.0 / 3.0)]);
}

#[test]
fn a_search_ignores_accents_and_puts_the_very_name_first() {
    let data = dataset(&baskets(
        "hamburger Sex=female café smørrebrød, hamburger Sex=female HAM が, HAM ham Sex=male cafe か",
    ));
    for (search, expected) in [
        ("ham", "ham HAM hamburger"),
        ("male", "Sex=male Sex=female"),
        ("cafe", "cafe café"),
        ("café", "café cafe"),
        ("smorrebrod", "smørrebrød"),
        ("が", "が"),
    ] {
        let found = ask::<ListItems>(&data, &format!("search={search}")).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|row| row.item)).join(" "), expected);
    }
}

#[test]
fn transactions_are_narrowed_and_paged_in_order() {
    let data = with_stores(&baskets("a b, a, a b c, a b, b a d"), &["A", "A", "A", "B", "A"]);
    let found = ask::<ListTransactions>(&data, "include=b&where=a&where=store=A").unwrap();
    let page = json!(found.page(Paging { offset: 1, limit: 1 }));
    assert_eq!((&page["data"], &page["total"]), (&json!([{"id": "3", "items": ["a", "b", "c"]}]), &json!(3)));
}
