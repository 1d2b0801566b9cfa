use crate::data::{Basket, ask, assert_exact, baskets, dataset, example, items_of, noise, shuffled, table};
use basketry_base::budget::{Account, Budget, Reclaim, Work};
use basketry_base::error::Code;
use basketry_engine::analysis::{Analysis, FindInsights, Insight, InsightSummary, Listing};
use basketry_engine::view::Views;
use fastrand::Rng;
use std::sync::Arc;

fn found(data: &Arc<Views>, query: &str) -> Vec<Insight> {
    listing(data, query).iter().collect()
}

fn listing(data: &Arc<Views>, query: &str) -> Listing<Insight, InsightSummary> {
    ask::<FindInsights>(data, query).unwrap()
}

fn rules(data: &Arc<Views>, query: &str) -> Vec<String> {
    let rules = found(data, query).into_iter().map(|insight| insight.rule);
    rules.map(|rule| format!("{} > {}", rule.antecedent.join(" + "), rule.consequent.join(" + "))).collect()
}

/// Adds `adds` to about half of the baskets that hold all of `given`.
fn plant(rng: &mut Rng, rows: &mut [Basket], given: &[&str], adds: &str) {
    for row in rows.iter_mut().filter(|row| given.iter().all(|&item| row.contains(item)) && rng.bool()) {
        row.insert(adds.into());
    }
}

#[test]
fn the_example_gives_its_habits() {
    let rules = rules(&dataset(&example()), "limit=100");
    for habit in ["pasta sauce > pasta", "gin > tonic water", "bacon > eggs", "mozzarella + tomatoes > basil"]
    {
        assert!(rules.contains(&habit.into()), "{habit} is not in {rules:?}");
    }
    // Bananas are in every fifth basket, and in no habit.
    assert!(!rules.iter().any(|rule| rule.contains("bananas")), "{rules:?}");
}

#[test]
fn big_baskets_alone_give_nothing() {
    let mut rng = Rng::with_seed(1);
    for rows in
        [shuffled(&mut rng, example()), noise(&mut rng, 20_000, 30, 40), noise(&mut rng, 20_000, 3000, 100)]
    {
        let insights = listing(&dataset(&rows), "");
        assert_eq!(
            (insights.len(), &*insights.summary.notes[0].code),
            (0, "no_results"),
            "{:?}",
            Vec::from_iter(insights.iter())
        );
    }
}

#[test]
fn the_expected_count_is_what_shuffles_give() {
    let (mut rng, mut rows) = (Rng::with_seed(2), example());
    let top = found(&dataset(&rows), "")[..5].to_vec();
    let mut totals = [0; 5];
    for _ in 0..10 {
        rows = shuffled(&mut rng, rows);
        for (total, insight) in totals.iter_mut().zip(&top) {
            *total += crate::data::count(&rows, &items_of(&insight.rule));
        }
    }
    let ratio = top.iter().map(|insight| insight.expected_count).sum::<f64>()
        / (f64::from(totals.iter().sum::<u32>()) / 10.0);
    // It is a little higher, because baskets with a real pair are bigger than shuffled ones with one of its items.
    assert!((1.0..1.3).contains(&ratio), "{ratio}");
}

#[test]
fn counts_are_exact_and_the_list_is_ordered_and_varied() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut rows = noise(&mut rng, 3000, [25, 600][seed as usize % 2], 12);
        for _ in 0..12 {
            let [a, b] = [(); 2].map(|()| format!("i{}", rng.usize(3..25)));
            plant(&mut rng, &mut rows, &[&a], &b);
        }
        rows.extend(
            (0..seed % 3)
                .map(|step| (0..900).step_by(step as usize + 1).map(|item| format!("i{item}")).collect()),
        );
        let data = dataset(&rows);
        let insights = listing(&data, "");
        assert_eq!(
            insights.summary.notes.iter().any(|note| note.code == "outsized_transactions"),
            seed % 3 > 0
        );
        let list = &Vec::from_iter(insights.iter());
        assert!(list.len() >= 5);
        list.iter().for_each(|insight| assert_exact(&insight.rule, &rows));
        let gains: Vec<_> =
            list.iter().map(|row| f64::from(row.rule.measures.counts.count) - row.expected_count).collect();
        assert!(gains.is_sorted_by(|a, b| a + 1e-9 >= *b) && gains[gains.len() - 1] > 0.0, "{gains:?}");
        let in_pairs: Vec<_> =
            list.iter().map(|row| items_of(&row.rule)).filter(|items| items.len() == 2).flatten().collect();
        assert!(in_pairs.iter().all(|item| in_pairs.iter().filter(|other| *other == item).count() <= 2));

        let alone = FindInsights::default().run(&data, &Work::unlimited(1)).unwrap();
        assert_eq!(serde_json::json!(Vec::from_iter(alone.iter())), serde_json::json!(list));
    }
}

