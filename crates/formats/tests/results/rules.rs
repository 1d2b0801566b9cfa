use crate::*;
use basketry_base::budget::Buffer;
use basketry_engine::dataset::Field;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::fisher::p_value;
use fastrand::Rng;

#[derive(Clone, Debug, PartialEq)]
struct Rule {
    left: Vec<u32>,
    right: Vec<u32>,
    counts: [u32; 3],
}

fn every_rule(counts: &brute::Counts) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (items, &count) in counts {
        for (left, right) in
            brute::splits(items).filter(|(left, right)| !left.is_empty() && !right.is_empty())
        {
            rules.push(Rule { counts: [count, counts[&left], counts[&right]], left, right });
        }
    }
    rules.sort_by_key(|rule| {
        (!rule.counts[0], rule.left.len() + rule.right.len(), rule.left.clone(), rule.right.clone())
    });
    rules
}

/// The highest confidence of any non-empty proper subset of the antecedent.
fn best_simpler(rule: &Rule, counts: &brute::Counts) -> f64 {
    let parts = brute::splits(&rule.left).filter(|(part, rest)| !part.is_empty() && !rest.is_empty());
    let confidence =
        |part: Vec<u32>| f64::from(counts[&joined(&part, &rule.right)]) / f64::from(counts[&part]);
    parts.map(|(part, _)| confidence(part)).fold(0.0, f64::max)
}

/// Whether `rule` is `eighths` more confident than each rule with a part of its antecedent, or none of it.
fn improves(rule: &Rule, eighths: u32, counts: &brute::Counts, n: u32) -> bool {
    let count = |items: Vec<u32>| counts.get(&items).map_or(n, |&count| count);
    let [both, left, _] = rule.counts;
    brute::splits(&rule.left).filter(|(_, rest)| !rest.is_empty()).all(|(part, _)| {
        let (with, without) = (count(joined(&part, &rule.right)), count(part));
        8 * both * without >= 8 * with * left + eighths * left * without
    })
}

/// The highest p-value of an item of the antecedent, among the transactions that hold the others.
fn worst_p(rule: &Rule, counts: &brute::Counts, n: u32) -> f64 {
    let count = |items: Vec<u32>| counts.get(&items).map_or(n, |&count| count);
    let p = |(others, _): (Vec<u32>, _)| {
        let (consequent, transactions) = (count(joined(&others, &rule.right)), count(others));
        p_value(Contingency { transactions, count: rule.counts[0], antecedent: rule.counts[1], consequent })
    };
    brute::splits(&rule.left).filter(|(_, rest)| rest.len() == 1).map(p).fold(0.0, f64::max)
}

fn joined(left: &[u32], right: &[u32]) -> Vec<u32> {
    let mut both = [left, right].concat();
    both.sort_unstable();
    both
}

/// The textbook formula of each method.
fn adjusted(method: &str, p: f64, ascending: &[f64]) -> f64 {
    let (family, ranked) = (ascending.len() as f64, ascending.iter().zip(1..));
    match method {
        "bonferroni" => p * family,
        "holm" => ranked
            .filter(|(q, _)| **q <= p)
            .map(|(q, rank)| q * (family - f64::from(rank - 1)))
            .fold(0.0, f64::max),
        "bh" => {
            ranked.filter(|(q, _)| **q >= p).map(|(q, rank)| q * family / f64::from(rank)).fold(1.0, f64::min)
        }
        _ => p,
    }
}

