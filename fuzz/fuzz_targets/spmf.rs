//! SPMF, with names, utilities and sequence marks.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| basketry_fuzz::check(&[b"@CONVERTED_FROM_TEXT\n", data].concat()));