#[test]
fn a_longer_rule_must_add_to_its_pairs() {
    let mut rng = Rng::with_seed(3);
    let mut rows = noise(&mut rng, 20_000, 60, 20);
    plant(&mut rng, &mut rows, &["i5"], "i40");
    plant(&mut rng, &mut rows, &["i3", "i4"], "i50");
    let rules = rules(&dataset(&rows), "");
    assert_eq!(rules.iter().filter(|rule| rule.contains('+')).collect::<Vec<_>>(), ["i3 + i4 > i50"]);
}

#[test]
fn a_bundle_is_found_though_it_alone_makes_baskets_big() {
    assert_eq!(rules(&dataset(&baskets(&"bread butter, tea, jam, ".repeat(50))), ""), ["butter > bread"]);
}

#[test]
fn named_items_are_on_their_side_of_every_rule() {
    let data = dataset(&example());
    assert_eq!(rules(&data, "antecedent=pasta"), ["pasta > pasta sauce", "pasta > parmesan"]);
    assert_eq!(rules(&data, "include=gin&include=tonic water")[..1], ["gin > tonic water"]);
    assert_eq!(rules(&data, "antecedent=flour&antecedent=sugar"), ["flour + sugar > baking powder"]);
    assert_eq!(rules(&data, "consequent=basil&consequent=tomatoes"), ["mozzarella > basil + tomatoes"]);
    assert_eq!(rules(&data, "antecedent=pasta&exclude=pasta sauce"), ["pasta > parmesan"]);
    let too_many = crate::data::repeated("include", data.dataset().names.iter().take(9));
    assert_eq!(ask::<FindInsights>(&data, &too_many).err().unwrap().code(), Code::InvalidParameter);
}

#[test]
fn a_table_is_compared_with_independence_and_mirrors_are_left_out() {
    let mut rng = Rng::with_seed(4);
    let record = |_| {
        let sun = rng.bool();
        let play = rng.f64() < if sun { 0.7 } else { 0.2 };
        [format!("sun={sun}"), format!("play={play}"), format!("day={}", rng.u8(..7))].into()
    };
    let data = table(&(0..2000).map(record).collect::<Vec<Basket>>());
    let [insight] = &found(&data, "")[..] else { panic!("{:?}", rules(&data, "")) };
    let counts = insight.rule.measures.counts;
    assert!(
        (insight.expected_count - f64::from(counts.antecedent * counts.consequent) / 2000.0).abs() < 1e-9
    );
    let [rule] = &rules(&data, "target=sun")[..] else { panic!() };
    assert!(rule.starts_with("play=") && rule.contains("> sun="), "{rule}");
}

#[test]
fn degenerate_data_gives_an_empty_list() {
    let huge: String = (0..30_000).map(|item| format!("i{item} ")).collect();
    for (text, query) in [
        ("a", ""),
        ("a b, c d", "where=a&where=c"),
        (&"a b, ".repeat(4), "exclude=a&exclude=b"),
        (&huge, "include=i1"),
    ] {
        assert_eq!(found(&dataset(&baskets(text)), query).len(), 0);
    }
    assert_eq!(found(&dataset(&vec![baskets("a b c").remove(0); 100]), "").len(), 0);
}

#[test]
fn memory_and_cancellation_are_respected() {
    let (data, budget) = (dataset(&example()), Budget::new(40_000));
    let small = Work::new(Account::new(&budget, 0), 2);
    assert_eq!(FindInsights::default().run(&data, &small).err().unwrap().code(), Code::TooLarge);
    while data.reclaim() {}
    assert_eq!(budget.used(), 0);
    let canceled = Work::unlimited(2);
    canceled.cancel();
    assert_eq!(FindInsights::default().run(&data, &canceled).err().unwrap().code(), Code::Canceled);
}
