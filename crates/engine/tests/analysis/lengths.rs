use crate::data::{ask, baskets, with_stores};
use basketry_engine::analysis::CountLengths;

#[test]
fn lengths_are_counted_after_the_filters() {
    let data = with_stores(&baskets("a b c d, a, a b, b c"), &["A", "A", "B", "A"]);
    let found = |query| {
        let lengths = ask::<CountLengths>(&data, query).unwrap();
        lengths.data.iter().map(|entry| (entry.length, entry.count)).collect::<Vec<_>>()
    };
    assert_eq!(found("max_transaction_length=4"), [(1, 1), (2, 2), (4, 1)]);
    assert_eq!(found("where=store=A&exclude=a"), [(0, 1), (2, 1), (3, 1)]);
}
