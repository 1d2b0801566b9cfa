//! Workbooks. One sheet is read, a filled cell at a time.

mod excel;
mod measure;
mod measure_xls;
mod ods;
mod xml;

use super::feeder::Feeder;
use super::{Format, Input, Scan, Source};
use crate::read::options::SHEET;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::normalize;
use basketry_engine::page::Note;
use calamine::Dimensions;
use std::collections::BTreeMap;

/// The size of a sheet in Excel and in LibreOffice.
const MOST_ROWS: u32 = 1 << 20;
const MOST_COLUMNS: u32 = 1 << 14;

/// A row and a column, from 0.
type Position = (u32, u32);
/// Takes a filled cell, and says whether more are wanted.
type Visit<'a> = &'a mut dyn FnMut(Position, &str) -> Result<bool>;

/// A sheet as the workbook lists it.
struct Tab {
    name: String,
    /// Whether it is a visible sheet of cells.
    is_shown: bool,
}

trait Book {
    fn tabs(&self) -> &[Tab];

    /// Visits a sheet's filled cells, row by row.
    fn each_cell(&mut self, tab: usize, work: &Work, visit: Visit) -> Result<()>;

    /// A sheet's ranges of merged cells.
    fn merges(&mut self, tab: usize, work: &Work) -> Result<Buffer<Dimensions>>;

    /// How many cells a sheet fills, counted up to `most`.
    fn size(&mut self, tab: usize, most: usize, work: &Work) -> Result<usize> {
        let mut size = 0;
        self.each_cell(tab, work, &mut |_, _| {
            size += 1;
            Ok(size < most)
        })?;
        Ok(size)
    }
}

pub struct Sheet {
    format: Format,
    book: Box<dyn Book>,
    tab: usize,
    /// Those that span rows, in the order of their first cells.
    merges: Buffer<Dimensions>,
    /// Other sheets that hold something.
    others: Vec<usize>,
    max_bytes: u64,
}

impl Sheet {
    /// Opens the sheet that `sheet` names, or else chooses one and names it there.
    pub fn open(format: Format, input: Input, sheet: &mut Option<String>) -> Result<Self> {
        format.guard(|| {
            let mut book: Box<dyn Book> = match format {
                Format::Ods => Box::new(ods::Ods::open(&input)?),
                _ => Box::new(excel::Excel::open(format, &input)?),
            };
            let (tab, others) = match sheet {
                Some(wanted) => (find(book.tabs(), wanted)?, Vec::new()),
                None => choose(&mut *book, input.work)?,
            };
            *sheet = Some(book.tabs()[tab].name.clone());
            let mut merges = book.merges(tab, input.work)?;
            merges.retain(|merge| merge.end.0 > merge.start.0);
            merges.sort_unstable_by_key(|merge| merge.start);
            Ok(Self { format, book, tab, merges, others, max_bytes: input.max_bytes })
        })
    }
}

impl Source for Sheet {
    fn notes(&self) -> Vec<Note> {
        let name = |&tab: &usize| format!("{:.80}", self.book.tabs()[tab].name);
        let others: Vec<_> = self.others.iter().take(20).map(name).collect();
        let message =
            format!("Only the sheet {:?} was read. `sheet` chooses one of {others:?}.", name(&self.tab));
        let sheets = self.others.iter().take(200).map(name).collect();
        (!others.is_empty())
            .then(|| Note { sheets, ..Note::new("other_sheets", message) })
            .into_iter()
            .collect()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let Self { format, book, tab, merges, .. } = self;
        let (mut rows, mut covered) = (Feeder::new(scan, self.max_bytes), Covered::default());
        let mut goes_on = true;
        format.guard(|| {
            book.each_cell(*tab, scan.work, &mut |(row, column), text| {
                if row >= MOST_ROWS || column >= MOST_COLUMNS || (row as usize) < rows.rows() {
                    return Err(format.damaged("a cell is out of order, or outside the sheet"));
                }
                while goes_on && rows.rows() < row as usize {
                    goes_on = covered.end_row(&mut rows)?;
                }
                if let Ok(merge) = merges.binary_search_by_key(&(row, column), |merge| merge.start) {
                    covered.begin(merges[merge], text, scan.work.account())?;
                }
                rows.set(column as usize, text).map(|()| goes_on)
            })
        })?;
        // The rows that only a merged cell reaches into hold nothing of their own.
        if goes_on {
            covered.end_row(&mut rows)?;
        }
        rows.flush()
    }
}

/// Merged cells give their value to each row that they cover, in their first column.
/// For each such column, this has the last row and the value.
#[derive(Default)]
struct Covered(BTreeMap<u32, (u32, Buffer<u8>)>);

impl Covered {
    fn begin(&mut self, merge: Dimensions, text: &str, account: &Account) -> Result<()> {
        self.0.insert(merge.start.1, (merge.end.0, Buffer::collect(account, text.bytes())?));
        Ok(())
    }

    fn end_row(&mut self, rows: &mut Feeder) -> Result<bool> {
        for (&column, (_, text)) in &self.0 {
            rows.write(column as usize, |cell| cell.extend_from_slice(text))?;
        }
        self.0.retain(|_, (last_row, _)| *last_row as usize > rows.rows());
        rows.end_row()
    }
}

fn find(tabs: &[Tab], wanted: &str) -> Result<usize> {
    let named = tabs.iter().position(|tab| normalize(&tab.name).to_lowercase() == wanted.to_lowercase());
    named.or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&tab| tab < tabs.len())).ok_or_else(
        || {
            let names: Vec<_> = tabs.iter().take(20).map(|tab| format!("{:.80}", tab.name)).collect();
            SHEET
                .invalid(format!("names {wanted:?}, which is not in the workbook"))
                .hint(format!("Its sheets are {names:?}."))
        },
    )
}

/// The first visible sheet that is not a mere cover beside a later one, and the others that hold something.
fn choose(book: &mut dyn Book, work: &Work) -> Result<(usize, Vec<usize>)> {
    const MOST_SHEETS: usize = 256;
    let shown: Vec<_> =
        (0..book.tabs().len()).filter(|&tab| book.tabs()[tab].is_shown).take(MOST_SHEETS).collect();
    let mut sheets =
        shown.into_iter().map(|tab| Ok((tab, book.size(tab, 1000, work)?))).collect::<Result<Vec<_>>>()?;
    sheets.retain(|&(_, size)| size > 0);
    let largest = sheets.iter().map(|&(_, size)| size).max().unwrap_or(0);
    let chosen = sheets.iter().position(|&(_, size)| size * 5 >= largest);
    let (chosen, _) =
        sheets.remove(chosen.ok_or_else(|| Code::EmptyDataset.because("Every visible sheet is empty"))?);
    Ok((chosen, sheets.into_iter().map(|(tab, _)| tab).collect()))
}
