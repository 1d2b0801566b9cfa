//! A table as CSV in which no name can run as a formula.

use super::tabular::{Batches, Datum, ResultTable};
use super::text::{Text, quoted};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::columns::Amount;

/// The first line of a file. Without the byte-order mark, Excel garbles accents.
pub fn header<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("\u{feff}{}\r\n", Vec::from_iter(names).join(","))
}

/// A name in a list, with the comma after it. A list's cell starts with `[`, so it is never a formula. A spreadsheet
/// that splits at semicolons could start a cell inside a name, so those are escaped too.
pub fn listed(name: &str) -> String {
    quoted(name).replace(';', "\\u003b").replace('"', "\"\"") + ","
}

/// A name in a cell of its own. An apostrophe disarms a sign wherever a spreadsheet could start a cell.
fn alone(name: &str) -> String {
    let disarm = |part: &str| {
        let guard = if part.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        format!("{guard}{part}")
    };
    let cell: String = name.split_inclusive(';').map(disarm).collect();
    if cell.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell
    }
}

fn write_cell(datum: Datum, out: &mut Text) -> Result<()> {
    match datum {
        Datum::Text(name) => out.push(alone(name)),
        Datum::Names(names) => {
            let list: String = names.iter().map(listed).collect();
            ["\"[", list.trim_end_matches(','), "]\""].into_iter().try_for_each(|part| out.push(part))
        }
        Datum::Amount(Amount::Count(count)) => out.push(itoa::Buffer::new().format(count)),
        Datum::Amount(Amount::Money(money)) => out.push(money.to_string()),
        Datum::Amount(Amount::Real(real)) if real.is_finite() => {
            out.push(zmij::Buffer::new().format_finite(real))
        }
        Datum::Amount(Amount::Real(_)) => Ok(()),
    }
}

pub struct CsvStream {
    /// None once it has been written.
    header: Option<String>,
    batches: Batches,
}

impl CsvStream {
    pub fn new(table: &ResultTable) -> Self {
        let header = header(table.columns().iter().map(|column| column.name.as_str()));
        Self { header: Some(header), batches: table.batches() }
    }

    pub fn next_chunk(&mut self, work: &Work) -> Result<Option<Vec<u8>>> {
        let mut text = Text::new(work.account());
        text.push(self.header.take().unwrap_or_default())?;
        if let Some(batch) = self.batches.next(work)? {
            for row in 0..batch.len() {
                for (column, datum) in batch.row(row).enumerate() {
                    text.push(if column == 0 { "" } else { "," })?;
                    write_cell(datum, &mut text)?;
                }
                text.push("\r\n")?;
            }
        }
        Ok(text.into_chunk())
    }
}
