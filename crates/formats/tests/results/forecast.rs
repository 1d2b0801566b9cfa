//! A result that cannot fit is refused before it fills the memory, and one that can is not.

use crate::*;
use basketry_base::budget::{Account, Budget};
use basketry_base::error::Code;
use fastrand::Rng;

const QUERIES: [&str; 7] = [
    "kind=closed",
    "kind=closed&min_length=5&max_length=9",
    "kind=generator",
    "kind=frequent&include=i0003",
    "kind=rules",
    "kind=rules&min_confidence=0.8&max_consequent=2",
    "kind=rules&consequent=i0001&max_consequent=3&min_lift=1",
];

/// Each item is in three fifths of the rows, by lot.
fn dense(seed: u64, rows: usize, items: u32) -> Arc<Views> {
    let mut random = Rng::with_seed(seed);
    dataset(&Vec::from_iter((0..rows).map(|_| (0..items).filter(|_| random.u8(..5) < 3).collect())))
}

#[test]
fn what_cannot_fit_is_refused_without_taking_the_memory() {
    let data = dense(0, 200, 60);
    for query in QUERIES {
        // With half of the memory held elsewhere, a search that went on would end as `busy`.
        let budget = Budget::new(16 << 20);
        let _elsewhere = Account::new(&budget, 0).reserve(8 << 20).unwrap();
        let work = Work::new(Account::new(&budget, 0), 2);
        let error = plan(&data, &format!("{query}&min_count=2")).unwrap().run(&work).err().unwrap();
        assert_eq!(error.code(), Code::TooManyResults, "{query}");
    }
}

#[test]
fn what_takes_much_of_the_memory_is_given() {
    for (seed, query) in (0..).zip(QUERIES) {
        let data = dense(
            seed,
            300,
            if query == "kind=rules" {
                13
            } else if query.contains("rules") {
                16
            } else {
                20
            },
        );
        let run = |query: &str, work: &Work| plan(&data, &format!("{query}&min_count=3")).unwrap().run(work);
        let results = run(query, &Work::unlimited(1)).unwrap();
        // Generators and rules come from a table of itemsets, which is gone once they are found.
        let table = match results.kind() {
            Kind::Generator => 50 * results.total(),
            Kind::Rules => 25 * run("kind=frequent", &Work::unlimited(1)).unwrap().total(),
            _ => 0,
        };
        let limit = 3 * (results.bytes() + table) + (1 << 20);
        let again = run(query, &Work::new(Account::new(&Budget::new(limit), 0), 1));
        assert_eq!(again.unwrap().total(), results.total(), "{query}");
    }
}
