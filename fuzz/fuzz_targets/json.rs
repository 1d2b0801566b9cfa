//! JSON, in each of the ways that a document starts.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, rest)) = data.split_first() else { return };
    let start = ["[[", "[{\"", "{\"", "{\"transactions\":["][usize::from(choice % 4)];
    basketry_fuzz::check(&[start.as_bytes(), rest].concat());
});
