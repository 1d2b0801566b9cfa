//! xlsx, xlsb, ods and zip archives of data. The input is the archive's files, which are zipped here,
//! since a changed byte in an archive gets no further than its checksum.
#![no_main]

#[path = "../../crates/formats/tests/read/parts.rs"]
mod parts;

libfuzzer_sys::fuzz_target!(|data: &[u8]| basketry_fuzz::check(&parts::zipped(data)));
