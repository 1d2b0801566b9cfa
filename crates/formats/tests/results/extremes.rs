use crate::*;
use basketry_base::budget::{Account, Budget};
use basketry_base::error::Code;

fn one_row(items: u32) -> Arc<Views> {
    dataset(&[(0..items).collect()])
}

fn dense() -> Arc<Views> {
    let mut random = fastrand::Rng::with_seed(1);
    dataset(&(0..400).map(|_| (0..70).filter(|_| random.u8(..10) < 6).collect()).collect::<Vec<_>>())
}

#[test]
fn one_long_row_is_mined_at_once() {
    let work = Work::unlimited(2);
    let total =
        |items, query: &str| plan(&one_row(items), query).unwrap().count(&work).map(|counts| counts.total);
    assert_eq!(total(200, "kind=closed&min_count=1").unwrap(), 1);
    assert_eq!(total(200, "kind=maximal&min_count=1").unwrap(), 1);
    assert_eq!(total(200, "min_count=1&max_length=2").unwrap(), 200 + 200 * 199 / 2);
    assert_eq!(total(127, "min_count=1").unwrap(), (1 << 127) - 1);
    assert_eq!(total(60, "kind=rules&min_count=1").unwrap(), 3u128.pow(60) - (1 << 61) + 1);
    assert_eq!(total(200, "min_count=1").unwrap_err().code(), Code::TooManyResults);

    let results = plan(&one_row(60), "most_frequent=3&min_length=30").unwrap().run(&work).unwrap();
    let rows = page(&results, "", &work)["data"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| items(&row["items"]))
        .collect::<Vec<_>>();
    assert_eq!(rows, [29, 30, 31].map(|last| (0..29).chain([last]).collect::<Vec<_>>()));
}

#[test]
fn a_search_thousands_of_items_deep_needs_no_large_stack() {
    // Each row lacks one item, and only the longest itemsets are wanted, so the search goes straight down.
    const ITEMS: u32 = 2000;
    let data = dataset(
        &(0..ITEMS).map(|missing| (0..ITEMS).filter(|&item| item != missing).collect()).collect::<Vec<_>>(),
    );
    let rows = data.dataset().rows.len();
    let search = move || {
        let longest = std::sync::atomic::AtomicUsize::new(0);
        let sink = |group: basketry_mining::Group| {
            longest.store(group.prefix.items.len(), std::sync::atomic::Ordering::Relaxed);
            Err(Code::Canceled.because("deep enough"))
        };
        let search = basketry_mining::Search {
            rows: &data.dataset().rows,
            counts: &data.dataset().counts,
            goal: basketry_mining::Goal::Frequent,
            min_count: 1,
            lengths: basketry_mining::Lengths::exactly(rows - 1),
            required: None,
            tuning: Tuning::default(),
        };
        assert!(search.run(&Work::unlimited(1), || Ok(sink)).is_err());
        longest.into_inner()
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(128 << 10).spawn(search).unwrap().join().unwrap(),
        rows - 1
    );
}

#[test]
fn running_out_of_memory_suggests_a_threshold_that_fits_and_frees_everything() {
    let (data, budget) = (dense(), Budget::new(4 << 20));
    let work = || Work::new(Account::new(&budget, 0), 2);
    for kind in ["frequent", "closed", "generator", "rules"] {
        let error = plan(&data, &format!("kind={kind}&min_count=2")).unwrap().run(&work()).err().unwrap();
        assert_eq!(error.code(), Code::TooManyResults);
        let suggested = serde_json::to_value(&error).unwrap()["suggested_min_count"].as_u64().unwrap();
        let results =
            plan(&data, &format!("kind={kind}&min_count={suggested}")).unwrap().run(&work()).unwrap();
        assert!(page(&results, "", &work())["total"].as_u64().unwrap() > 1000, "{kind}: {suggested}");
        drop(results);
        assert_eq!(budget.used(), 0);
    }
}

#[test]
fn held_results_are_small() {
    let work = Work::unlimited(2);
    for (kind, most) in [("frequent", 16), ("closed", 16), ("maximal", 16), ("rules&min_confidence=0.7", 24)]
    {
        let results = plan(&dense(), &format!("kind={kind}&min_count=60")).unwrap().run(&work).unwrap();
        assert!(
            results.total() > 10_000 && results.bytes() <= most * results.total(),
            "{kind}: {} for {}",
            results.bytes(),
            results.total()
        );
    }
}

#[test]
fn an_endless_search_stops_at_its_time_limit() {
    for kind in ["closed", "maximal", "frequent"] {
        let work = Work::unlimited(2);
        work.limit_time(std::time::Duration::from_millis(20));
        assert_eq!(
            plan(&dense(), &format!("kind={kind}&min_count=2")).unwrap().count(&work).unwrap_err().code(),
            Code::TimeLimit
        );
    }
}

#[test]
fn generators_and_strong_rules_are_counted_in_little_memory() {
    let data = dense();
    for query in [
        "kind=generator&min_count=45",
        "kind=generator&min_count=30&include=i0003",
        "kind=rules&min_count=45&min_confidence=0.6&min_length=3",
        "kind=rules&min_count=25&min_lift=1.1&prune=redundant&consequent=i0003",
    ] {
        let (plan, budget) = (plan(&data, query).unwrap(), Budget::new(1 << 20));
        let (small, ample) = (Work::new(Account::new(&budget, 0), 2), Work::unlimited(2));
        assert!(plan.run(&small.within(small.account().most() / 4)).is_err(), "{query} must not fit");
        assert_eq!(plan.count(&small).unwrap().by_length, plan.count(&ample).unwrap().by_length, "{query}");
    }
}
