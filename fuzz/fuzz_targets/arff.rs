//! ARFF, dense and sparse.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| basketry_fuzz::check(&[b"@relation r\n", data].concat()));
