//! Arrow IPC, as a file and as a stream.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| basketry_fuzz::check(data));
