//! Rows into groups of items, one file for each layout.

mod baskets;
mod bins;
mod lines;
mod onehot;
pub mod table;

use super::assemble::Collector;
use super::block::{Block, Row};
use super::notes::Event;
use super::options::Layout;
use super::plan::Plan;
use super::value;
use basketry_base::error::Result;

pub fn read(plan: &Plan, block: &Block, out: &mut Collector) -> Result<()> {
    match plan.layout {
        Layout::Baskets if plan.has_only_items => out.add_transactions(block),
        Layout::Baskets => each_row(plan, block, out, |row, out| baskets::read(plan, row, out)),
        Layout::Lines => {
            let mut run = None;
            each_row(plan, block, out, |row, out| lines::read(plan, row, &mut run, out))
        }
        Layout::Onehot => each_row(plan, block, out, |row, out| onehot::read(plan, row, out)),
        Layout::Table => each_row(plan, block, out, |row, out| table::read(plan, row, out)),
    }
}

/// Reads the rows that hold data: not blank ones, totals, or the header again.
#[inline(never)]
fn each_row<'a>(
    plan: &Plan,
    block: &'a Block,
    out: &mut Collector,
    mut read: impl FnMut(Row<'a>, &mut Collector) -> Result<()>,
) -> Result<()> {
    for row in block.rows().filter(|row| !row.is_blank()) {
        if plan.repeated_header.as_ref().is_some_and(|header| is_header(row, header)) {
            out.tally.add(Event::RepeatedHeader, 1);
        } else if plan.drops_totals && is_totals(row) {
            out.tally.add(Event::Totals, 1);
        } else if row.len() > plan.width && !row.cells().skip(plan.width).all(|cell| cell.is_blank()) {
            return Err(row
                .flaw(format!("has {} cells, but the data has {} columns", row.len(), plan.width))
                .hint(
                    "Put quotes around a value that holds the delimiter, or check `delimiter` and `layout`.",
                ));
        } else {
            read(row, out)?;
        }
    }
    Ok(())
}

#[inline]
fn is_header(row: Row, header: &[String]) -> bool {
    header.iter().enumerate().all(|(column, name)| {
        let cell = row.cell(column).bytes();
        // Files that were joined keep their byte-order marks.
        cell.strip_prefix("\u{feff}".as_bytes()).unwrap_or(cell).trim_ascii() == name.as_bytes()
    })
}

fn is_totals(row: Row) -> bool {
    value::is_totals(row.filled().map(|(_, cell)| cell.bytes()))
}
