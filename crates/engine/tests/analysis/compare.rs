use crate::data::*;
use basketry_engine::analysis::{Compare, ComparedItems, Difference, SetFigures};
use fastrand::Rng;
use std::collections::BTreeMap;

type Sides = (Vec<String>, Vec<String>);

fn sides(row: &Difference) -> Sides {
    match &row.subject {
        ComparedItems::Rule { antecedent, consequent } => (antecedent.clone(), consequent.clone()),
        ComparedItems::Itemset { items } => (items.clone(), Vec::new()),
    }
}

/// Every itemset or rule of six items that is common enough, with its count in each set and its z.
fn expected(sets: &[Vec<Basket>; 2], is_rules: bool, least: u32) -> BTreeMap<Sides, ([u32; 2], f64)> {
    let mut found = BTreeMap::new();
    for code in 0..3u32.pow(6) {
        let side = |place| {
            Vec::from_iter(
                (0..6).filter(|&at| code / 3u32.pow(at) % 3 == place).map(|at| format!("i{}", at + 1)),
            )
        };
        let (left, right) = (side(1), side(2));
        let [first, second] = sets.each_ref().map(|set| {
            [
                set.len() as u32,
                count(set, &[&left[..], &right].concat()),
                count(set, &left),
                count(set, &right),
            ]
            .map(f64::from)
        });
        let is_ranged = [first, second].iter().all(|counts| counts[2] * counts[3] > 0.0);
        if left.is_empty()
            || right.is_empty() == is_rules
            || first[1] + second[1] < least.into()
            || is_rules && !is_ranged
        {
            continue;
        }
        let z = if is_rules {
            let [x, y] =
                [first, second].map(|[n, k, a, c]| [k, a - k, c - k, n - a - c + k].map(|cell| cell + 0.5));
            let log_odds = |cells: [f64; 4]| cells[0].ln() + cells[3].ln() - cells[1].ln() - cells[2].ln();
            (log_odds(x) - log_odds(y)) / x.iter().chain(&y).map(|cell| 1.0 / cell).sum::<f64>().sqrt()
        } else {
            let pooled = (first[1] + second[1]) / (first[0] + second[0]);
            let error = (pooled * (1.0 - pooled) * (1.0 / first[0] + 1.0 / second[0])).sqrt();
            if error == 0.0 { 0.0 } else { (first[1] / first[0] - second[1] / second[0]) / error }
        };
        found.insert((left, right), ([first[1] as u32, second[1] as u32], z));
    }
    found
}

#[test]
fn differences_match_brute_force() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let (baskets, least, is_rules) = (noise(&mut rng, 120, 6, 6), rng.u32(1..6), rng.bool());
        let stores = Vec::from_iter(baskets.iter().map(|_| rng.choice(["N", "N", "S", "E"]).unwrap()));
        let (chosen, set_of): (_, fn(&str, &Basket) -> Option<usize>) = match seed % 3 {
            0 => ("a=store=N&b=store=S", |store, _| ["N", "S"].iter().position(|own| *own == store)),
            1 => ("a=store=E&where=store!=S", |store, _| ["E", "N"].iter().position(|own| *own == store)),
            _ => ("a=i2", |_, basket| Some(usize::from(!basket.contains("i2")))),
        };
        let mut sets = [Vec::new(), Vec::new()];
        for (basket, store) in baskets.iter().zip(&stores) {
            let kept = basket.iter().filter(|item| chosen != "a=i2" || *item != "i2").cloned().collect();
            set_of(store, basket).into_iter().zip([kept]).for_each(|(set, kept)| sets[set].push(kept));
        }
        let query =
            format!("{chosen}&min_count={least}&kind={}", if is_rules { "rules" } else { "frequent" });
        let (data, expected) = (with_stores(&baskets, &stores), expected(&sets, is_rules, least));
        let listing = ask::<Compare>(&data, &query).unwrap();
        assert_eq!(
            [listing.summary.transactions_a, listing.summary.transactions_b],
            sets.map(|set| set.len() as u32)
        );
        let rows = Vec::from_iter(listing.iter());
        assert_eq!(rows.len(), expected.len(), "seed {seed}");
        assert!(rows.is_sorted_by_key(|row| (
            -row.z.abs(),
            sides(row).0.len() + sides(row).1.len(),
            sides(row)
        )));
        let mut adjusted = 1.0f64;
        for (at, row) in rows.iter().enumerate().rev() {
            let counts = [&row.a, &row.b].map(|figures| match figures {
                SetFigures::Rule(measures) => measures.counts.count,
                SetFigures::Itemset { count, .. } => *count,
            });
            let (wanted, z) = expected[&sides(row)];
            adjusted = adjusted.min(row.p_value * rows.len() as f64 / (at + 1) as f64);
            assert!(counts == wanted && (row.z - z).abs() < 1e-9, "seed {seed}: {row:?}");
            assert!((row.p_adjusted - adjusted).abs() < 1e-12, "seed {seed}: {row:?}");
            assert_eq!(row.p_value < 0.05, z.abs() > 1.959_964, "seed {seed}: {row:?}");
        }
        let top = ask::<Compare>(&data, &format!("{query}&top=3")).unwrap();
        assert!(top.iter().map(|row| row.p_adjusted).eq(rows.iter().take(3).map(|row| row.p_adjusted)));
    }
}

#[test]
fn a_column_that_defines_a_set_is_removed_whole() {
    let data = table(&baskets("sex=f class=1, sex=f class=2, sex=m class=2, sex=x class=2"));
    let rows = ask::<Compare>(&data, "a=sex=f&kind=frequent&min_count=1").unwrap();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| sides(&row).0.concat())), ["class=1", "class=2"]);
}

#[test]
fn by_default_giant_baskets_and_mirror_images_are_left_out() {
    let mut all = baskets(&"tea milk, tea, milk, jam, ".repeat(40));
    all.push((0..300).map(|item| format!("x{item}")).chain(["tea".into()]).collect());
    let stores = Vec::from_iter((0..all.len()).map(|row| if row % 3 == 0 { "N" } else { "S" }));
    let listing = ask::<Compare>(&with_stores(&all, &stores), "a=store=N").unwrap();
    let defaults = serde_json::to_value(&listing.summary.defaults).unwrap();
    assert_eq!((listing.len(), &defaults["max_transaction_length"]), (1, &100.into()), "{defaults}");
}

#[test]
fn sets_that_overlap_or_are_empty_are_refused() {
    let data = with_stores(&baskets("tea, tea jam, jam"), &["N", "S", "S"]);
    for (query, cause) in [
        ("b=store=N", "`a` is needed"),
        ("a=store=S&b=tea", "overlap, in 1 of"),
        ("a=store=N&where=store=S", "`a` matches none"),
        ("a=store=S&b=store=N&b=jam", "`b` matches none"),
        ("a=store=S&a=store=N", "nothing to compare"),
        ("a=store=W", "`a` names \"W\""),
        ("a=tea&include=tea", "which `a` removes"),
        ("a=tea&kind=frequent&prune=mirrored", "applies to rules"),
    ] {
        let error = ask::<Compare>(&data, query).err().unwrap().to_string();
        assert!(error.contains(cause), "{query}: {error}");
    }
}
