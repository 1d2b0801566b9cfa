//! Reading data, through `read::read`.

mod archives;
mod details;
mod errors;
mod exports;
mod formats;
mod guessing;
mod mess;
mod money;
mod nested;
mod orders;
mod parameters;
mod parts;
mod round_trip;
mod seeds;
mod threads;
mod times;
mod writers;

use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::dataset::{Dataset, Levels};
use basketry_engine::params::Params;
use basketry_formats::read::{self, Options, READING_PARAMS, Reading};
use std::io::Write;

fn read_within(data: &[u8], query: &str, max_bytes: u64, work: &Work) -> Result<Reading> {
    let params: Params = form_urlencoded::parse(query.as_bytes()).collect();
    params.check(&[READING_PARAMS])?;
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(data).unwrap();
    read::read(&file, &Options::new(&params)?, max_bytes, work)
}

/// Reads `data`, and checks that sending `read_as` back gives the same dataset.
fn read(data: impl AsRef<[u8]>, query: &str) -> Result<Reading> {
    let reading = read_within(data.as_ref(), query, u64::MAX, &Work::unlimited(3))?;
    let mut again = form_urlencoded::Serializer::new(String::new());
    for (name, value) in serde_json::to_value(&reading.report.read_as).unwrap().as_object().unwrap() {
        for value in value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
            .iter()
            .filter(|it| !it.is_null())
        {
            again.append_pair(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
    }
    let again = read_within(data.as_ref(), &again.finish(), u64::MAX, &Work::unlimited(1)).unwrap();
    assert_eq!(again.report.read_as, reading.report.read_as);
    assert!(rows(&again.dataset) == rows(&reading.dataset), "{:?} reads otherwise", reading.report.read_as);
    assert!(again.dataset.times.as_deref() == reading.dataset.times.as_deref());
    assert!(again.dataset.values.as_deref() == reading.dataset.values.as_deref());
    Ok(reading)
}

/// Each transaction's names, in byte order.
fn rows(dataset: &Dataset) -> Vec<Vec<&str>> {
    let levels = Levels::new(dataset, None, &Work::unlimited(1)).unwrap();
    let items = &levels[Levels::ITEMS];
    // A name is a product's own, or one that its lines vote for.
    let stored = |name: &str| {
        let mut lists =
            std::iter::once(&dataset.names).chain(dataset.votes.iter().map(|votes| &votes.values));
        lists.find_map(|list| Some(list.get(list.position(name)? as usize))).unwrap()
    };
    let names = |row: &[u32]| {
        let mut row = Vec::from_iter(row.iter().map(|&product| items.of(product)));
        row.sort_unstable();
        row.dedup_by(|a, b| a == b && !items.is_products());
        row.into_iter().map(|item| stored(items.values(dataset).get(item as usize))).collect()
    };
    dataset.rows.iter().map(names).collect()
}

/// The transactions as `a+b / c`, or as `T1:a+b / T2:c` if they have ids; or else the error's code.
fn spelled(data: impl AsRef<[u8]>, query: &str) -> String {
    let dataset = match read(data, query) {
        Ok(reading) => reading.dataset,
        Err(error) => return format!("{:?}", error.code()),
    };
    let id = |position| dataset.ids.as_ref().map_or(String::new(), |ids| format!("{}:", ids.get(position)));
    let rows = rows(&dataset).into_iter().enumerate().map(|(position, row)| id(position) + &row.join("+"));
    rows.collect::<Vec<_>>().join(" / ")
}

/// Checks many `(data, query, expected)` at once, so that a failure lists all that differ. An
/// `expected` that ends in `…` is the start of the transactions.
fn check<Data: AsRef<[u8]>>(cases: &[(Data, &str, &str)]) {
    let failure = |(data, query, expected): &(Data, &str, &str)| {
        let found = spelled(data, query);
        let is_right =
            expected.strip_suffix('…').map_or(found == *expected, |start| found.starts_with(start));
        let data: String = String::from_utf8_lossy(data.as_ref()).chars().take(120).collect();
        (!is_right).then(|| format!("{data:?} with {query:?}\n  is {found:.200}\n not {expected}"))
    };
    let failures: Vec<_> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The message of the note with this code.
fn note<'a>(reading: &'a Reading, code: &str) -> &'a str {
    let notes = &reading.report.notes;
    &notes.iter().find(|note| note.code == code).unwrap_or_else(|| panic!("no {code} in {notes:?}")).message
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

const FOODS: [&str; 7] = ["tea", "jam", "rye bread", "eggs", "oat milk", "rice", "figs"];

/// A food for each number, in no simple order.
fn food(index: usize) -> &'static str {
    FOODS[(index * 3 + index / 7) % FOODS.len()]
}
