//! A row is an order line: a transaction id and an item.

use crate::read::assemble::Collector;
use crate::read::block::{Cell, Row};
use crate::read::notes::Event;
use crate::read::plan::Plan;
use crate::read::value;
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;

/// `run` is the first line of the group that is being read. Lines with the same id and attributes
/// extend it, so an id is cleaned and looked up once for each run and not for each line.
#[inline]
pub fn read<'a>(plan: &Plan, row: Row<'a>, run: &mut Option<Row<'a>>, out: &mut Collector) -> Result<()> {
    match plan.quantity.map_or(Ok(Some(true)), |column| is_bought(plan, row, row.cell(column)))? {
        Some(true) => {}
        Some(false) => return drop_line(Event::NotBought, out),
        None => out.tally.add(Event::UnreadableQuantity, 1),
    }
    let extends =
        run.is_some_and(|first| are_alike(first, row, &plan.keys) && are_alike(first, row, &plan.attributes));
    if !extends && !out.read_id(row)? {
        return drop_line(Event::NoId, out);
    }
    let start = out.position();
    out.add_names(row, row.cell(plan.items[0]))?;
    if out.position() == start {
        return drop_line(Event::NoItem, out);
    }
    if !extends {
        out.begin_group(row, start)?;
        *run = Some(row);
    }
    Ok(())
}

#[inline(always)]
fn are_alike(a: Row, b: Row, columns: &[usize]) -> bool {
    // A loop, since `all` is not inlined here.
    for &column in columns {
        if !a.cell(column).is_same(b.cell(column)) {
            return false;
        }
    }
    true
}

fn drop_line(reason: Event, out: &mut Collector) -> Result<()> {
    out.tally.add(reason, 1);
    Ok(())
}

/// Whether a quantity is above 0, as a missing one is taken to be; `None` if it is not a number.
#[inline]
fn is_bought(plan: &Plan, row: Row, quantity: Cell) -> Result<Option<bool>> {
    if let [b'1'..=b'9'] | [b'1'..=b'9', .., b'0'..=b'9'] = quantity.bytes() {
        return Ok(Some(true));
    }
    let text = normalize(row.text(quantity)?);
    let is_missing = text.is_empty() || plan.missing.iter().any(|missing| *missing == text);
    Ok(if is_missing { Some(true) } else { value::is_positive(&text) })
}
