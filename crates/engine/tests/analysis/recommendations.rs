use crate::data::{
    Basket, ask, assert_exact, baskets, count, dataset, example, noise, parse, repeated, table, with_stores,
    work,
};
use basketry_base::budget::Work;
use basketry_engine::analysis::{Recommend, Recommendations, Recommender};
use basketry_engine::view::Views;
use basketry_mining::rules::measures::Measure;
use fastrand::Rng;
use std::sync::Arc;

fn recommended(data: &Arc<Views>, query: &str) -> Recommendations {
    ask::<Recommend>(data, query).unwrap()
}

fn names(answer: &Recommendations) -> Vec<&str> {
    answer.data.iter().map(|row| row.item.as_str()).collect()
}

#[test]
fn every_answer_is_full_ordered_and_exactly_explained() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let mut rows = noise(&mut rng, 1500, [20, 800][seed as usize % 2], 15);
        rows.extend(
            (0..seed % 3)
                .map(|step| (0..900).step_by(step as usize + 1).map(|item| format!("i{item}")).collect()),
        );
        let data = dataset(&rows);
        let index = Recommender::new(&data, &parse(""), &work()).unwrap();
        let mut reasons = 0;
        for cart in rows[..20].iter().filter(|cart| cart.len() < 8) {
            let answer = index.recommend(&parse(&(repeated("item", cart) + "&exclude=i2"))).unwrap();
            assert_eq!(names(&answer).iter().collect::<std::collections::BTreeSet<_>>().len(), 10);
            assert!(answer.data.is_sorted_by(|a, b| a.score >= b.score));
            for row in answer.data {
                assert!(!cart.contains(&row.item) && row.item != "i2" && (0.0..=1.0).contains(&row.score));
                let Some(rule) = row.because else { continue };
                assert!(cart.contains(&rule.antecedent[0]) && rule.consequent == [row.item]);
                assert_exact(&rule, &rows);
                assert!(Measure::Lift.of(rule.measures.counts) > 1.0, "{rule:?}");
                reasons += 1;
            }
        }
        assert!(reasons > 20);
    }
}

#[test]
fn an_unknown_cart_gets_the_popular_items() {
    let answer = recommended(&dataset(&baskets("a b, b c, c b, d")), "item=x&item=y&item=x");
    assert_eq!(
        (names(&answer), &answer.unknown_items[..]),
        (vec!["b", "c", "a", "d"], &["x".into(), "y".into()][..])
    );
    assert!(answer.data.iter().all(|row| row.because.is_none()));
}

#[test]
fn a_confident_rule_is_the_reason_even_in_tiny_data() {
    let answer = recommended(&dataset(&baskets("tea jam, tea, tea jam, rum")), "item=tea");
    assert_eq!(answer.data[0].because.as_ref().unwrap().antecedent, ["tea"]);
}

#[test]
fn a_rule_that_argues_against_its_item_is_no_reason() {
    for rows in ["tea jam, tea, tea jam, jam", "tea jam, tea jam, jam"] {
        let answer = recommended(&dataset(&baskets(rows)), "item=tea");
        assert!(names(&answer) == ["jam"] && answer.data[0].because.is_none(), "{answer:?}");
    }
}

#[test]
fn items_that_come_as_a_set_are_one_witness() {
    // The four of the set bring `x` a third of the time, and `e` nearly always brings `y`.
    let rows = ["a b c d x, a b c d, a b c d, ".repeat(100), "e y z, ".repeat(100), "e, ".repeat(10)];
    let data = dataset(&baskets(&rows.concat()));
    let answer = recommended(&data, "item=a&item=b&item=c&item=d&item=e&item=z");
    assert_eq!(names(&answer), ["y", "x"]);
    let chance_of_x = 6.0 * answer.data[1].score;
    assert!((0.2..0.45).contains(&chance_of_x), "{answer:?}");
}

#[test]
fn answers_are_the_same_on_any_number_of_threads() {
    let rows = noise(&mut Rng::with_seed(1), 8000, 300, 15);
    let answers = |threads| {
        let index = Recommender::new(&dataset(&rows), &parse(""), &Work::unlimited(threads)).unwrap();
        let answer = |cart| format!("{:?}", index.recommend(&parse(&repeated("item", cart))).unwrap());
        rows[..50].iter().map(answer).collect::<Vec<_>>()
    };
    assert_eq!(answers(1), answers(5));
}

