use crate::*;
use fastrand::Rng;
use std::collections::BTreeMap;

const KINDS: [&str; 4] = ["frequent", "closed", "maximal", "generator"];

fn parse_fimi(text: &str) -> Vec<(Vec<u32>, u32)> {
    let parse = |line: &str| {
        let (names, count) = line.strip_suffix(')').unwrap().split_once(" (").unwrap();
        let mut items: Vec<u32> = names.split(' ').map(|name| name[1..].parse().unwrap()).collect();
        items.sort_unstable();
        (items, count.parse().unwrap())
    };
    let mut rows: Vec<(Vec<u32>, u32)> = text.lines().map(parse).collect();
    rows.sort_by(|a, b| (b.1, a.0.len(), &a.0).cmp(&(a.1, b.0.len(), &b.0)));
    rows
}

#[test]
fn every_kind_is_right_in_every_form_on_every_vector_level() {
    // The widths lie on both sides of a vector's lanes, of the table, of half a word and of a word.
    for (seed, width) in (0..).zip([5, 6, 7, 8, 9, 14, 15, 16, 17, 31, 32, 33, 63, 64, 65, 66, 130].repeat(3))
    {
        let transactions = brute::transactions(&mut Rng::with_seed(seed), width);
        let (data, min_count) = (dataset(&transactions), brute::threshold(&transactions, 5000));
        for kind in KINDS {
            let expected = brute::itemsets(&transactions, kind, min_count);
            let plan = plan(&data, &format!("kind={kind}&min_count={min_count}")).unwrap();
            for (tuning, threads) in tunings().into_iter().flat_map(|tuning| [(tuning, 1), (tuning, 3)]) {
                let text = written(&plan.clone().tuned(tuning), "format=fimi", &Work::unlimited(threads));
                assert!(parse_fimi(&text) == expected, "seed {seed}, {kind}, {tuning:?}, {threads} threads");
            }
        }
    }
}

#[test]
fn random_constraints_only_choose_data_and_filter_results() {
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let width = random.choice([8, 12, 20, 70]).unwrap();
        let mut transactions = brute::transactions(&mut random, width);
        let (data, kind) = (dataset(&transactions), random.choice(KINDS).unwrap());
        let mut pool: Vec<u32> = (0..7).collect();
        random.shuffle(&mut pool);
        let mut query = format!("kind={kind}");

        if random.u8(..5) == 0 {
            let longest = random.usize(2..12);
            query += &format!("&max_transaction_length={longest}");
            transactions.retain(|row| row.len() <= longest);
        }
        for parameter in ["where", "exclude"].into_iter().filter(|_| random.u8(..4) == 0) {
            let item = pool.pop().unwrap();
            query += &format!("&{parameter}={}", name(item));
            transactions.retain(|row| parameter == "exclude" || row.contains(&item));
            transactions.iter_mut().for_each(|row| row.retain(|&other| other != item));
        }
        let min_count = brute::threshold(&transactions, 2000);
        let mut expected = brute::itemsets(&transactions, kind, min_count);
        query += &format!("&min_count={min_count}");

        let include = &pool[..random.choice([0, 0, 1, 2]).unwrap()];
        let least = random.choice([1, 1, 2, 4]).unwrap();
        let most = least.max(include.len()) + random.choice([0, 1, 3, 99, 99]).unwrap();
        query += &format!("&min_length={least}&max_length={most}");
        query.extend(include.iter().map(|&item| format!("&include={}", name(item))));
        expected.retain(|(items, _)| brute::holds(items, include) && (least..=most).contains(&items.len()));
        if random.bool() {
            let first = random.choice([1, 3, 17, 200]).unwrap();
            query += &format!("&most_frequent={first}");
            expected.truncate(first);
        }

        let plan = plan(&data, &query).unwrap().tuned(random.choice(tunings()).unwrap());
        let work = Work::unlimited(random.usize(1..4));
        let rows = sorted_rows(&plan, "sort=count", &work);
        let found: Vec<_> =
            rows.iter().map(|row| (items(&row["items"]), row["count"].as_u64().unwrap() as u32)).collect();
        assert!(found == expected, "seed {seed}: {query}");
        assert!(parse_fimi(&written(&plan, "format=fimi", &work)) == expected, "seed {seed}: {query}");

        let mut by_length = BTreeMap::new();
        expected.iter().for_each(|(items, _)| *by_length.entry(items.len()).or_default() += 1);
        assert_eq!(plan.count(&work).unwrap().by_length, by_length, "seed {seed}: {query}");
    }
}

#[test]
fn the_most_frequent_are_right_wherever_the_cut_falls_among_ties() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let width = random.choice([8, 18, 70]).unwrap();
        let row = |_| {
            let mut row: Vec<u32> = random.choose_multiple(0..width, 5);
            row.retain(|&item| item != 2 && random.bool());
            row.extend(row.contains(&1).then_some(2));
            row
        };
        let transactions: Vec<_> = (0..80).map(row).collect();
        let (data, work) = (dataset(&transactions), Work::unlimited(1 + seed as usize % 2));
        for (kind, least) in KINDS.into_iter().flat_map(|kind| [(kind, 1), (kind, 2)]) {
            let mut every = brute::itemsets(&transactions, kind, 1);
            every.retain(|(items, _)| items.len() >= least);
            for first in (1..every.len().min(90)).step_by(7) {
                let query = format!("kind={kind}&min_count=1&min_length={least}&most_frequent={first}");
                let found = parse_fimi(&written(&plan(&data, &query).unwrap(), "format=fimi", &work));
                assert!(found == every[..first], "seed {seed}: {query}");
            }
        }
    }
}

#[test]
fn data_of_many_batches_gives_the_same_itemsets_as_one_copy_of_it() {
    for (seed, width) in [(1, 20), (2, 90)] {
        let few = brute::transactions(&mut Rng::with_seed(seed), width);
        let (min_count, copies) = (brute::threshold(&few, 300), 300_000 / few.concat().len());
        let data = dataset(&few.iter().cycle().take(few.len() * copies).cloned().collect::<Vec<_>>());
        for kind in ["closed", "frequent"] {
            let mut expected = brute::itemsets(&few, kind, min_count);
            expected.iter_mut().for_each(|(_, count)| *count *= copies as u32);
            let plan =
                plan(&data, &format!("kind={kind}&min_count={}", min_count as usize * copies)).unwrap();
            for tuning in tunings() {
                let text = written(&plan.clone().tuned(tuning), "format=fimi", &Work::unlimited(2));
                assert!(parse_fimi(&text) == expected, "seed {seed}, {kind}, {tuning:?}");
            }
        }
    }
}

#[test]
fn thresholds_are_exact_decimals() {
    let data = dataset(&[vec![vec![0]; 7], vec![vec![1]; 93]].concat());
    let cases = [
        ("0.07", 7),
        ("7%", 7),
        ("7e-2", 7),
        (".070", 7),
        ("0.0700000000000000000000001", 8),
        ("1e-999", 1),
        ("100%", 100),
    ];
    for (support, count) in cases {
        let counts =
            plan(&data, &format!("min_support={support}")).unwrap().count(&Work::unlimited(1)).unwrap();
        assert_eq!(counts.min_count, count, "{support}");
    }
    for wrong in ["0", "0e5", "-1", "1.0000000000000000000001", "101%", "nan", "", "1e", "0,5", "1e999"] {
        assert!(plan(&data, &format!("min_support={wrong}")).is_err(), "{wrong}");
    }
}
