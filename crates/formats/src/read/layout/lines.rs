//! A row is an order line: a transaction id and an item.

use super::is_dropped;
use crate::read::assemble::{Collector, Quantity};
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
    let extends =
        run.is_some_and(|first| are_alike(first, row, &plan.keys) && are_alike(first, row, &plan.attributes));
    // The id comes first: lines below may take it, even if this one is dropped.
    let has_id = extends || {
        *run = None;
        out.read_id(row)? || plan.fills_down
    };
    if is_dropped(plan, row) {
        return drop_line(Event::Dropped, out);
    }
    if !has_id {
        return drop_line(Event::NoId, out);
    }
    let quantity = plan.quantity.map(|column| quantity(plan, row, row.cell(column), out)).transpose()?;
    if quantity == Some(Quantity::Count(0)) {
        return drop_line(Event::NotBought, out);
    }
    let start = out.position();
    for &column in &plan.items {
        out.add_names(0, row, row.cell(column))?;
    }
    if out.position() == start {
        return drop_line(Event::NoItem, out);
    }
    if let Some(quantity) = quantity {
        out.tally.add(Event::NotBought, usize::from(quantity.is_return()));
        (start..out.position()).try_for_each(|_| out.part.quantities.push(quantity))?;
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

/// A line's quantity, which is 1 if it is missing or no number.
#[inline(always)]
fn quantity(plan: &Plan, row: Row, cell: Cell, out: &mut Collector) -> Result<Quantity> {
    // Most are one digit or two, which a database may follow with `.00`.
    let (count, rest) = match cell.bytes() {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', rest @ ..] => ((tens - b'0') * 10 + (ones - b'0'), rest),
        [ones @ b'0'..=b'9', rest @ ..] => (ones - b'0', rest),
        _ => return written_quantity(plan, row, cell, out),
    };
    match rest {
        [] | b".0" | b".00" | b".0000" => Ok(Quantity::Count(count)),
        _ => written_quantity(plan, row, cell, out),
    }
}

#[inline(never)]
fn written_quantity(plan: &Plan, row: Row, cell: Cell, out: &mut Collector) -> Result<Quantity> {
    let text = normalize(row.text(cell)?);
    if text.is_empty() || plan.missing.iter().any(|missing| *missing == text) {
        return Ok(Quantity::Count(1));
    }
    let number = value::quantity(&text, plan.point);
    out.tally.add(Event::UnreadableQuantity, usize::from(number.is_none()));
    Ok(Quantity::new(number.unwrap_or(1.0)))
}
