//! A cluster in one process, against brute force.

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, BinaryArray, Int32Array, Int64Array, RecordBatch, StringArray};
use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::{Code, Result};
use basketry_shards::{Job, Request, Step};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// Bit `i` stands for the item `i`.
type Basket = u32;
const WIDTH: usize = 11;

/// Each side as a mask, and its counts.
type Found = Vec<(Vec<Basket>, Vec<i64>)>;

fn table(columns: Vec<(&str, ArrayRef)>) -> RecordBatch {
    RecordBatch::try_from_iter(columns).unwrap()
}

fn partitions(baskets: &[Basket], parts: usize, random: &mut fastrand::Rng) -> Vec<RecordBatch> {
    let partition = |baskets: &[Basket]| {
        let mut lists = ListBuilder::new(StringBuilder::new());
        for &basket in baskets {
            let mut names = Vec::from_iter(
                (0..WIDTH).filter(|at| basket >> at & 1 == 1).map(|at| Some(format!("i{at}"))),
            );
            names.extend(names.first().cloned().filter(|_| basket % 3 == 0));
            names.extend(random.bool().then_some(None));
            random.shuffle(&mut names);
            lists.append_value(names);
        }
        table(vec![("items", Arc::new(lists.finish()))])
    };
    baskets.chunks(baskets.len().div_ceil(parts)).map(partition).collect()
}

fn run(mut step: impl Step, batches: &[RecordBatch]) -> Result<Vec<RecordBatch>> {
    let sent = Mutex::new(Vec::new());
    let outlet = |batch| {
        sent.lock().unwrap().push(batch);
        Ok(())
    };
    batches.iter().try_for_each(|batch| step.add(batch, &outlet))?;
    step.finish(&outlet)?;
    Ok(sent.into_inner().unwrap())
}

fn rows(batches: &[RecordBatch]) -> impl Iterator<Item = RecordBatch> {
    batches.iter().flat_map(|batch| (0..batch.num_rows()).map(|row| batch.slice(row, 1)))
}

fn number(row: &RecordBatch, name: &str) -> i64 {
    let column = &row[name];
    column
        .as_primitive_opt::<Int32Type>()
        .map_or_else(|| column.as_primitive::<Int64Type>().value(0), |it| it.value(0).into())
}

struct Cluster {
    shards: usize,
    memory: usize,
}

impl Cluster {
    fn work(&self) -> Work {
        Work::new(Account::new(&Budget::new(self.memory), 0), 1)
    }

    fn census(&self, request: &Request, data: &[RecordBatch]) -> RecordBatch {
        let mut sums = BTreeMap::<Option<String>, (i64, i64, bool)>::new();
        for partition in data.chunks(1) {
            for row in rows(&run(request.counter(&self.work()), partition).unwrap()) {
                let name = row["item"].as_string::<i32>().iter().next().unwrap().map(str::to_owned);
                let sum = sums.entry(name).or_default();
                sum.0 += number(&row, "count");
                sum.1 += if row["checksum"].is_valid(0) { number(&row, "checksum") } else { 0 };
                sum.2 |= row["may_be_frequent"].as_boolean().value(0);
            }
        }
        sums.retain(|_, sum| sum.2);
        table(vec![
            ("item", Arc::new(StringArray::from_iter(sums.keys().cloned()))),
            ("count", Arc::new(Int64Array::from_iter_values(sums.values().map(|sum| sum.0)))),
            ("checksum", Arc::new(Int64Array::from_iter_values(sums.values().map(|sum| sum.1)))),
        ])
    }

