//! A table with a row for each product.

use super::block::Block;
use super::columns::Columns;
use super::data::Data;
use super::format::{BlockSink, Scan};
use super::options::{
    DELIMITER, ENCODING, HEADER, IGNORE_COLUMN, Layout, MISSING, Options, SHEET, SKIP_ROWS,
};
use super::plan::Frame;
use super::{guess, limits, value};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::{Dataset, ProductTable, Texts, normalize};
use basketry_engine::page::Note;
use basketry_engine::params::{Param, Params, Shape};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;

const KEY_COLUMN: Param = Param::new(
    "key_column",
    Shape::Text,
    "The column of the table of products that identifies them. By default, the one that matches the most.",
);
const NAME_COLUMN: Param = Param::new(
    "name_column",
    Shape::Text,
    "The column of the table of products that gives them their names.",
);

/// The reading parameters that apply to a table of products.
pub const TABLE_PARAMS: &[Param] = &[DELIMITER, HEADER, SKIP_ROWS, ENCODING, SHEET, IGNORE_COLUMN, MISSING];

/// Each is a level, and is listed in the dataset's description.
const MOST_COLUMNS: usize = 1000;

/// The columns of a table of products that have a role, by name or position from 1.
#[derive(Clone, Debug, Default)]
pub struct ProductColumns {
    /// Guessed from the values by default.
    pub key_column: Option<String>,
    pub name_column: Option<String>,
}

impl ProductColumns {
    pub const PARAMS: &[Param] = &[KEY_COLUMN, NAME_COLUMN];

    pub fn new(params: &Params) -> Self {
        let text = |param| params.text(param).map(|text| normalize(text).into_owned());
        Self { key_column: text(&KEY_COLUMN), name_column: text(&NAME_COLUMN) }
    }
}

/// A table of products, and how it was read.
pub struct ProductReading {
    pub table: ProductTable,
    pub key_column: String,
    pub name_column: Option<String>,
    pub notes: Vec<Note>,
}

/// How a table of products was read.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Products")]
pub struct ProductsInfo {
    /// The products that it lists, sold or not.
    pub listed: usize,
    pub key_column: String,
    pub name_column: Option<String>,
}

/// Reads the table that describes the products of `dataset`, in any format.
pub fn read_products(
    data: Data,
    options: &Options,
    given: &ProductColumns,
    dataset: &Dataset,
    max_bytes: u64,
    work: &Work,
) -> Result<ProductReading> {
    let (columns, mut cells, mut notes) = read_cells(data, options, given, max_bytes, work)?;
    let find = |name: &Option<String>, param| name.as_ref().map(|name| columns.find(name, param)).transpose();
    let naming = find(&given.name_column, &NAME_COLUMN)?;
    // Products and their names are spelled as the dataset's items are.
    let spelled = |cells: &Texts| {
        let spell = |cell: &str| if dataset.folds_case { cell.to_lowercase() } else { cell.to_owned() };
        Texts::collect(work.account(), cells.iter().map(spell))
    };
    let candidates = find(&given.key_column, &KEY_COLUMN)?.map_or(0..cells.len(), |key| key..key + 1);
    let fits = work.map(candidates, |column| Fit::new(column, &spelled(&cells[column])?, dataset, work))?;
    let key = best_key(&fits, &columns, dataset)?;
    cells[key] = spelled(&cells[key])?;

    let keys = &cells[key];
    let mut rows = Buffer::collect(work.account(), (0..keys.len()).filter(|&row| !keys.get(row).is_empty()))?;
    if rows.len() < keys.len() {
        let message =
            format!("Rows of the table of products dropped for having no key: {}.", keys.len() - rows.len());
        notes.push(Note::new("products_without_key", message));
    }
    work.sort(&mut rows, |&a, &b| (keys.get(a), a).cmp(&(keys.get(b), b)))?;
    for pair in rows.windows(2).filter(|pair| keys.get(pair[0]) == keys.get(pair[1])) {
        if let Some(column) = cells.iter().position(|cells| cells.get(pair[0]) != cells.get(pair[1])) {
            let (product, name) = (keys.get(pair[0]), columns.name(column));
            let (one, other) = (cells[column].get(pair[0]), cells[column].get(pair[1]));
            let detail =
                format!("Two rows of the product {product:?} disagree in {name:?}: {one:?} and {other:?}");
            let hint = format!(
                "Keep one row for each {:?}, or leave that column out with `ignore_column`.",
                columns.name(key)
            );
            return Err(Code::UnreadableData.because(detail).hint(hint));
        }
    }
    let mut last = None;
    rows.retain(|&row| last.replace(keys.get(row)) != Some(keys.get(row)));

    let ignored = columns.find_all(&options.ignore_column, &IGNORE_COLUMN)?;
    let in_order =
        |column: usize| Texts::collect(work.account(), rows.iter().map(|&row| cells[column].get(row)));
    let levels = (0..cells.len()).filter(|column| *column != key && !ignored.contains(column));
    let table = ProductTable {
        keys: in_order(key)?,
        names: naming.map(|column| spelled(&in_order(column)?)).transpose()?,
        columns: work.map(levels, |column| Ok((columns.name(column).to_owned(), in_order(column)?)))?,
    };
    let name = |column| columns.name(column).to_owned();
    Ok(ProductReading { table, key_column: name(key), name_column: naming.map(name), notes })
}

