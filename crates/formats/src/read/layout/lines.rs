//! A row is an order line: a transaction id and an item.

use super::is_dropped;
use crate::read::assemble::{Collector, Quantity};
use crate::read::block::{Cell, Row};
use crate::read::money::Numeral;
use crate::read::notes::Event;
use crate::read::plan::{ColumnPlan, Worth};
use crate::read::value;
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;

/// `run` is the first line of the group that is being read. Lines with the same id and attributes
/// extend it, so an id is cleaned and looked up once for each run and not for each line.
#[inline]
pub fn read<'a>(
    plan: &ColumnPlan,
    row: Row<'a>,
    run: &mut Option<Row<'a>>,
    out: &mut Collector,
) -> Result<()> {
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
    let quantity = plan.quantity.map_or(Ok(1.0), |column| quantity(plan, row, row.cell(column), out))?;
    // A line of none still has a time and a value.
    if quantity == 0.0 && plan.time.is_empty() && plan.worth.is_none() {
        return drop_line(Event::NotBought, out);
    }
    let start = out.position();
    if plan.has_details {
        add_with_details(plan, row, quantity, out)?;
    } else {
        for &column in &plan.items {
            out.add_names(0, row, row.cell(column))?;
        }
    }
    if out.position() == start {
        return drop_line(if quantity == 0.0 { Event::NotBought } else { Event::NoItem }, out);
    }
    if plan.quantity.is_some() {
        out.tally.add(Event::NotBought, usize::from(quantity <= 0.0));
        (start..out.position()).try_for_each(|_| out.part.quantities.push(Quantity::new(quantity)))?;
    }
    if extends {
        out.add_time(row);
    } else {
        out.begin_group(row, start)?;
        *run = Some(row);
    }
    Ok(())
}

/// Adds the line's product with its votes and its value, and then what `keep_column` adds, which has neither.
#[inline]
fn add_with_details(plan: &ColumnPlan, row: Row, quantity: f64, out: &mut Collector) -> Result<()> {
    let start = out.position();
    let coded;
    let known: &[u32] = match (plan.item, plan.code) {
        (Some(item), Some(code)) => {
            coded = out.add_coded(row, row.cell(item), row.cell(code))?;
            &coded
        }
        (Some(item), None) => out.add_names(0, row, row.cell(item)).map(|()| &[])?,
        (None, _) => &[],
    };
    if quantity > 0.0 {
        out.vote(row, start, known)?;
    }
    if let (Some(worth), products @ 1..) = (plan.worth, out.position() - start) {
        if products > 1 {
            return Err(row
                .flaw("lists several items, but has one value")
                .hint("Give each item a line of its own, or leave the value out with `ignore_column`."));
        }
        let factor = if matches!(worth, Worth::Price(_)) { Numeral::of(quantity) } else { Numeral::ONE };
        let amount = out.till.read(row.cell(worth.column()).bytes(), factor);
        out.part.amounts.push(amount)?;
    }
    if plan.items.len() > usize::from(plan.item.is_some()) {
        for &column in plan.items.iter().filter(|&&column| Some(column) != plan.item) {
            out.add_names(0, row, row.cell(column))?;
        }
        out.part.amounts.resize(plan.worth.map_or(0, |_| out.part.items.len()), 0)?;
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
fn quantity(plan: &ColumnPlan, row: Row, cell: Cell, out: &mut Collector) -> Result<f64> {
    // Most are one digit or two, which a database may follow with `.00`.
    let (count, rest) = match cell.bytes() {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9', rest @ ..] => ((tens - b'0') * 10 + (ones - b'0'), rest),
        [ones @ b'0'..=b'9', rest @ ..] => (ones - b'0', rest),
        _ => return written_quantity(plan, row, cell, out),
    };
    match rest {
        [] | b".0" | b".00" | b".0000" => Ok(count.into()),
        _ => written_quantity(plan, row, cell, out),
    }
}

#[inline(never)]
fn written_quantity(plan: &ColumnPlan, row: Row, cell: Cell, out: &mut Collector) -> Result<f64> {
    let text = normalize(row.text(cell)?);
    if text.is_empty() || plan.missing.iter().any(|missing| *missing == text) {
        return Ok(1.0);
    }
    let number = value::quantity(&text, plan.point);
    out.tally.add(Event::UnreadableQuantity, usize::from(number.is_none()));
    Ok(number.unwrap_or(1.0))
}
