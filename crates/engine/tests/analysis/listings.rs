use crate::data::{baskets, count, dataset, noise, params, with_stores, work};
use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::Code;
use basketry_engine::analysis::{items, transactions};
use fastrand::Rng;
use std::cmp::Reverse;

#[test]
fn any_page_of_items_is_a_slice_of_the_sorted_list() {
    let mut rng = Rng::with_seed(1);
    let rows = noise(&mut rng, 200, 80, 10);
    let data = dataset(&rows);
    let mut all: Vec<_> =
        data.names.iter().map(|name| (name.to_owned(), count(&rows, &[name.into()]))).collect();
    all.sort_by_key(|(_, count)| Reverse(*count));
    for _ in 0..100 {
        let (offset, limit) = (rng.usize(..90), rng.usize(1..90));
        let page = items(&data, &params(&format!("offset={offset}&limit={limit}")), &work()).unwrap();
        let found: Vec<_> = page.data.into_iter().map(|row| (row.item, row.count)).collect();
        assert_eq!((found, page.total), (all.iter().skip(offset).take(limit).cloned().collect(), all.len()));
    }
}

#[test]
fn items_are_searched_in_any_case_within_a_segment() {
    let data = with_stores(dataset(&baskets("Crème tea, CRÈME-fraîche, Crème, tea")), &["A", "B", "A", "A"]);
    let page = items(&data, &params("search=rÈm&where=store=A"), &work()).unwrap();
    let found: Vec<_> = page.data.iter().map(|row| (&*row.item, row.count, row.support)).collect();
    assert_eq!(found, [("Crème", 2, 2.0 / 3.0)]);
}

#[test]
fn transactions_are_narrowed_and_paged_in_order() {
    let data = with_stores(dataset(&baskets("a b, a, a b c, a b, b a d")), &["A", "A", "A", "B", "A"]);
    let page =
        transactions(&data, &params("include=b&include=a&where=store=A&offset=1&limit=1"), &work()).unwrap();
    let found: Vec<_> = page.data.iter().map(|row| (&*row.id, row.items.join(" "))).collect();
    assert_eq!((found, page.total), (vec![("3", "a b c".into())], 3));
}

#[test]
fn a_page_of_transactions_must_fit_in_memory() {
    let data = dataset(&vec![[format!("{:1000}", "x")].into(); 1000]);
    let small = Work::new(Account::new(&Budget::new(1 << 20), 0), 1);
    assert_eq!(transactions(&data, &params("limit=100"), &small).unwrap().data.len(), 100);
    assert_eq!(transactions(&data, &params("limit=1000"), &small).err().unwrap().code(), Code::TooLarge);
}
