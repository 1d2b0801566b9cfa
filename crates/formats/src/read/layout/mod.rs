//! Rows into groups of items, one file for each layout.

mod baskets;
mod bins;
mod lines;
mod onehot;
pub mod table;

pub use bins::is_range;

use super::assemble::Collector;
use super::block::{Block, Row};
use super::notes::Event;
use super::options::Layout;
use super::plan::{ColumnPlan, Worth};
use super::value;
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;

pub fn read(plan: &ColumnPlan, block: &Block, out: &mut Collector) -> Result<()> {
    match plan.layout {
        Layout::Baskets if plan.has_only_items => out.add_transactions(block),
        Layout::Baskets if let Some(Worth::Utilities(column)) = plan.worth => {
            each_transaction(plan, block, out, |_, row, out| baskets::read_with_utilities(row, column, out))
        }
        Layout::Baskets => each_transaction(plan, block, out, baskets::read),
        Layout::Lines => {
            let mut run = None;
            each_row(plan, block, out, |row, out| lines::read(plan, row, &mut run, out))
        }
        Layout::Onehot => each_transaction(plan, block, out, onehot::read),
        Layout::Table => each_transaction(plan, block, out, table::read),
    }
}

/// Begins a transaction for each row, and has `read` add its items.
fn each_transaction(
    plan: &ColumnPlan,
    block: &Block,
    out: &mut Collector,
    read: impl Fn(&ColumnPlan, Row, &mut Collector) -> Result<()>,
) -> Result<()> {
    each_row(plan, block, out, |row, out| {
        if is_dropped(plan, row) {
            out.tally.add(Event::Dropped, 1);
            return Ok(());
        }
        if let Some(column) = plan.repeat {
            match repeats(plan, row, column)? {
                0 => return Ok(()),
                repeats => out.part.repeats.push(repeats)?,
            }
        }
        out.begin_transaction(row)?;
        read(plan, row, out)
    })
}

/// How many transactions a row stands for.
fn repeats(plan: &ColumnPlan, row: Row, column: usize) -> Result<u32> {
    let text = normalize(row.text(row.cell(column))?);
    let number = value::number(&text, plan.point).filter(|number| *number >= 0.0 && number.fract() == 0.0);
    // The cast saturates, at a count that no dataset can hold.
    number.map(|number| number as u32).ok_or_else(|| {
        let name = plan.columns.list(&[column]);
        let start = &text[..text.floor_char_boundary(60)];
        row.flaw(format!("has {start:?} in the column {name}, where a whole number from 0 belongs"))
            .hint("Check `repeat_column`, or leave such rows out with `drop`.")
    })
}

#[inline(always)]
fn is_dropped(plan: &ColumnPlan, row: Row) -> bool {
    let holds = |(column, value): &(usize, String)| {
        str::from_utf8(row.cell(*column).bytes())
            .is_ok_and(|text| value::without_point(&normalize(text)) == value)
    };
    !plan.drops.is_empty() && plan.drops.iter().any(holds)
}

/// Reads the rows that hold data: not blank ones, totals, or the header again.
#[inline(never)]
fn each_row<'a>(
    plan: &ColumnPlan,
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