#[test]
fn a_short_answer_is_the_start_of_a_long_one() {
    let rows = noise(&mut Rng::with_seed(2), 2000, 100, 30);
    let index = Recommender::new(&dataset(&rows), &parse(""), &work()).unwrap();
    for cart in &rows[..100] {
        let first =
            |limit| index.recommend(&parse(&format!("limit={limit}{}", repeated("item", cart)))).unwrap();
        assert_eq!(names(&first(3)), names(&first(1000))[..3]);
    }
}

#[test]
fn hints_from_across_the_cart_add_up() {
    let data =
        dataset(&baskets(&["a x, ".repeat(12), "b y, ".repeat(12), "a both, b both, ".repeat(10)].concat()));
    assert_eq!(names(&recommended(&data, "item=a&limit=1")), ["x"]);
    assert_eq!(names(&recommended(&data, "item=a&item=b&limit=1")), ["both"]);
}

#[test]
fn what_goes_with_two_items_at_once_is_known() {
    // Each of the four goes as often with `x` as with `y`, so no pair tells them apart.
    let data = dataset(&baskets(&["a b x, c d x, a d y, c b y"; 50].join(",")));
    assert_eq!(names(&recommended(&data, "item=a&item=b&limit=1")), ["x"]);
    assert_eq!(names(&recommended(&data, "item=c&item=b&limit=1")), ["y"]);
}

#[test]
fn the_size_of_a_cart_says_what_suits_it() {
    let rows = ["fuel gum, ".repeat(300), "celery a b c d, ".repeat(200), "p, q, r, s".to_owned()];
    let data = dataset(&baskets(&rows.concat()));
    let first = |cart| names(&recommended(&data, &format!("{cart}&exclude=a&exclude=b"))).join(" ");
    assert!(first("item=p").starts_with("fuel gum"));
    assert!(first("item=p&item=q&item=r&item=s").starts_with("c celery d"));
}

#[test]
fn big_baskets_weigh_less() {
    let data = dataset(&baskets(&["a small, ".repeat(5), "a big c d e f g h, ".repeat(10)].concat()));
    assert_eq!(names(&recommended(&data, "item=a&limit=1")), ["small"]);
}

#[test]
fn where_selects_the_evidence() {
    let stores = ["A", "B"].repeat(5);
    let data = with_stores(&baskets(&["tea jam, tea rum"; 5].join(",")), &stores);
    assert_eq!(names(&recommended(&data, "item=tea&where=store=A")), ["jam"]);
    assert_eq!(names(&recommended(&data, "item=tea&where=store=B")), ["rum"]);
    assert!(recommended(&data, "item=tea&where=jam&where=rum").data.is_empty());
    assert_eq!(Recommender::training(&parse("where=store=A&exclude=jam")), parse("where=store=A"));
}

#[test]
fn a_table_never_offers_a_second_value_of_a_column() {
    let data = table(&baskets("sky=sun play=yes, sky=rain play=no, sky=rain play=yes"));
    assert_eq!(names(&recommended(&data, "item=sky=sun")), ["play=yes", "play=no"]);
}

#[test]
fn one_enormous_basket_costs_no_pairs() {
    let mut rows = baskets("i1 i2, i1 i2, i3");
    rows.push((0..100_000).map(|item| format!("i{item}")).collect());
    let answer = recommended(&dataset(&rows), "item=i1&limit=1");
    assert_eq!(answer.data[0].because.as_ref().unwrap().measures.counts.count, 3);
}

#[test]
fn held_out_items_are_found_more_often_than_by_popularity() {
    let (mut rng, rows) = (Rng::with_seed(1), example());
    let (unseen, seen) = rows.split_at(1000);
    let data = dataset(seen);
    let index = Recommender::new(&data, &parse(""), &work()).unwrap();
    let mut popular: Vec<String> = data.dataset().names.iter().map(String::from).collect();
    popular.sort_by_cached_key(|item| std::cmp::Reverse(count(seen, std::slice::from_ref(item))));
    let (mut ours, mut by_popularity) = (0, 0);
    for basket in unseen.iter().filter(|basket| basket.len() > 1) {
        let hidden = rng.choice(basket).unwrap();
        let cart: Basket = basket.iter().filter(|item| *item != hidden).cloned().collect();
        let answer = index.recommend(&parse(&(repeated("item", &cart) + "&limit=5"))).unwrap();
        ours += usize::from(names(&answer).contains(&hidden.as_str()));
        by_popularity += popular
            .iter()
            .filter(|item| !cart.contains(*item))
            .take(5)
            .filter(|item| *item == hidden)
            .count();
    }
    assert!(2 * ours > 3 * by_popularity, "{ours} against {by_popularity}");
}