/// A note on the products that were sold but are not in `table`, if there are any.
pub fn unlisted_products(table: &ProductTable, dataset: &Dataset) -> Option<Note> {
    let sold = dataset.names.iter().zip(dataset.counts.iter()).filter(|(_, count)| **count > 0);
    let mut unlisted =
        sold.map(|(product, _)| product).filter(|product| table.keys.position(product).is_none());
    let (first, count) = (unlisted.next()?, 1 + unlisted.count());
    let message = format!(
        "Products that the table of products lacks, like {first:?}: {count}. They have no value at its levels."
    );
    Some(Note::new("unlisted_products", message))
}

/// How well a column would do as the key.
struct Fit {
    column: usize,
    /// The products that it names.
    matches: usize,
    distinct: usize,
}

impl Fit {
    fn new(column: usize, cells: &Texts, dataset: &Dataset, work: &Work) -> Result<Self> {
        let _table = work.account().reserve(40 * cells.len())?;
        let distinct: foldhash::HashSet<_> = cells.iter().collect();
        let matches = dataset.names.iter().filter(|product| distinct.contains(product)).count();
        Ok(Self { column, matches, distinct: distinct.len() })
    }
}

/// The column that names the most products. Small numbers match by chance, so among those that name at least half
/// as many, one with the name of a column of the orders wins.
fn best_key(fits: &[Fit], columns: &Columns, dataset: &Dataset) -> Result<usize> {
    let most = fits.iter().map(|fit| fit.matches).max().unwrap_or(0);
    if most == 0 {
        let example = dataset.names.iter().next().unwrap_or_default();
        let tried = columns.list(&Vec::from_iter(fits.iter().map(|fit| fit.column)));
        return Err(Code::UnreadableData
            .because(format!("The table matches no product of the dataset, in {tried}"))
            .hint(format!(
                "Its `key_column` must hold products as the orders spell them, like {example:?}."
            )));
    }
    let own = || dataset.item_column.iter().chain(dataset.votes.iter().map(|votes| &votes.column));
    let rank = |fit: &&Fit| {
        let is_namesake = own().any(|name| name.eq_ignore_ascii_case(columns.name(fit.column)));
        (is_namesake && 2 * fit.matches >= most, fit.matches, fit.distinct)
    };
    let top = fits.iter().map(|fit| rank(&fit)).max();
    let best = Vec::from_iter(fits.iter().filter(|fit| Some(rank(fit)) == top).map(|fit| fit.column));
    if let [key] = best[..] {
        return Ok(key);
    }
    let query = |&column: &usize| {
        form_urlencoded::Serializer::new(String::new())
            .append_pair(KEY_COLUMN.name, columns.name(column))
            .finish()
    };
    Err(Code::AmbiguousData
        .because(format!("The columns {} match the products equally well", columns.list(&best)))
        .hint("Name one with `key_column`.")
        .with("readings", Vec::from_iter(best.iter().take(4).map(query))))
}

/// The columns, and the cells of each. A missing or ignored cell is empty.
fn read_cells(
    data: Data,
    given: &Options,
    named: &ProductColumns,
    max_bytes: u64,
    work: &Work,
) -> Result<(Columns, Vec<Texts>, Vec<Note>)> {
    let mut options = Options { layout: Some(Layout::Table), ..given.clone() };
    let mut source = data.open(&mut options, max_bytes, work)?;
    options.header.get_or_insert(true);
    let names = named.key_column.iter().chain(&named.name_column);
    let (frame, mut notes) = guess::frame(&mut *source, Layout::Table, names, &mut options, work)?;
    if frame.width > MOST_COLUMNS {
        return Err(
            Code::UnreadableData.because(format!("A table of products has at most {MOST_COLUMNS} columns"))
        );
    }
    let ignored = frame.columns.find_all(&options.ignore_column, &IGNORE_COLUMN)?;
    let wanted = Vec::from_iter((0..frame.width).map(|column| !ignored.contains(&column)));
    let cells = Mutex::new(wanted.iter().map(|_| Texts::new(work.account())).collect());
    let sink = Cells { frame: &frame, wanted: &wanted, missing: &options.missing, cells };
    let (skip, wanted) = (frame.first_row, Some(&wanted[..]));
    source.scan(&Scan { skip, wanted, is_positional: true, threads: 1, sink: &sink, work })?;
    notes.extend(source.notes());
    let (cells, written) =
        (sink.cells.into_inner(), (0..frame.width).map(|at| frame.columns.written(at).to_owned()));
    Ok((Columns::new(written.collect(), 0)?, cells, notes))
}

struct Cells<'a> {
    frame: &'a Frame,
    wanted: &'a [bool],
    missing: &'a [String],
    cells: Mutex<Vec<Texts>>,
}

impl BlockSink for Cells<'_> {
    fn add(&self, _worker: usize, block: &Block) -> Result<()> {
        let (mut columns, width) = (self.cells.lock(), self.frame.width);
        for row in block.rows().filter(|row| !row.is_blank()) {
            if row.filled().any(|(column, cell)| column >= width && !cell.is_blank()) {
                let flaw = row.flaw(format!("has {} cells, but the table has {width} columns", row.len()));
                return Err(
                    flaw.hint("Put quotes around a value that holds the delimiter, or check `delimiter`.")
                );
            }
            for (column, cells) in columns.iter_mut().enumerate() {
                let text = if self.wanted[column] { row.text(row.cell(column))?.trim() } else { "" };
                if text.len() > limits::NAME_BYTES {
                    let flaw = row.flaw(format!("has a value of more than {} bytes", limits::NAME_BYTES));
                    return Err(flaw.hint("Leave its column out with `ignore_column`."));
                }
                let text = normalize(value::without_point(text));
                cells.push(if self.missing.iter().any(|missing| *missing == text) { "" } else { &text })?;
            }
        }
        Ok(())
    }
}