    /// The data is read twice: as `first`, and then as `second`.
    fn mine(
        &self,
        params: &[(&str, String)],
        is_for_rules: bool,
        first: &[RecordBatch],
        second: &[RecordBatch],
    ) -> Result<Found> {
        let request = Request::new(is_for_rules, &params.iter().cloned().collect())?;
        let census = [self.census(&request, first)];
        let job = || Job::new(&request, &census, &self.work());
        let (mut routed, mut found, folder) = (Vec::new(), Vec::new(), tempfile::tempdir().unwrap());
        for partition in second.chunks(1) {
            routed.extend(run(job()?.router(self.shards)?, partition)?);
        }
        for shard in 0..self.shards {
            let own = Vec::from_iter(rows(&routed).filter(|row| number(row, "shard") == shard as i64));
            found.extend(run(job()?.miner(self.shards, folder.path().to_owned()), &own)?);
        }
        if is_for_rules {
            found = run(job()?.rule_maker(), &looked_up(&found))?;
        }
        let mut found = Vec::from_iter(rows(&found).map(|row| read(&row)));
        found.sort();
        Ok(found)
    }
}

fn looked_up(keyed: &[RecordBatch]) -> Vec<RecordBatch> {
    let stem = |row: &RecordBatch| row["stem"].as_binary::<i32>().value(0).to_vec();
    let mut highest = BTreeMap::new();
    for row in rows(keyed) {
        let count = highest.entry(stem(&row)).or_insert(0);
        *count = number(&row, "count").max(*count);
    }
    let mut itemsets = Vec::from_iter(rows(keyed).filter(|row| row["item"].is_valid(0)));
    itemsets.sort_by_key(|row| number(row, "item"));
    let batch = |rows: &[RecordBatch]| {
        table(vec![
            ("stem", Arc::new(BinaryArray::from_iter_values(rows.iter().map(stem)))),
            (
                "item",
                Arc::new(Int32Array::from_iter_values(rows.iter().map(|row| number(row, "item") as i32))),
            ),
            ("count", Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| number(row, "count"))))),
            (
                "stem_count",
                Arc::new(Int64Array::from_iter_values(rows.iter().map(|row| highest[&stem(row)]))),
            ),
        ])
    };
    itemsets.chunks(7).map(batch).collect()
}

fn read(row: &RecordBatch) -> (Vec<Basket>, Vec<i64>) {
    let mask = |names: ArrayRef| {
        names.as_string::<i32>().iter().map(|name| 1 << name.unwrap()[1..].parse::<u32>().unwrap()).sum()
    };
    let sides = row.columns().iter().filter_map(|column| Some(mask(column.as_list_opt::<i32>()?.value(0))));
    let counts =
        row.columns().iter().filter_map(|column| Some(column.as_primitive_opt::<Int64Type>()?.value(0)));
    (sides.collect(), counts.collect())
}

/// Items of different frequencies, some of which always come with another.
fn baskets(len: usize, random: &mut fastrand::Rng) -> Vec<Basket> {
    let shares = [(); WIDTH].map(|()| [1.0, 0.9, 0.6, 0.6, 0.4, 0.4, 0.2, 0.05][random.usize(..8)]);
    let mut basket = || (0..WIDTH).filter(|&at| random.f64() < shares[at]).map(|at| 1 << at).sum::<Basket>();
    (0..len).map(|_| basket()).map(|basket| basket | (basket & 0b101) << 1).collect()
}

fn counts(baskets: &[Basket]) -> Vec<i64> {
    let mut counts = vec![0; 1 << WIDTH];
    baskets.iter().for_each(|&basket| counts[basket as usize] += 1);
    for bit in (0..WIDTH).map(|at| 1 << at) {
        (0..counts.len()).filter(|set| set & bit == 0).for_each(|set| counts[set] += counts[set | bit]);
    }
    counts
}

fn itemsets(counts: &[i64], kind: &str, min_count: i64, lengths: (u32, u32)) -> Found {
    let is_result = |&set: &usize| {
        let mut larger = (0..WIDTH).map(|at| set | 1 << at).filter(|&it| it != set).map(|it| counts[it]);
        counts[set] >= min_count
            && (lengths.0..=lengths.1).contains(&set.count_ones())
            && match kind {
                "closed" => larger.all(|count| count < counts[set]),
                "maximal" => larger.all(|count| count < min_count),
                _ => true,
            }
    };
    (1..counts.len()).filter(is_result).map(|set| (vec![set as Basket], vec![counts[set]])).collect()
}

