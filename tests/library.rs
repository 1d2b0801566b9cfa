//! The Rust library, as another program uses it.

use basketry::*;
use std::time::Duration;

const ORDERS: [&[&str]; 4] = [&["tea", "jam", "tea"], &["jam", " tea "], &["rye", "tea", ""], &[]];

fn itemsets(baskets: &Baskets, query: Query) -> Result<Vec<(String, u32)>> {
    let rows = baskets.mine_itemsets(&query)?;
    rows.map(|row| row.map(|itemset| (itemset.items.join("+"), itemset.count))).collect()
}

/// Data on which a search for maximal itemsets at a count of 2 has no practical end.
fn endless(limits: Limits) -> Baskets {
    let mut random = fastrand::Rng::with_seed(1);
    let rows = (0..3000)
        .map(|_| Vec::from_iter((0..90).filter(|_| random.f64() < 0.6).map(|item| format!("i{item}"))));
    Baskets::loader().limits(limits).rows(Vec::from_iter(rows)).unwrap()
}

#[test]
fn rows_bytes_and_a_path_give_the_same_baskets() {
    let json = serde_json::to_vec(&ORDERS).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &json).unwrap();
    let expected = [("tea", 3), ("jam", 2), ("jam+tea", 2)].map(|(items, count)| (items.to_owned(), count));
    for baskets in [Baskets::loader().rows(ORDERS), Baskets::loader().bytes(&json), Baskets::open(&file)] {
        assert_eq!(itemsets(&baskets.unwrap(), Query::default().min_support(0.5)).unwrap(), expected);
    }
    assert_eq!(Baskets::open("no such file").err().unwrap().code(), Code::UnreadableData);
}

#[test]
fn builders_and_text_ask_the_same() {
    let baskets = Baskets::open("examples/groceries.csv").unwrap();
    let query = Query::rules().min_count(2).max_length(4).sides(Sides::default().consequent("butter"));
    let sorting = Sorting::default().sort(Measure::Lift).order(Order::Ascending);
    let typed: Vec<_> =
        baskets.mine_rules(&query.clone().sorting(sorting)).unwrap().map(Result::unwrap).collect();
    let text = [
        ("min_count", "2"),
        ("max_length", "4"),
        ("consequent", "butter"),
        ("sort", "lift"),
        ("order", "asc"),
    ];
    assert_eq!(serde_json::json!(typed), serde_json::json!(baskets.rules(&text).unwrap()));
    assert!(typed.len() > 5000, "the rules fill several sorted windows");
    assert!(typed.is_sorted_by_key(|rule| Measure::Lift.of(rule.measures.counts)));
    assert_eq!(baskets.ask(&CountResults::default().query(query)).unwrap().total, typed.len() as u128);
}

#[test]
fn equal_queries_are_equal_however_they_are_spelled() {
    let one = Query::rules().min_support(0.1).include("p").include("q");
    assert_eq!(one, Query::rules().include("q").include("p").include("q").min_support("10.0%"));
    assert_ne!(one, one.clone().min_support("0.1000000000000000000001"));
}

#[test]
fn a_builder_is_checked_like_a_request() {
    let baskets = Baskets::loader().rows(ORDERS).unwrap();
    let empty = Selection::default().max_transaction_length(0);
    for (query, named) in [
        (Query::default().min_support(7.0), "min_support"),
        (Query::default().min_support(f64::NAN), "min_support"),
        (Query::default().min_count(0), "min_count"),
        (Query::default().min_count(1).min_lift(2.0), "min_lift"),
        (Query::default().min_count(1).selection(empty), "max_transaction_length"),
        (Query::rules().min_count(1), "kind"),
    ] {
        let error = itemsets(&baskets, query).unwrap_err();
        assert!(error.code() == Code::InvalidParameter && error.detail().contains(named), "{error}");
    }
}

#[test]
fn every_analysis_takes_the_same_selection() {
    let (baskets, no_jam) = (Baskets::loader().rows(ORDERS).unwrap(), Selection::default().exclude("jam"));
    let items = baskets.ask(&ListItems::default().selection(no_jam.clone())).unwrap();
    assert_eq!(Vec::from_iter(items.iter().map(|row| row.item)), ["tea", "rye"]);
    let transactions = baskets.ask(&ListTransactions::default().selection(no_jam.clone())).unwrap();
    assert_eq!(Vec::from_iter(transactions.iter().map(|row| row.items.len())), [1, 1, 2, 0]);
    assert_eq!(baskets.ask(&CountLengths::default().selection(no_jam.clone())).unwrap().data[1].count, 2);
    let offers = baskets.ask(&Recommend::default().item("tea").selection(no_jam.clone())).unwrap();
    assert_eq!(Vec::from_iter(offers.data.iter().map(|row| &row.item)), ["rye"]);

    let sides = Sides::default().antecedent("tea").consequent("jam");
    let refusals = [
        baskets.ask(&Evaluate::default().sides(sides.clone()).selection(no_jam.clone())).err(),
        baskets.ask(&FindInsights::default().sides(sides.clone()).selection(no_jam.clone())).err(),
        baskets.mine_rules(&Query::rules().min_count(1).sides(sides).selection(no_jam)).err(),
    ];
    for refusal in refusals {
        assert_eq!(
            refusal.unwrap().detail(),
            "`consequent` asks for \"jam\", which `exclude` removes from the data"
        );
    }
}

#[test]
fn limits_and_cancellation_stop_a_search() {
    let maximal = CountResults::default().query(Query::itemsets(Kind::Maximal).min_count(2));
    let timed = endless(Limits::default().time(Duration::from_secs(1)));
    assert_eq!(timed.ask(&maximal).unwrap_err().code(), Code::TimeLimit);

    let small = endless(Limits::default().memory(4 << 20).threads(1));
    assert_eq!(itemsets(&small, Query::default().min_count(2)).unwrap_err().code(), Code::TooManyResults);

    let cancellation = Cancellation::default();
    let baskets = endless(Limits::default().cancellation(&cancellation));
    std::thread::scope(|scope| {
        let search = scope.spawn(|| baskets.ask(&maximal));
        cancellation.cancel();
        assert_eq!(search.join().unwrap().unwrap_err().code(), Code::Canceled);
    });
    cancellation.reset();
    assert_eq!(baskets.ask(&ListItems::default()).unwrap().len(), 90);
}

#[test]
fn files_are_parts_and_a_table_names_their_products() {
    let file = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).map(|()| file).unwrap()
    };
    let days = [file("order_id,item\nA,p1\nA,p2\nB,p2\n"), file("item;order_id\np1;B\n")];
    assert_eq!(
        Baskets::loader().paths(&days).err().map(|error| error.code()),
        Some(Code::DuplicateTransactions)
    );
    let baskets = Baskets::loader().duplicates(Duplicates::Replace).paths(&days).unwrap();
    let columns = ProductColumns { name_column: Some("title".into()), ..Default::default() };
    let named =
        baskets.with_products(file("sku,title\np1,tea\n").as_file(), &ReadOptions::default(), &columns);
    assert_eq!(itemsets(&named.unwrap(), Query::default().min_count(2)).unwrap(), [("tea".to_owned(), 2)]);
}
