//! The old binary workbooks.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| basketry_fuzz::check(data));
