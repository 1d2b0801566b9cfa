//! Random data, and the definitions applied to it with no cleverness.

use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

pub type Counts = BTreeMap<Vec<u32>, u32>;

/// `width` items of falling popularity, some of them twins or everywhere, in rows that may repeat.
pub fn transactions(random: &mut Rng, width: u32) -> Vec<Vec<u32>> {
    let rows = random.choice([7, 40, 64, 65, 130, 300, 700]).unwrap();
    let (top, fall) =
        random.choice([(0.95, 0.1), (0.9, 0.8), (0.5, 0.5), (4.0 / f64::from(width), 0.0)]).unwrap();
    let (has_twin, has_universal) = (random.bool(), random.u8(..4) == 0);
    let mut all: Vec<Vec<u32>> = Vec::new();
    while all.len() < rows {
        let mut row: Vec<u32> =
            (0..width).filter(|&item| random.f64() < top / f64::from(item + 1).powf(fall)).collect();
        row.retain(|&item| !(has_twin && item == 2 || has_universal && item == 4));
        row.extend((has_twin && row.contains(&1)).then_some(2));
        row.extend(has_universal.then_some(4));
        random.shuffle(&mut row);
        let times = if random.u8(..5) == 0 { random.usize(2..6) } else { 1 };
        all.extend(std::iter::repeat_n(row, times.min(rows - all.len())));
    }
    all
}

/// Every non-empty itemset that reaches `min_count`, or none if there are more than `most`.
pub fn frequent(transactions: &[Vec<u32>], min_count: u32, most: usize) -> Option<Counts> {
    let mut found = Counts::new();
    let mut open = vec![(Vec::new(), transactions.iter().collect::<Vec<_>>())];
    while let Some((itemset, rows)) = open.pop() {
        let mut holding: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for row in rows {
            row.iter()
                .filter(|item| Some(*item) > itemset.last())
                .for_each(|&item| holding.entry(item).or_default().push(row));
        }
        for (item, rows) in holding.into_iter().filter(|(_, rows)| rows.len() as u32 >= min_count) {
            let larger = [&itemset[..], &[item]].concat();
            found.insert(larger.clone(), rows.len() as u32);
            open.push((larger, rows));
        }
        if found.len() > most {
            return None;
        }
    }
    Some(found)
}

/// A low threshold with at most `most` frequent itemsets.
pub fn threshold(transactions: &[Vec<u32>], most: usize) -> u32 {
    let mut counts = std::iter::successors(Some(1), |count| Some(count + 1 + count / 5));
    counts.find(|&count| frequent(transactions, count, most).is_some()).unwrap()
}

/// The itemsets of a kind, in the order of `sort=count`.
pub fn itemsets(transactions: &[Vec<u32>], kind: &str, min_count: u32) -> Vec<(Vec<u32>, u32)> {
    let counts = frequent(transactions, min_count, usize::MAX).unwrap();
    let mut dropped = BTreeSet::new();
    for (larger, &count) in &counts {
        for at in 0..larger.len() {
            let smaller = [&larger[..at], &larger[at + 1..]].concat();
            let is_same = counts.get(&smaller).copied().unwrap_or(transactions.len() as u32) == count;
            match kind {
                "maximal" => dropped.insert(smaller),
                "closed" if is_same => dropped.insert(smaller),
                "generator" if is_same => dropped.insert(larger.clone()),
                _ => false,
            };
        }
    }
    let mut kept: Vec<_> = counts.into_iter().filter(|(items, _)| !dropped.contains(items)).collect();
    kept.sort_by_key(|(items, count)| (!count, items.len()));
    kept
}

/// Each way to choose some of `items`, with the rest.
pub fn splits(items: &[u32]) -> impl Iterator<Item = (Vec<u32>, Vec<u32>)> {
    (0..1u32 << items.len())
        .map(|chosen| items.iter().partition(|item| chosen >> items.binary_search(item).unwrap() & 1 == 1))
}

pub fn holds(items: &[u32], wanted: &[u32]) -> bool {
    wanted.iter().all(|item| items.contains(item))
}
