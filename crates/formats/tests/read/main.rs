//! Reading data, through `read::read`.

mod archives;
mod errors;
mod exports;
mod formats;
mod guessing;
mod mess;
mod nested;
mod parameters;
mod parts;
mod round_trip;
mod seeds;
mod writers;

use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::dataset::Dataset;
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
    Ok(reading)
}

/// Each transaction's names, in byte order.
fn rows(dataset: &Dataset) -> Vec<Vec<&str>> {
    let names = |row: &[u32]| {
        let mut row = row.to_vec();
        row.sort_unstable();
        row.into_iter().map(|item| dataset.names.get(item as usize)).collect()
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
