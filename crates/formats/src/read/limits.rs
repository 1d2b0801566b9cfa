//! How large the parts of a file may be. `docs/data.md` states the same.

use basketry_base::error::{Code, Result};

/// Bytes in a row of text or a JSON record.
pub const ROW_BYTES: usize = 64 << 20;
/// Bytes in an item, an id, an attribute's value or a column's name.
pub const NAME_BYTES: usize = 8 << 10;
/// Columns that have a name. A basket's cells have none, and may be more.
pub const COLUMNS: usize = 100_000;

pub fn check_columns(count: usize) -> Result<()> {
    if count <= COLUMNS {
        return Ok(());
    }
    Err(Code::UnreadableData
        .because(format!("The data has more than {COLUMNS} columns"))
        .hint("List each transaction's items instead, as `layout=baskets` reads them."))
}
