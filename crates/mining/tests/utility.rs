//! The search by value, against brute force and on the inputs that could make it explode.

use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::{Code, Result};
use basketry_mining::{Group, Item, Lengths, Prefix, Rows, Sink, UtilitySearch};
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

type ValuedBasket = Vec<(Item, i64)>;
/// The count and value of each itemset.
type ValuedSets = BTreeMap<Vec<Item>, (u32, i64)>;

#[derive(Clone, Debug)]
struct UtilityCase {
    min_value: Option<i64>,
    min_count: u32,
    lengths: Lengths,
    required: Vec<Item>,
    /// Each sink wants only this many results, and raises its floor once it has them.
    top: Option<usize>,
}

const EVERYTHING: UtilityCase =
    UtilityCase { min_value: None, min_count: 1, lengths: Lengths::ANY, required: Vec::new(), top: None };

fn at_least(min_value: i64) -> UtilityCase {
    UtilityCase { min_value: Some(min_value), ..EVERYTHING }
}

#[derive(Default)]
struct ValueCollector {
    found: Vec<(Vec<Item>, (u32, i64))>,
    top: Option<usize>,
    /// The best values, each with its place in `found`.
    best: BTreeSet<(i64, usize)>,
    /// A copy of the stack that is kept up as a writer keeps its text: only the changed part is redone.
    copy: Vec<Item>,
}

impl Sink for ValueCollector {
    fn group(&mut self, _: Group) -> Result<()> {
        unreachable!("every itemset comes with its value")
    }

    fn valued(&mut self, Prefix { items, .. }: &mut Prefix, count: u32, value: i64) -> Result<()> {
        if self.found.len() == 200_000 {
            return Err(Code::TooManyResults.because("Too many"));
        }
        self.copy.truncate(items.take_unchanged());
        self.copy.extend_from_slice(&items[self.copy.len()..]);
        let mut sorted = self.copy.clone();
        sorted.sort_unstable();
        self.found.push((sorted, (count, value)));
        if let Some(top) = self.top {
            self.best.insert((value, self.found.len()));
            if self.best.len() > top {
                self.best.pop_first();
            }
        }
        Ok(())
    }

    fn value_floor(&self) -> i64 {
        self.best.first().filter(|_| Some(self.best.len()) == self.top).map_or(i64::MIN, |&(value, _)| value)
    }
}

fn mine(baskets: &[ValuedBasket], case: &UtilityCase, work: &Work) -> Result<ValuedSets> {
    let unlimited = Work::unlimited(1);
    let mut rows = Rows::new(unlimited.account())?;
    baskets.iter().try_for_each(|basket| rows.push(basket.iter().map(|&(item, _)| item)))?;
    let values: Vec<i64> = baskets.iter().flatten().map(|&(_, value)| value).collect();
    let width = rows.parts().1.iter().chain(&case.required).max().map_or(0, |&last| last as usize + 1);
    let UtilityCase { min_value, min_count, lengths, ref required, top } = *case;
    let counts = &rows.counts(width, &unlimited)?;
    let search =
        UtilitySearch { rows: &rows, values: &values, counts, min_value, min_count, lengths, required };
    let mut all = ValuedSets::new();
    for sink in search.run(work, || Ok(ValueCollector { top, ..Default::default() }))? {
        for (items, totals) in sink.found {
            assert!(all.insert(items, totals).is_none(), "an itemset came twice");
        }
    }
    Ok(all)
}

fn brute_force(baskets: &[ValuedBasket]) -> ValuedSets {
    let mut all = ValuedSets::new();
    for basket in baskets {
        for subset in 1..1u32 << basket.len() {
            let chosen = basket.iter().enumerate().filter(|(at, _)| subset >> at & 1 == 1);
            let (mut items, values): (Vec<Item>, Vec<i64>) = chosen.map(|(_, &cell)| cell).unzip();
            items.sort_unstable();
            let (count, value) = all.entry(items).or_default();
            *count += 1;
            *value += values.iter().sum::<i64>();
        }
    }
    all
}

/// The `top` most valuable, and any that tie with the last of them.
fn best_of(mut all: ValuedSets, top: Option<usize>) -> ValuedSets {
    let mut values: Vec<i64> = all.values().map(|&(_, value)| value).collect();
    values.sort_unstable_by(|a, b| b.cmp(a));
    if let Some(&least) = top.and_then(|top| values.get(top - 1)) {
        all.retain(|_, (_, value)| *value >= least);
    }
    all
}

