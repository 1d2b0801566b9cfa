//! A row is a transaction, with a column for each item that marks or counts it.

use crate::read::assemble::{Collector, Meaning};
use crate::read::block::{Cell, Row};
use crate::read::options::Role;
use crate::read::plan::ColumnPlan;
use crate::read::value;
use basketry_base::error::Result;
use basketry_engine::dataset::normalize;

#[inline]
pub fn read(plan: &ColumnPlan, row: Row, out: &mut Collector) -> Result<()> {
    for (column, cell) in row.filled() {
        // Nearly every cell of a large file says no, in one of these ways.
        let says_no =
            matches!(cell.bytes(), b"" | b"0" | b"False" | b"false" | b"FALSE") && plan.marks.is_empty();
        if !says_no && plan.roles.get(column) == Some(&Role::Item) {
            out.add(column as u32, cell, || meaning(plan, row, column, cell))?;
        }
    }
    Ok(())
}

fn meaning<'a>(plan: &'a ColumnPlan, row: Row, column: usize, cell: Cell) -> Result<Meaning<'a>> {
    let (text, name) = (normalize(row.text(cell)?), plan.columns.label(column));
    let is_marked = if !plan.marks.is_empty() {
        Some(plan.marks.iter().any(|mark| value::without_point(mark) == value::without_point(&text)))
    } else if plan.missing.iter().any(|missing| *missing == text) {
        return Ok(Meaning::Missing);
    } else {
        let is_own_name = (text.is_empty() || text == name).then_some(!text.is_empty());
        value::is_present(&text).or(is_own_name)
    };
    match is_marked {
        Some(true) if plan.folds_case => Ok(Meaning::Name(name.to_lowercase().into())),
        Some(true) => Ok(Meaning::Name(name.into())),
        Some(false) => Ok(Meaning::Nothing),
        None => Err(row
            .flaw(format!(
                "has {:?} in the column {name:?}, where 1/0, true/false, yes/no or x belongs",
                start(&text)
            ))
            .hint(
                "Say what marks an item with `mark`, or name the column with `attribute_column` or `ignore_column`.",
            )),
    }
}

fn start(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}
