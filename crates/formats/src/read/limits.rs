//! How large the parts of a file may be. `docs/formats.md` states the same.

use basketry_base::error::{Code, Result};
use bytesize::ByteSize;

/// Bytes in a row of text or a JSON record.
pub const ROW_BYTES: usize = 64 << 20;
/// Bytes in an item, an id, an attribute's value or a column's name.
pub const NAME_BYTES: usize = 8 << 10;
/// Columns that have a name. A basket's cells have none, and may be more.
pub const COLUMNS: usize = 100_000;
/// Levels of a Parquet schema, or of JSON objects that become columns.
pub const DEPTH: usize = 64;

pub fn check_depth(depth: usize) -> Result<()> {
    if depth <= DEPTH {
        return Ok(());
    }
    Err(Code::UnreadableData.because(format!("The data's fields nest more than {DEPTH} levels deep")))
}

/// Checks the bytes of a block's text or cells, which 32 bits must be able to count.
#[inline]
pub fn check_block(bytes: usize) -> Result<()> {
    if bytes <= 4 * ROW_BYTES {
        return Ok(());
    }
    Err(Code::TooLarge.because("Neighbouring rows unpack to more than 256 MiB"))
}

pub fn check_unpacked(bytes: u64, max_bytes: u64) -> Result<()> {
    if bytes <= max_bytes {
        return Ok(());
    }
    Err(Code::TooLarge
        .because(format!("The data unpacks to more than the limit of {}", ByteSize(max_bytes)))
        .hint("Send less data, or raise --max-upload."))
}

pub fn check_columns(count: usize) -> Result<()> {
    if count <= COLUMNS {
        return Ok(());
    }
    Err(Code::UnreadableData
        .because(format!("The data has more than {COLUMNS} columns"))
        .hint("List each transaction's items instead, as `layout=baskets` reads them."))
}
