//! One page of results as a table for a terminal.

use super::presentation::Presentation;
use basketry_base::budget::Work;
use basketry_base::error::{Result, printable};
use basketry_engine::columns::{Amount, Figure, Rule};
use basketry_engine::query::Kind;
use basketry_engine::results::{Results, SortedRows};
use std::iter::once;
use std::sync::Arc;

/// The numbers come first, so that they line up however long the names are.
pub fn table(results: &Arc<Results>, presentation: &Presentation, work: &Work) -> Result<String> {
    let Presentation { sort, paging, all_measures, kind, .. } = *presentation;
    let rows =
        SortedRows::new(results.clone(), sort, paging.range(results.total()), all_measures, work.clone())?;
    let rows = rows.collect::<Result<Vec<_>>>()?;
    let (what, heading) = match kind {
        Kind::Rules => ("rules".to_owned(), "rule"),
        _ => (format!("{} itemsets", kind.name()), "items"),
    };
    let mut figures = presentation.figures(results.plan(), results.context())?;
    figures.retain(|figure| {
        all_measures || !matches!(figure, Figure::AntecedentCount | Figure::ConsequentCount)
    });
    let column = |figure: Figure| -> Vec<String> {
        let cells: Vec<_> = once(figure.name().to_owned())
            .chain(rows.iter().map(|row| number(figure.of(&row.measures))))
            .collect();
        let width = cells.iter().map(String::len).max().unwrap_or(0);
        cells.iter().map(|cell| format!("{cell:>width$}  ")).collect()
    };
    let columns: Vec<_> = figures.into_iter().map(column).collect();

    let mut table = String::new();
    if !rows.is_empty() {
        for (line, items) in once(heading.to_owned()).chain(rows.iter().map(names)).enumerate() {
            table.extend(columns.iter().map(|cells| cells[line].as_str()).chain([&*items, "\n"]));
        }
        table.push('\n');
    }
    let (total, transactions, min_count) =
        (results.total(), results.context().transactions, results.min_count());
    table += &format!(
        "{} of {total} {what}, from {transactions} transactions, at a count of {min_count} or more.\n",
        rows.len()
    );
    table.extend(results.notes().iter().map(|note| printable(&note.message) + "\n"));
    Ok(table)
}

fn number(amount: Amount) -> String {
    match amount {
        Amount::Count(count) => count.to_string(),
        Amount::Money(money) => format!("{:.2}", money.to_f64()),
        Amount::Real(real) if !real.is_finite() => "-".to_owned(),
        Amount::Real(tiny) if tiny != 0.0 && tiny.abs() < 1e-3 => format!("{tiny:.1e}"),
        Amount::Real(real) => format!("{real:.4}"),
    }
}

fn names(row: &Rule) -> String {
    let sides = [&row.antecedent, &row.consequent].into_iter().filter(|side| !side.is_empty());
    printable(&sides.map(|side| side.join(", ")).collect::<Vec<_>>().join(" => "))
}
