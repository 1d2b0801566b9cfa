//! A row is a transaction's items, a cell each or listed in one cell.

use crate::error::Result;
use crate::ingest::assemble::Collector;
use crate::ingest::block::Row;
use crate::ingest::plan::Plan;
use crate::ingest::report::Role;

pub fn read(plan: &Plan, row: Row, out: &mut Collector) -> Result<()> {
    out.begin_transaction(row)?;
    for (column, cell) in row.cells().enumerate() {
        // A basket may be longer than any in the sample that the columns came from.
        if plan.roles.get(column).is_none_or(|&role| role == Role::Item) {
            out.add_names(row, cell)?;
        }
    }
    Ok(())
}
