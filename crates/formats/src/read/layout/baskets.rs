//! A row is a transaction's items, a cell each or listed in one cell.

use crate::read::assemble::Collector;
use crate::read::block::Row;
use crate::read::plan::Plan;
use crate::read::report::Role;
use basketry_base::error::Result;

pub fn read(plan: &Plan, row: Row, out: &mut Collector) -> Result<()> {
    for (column, cell) in row.filled() {
        // A basket may be longer than any in the sample that the columns came from.
        if plan.roles.get(column).is_none_or(|&role| role == Role::Item) {
            out.add_names(0, row, cell)?;
        }
    }
    Ok(())
}