/// Baskets of up to `longest` of `width` items. A few items are in many of them, and some in all.
fn random_baskets(rng: &mut Rng, rows: usize, width: u32, longest: usize) -> Vec<ValuedBasket> {
    let values = rng.choice([1..100, 0..3, -50..100, -100..30, -2..3, -(1 << 42)..1 << 43]).unwrap();
    let staples = rng.u32(0..3);
    let basket = |_| {
        let mut items: Vec<Item> = (0..staples).collect();
        for _ in 0..rng.usize(0..=longest - items.len()) {
            let below = if rng.bool() { width.min(6) } else { width };
            items.push(rng.u32(0..below));
        }
        items.sort_unstable();
        items.dedup();
        rng.shuffle(&mut items);
        items.into_iter().map(|item| (item, rng.i64(values.clone()))).collect()
    };
    (0..rows).map(basket).collect()
}

fn random_case(rng: &mut Rng, all: &ValuedSets) -> UtilityCase {
    let mut values: Vec<i64> = all.values().map(|&(_, value)| value.max(1)).collect();
    values.sort_unstable_by(|a, b| b.cmp(a));
    // A threshold that some itemset meets exactly, and more often a high one than a low one.
    let min_value = values.get((rng.f64().powi(3) * values.len() as f64) as usize).copied();
    let least = if rng.bool() { 1 } else { rng.usize(1..6) };
    let required: BTreeSet<Item> = (0..rng.usize(0..6).saturating_sub(3)).map(|_| rng.u32(0..8)).collect();
    UtilityCase {
        min_value: min_value.filter(|_| rng.u8(0..4) > 0),
        min_count: if rng.bool() { 1 } else { rng.u32(1..6) },
        lengths: Lengths {
            least,
            most: if rng.bool() { Lengths::ANY.most } else { least + rng.usize(0..4) },
        },
        required: required.into_iter().collect(),
        top: (rng.u8(0..3) == 0).then(|| rng.usize(1..40)),
    }
}

fn check_random_cases(seeds: u64, cases: usize, make: impl Fn(&mut Rng) -> Vec<ValuedBasket>) {
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let baskets = make(rng);
        let all = brute_force(&baskets);
        for _ in 0..cases {
            let (case, work) = (random_case(rng, &all), Work::unlimited(rng.usize(1..5)));
            let mut expected = all.clone();
            expected.retain(|items, &mut (count, value)| {
                case.min_value.is_none_or(|least| value >= least)
                    && count >= case.min_count
                    && case.lengths.range().contains(&items.len())
                    && case.required.iter().all(|item| items.contains(item))
            });
            let found = mine(&baskets, &case, &work).unwrap();
            let is_right = found.iter().all(|(items, totals)| expected.get(items) == Some(totals));
            assert!(is_right, "a wrong result for seed {seed}, {case:?}");
            let is_whole = best_of(found, case.top) == best_of(expected, case.top);
            assert!(is_whole, "a missing result for seed {seed}, {case:?}");
        }
    }
}

#[test]
fn few_items_match_brute_force() {
    check_random_cases(300, 8, |rng| {
        let (rows, width) = (rng.usize(0..30), rng.u32(1..16));
        random_baskets(rng, rows, width, 11)
    });
}

#[test]
fn many_items_match_brute_force() {
    check_random_cases(40, 8, |rng| {
        let width = rng.choice([40, 63, 64, 65, 100, 300, 2000]).unwrap();
        random_baskets(rng, 400, width, 8)
    });
}

#[test]
fn rows_that_several_threads_share_match_brute_force() {
    check_random_cases(2, 4, |rng| random_baskets(rng, 120_000, 80, 4));
}

#[test]
fn the_example_in_the_docs() {
    let [bread, milk, eggs, jam, tea] = [0, 1, 2, 3, 4];
    let baskets = [
        vec![(bread, 2), (milk, 1), (eggs, 3)],
        vec![(bread, 2), (milk, 2), (eggs, 6), (tea, 4)],
        vec![(bread, 2), (milk, 1), (jam, 5)],
        vec![(bread, 4), (jam, 6)],
        vec![(milk, 1), (eggs, 3)],
    ];
    let expected =
        [(vec![bread, jam], (2, 17)), (vec![milk, eggs], (3, 16)), (vec![bread, milk, eggs], (2, 16))];
    let work = Work::unlimited(2);
    assert_eq!(mine(&baskets, &at_least(15), &work).unwrap(), expected.into());
    assert!(work.progress() > 0.9);
}

