//! The seeds of zipped formats are their files in plain: a form feed, a name, a line end and the content.

use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

pub fn zipped(parts: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for part in parts.split(|&byte| byte == b'\x0C') {
        let Some(end) = part.iter().position(|&byte| byte == b'\n') else { continue };
        if archive.start_file(String::from_utf8_lossy(&part[..end.min(200)]), options).is_ok() {
            archive.write_all(&part[end + 1..]).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}
