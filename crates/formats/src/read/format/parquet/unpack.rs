//! A page's compression. The library's own unpacks without a limit, and keeps a decoder for each column.

use super::damaged;
use basketry_base::budget::Account;
use basketry_base::error::Result;
use parquet::basic::Compression;
use std::io::Read;

/// The most that a decoder of Brotli or of LZ4 frames holds.
const WINDOW_BYTES: usize = 16 << 20;

/// Fills all of `page`, and fails if `packed` holds less or more.
pub fn unpack(compression: Compression, packed: &[u8], page: &mut [u8], account: &Account) -> Result<()> {
    let len = match compression {
        // A page of nothing but nulls may have no stream at all.
        _ if page.is_empty() => Some(0),
        Compression::SNAPPY => snap::raw::Decoder::new().decompress(packed, page).ok(),
        Compression::ZSTD(_) => zstd::bulk::decompress_to_buffer(packed, page).ok(),
        Compression::LZ4_RAW => lz4_flex::block::decompress_into(packed, page).ok(),
        Compression::GZIP(_) => fill(flate2::bufread::MultiGzDecoder::new(packed), page),
        // This first byte asks for a window of up to 1 GiB, which is no part of standard Brotli.
        Compression::BROTLI(_) if packed.first() != Some(&0x11) => {
            let _window = account.reserve(WINDOW_BYTES)?;
            fill(brotli::Decompressor::new(packed, 4096), page)
        }
        // Writers have meant three things by this name.
        Compression::LZ4 => {
            let _window = account.reserve(WINDOW_BYTES)?;
            hadoop_lz4(packed, page)
                .or_else(|| fill(lz4_flex::frame::FrameDecoder::new(packed), page))
                .or_else(|| lz4_flex::block::decompress_into(packed, page).ok())
        }
        Compression::LZO => return Err(damaged("it is packed with LZO").hint("Save it with snappy or zstd.")),
        _ => None,
    };
    if len == Some(page.len()) { Ok(()) } else { Err(damaged("a page does not unpack to its stated size")) }
}

fn fill(mut decoder: impl Read, page: &mut [u8]) -> Option<usize> {
    decoder.read_exact(page).ok()?;
    Some(page.len() + decoder.read(&mut [0]).ok()?)
}

/// Blocks that each follow their unpacked and their packed size.
fn hadoop_lz4(mut packed: &[u8], page: &mut [u8]) -> Option<usize> {
    let mut filled = 0;
    while !packed.is_empty() {
        let (&[_, _, _, _, a, b, c, d], rest) = packed.split_first_chunk()?;
        let (block, rest) = rest.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize)?;
        filled += lz4_flex::block::decompress_into(block, &mut page[filled..]).ok()?;
        packed = rest;
    }
    (filled == page.len()).then_some(filled)
}
