//! Parquet: its footer, its pages and their encodings.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| basketry_fuzz::check(data));