fn check_itemsets(seed: u64, len: usize, memory: usize) {
    let random = &mut fastrand::Rng::with_seed(seed);
    let (baskets, cluster) = (baskets(len, random), Cluster { shards: random.usize(1..5), memory });
    let (first, second) = (partitions(&baskets, 3, random), partitions(&baskets, 2, random));
    let (percent, lengths) =
        (random.usize(1..30), [(1, 99), (1, 99), (2, 4), (1, 1), (1, 2)][random.usize(..5)]);
    for kind in ["frequent", "closed", "maximal"] {
        let params = [
            ("kind", kind.to_owned()),
            ("min_support", format!("{percent}%")),
            ("min_length", lengths.0.to_string()),
            ("max_length", lengths.1.to_string()),
        ];
        let expected = itemsets(&counts(&baskets), kind, (len * percent).div_ceil(100) as i64, lengths);
        assert_eq!(cluster.mine(&params, false, &first, &second).unwrap(), expected, "seed {seed}, {kind}");
    }
}

#[test]
fn shards_find_every_itemset_once() {
    (0..60).for_each(|seed| check_itemsets(seed, [1, 5, 60, 400][seed as usize % 4], 64 << 20));
}

/// The rows take several times the memory, so shards are divided, and so are single items and pairs.
#[test]
fn so_do_shards_that_outgrow_their_memory() {
    (100..106).for_each(|seed| check_itemsets(seed, 30_000, 2 << 20));
}

#[test]
fn rules_have_the_counts_of_their_sides() {
    for seed in 0..20 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (baskets, cluster) =
            (baskets(80, random), Cluster { shards: random.usize(1..5), memory: 64 << 20 });
        let (counts, data) = (counts(&baskets), partitions(&baskets, 3, random));
        let (min_count, least, most_right) = (random.i64(8..30), random.u32(1..4), random.u32(1..4));
        let mut expected = Found::new();
        for (whole, count) in itemsets(&counts, "frequent", min_count, (least, 5)) {
            for left in (1..whole[0]).filter(|left| left & !whole[0] == 0) {
                let right = whole[0] ^ left;
                let (on_left, on_right) = (counts[left as usize], counts[right as usize]);
                if 2 * count[0] >= on_left
                    && count[0] * 80 >= on_left * on_right
                    && right.count_ones() <= most_right
                {
                    expected.push((vec![left, right], vec![count[0], on_left, on_right]));
                }
            }
        }
        expected.sort();
        let params = [
            ("min_count", min_count.to_string()),
            ("min_length", least.to_string()),
            ("max_length", "5".to_owned()),
            ("max_consequent", most_right.to_string()),
            ("min_confidence", "0.5".to_owned()),
            ("min_lift", "1".to_owned()),
        ];
        assert_eq!(cluster.mine(&params, true, &data, &data).unwrap(), expected, "seed {seed}");
    }
}

#[test]
fn data_that_changes_between_the_readings_is_an_error() {
    let (random, cluster) = (&mut fastrand::Rng::with_seed(1), Cluster { shards: 2, memory: 64 << 20 });
    let first = partitions(&[0b0011, 0b1100, 0], 1, random);
    // The first has the same count of every item.
    for changed in [&[0b0101, 0b1010, 0][..], &[0b0011, 0b1100], &[0b1_0011, 0b1100, 0]] {
        let outcome =
            cluster.mine(&[("min_count", "1".to_owned())], false, &first, &partitions(changed, 1, random));
        assert_eq!(outcome.unwrap_err().code(), Code::StaleVersion);
    }
}
