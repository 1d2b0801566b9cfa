use crate::data::{ask, baskets, dataset, example, parse, with_stores, with_times};
use basketry_base::budget::Work;
use basketry_base::error::Code;
use basketry_engine::analysis::{Analysis, Backtest, HitRates};
use basketry_engine::dataset::Time;

fn shares(rates: &HitRates) -> [f64; 3] {
    [rates.hit_rate, rates.popular_hit_rate, rates.coverage].map(Option::unwrap)
}

/// Each tested basket gives the same outcome whichever of its items is hidden.
#[test]
fn known_outcomes_are_counted() {
    let trained = baskets(&["tea jam, ".repeat(6), ["milk, eggs"; 20].join(",")].concat());
    let tested = baskets("tea jam, tea jam, milk eggs, new unseen, milk");
    let stores = [vec!["A"; trained.len()], vec!["B"; tested.len()]].concat();
    let data = with_stores(&[trained, tested].concat(), &stores);

    let rates = ask::<Backtest>(&data, "test=store=B&limit=2").unwrap();
    assert_eq!((shares(&rates), rates.trained_on, rates.tested), ([0.75, 0.25, 0.5], 46, 4));
    let rates = ask::<Backtest>(&data, "test=store!=A&limit=2&exclude=eggs&exclude=new").unwrap();
    assert_eq!((shares(&rates), rates.trained_on, rates.tested), ([1.0; 3], 46, 2));
    // Nothing is learnt from what is held out, and the item that chose it stays in it.
    let rates = ask::<Backtest>(&data, "test=tea").unwrap();
    assert_eq!((shares(&rates), rates.trained_on, rates.tested), ([0.0; 3], 43, 8));
}

#[test]
fn the_newest_fifth_is_held_out() {
    let rows = baskets(&["new fad, ".repeat(4), ["tea jam"; 19].join(",")].concat());
    let times = (0..20).rev().map(Time::start_of_day).chain([Time::UNDATED; 3]);
    let rates = ask::<Backtest>(&with_times(&rows, times), "").unwrap();
    assert_eq!((shares(&rates), rates.trained_on, rates.tested), ([0.0; 3], 19, 4));
}

#[test]
fn without_time_the_fifth_is_the_same_on_any_number_of_threads() {
    let rows = example();
    let run = |threads| parse::<Backtest>("").run(&dataset(&rows), &Work::unlimited(threads)).unwrap();
    let (rates, again) = (run(1), run(4));
    assert_eq!(format!("{rates:?}"), format!("{again:?}"));
    assert_eq!(rates.trained_on as usize, rows.len() - rows.len() / 5);
    let [hit_rate, popular_hit_rate, _] = shares(&rates);
    assert!(hit_rate > 1.3 * popular_hit_rate, "{rates:?}");
}

#[test]
fn many_held_out_transactions_are_sampled() {
    let rates = ask::<Backtest>(&dataset(&baskets(&["tea jam"; 51_000].join(","))), "").unwrap();
    assert_eq!((rates.hit_rate, rates.trained_on, rates.tested), (Some(1.0), 40_800, 10_000));
}

#[test]
fn an_empty_side_has_a_note_and_a_wrong_condition_an_error() {
    let data = dataset(&baskets("tea jam, tea rum"));
    for query in ["", "where=jam&where=rum", "test=jam&test=rum"] {
        let rates = ask::<Backtest>(&data, query).unwrap();
        assert_eq!((rates.hit_rate, rates.tested, &*rates.notes[0].code), (None, 0, "no_results"));
    }
    assert_eq!(ask::<Backtest>(&data, "test=tea").unwrap().notes[0].code, "no_training");
    for (query, code) in [("test=tee", Code::UnknownItem), ("test=time=2011", Code::InvalidParameter)] {
        let error = ask::<Backtest>(&data, query).unwrap_err();
        assert!(error.code() == code && error.detail().starts_with("`test`"), "{error}");
    }
}
