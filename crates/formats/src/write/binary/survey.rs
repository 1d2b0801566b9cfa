//! A first reading of a table that is to be a sheet. It finds what a sheet cannot hold while that can still be
//! refused, and how each column reads best.

use crate::write::tabular::{ColumnType, Datum, ResultTable, TableColumn};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::columns::Amount;

/// Excel's limits: the rows under the header, and the UTF-16 units of a cell.
const MOST_ROWS: usize = (1 << 20) - 1;
pub const MOST_CHARACTERS: usize = 32_767;

/// A column of names is no wider than this, however long they are.
const WIDEST: usize = 60;

/// What a sheet shows for a cell.
pub enum SheetCell {
    Text(String),
    Number(f64),
    Empty,
}

impl From<Datum<'_>> for SheetCell {
    fn from(datum: Datum) -> Self {
        match datum {
            Datum::Text(text) => Self::Text(text.to_owned()),
            Datum::Names(names) => Self::Text(names.joined()),
            Datum::Amount(Amount::Count(count)) => Self::Number(count.into()),
            Datum::Amount(Amount::Money(money)) => Self::Number(money.to_f64()),
            Datum::Amount(Amount::Real(real)) if real.is_finite() => Self::Number(real),
            Datum::Amount(Amount::Real(_)) => Self::Empty,
        }
    }
}

/// How far the cells of a column reach.
#[derive(Clone)]
pub struct Extent {
    longest: usize,
    /// The least number other than 0, and the greatest size of any.
    least: f64,
    largest: f64,
}

/// The extent of each column.
pub fn survey(table: &ResultTable, work: &Work) -> Result<Vec<Extent>> {
    if table.len() > MOST_ROWS {
        let detail = format!("The result has {} rows, and a sheet holds {MOST_ROWS}", table.len());
        return Err(Code::TooManyResults
            .because(detail)
            .hint("Ask for fewer, or use `format=parquet` or `csv`."));
    }
    let mut extents = vec![Extent { longest: 0, least: f64::INFINITY, largest: 0.0 }; table.columns().len()];
    let mut batches = table.batches();
    while let Some(batch) = batches.next(work)? {
        for row in 0..batch.len() {
            extents.iter_mut().zip(batch.row(row)).for_each(|(extent, datum)| extent.include(datum.into()));
        }
    }
    let Some((column, extent)) =
        table.columns().iter().zip(&extents).find(|(_, own)| own.longest > MOST_CHARACTERS)
    else {
        return Ok(extents);
    };
    let detail = format!(
        "A cell of `{}` has {} characters, and a sheet's cell holds {MOST_CHARACTERS}",
        column.name, extent.longest
    );
    let hint = "Use `format=parquet` or `csv`, or leave it out with `max_transaction_length` or `exclude`.";
    Err(Code::TooLarge.because(detail).hint(hint))
}

impl Extent {
    fn include(&mut self, cell: SheetCell) {
        match cell {
            SheetCell::Text(text) => self.longest = self.longest.max(text.encode_utf16().count()),
            SheetCell::Number(number) if number != 0.0 => {
                (self.least, self.largest) = (self.least.min(number), self.largest.max(number.abs()));
            }
            _ => {}
        }
    }

    /// The most characters that a cell has.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The column's number format, and its width in characters.
    pub fn look(&self, column: &TableColumn) -> (String, usize) {
        let fixed = |decimals: usize| {
            let digits = format!("{:.0}", self.largest).len();
            let format = format!("#,##0.{}", "0".repeat(decimals));
            (format.trim_end_matches('.').to_owned(), digits + digits / 3 + decimals + "-.".len())
        };
        let (format, width) = match column.holds {
            // As text, a name stays what it is even when somebody edits its cell. Capitals are wider than digits.
            ColumnType::Text | ColumnType::Names => ("@".to_owned(), (self.longest * 5 / 4).min(WIDEST)),
            ColumnType::Count => fixed(0),
            ColumnType::Money => fixed(2),
            ColumnType::Real => match self.decimals() {
                decimals @ ..=8 => fixed(decimals),
                _ => ("0.00E+00".to_owned(), "-0.00E+000".len()),
            },
        };
        // The header is bold, and has the filter's button beside it.
        (format, width.max(column.name.len() + 4) + 1)
    }

    /// Enough for three digits of the largest number, and two of the least. In a column that has both signs, a
    /// number near 0 needs none.
    fn decimals(&self) -> usize {
        let showing = |digits: f64, number: f64| {
            if number > 0.0 { (digits - 1.0 - number.log10().floor()) as usize } else { 0 }
        };
        showing(3.0, self.largest).max(showing(2.0, self.least)).max(2)
    }
}