/// A basket of 500 items, among small ones that hold each two neighbours and are worth nothing.
fn giant(value: impl Fn(Item) -> i64) -> Vec<ValuedBasket> {
    let pairs = (1..500).map(|item| vec![(item - 1, 0), (item, 0)]);
    pairs.chain([(0..500).map(|item| (item, value(item))).collect()]).collect()
}

#[test]
fn a_giant_basket_with_few_results_is_no_long_search() {
    let found = |baskets: &[ValuedBasket], case| mine(baskets, &case, &Work::unlimited(2)).unwrap().len();
    assert_eq!(found(&giant(|_| 1), at_least(499)), 501);

    let short = UtilityCase { lengths: Lengths { least: 1, most: 20 }, ..at_least(20_000) };
    assert_eq!(found(&giant(|item| if item % 24 == 7 { 1000 } else { 900 }), short), 21);

    let half_losses = giant(|item| if item % 2 == 0 { 2 } else { -2 });
    let long = UtilityCase { lengths: Lengths { least: 251, ..Lengths::ANY }, ..at_least(498) };
    assert_eq!(found(&half_losses, long), 250);

    // Each item gains in one giant basket and loses more in the other, which positive parts cannot see.
    let mut opposed = giant(|item| if item % 2 == 0 { 1 } else { -2 });
    opposed.push((0..500).map(|item| (item, if item % 2 == 0 { -2 } else { 1 })).collect());
    assert_eq!(found(&opposed, at_least(1)), 0);
}

#[test]
fn the_best_of_a_giant_basket_are_found_with_no_threshold() {
    let case = UtilityCase { top: Some(4), ..EVERYTHING };
    let found = mine(&giant(|item| i64::from(item * 7 % 500) + 1), &case, &Work::unlimited(2)).unwrap();
    let mut values: Vec<i64> = best_of(found, Some(4)).values().map(|&(_, value)| 125_250 - value).collect();
    values.sort_unstable();
    assert_eq!(values, [0, 1, 2, 3, 3]);
}

#[test]
fn a_sink_can_refuse_the_subsets_of_a_giant_basket() {
    let refusal = mine(&giant(|item| i64::from(item < 30)), &at_least(1), &Work::unlimited(2)).unwrap_err();
    assert_eq!(refusal.code(), Code::TooManyResults);
}

#[test]
fn a_deep_search_outgrows_a_small_stack() {
    let lacking = |lacked| (0..150).filter(|&item| item != lacked).map(|item| (item, 1)).collect();
    let baskets: Vec<ValuedBasket> = (0..150).map(lacking).collect();
    let case = UtilityCase { lengths: Lengths::exactly(149), ..at_least(1) };
    let search = move || mine(&baskets, &case, &Work::unlimited(1)).unwrap().len();
    assert_eq!(std::thread::Builder::new().stack_size(48 << 10).spawn(search).unwrap().join().unwrap(), 150);
}

#[test]
fn it_keeps_to_its_budget_and_gives_it_back() {
    let baskets = random_baskets(&mut Rng::with_seed(1), 20_000, 300, 6);
    let budget = Budget::new(256 << 10);
    let refusal = mine(&baskets, &EVERYTHING, &Work::new(Account::new(&budget, 0), 1)).unwrap_err();
    assert_eq!((refusal.code(), budget.used()), (Code::TooLarge, 0));
}

#[test]
fn it_stops_when_canceled_in_an_endless_branch() {
    struct Canceler<'a>(&'a Work);
    impl Sink for Canceler<'_> {
        fn group(&mut self, _: Group) -> Result<()> {
            unreachable!("every itemset comes with its value")
        }

        fn valued(&mut self, Prefix { items, .. }: &mut Prefix, _: u32, _: i64) -> Result<()> {
            if items.len() == 100 {
                self.0.cancel();
            }
            Ok(())
        }
    }
    let work = Work::unlimited(2);
    let mut rows = Rows::new(work.account()).unwrap();
    rows.push(0..200).unwrap();
    let UtilityCase { min_value, min_count, lengths, .. } = EVERYTHING;
    let (values, counts) = (&[1; 200], &[1; 200]);
    let search = UtilitySearch { rows: &rows, values, counts, min_value, min_count, lengths, required: &[] };
    assert_eq!(
        search.run(&work, || Ok(Canceler(&work))).err().map(|error| error.code()),
        Some(Code::Canceled)
    );
}
