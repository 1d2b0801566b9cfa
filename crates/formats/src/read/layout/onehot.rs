//! A row is a transaction, with a column for each item that marks or counts it.

use crate::read::assemble::{Collector, Meaning};
use crate::read::block::{Cell, Row};
use crate::read::plan::Plan;
use crate::read::report::Role;
use crate::read::value;
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;

#[inline]
pub fn read(plan: &Plan, row: Row, out: &mut Collector) -> Result<()> {
    out.begin_transaction(row)?;
    for (column, cell) in row.filled() {
        // Nearly every cell of a large file says no, in one of these ways.
        if !matches!(cell.bytes(), b"0" | b"False" | b"false" | b"FALSE")
            && plan.roles.get(column) == Some(&Role::Item)
        {
            out.add(column as u32, cell, || meaning(plan, row, column, cell))?;
        }
    }
    Ok(())
}

fn meaning<'a>(plan: &'a Plan, row: Row, column: usize, cell: Cell) -> Result<Meaning<'a>> {
    let (text, name) = (normalize(row.text(cell)?), plan.columns.label(column));
    if plan.missing.iter().any(|missing| *missing == text) {
        return Ok(Meaning::Missing);
    }
    let is_marked =
        value::mark(&text).map(|(_, is_yes)| is_yes).or_else(|| value::any_number(&text).map(|n| n > 0.0));
    match is_marked.or((text.is_empty() || text == name).then_some(!text.is_empty())) {
        Some(true) if plan.folds_case => Ok(Meaning::Name(name.to_lowercase().into())),
        Some(true) => Ok(Meaning::Name(name.into())),
        Some(false) => Ok(Meaning::Nothing),
        None => Err(row
            .flaw(format!(
                "has {:?} in the column {name:?}, where 1/0, true/false, yes/no or x belongs",
                start(&text)
            ))
            .hint(
                "Name such a value with `missing`, or the column with `attribute_column` or `ignore_column`.",
            )),
    }
}

fn start(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}
