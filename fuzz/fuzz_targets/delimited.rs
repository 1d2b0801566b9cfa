//! The splitter of delimited text agrees with the csv crate.
#![no_main]

use basketry_formats::read::{Layout, Options};
use std::collections::BTreeSet;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // No spaces, which the two treat differently before a quote.
    let text: Vec<u8> = data.iter().map(|&byte| b"ab,,\"\n\rc"[usize::from(byte % 8)]).collect();
    let options = Options {
        layout: Some(Layout::Baskets),
        delimiter: Some(",".to_owned()),
        header: Some(false),
        skip_rows: Some(0),
        // Given, so that no separator is guessed.
        item_separator: Some("|".to_owned()),
        ..Options::default()
    };
    let Some(reading) = basketry_fuzz::read(&text, &options) else {
        return assert!(text.contains(&b'"') || !text.iter().any(u8::is_ascii_alphabetic));
    };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(&*text);
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    let cells = records.iter().map(|record| record.iter().map(str::trim).filter(|cell| !cell.is_empty()));
    let expected: Vec<_> =
        cells.map(|cells| Vec::from_iter(BTreeSet::from_iter(cells))).filter(|row| !row.is_empty()).collect();
    assert_eq!(basketry_fuzz::rows(&reading.dataset), expected);
});