#[test]
fn random_constraints_match_brute_force() {
    for seed in 0..700 {
        let mut random = Rng::with_seed(seed);
        let width = random.choice([8, 12, 70]).unwrap();
        let mut transactions = brute::transactions(&mut random, width);
        let values = [width, width + 1, width + 2];
        transactions.iter_mut().for_each(|row| row.extend(values.get((row.len() + random.usize(..2)) % 4)));
        let mut data = named_dataset(&(0..width + 3).map(name).collect::<Vec<_>>(), &transactions);
        let field = Field {
            name: "class".into(),
            items: Buffer::collect(Work::unlimited(1).account(), values).unwrap(),
        };
        data.fields.push(field);
        let data = views(data);

        let has_target = random.u8(..4) == 0;
        transactions.retain(|row| !has_target || row.iter().any(|item| values.contains(item)));
        let (n, min_count) = (transactions.len() as u32, brute::threshold(&transactions, 200));
        let counts = brute::frequent(&transactions, min_count, usize::MAX).unwrap();
        let mut expected = every_rule(&counts);
        let mut query =
            format!("kind=rules&min_count={min_count}{}", if has_target { "&target=class" } else { "" });
        expected.retain(|rule| !has_target || (rule.right.len() == 1 && values.contains(&rule.right[0])));

        let mut pool: Vec<u32> = (0..5).collect();
        random.shuffle(&mut pool);
        for parameter in ["include", "antecedent", "consequent"] {
            if random.u8(..4) == 0 && !(has_target && parameter == "consequent") {
                let item = pool.pop().unwrap();
                query += &format!("&{parameter}={}", name(item));
                expected.retain(|rule| {
                    (parameter != "consequent" && rule.left.contains(&item))
                        || (parameter != "antecedent" && rule.right.contains(&item))
                });
            }
        }
        let [left, right, least, most] =
            [[2, 3, 9], [1, 2, 9], [1, 1, 3], [3, 4, 9]].map(|sizes| random.choice(sizes).unwrap());
        query +=
            &format!("&max_antecedent={left}&max_consequent={right}&min_length={least}&max_length={most}");
        expected.retain(|rule| rule.left.len() <= left && rule.right.len() <= right);
        expected.retain(|rule| (least..=most).contains(&(rule.left.len() + rule.right.len())));

        let p = |&Rule { counts: [count, antecedent, consequent], .. }: &Rule| {
            p_value(Contingency { transactions: n, count, antecedent, consequent })
        };
        let mut family: Vec<f64> = expected.iter().map(p).collect();
        family.sort_by(f64::total_cmp);
        let method = random.choice(["", "", "", "", "none", "bonferroni", "holm", "bh"]).unwrap();
        if !method.is_empty() {
            query += &format!("&max_p_value=0.3&adjust={method}");
            expected.retain(|rule| adjusted(method, p(rule), &family) <= 0.3);
        }
        let (confidence, lift) =
            (random.choice([0, 0, 5, 8, 10]).unwrap(), random.choice([0, 0, 10, 12]).unwrap());
        query += &format!("&min_confidence={confidence}0%&min_lift={lift}e-1");
        expected.retain(|&Rule { counts: [both, a, c], .. }| {
            10 * both >= confidence * a && 10 * both * n >= lift * a * c
        });
        let confidence = |rule: &Rule| f64::from(rule.counts[0]) / f64::from(rule.counts[1]);
        if random.u8(..4) == 0 {
            query += "&prune=redundant";
            expected.retain(|rule| best_simpler(rule, &counts) < confidence(rule));
        }
        if random.u8(..5) == 0 {
            query += "&prune=insignificant";
            expected.retain(|rule| {
                best_simpler(rule, &counts) < confidence(rule) && worst_p(rule, &counts, n) <= 0.05
            });
        }
        if random.u8(..4) == 0 {
            let (name, longest) = [("mirrored", usize::MAX), ("mirrored_pairs", 2)][seed as usize % 2];
            query += &format!("&prune={name}");
            expected.retain(|rule| {
                rule.left.len() + rule.right.len() > longest
                    || (rule.counts[1], &rule.left) < (rule.counts[2], &rule.right)
            });
        }
        if random.u8(..4) == 0 {
            let eighths = random.u32(..3);
            query += &format!("&min_improvement={}", f64::from(eighths) / 8.0);
            expected.retain(|rule| improves(rule, eighths, &counts, n));
        }
        if random.u8(..3) == 0 {
            let first = random.choice([1, 7, 60]).unwrap();
            query += &format!("&most_frequent={first}");
            expected.truncate(first);
        }

        let plan = plan(&data, &query).unwrap().tuned(random.choice(tunings()).unwrap());
        let work = Work::unlimited(random.usize(1..4));
        let rows = sorted_rows(&plan, "sort=count&measures=all", &work);
        assert_eq!(
            (rows.len(), plan.count(&work).unwrap().total as usize),
            (expected.len(), expected.len()),
            "seed {seed}: {query}"
        );
        for (row, rule) in rows.iter().zip(&expected) {
            let found = ["count", "antecedent_count", "consequent_count"]
                .map(|field| row[field].as_u64().unwrap() as u32);
            let found =
                Rule { left: items(&row["antecedent"]), right: items(&row["consequent"]), counts: found };
            assert_eq!(&found, rule, "seed {seed}: {query}");
            let improvement =
                confidence(rule) - best_simpler(rule, &counts).max(f64::from(rule.counts[2]) / f64::from(n));
            assert!((row["improvement"].as_f64().unwrap() - improvement).abs() < 1e-12, "seed {seed}: {row}");
            if !matches!(method, "" | "none") {
                let wanted = adjusted(method, p(rule), &family);
                assert!(
                    (row["p_adjusted"].as_f64().unwrap() - wanted).abs() <= 1e-12 * wanted,
                    "seed {seed}: {row}"
                );
            }
        }
    }
}

#[test]
fn contradictions_name_a_parameter() {
    let data = dataset(&[vec![0, 1, 2]]);
    for (query, named) in [
        ("min_count=1&min_support=0.5", "min_count"),
        ("min_length=3&max_length=2", "min_length"),
        ("include=i0000&exclude=i0000", "exclude"),
        ("kind=closed&min_confidence=0.5", "min_confidence"),
        ("kind=maximal", "min_support"),
        ("kind=rules&adjust=holm&max_p_value=0.1", "adjust"),
        ("kind=rules&antecedent=i0000&consequent=i0000", "consequent"),
        ("kind=rules&antecedent=i0000&antecedent=i0001&max_antecedent=1", "max_antecedent"),
        ("kind=rules&target=i0000", "target"),
    ] {
        let error = plan(&data, query).err().unwrap();
        assert!(
            error.code() == basketry_base::error::Code::InvalidParameter && error.to_string().contains(named),
            "{query}: {error}"
        );
    }
}

#[test]
fn rules_about_an_item_are_those_among_all_rules_on_large_data() {
    // With this many rows, the subsets without a common item come from a second search, and not from the index.
    let mut random = Rng::with_seed(5);
    let shares = [0.9, 0.3, 0.01].into_iter().chain([0.7; 13]);
    let mut row = |_| {
        Vec::from_iter((0..).zip(shares.clone()).filter(|(_, share)| random.f64() < *share).map(|it| it.0))
    };
    let (data, work) = (dataset(&Vec::from_iter((0..40_000).map(&mut row))), Work::unlimited(2));
    let lines = |more: &str| {
        let plan =
            plan(&data, &format!("kind=rules&min_count=200&max_length=5&max_consequent=1{more}")).unwrap();
        written(&plan, "format=ndjson&sort=count", &work)
    };
    let all = lines("");
    for items in [&[0][..], &[1], &[2], &[0, 3]] {
        let found = lines(&String::from_iter(items.iter().map(|&item| format!("&include={}", name(item)))));
        let expected = all.lines().filter(|line| items.iter().all(|&item| line.contains(&name(item))));
        assert!(!found.is_empty() && found.lines().eq(expected), "{items:?}");
    }
}
