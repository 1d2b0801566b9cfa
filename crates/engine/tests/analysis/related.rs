use crate::data::{ask, baskets, dataset, noise, parse, table, with_shelves, with_stores, work};
use basketry_base::error::Code;
use basketry_engine::analysis::{ListRelated, Recommend, Recommender};
use basketry_engine::view::Views;
use basketry_mining::rules::measures::Measure;
use fastrand::Rng;
use serde_json::{Value, json};
use std::sync::Arc;

fn related(data: &Arc<Views>, query: &str) -> Vec<Value> {
    ask::<ListRelated>(data, query).unwrap().iter().map(|row| json!(row)).collect()
}

/// The same rows, by asking for each item's recommendations.
fn one_by_one(data: &Arc<Views>, chosen: &str, per_item: u32, min_count: u32) -> Vec<Value> {
    let index = Recommender::new(data, &Recommender::training(&parse(chosen)), &work()).unwrap();
    let mut rows = Vec::new();
    for item in data.dataset().names.iter() {
        let request = parse::<Recommend>(chosen).item(item).limit(1000);
        let offers = index.recommend(&request).unwrap().data;
        let reasoned =
            offers.iter().filter_map(|offer| Some((offer, offer.because.as_ref()?.measures.counts)));
        for (rank, (offer, counts)) in (1..=per_item).zip(reasoned.filter(|(_, it)| it.count >= min_count)) {
            rows.push(json!({
                "item": item, "rank": rank, "related": offer.item, "score": offer.score, "count": counts.count,
                "confidence": Measure::Confidence.of(counts), "lift": Measure::Lift.of(counts),
            }));
        }
    }
    rows
}

#[test]
fn rows_are_each_items_recommendations() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let rows = noise(&mut rng, 1000, [15, 120][seed as usize % 2], 12);
        let data = with_stores(&rows, &["A", "B"].repeat(500));
        let (per_item, min_count) = (rng.u32(1..=20), rng.u32(1..6));
        for chosen in ["", "exclude=i1&exclude=i4", "where=store=A&where=i1", "max_transaction_length=5"] {
            let expected = one_by_one(&data, chosen, per_item, min_count);
            assert!(!expected.is_empty());
            assert_eq!(
                related(&data, &format!("per_item={per_item}&min_count={min_count}&{chosen}")),
                expected
            );
        }
        assert_eq!(related(&data, ""), one_by_one(&data, "", 5, 3));
    }
}

#[test]
fn levels_choose_the_partners_before_they_are_counted() {
    let data = with_shelves(&baskets(&["tea toast, tea toast, tea jam, rum, rum, rum"; 3].join(",")));
    let pairs = |query: &str| -> Vec<String> {
        let listing = ask::<ListRelated>(&data, &format!("per_item=1&{query}")).unwrap();
        listing.iter().map(|row| format!("{} {} {}", row.item, row.rank, row.related)).collect()
    };
    assert_eq!(pairs(""), ["jam 1 tea", "tea 1 toast", "toast 1 tea"]);
    assert_eq!(pairs("across=shelf"), ["jam 1 tea", "tea 1 jam"]);
    assert_eq!(pairs("level=shelf"), ["j 1 t", "t 1 j"]);
    assert_eq!(pairs("exclude=shelf=j"), ["tea 1 toast", "toast 1 tea"]);
}

#[test]
fn a_table_has_them_too() {
    let data = table(&baskets(&["sky=sun play=yes, sky=rain play=no, sky=rain play=yes"; 4].join(",")));
    assert_eq!(related(&data, "").len(), 4);
    assert_eq!(related(&data, "exclude=play=no"), one_by_one(&data, "exclude=play=no", 5, 3));
}

#[test]
fn nothing_is_filled_in() {
    let data = dataset(&baskets("tea jam, tea jam, rum, rum, rum"));
    let listing = ask::<ListRelated>(&data, "").unwrap();
    assert!(listing.is_empty() && listing.summary.notes[0].code == "no_results");
    assert_eq!(related(&data, "min_count=2").len(), 2);
    assert_eq!(ask::<ListRelated>(&data, "across=aisle").err().unwrap().code(), Code::InvalidParameter);
}
