//! One page of a result as a table for a terminal.

use super::presentation::Presentation;
use super::summary::{entries, notes};
use super::tabular::{Datum, ResultTable};
use basketry_base::budget::Work;
use basketry_base::error::{Result, printable};
use basketry_engine::analysis::Listing;
use basketry_engine::columns::Amount;
use basketry_engine::page::Paging;
use basketry_engine::query::Kind;
use basketry_engine::results::Results;
use serde::Serialize;
use std::sync::Arc;

/// The page of itemsets or rules that `presentation` asks for.
pub fn table(results: &Arc<Results>, presentation: &Presentation, work: &Work) -> Result<String> {
    let what = match presentation.kind {
        Kind::Rules => "rules".to_owned(),
        kind => format!("{} itemsets", kind.name()),
    };
    let (total, transactions, min_count) =
        (results.total(), results.context().transactions, results.min_count());
    let whole =
        format!("{total} {what}, from {transactions} transactions, at a count of {min_count} or more");
    draw(&ResultTable::of_page(results.clone(), presentation)?, &whole, presentation.all_measures, work)
}

/// A page of `listing`, whose rows are called `what`.
pub fn listing_table<Row, Summary>(
    listing: Arc<Listing<Row, Summary>>,
    paging: Paging,
    what: &str,
    work: &Work,
) -> Result<String>
where
    Row: Serialize + Send + Sync + 'static,
    Summary: Serialize + Send + Sync + 'static,
{
    let mut whole = format!("{} {what}", listing.len());
    let page = ResultTable::of_listed(paging.range(listing.len()), listing)?;
    let count = |name: &str| page.summary()[name].as_u64();
    if let Some(transactions) = count("transactions") {
        whole += &format!(", from {transactions} transactions");
    } else if let Some((a, b)) = count("transactions_a").zip(count("transactions_b")) {
        whole += &format!(", between {a} transactions in a and {b} in b");
    }
    draw(&page, &whole, false, work)
}

/// Whether a column can be left out so that a line fits a screen. A comparison has most of its columns twice.
fn is_minor(name: &str) -> bool {
    let of_one_set = name.strip_prefix("a_").or(name.strip_prefix("b_"));
    name.ends_with("antecedent_count")
        || name.ends_with("consequent_count")
        || matches!(of_one_set, Some("leverage" | "conviction"))
}

/// The numbers come first, so that they line up however long the names are. `whole` is what the page is a part of.
fn draw(page: &ResultTable, whole: &str, all_columns: bool, work: &Work) -> Result<String> {
    let mut lines: Vec<Vec<String>> = vec![page.columns().iter().map(|column| column.name.clone()).collect()];
    let mut batches = page.batches();
    while let Some(batch) = batches.next(work)? {
        lines.extend((0..batch.len()).map(|row| batch.row(row).map(spell).collect()));
    }
    let columns = page.columns();
    let (mut numbers, names): (Vec<_>, Vec<_>) =
        (0..columns.len()).partition(|&at| columns[at].holds.is_number());
    numbers.retain(|&at| all_columns || !is_minor(&columns[at].name));
    let widths =
        Vec::from_iter(numbers.iter().map(|&at| lines.iter().map(|line| line[at].len()).max().unwrap_or(0)));

    let mut table = String::new();
    if !page.is_empty() {
        for (number, line) in lines.iter().enumerate() {
            table.extend(numbers.iter().zip(&widths).map(|(&at, width)| format!("{:>width$}  ", line[at])));
            let sides = Vec::from_iter(names.iter().map(|&at| line[at].as_str()));
            let is_rules_heading = number == 0 && sides == ["antecedent", "consequent"];
            table += &if is_rules_heading { "rule".to_owned() } else { sides.join(" => ") };
            table.push('\n');
        }
        table.push('\n');
    }
    table += &format!("{} of {whole}.\n", page.len());
    let defaults = entries(&page.summary()["defaults"]);
    if !defaults.is_empty() {
        let flags: String =
            defaults.iter().map(|(name, value)| format!(" --{} {value}", name.replace('_', "-"))).collect();
        table += &format!("With no threshold, these were chosen:{flags}\n");
    }
    table.extend(notes(page.summary()).iter().map(|(_, message)| printable(message) + "\n"));
    Ok(table)
}

fn spell(datum: Datum) -> String {
    match datum {
        Datum::Text(text) => printable(text),
        Datum::Names(names) => printable(&names.joined()),
        Datum::Amount(Amount::Count(count)) => count.to_string(),
        Datum::Amount(Amount::Money(money)) => format!("{:.2}", money.to_f64()),
        Datum::Amount(Amount::Real(real)) if !real.is_finite() => "-".to_owned(),
        Datum::Amount(Amount::Real(tiny)) if tiny != 0.0 && tiny.abs() < 1e-3 => format!("{tiny:.1e}"),
        Datum::Amount(Amount::Real(real)) => format!("{real:.4}"),
    }
}
