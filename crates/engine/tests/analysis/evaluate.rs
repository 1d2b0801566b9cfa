use crate::data::{Basket, ask, assert_exact, baskets, count, dataset, repeated, table, with_stores};
use basketry_base::error::Code;
use basketry_engine::analysis::{Evaluate, Evaluation};
use basketry_engine::columns::{Measures, Rule};
use basketry_engine::view::Views;
use fastrand::Rng;
use std::sync::Arc;

fn evaluated(data: &Arc<Views>, query: &str) -> Evaluation {
    ask::<Evaluate>(data, query).unwrap()
}

fn dense(rng: &mut Rng, rows: usize, names: &[String], density: f64) -> Vec<Basket> {
    (0..rows).map(|_| names.iter().filter(|_| rng.f64() < density).cloned().collect()).collect()
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("i{index:02}")).collect()
}

fn assert_matches_brute_force(rule: &Rule, measures: Measures, rows: &[Basket]) {
    assert_exact(&Rule { measures, ..rule.clone() }, rows);
    let confidence = |subset: u32| {
        let chosen = rule.antecedent.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
        let given: Vec<String> = chosen.map(|(_, item)| item.clone()).collect();
        f64::from(count(rows, &[&given[..], &rule.consequent].concat())) / f64::from(count(rows, &given))
    };
    let whole = (1 << rule.antecedent.len()) - 1;
    let expected = confidence(whole) - (0..whole).map(confidence).fold(0.0, f64::max);
    let found = measures.improvement.unwrap();
    assert!(
        (found - expected).abs() < 1e-12 || found.is_nan() && expected.is_nan(),
        "{found}, not {expected}"
    );
}

#[test]
fn any_rule_matches_brute_force_in_every_segment() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (mut items, size, density) = (names(10), rng.usize(1..80), 0.5 + rng.f64() / 2.0);
        let mut rows = dense(&mut rng, size, &items, density);
        rows.push(items.iter().cloned().collect());
        let stores: Vec<_> = rows.iter().map(|_| ["", "A", "B"][rng.usize(..3)]).collect();
        rng.shuffle(&mut items);
        let (antecedent, consequent, longest) =
            (&items[..rng.usize(1..8)], &items[rng.usize(8..10)..], rng.usize(7..12));
        let sides = repeated("antecedent", antecedent) + &repeated("consequent", consequent);
        let query = format!("by=Store&max_transaction_length={longest}{sides}");
        let found = evaluated(&with_stores(&rows, &stores), &query);

        let within = |wanted: &[&str]| -> Vec<Basket> {
            let kept = rows
                .iter()
                .zip(&stores)
                .filter(|(row, store)| row.len() <= longest && wanted.contains(store));
            kept.map(|(row, _)| row.clone()).collect()
        };
        assert_matches_brute_force(&found.rule, found.rule.measures, &within(&["", "A", "B"]));
        let segments = found.segments.unwrap();
        let expected = ["A", "B"].into_iter().filter(|store| !within(&[store]).is_empty());
        assert!(segments.iter().map(|segment| &segment.segment).eq(expected));
        for segment in segments {
            assert_matches_brute_force(&found.rule, segment.measures, &within(&[&segment.segment]));
        }
        assert_eq!(found.notes.iter().any(|note| note.code == "unsegmented"), !within(&[""]).is_empty());
    }
}

#[test]
fn a_column_of_a_table_makes_segments_and_a_target() {
    let data = table(&baskets(
        "sky=sun play=yes wind=a=b, sky=sun play=no wind=a=b, sky=sun wind=c, sky=sun play=yes wind=c",
    ));
    let found = evaluated(&data, "antecedent=sky=sun&consequent=play=yes&by=wind&target=play");
    let segments = found.segments.unwrap();
    let segments: Vec<_> =
        segments.iter().map(|row| (&*row.segment, row.transactions, row.measures.counts.count)).collect();
    assert_eq!((found.transactions, segments), (3, vec![("a=b", 2, 1), ("c", 1, 1)]));
}

#[test]
fn the_json_has_every_measure_and_null_for_infinity() {
    let json = serde_json::to_value(evaluated(&dataset(&baskets("a b, b, c")), "antecedent=a&consequent=b"))
        .unwrap();
    assert_eq!(
        (&json["lift"], &json["consequent_count"], &json["transactions"]),
        (&1.5.into(), &2.into(), &3.into())
    );
    assert_eq!((json.get("conviction"), json.get("segments")), (Some(&serde_json::Value::Null), None));
    assert_eq!(json["improvement"], 1.0 / 3.0);
}

#[test]
fn a_long_antecedent_is_exact_where_its_subsets_can_be_ruled_out() {
    let items = names(61);
    let query = repeated("antecedent", &items[1..]) + "&consequent=i00";
    let whole: Basket = items.iter().cloned().collect();
    let without =
        |lacking: &[&String]| whole.iter().filter(|item| !lacking.contains(item)).cloned().collect();
    // Each item of the antecedent rules out one miss, so the best proper subset keeps just one.
    let mut rows: Vec<Basket> = items[1..].iter().map(|item| without(&[item, &items[0]])).collect();
    rows.push(whole.clone());
    let found = evaluated(&dataset(&rows), &query);
    assert_eq!((found.rule.measures.improvement, found.notes.len()), (Some(0.5), 0));
}

#[test]
fn improvement_is_unknown_when_there_are_too_many_subsets() {
    for length in [50, 70] {
        let items = names(length);
        let mut rows = dense(&mut Rng::with_seed(1), 2000, &items, 0.9);
        rows.extend([items.iter().cloned().collect(), items[1..].iter().cloned().collect()]);
        let found = evaluated(&dataset(&rows), &(repeated("antecedent", &items[1..]) + "&consequent=i00"));
        assert_exact(&found.rule, &rows);
        assert!(found.rule.measures.improvement.unwrap().is_nan());
        assert_eq!(found.notes[0].code, "improvement_unknown");
    }
}

#[test]
fn a_rule_that_cannot_be_is_refused() {
    let data = table(&baskets("a=1 b=1 c=1"));
    for (query, code, cause) in [
        ("antecedent=a=1", Code::InvalidParameter, "`consequent` is needed"),
        ("antecedent=a=1&consequent=a=1", Code::InvalidParameter, "both name"),
        ("antecedent=a=1&consequent=b=2", Code::UnknownItem, "b=2"),
        ("antecedent=a=1&consequent=b=1&exclude=b=1", Code::InvalidParameter, "`exclude` removes"),
        ("antecedent=a=1&consequent=b=1&target=c", Code::InvalidParameter, "one value of \"c\""),
        ("antecedent=a=1&consequent=b=1&by=d", Code::InvalidParameter, "The columns are: a, b, c."),
    ] {
        let error = ask::<Evaluate>(&data, query).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(cause), "{query}: {error}");
    }
}

#[test]
fn too_many_segments_are_refused() {
    let rows: Vec<Basket> =
        (0..10_001).map(|id| ["a=1".into(), "b=1".into(), format!("id={id}")].into()).collect();
    let error = ask::<Evaluate>(&table(&rows), "antecedent=a=1&consequent=b=1&by=id").unwrap_err();
    assert!(error.to_string().contains("10001 segments"), "{error}");
}
