//! One page of results as a table for a terminal.

use super::{Presentation, page};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::query::{Kind, Results};
use serde_json::{Map, Value};

#[derive(serde::Deserialize)]
struct Rows {
    data: Vec<Map<String, Value>>,
}

/// The numbers come first, so that they line up however long the names are.
pub fn table(results: &Results, presentation: &Presentation, work: &Work) -> Result<String> {
    let json = page(results, presentation, |_| String::new(), work)?;
    let Rows { data: rows } = serde_json::from_slice(&json).expect("a page is JSON");
    let is_shown = |name: &str| presentation.all_measures || !name.ends_with("_count");
    let mut columns: Vec<Vec<String>> = Vec::new();
    for (name, _) in rows.iter().take(1).flatten().filter(|(name, value)| !value.is_array() && is_shown(name))
    {
        columns
            .push(std::iter::once(name.clone()).chain(rows.iter().map(|row| number(&row[name]))).collect());
    }
    let (what, heading) = match results.kind() {
        Kind::Rules => ("rules".to_owned(), "rule"),
        kind => (format!("{} itemsets", kind.name()), "items"),
    };
    let sides = |row: &Map<String, Value>| {
        row.values().filter_map(Value::as_array).map(|side| names(side)).collect::<Vec<_>>().join(" => ")
    };
    let widths: Vec<_> =
        columns.iter().map(|cells| cells.iter().map(String::len).max().unwrap_or(0)).collect();

    let mut table = String::new();
    if !rows.is_empty() {
        for (line, items) in std::iter::once(heading.to_owned()).chain(rows.iter().map(sides)).enumerate() {
            table.extend(
                columns.iter().zip(&widths).map(|(cells, width)| format!("{:>width$}  ", cells[line])),
            );
            table.extend([&items, "\n"]);
        }
        table.push('\n');
    }
    let (total, transactions, min_count) =
        (results.total(), results.context().transactions, results.min_count());
    table += &format!(
        "{} of {total} {what}, from {transactions} transactions, at a count of {min_count} or more.\n",
        rows.len()
    );
    table.extend(results.notes().iter().map(|note| format!("{}\n", note.message)));
    Ok(table)
}

fn number(value: &Value) -> String {
    match value.as_f64() {
        None => "-".to_owned(),
        Some(_) if value.is_u64() => value.to_string(),
        Some(tiny) if tiny != 0.0 && tiny.abs() < 1e-3 => format!("{tiny:.1e}"),
        Some(number) => format!("{number:.4}"),
    }
}

/// Control characters are spelled out, so that a name cannot steer the terminal.
fn names(side: &[Value]) -> String {
    let printable = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let names: Vec<String> =
        side.iter().filter_map(Value::as_str).map(|name| name.chars().map(printable).collect()).collect();
    names.join(", ")
}
