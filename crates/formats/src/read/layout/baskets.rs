//! A row is a transaction's items, a cell each or listed in one cell.

use crate::read::assemble::Collector;
use crate::read::block::{LIST_MARK, Row};
use crate::read::money::Numeral;
use crate::read::options::Role;
use crate::read::plan::ColumnPlan;
use basketry_base::error::Result;

pub fn read(plan: &ColumnPlan, row: Row, out: &mut Collector) -> Result<()> {
    for (column, cell) in row.filled() {
        // A basket may be longer than any in the sample that the columns came from.
        if plan.roles.get(column).is_none_or(|&role| role == Role::Item) {
            out.add_names(0, row, cell)?;
        }
    }
    Ok(())
}

/// A row is a list of items, and in `column` their utilities. Those that it lacks are worth nothing.
pub fn read_with_utilities(row: Row, column: usize, out: &mut Collector) -> Result<()> {
    let mut utilities = row.cell(column).bytes().split(|&byte| byte == b' ');
    for item in row.cell(0).words(LIST_MARK) {
        let (start, utility) = (out.position(), utilities.next().unwrap_or_default());
        out.add_name(0, row, item)?;
        if out.position() > start {
            out.part.amounts.push(out.till.read(utility, Numeral::ONE))?;
        }
    }
    Ok(())
}
