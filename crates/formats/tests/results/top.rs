//! `top` against the head of the whole list, which the other tests hold to brute force.

use crate::*;
use basketry_engine::query::SortKey;
use fastrand::Rng;

#[test]
fn the_top_rules_are_the_first_of_all_in_every_order() {
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let width = random.choice([12, 70]).unwrap();
        let transactions = brute::transactions(&mut random, width);
        // With this many itemsets, the search takes several rounds.
        let (data, min_count) = (dataset(&transactions), brute::threshold(&transactions, 4000));
        let filter = [
            "max_length=3",
            "max_consequent=1&prune=insignificant",
            "max_consequent=1&consequent=i0003",
            "max_length=4&antecedent=i0001&min_lift=1.1",
            "max_length=4&prune=mirrored&min_improvement=0.02",
            "max_length=3&adjust=bh&max_p_value=0.5",
        ][seed as usize % 6];
        let (query, work) =
            (format!("kind=rules&min_count={min_count}&{filter}"), Work::unlimited(random.usize(1..4)));
        let all = plan(&data, &query).unwrap().run(&work).unwrap();
        for key in SortKey::NAMES.into_iter().filter(|key| *key == "p_value" || !key.ends_with("value")) {
            for order in ["asc", "desc"] {
                let (view, top) =
                    (format!("sort={key}&order={order}"), random.choice([1, 3, 20, 90]).unwrap());
                let first = plan(&data, &format!("{query}&{view}&top={top}")).unwrap().run(&work).unwrap();
                assert_eq!(
                    page(&first, &view, &work)["data"],
                    page(&all, &format!("{view}&limit={top}"), &work)["data"],
                    "seed {seed}: {query}&{view}&top={top}"
                );
            }
        }
    }
}

#[test]
fn bounds_spare_the_search_what_is_too_rare_to_lead() {
    // The last basket alone has 2^64 itemsets, so only a search that never goes down to it can end.
    let mut transactions = Vec::from_iter((0..900).map(|row| vec![row % 30, 30 + row % 30, 60 + row % 2]));
    transactions.push(Vec::from_iter(100..164));
    let (data, work) = (dataset(&transactions), Work::unlimited(2));
    for view in ["sort=leverage", "sort=confidence", "sort=p_value", "sort=confidence_low", "sort=count"] {
        let best = |threshold| {
            let results = plan(&data, &format!("kind=rules&{threshold}&{view}")).unwrap().run(&work).unwrap();
            page(&results, &format!("{view}&limit=10"), &work)["data"].clone()
        };
        assert_eq!(best("min_count=1&top=10"), best("min_count=2"), "{view}");
    }
}
