//! SPMF's files: FIMI with `@ITEM=id=name` lines and comments, and sometimes utilities, times or sequence marks.

mod survey;
mod syntax;

pub use syntax::is_spmf;

use super::chunks::{Chunks, each_line};
use super::crew::Chunk;
use super::feeder::Feeder;
use super::{Input, Scan, Source, flaw, nesting};
use crate::read::block::{Cell, LIST_MARK};
use crate::read::columns::Columns;
use crate::read::options::{Layout, Options};
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use basketry_engine::page::Note;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use survey::{ItemNames, SpmfSurvey};
use syntax::{SpmfLine, is_data};

/// The columns when the file is read as order lines.
const LINE_COLUMNS: [&str; 4] = ["transaction", "item", "utility", "timestamp"];

pub struct Spmf<'a> {
    input: Input<'a>,
    names: ItemNames,
    /// Whether each item gets a row, with its utility and its time.
    has_lines: bool,
    has_utilities: bool,
    /// For each chunk, how many transactions come before it.
    transactions_before: Buffer<usize>,
    /// How many lines had times or sequence marks.
    stripped: usize,
}

impl<'a> Spmf<'a> {
    pub fn open(input: Input<'a>, options: &mut Options) -> Result<Self> {
        let SpmfSurvey { names, has_utilities, transactions_before } = SpmfSurvey::new(&input)?;
        let has_lines = options.layout == Some(Layout::Lines);
        if has_lines && options.transaction_column.is_empty() {
            options.transaction_column.push(LINE_COLUMNS[0].to_owned());
            options.item_column.get_or_insert_with(|| LINE_COLUMNS[1].to_owned());
        }
        if has_lines && has_utilities && options.price_column.is_none() {
            let columns = Columns::new(LINE_COLUMNS.map(str::to_owned).to_vec(), 0)?;
            if columns.roles(options)?[2].is_none() {
                options.value_column.get_or_insert_with(|| LINE_COLUMNS[2].to_owned());
            }
        }
        Ok(Self { input, names, has_lines, has_utilities, transactions_before, stripped: 0 })
    }

    /// Adds the rows of a chunk, and returns how many of its lines had times or sequence marks.
    fn add(&self, chunk: &Chunk, wants_utilities: bool, rows: &mut Feeder) -> Result<usize> {
        let (mut transactions, mut stripped) =
            (self.transactions_before.get(chunk.task).map_or(0, |&it| it).., 0);
        each_line(chunk, |before, line| {
            if !is_data(line) {
                return Ok(true);
            }
            if !self.has_lines
                && let Some((words, utilities)) = syntax::plain(line)
            {
                rows.write(0, |cell| self.write_plain(words, cell))?;
                if wants_utilities {
                    rows.set(1, utilities)?;
                }
                return rows.end_row();
            }
            let line = SpmfLine::parse(line)
                .ok_or_else(|| flaw(before, "is not like `1 3`, `1 3|40` or `1 3:12:5 7`"))?;
            stripped += usize::from(line.has_times_or_marks());
            let mut items = line.items().map(|item| {
                item.ok_or_else(|| flaw(before, "has an item that is not a whole number, as SPMF's are"))
            });
            if !self.has_lines {
                rows.write(0, |cell| {
                    cell.push(LIST_MARK)?;
                    items.try_for_each(|item| {
                        self.names.write(Cell::of(item?.0), cell)?;
                        cell.push(LIST_MARK)
                    })
                })?;
                if wants_utilities {
                    let utilities =
                        line.items().flatten().flat_map(|(_, utility)| utility.bytes().chain([b' ']));
                    rows.write(1, |cell| cell.extend(utilities))?;
                }
                return rows.end_row();
            }
            let transaction = nesting::position(self.input.member, transactions.next().unwrap_or_default());
            for item in items {
                let (id, utility) = item?;
                rows.set(0, &transaction)?;
                rows.write(1, |cell| self.names.write(Cell::of(id), cell))?;
                rows.set(2, utility)?;
                rows.set(3, line.timestamp.unwrap_or_default())?;
                if !rows.end_row()? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        Ok(stripped)
    }

    /// Writes ids between single spaces as a list of their items.
    fn write_plain(&self, ids: &str, cell: &mut Buffer<u8>) -> Result<()> {
        cell.push(LIST_MARK)?;
        if self.names.is_empty() {
            return cell.extend(ids.bytes().map(|byte| if byte == b' ' { LIST_MARK } else { byte }));
        }
        Cell::of(ids).words(b' ').try_for_each(|id| {
            self.names.write(id, cell)?;
            cell.push(LIST_MARK)
        })
    }
}

impl Source for Spmf<'_> {
    fn names(&self) -> Option<Vec<String>> {
        Some(
            if self.has_lines { &LINE_COLUMNS[..] } else { &["items"] }
                .iter()
                .map(|&name| name.to_owned())
                .collect(),
        )
    }

    fn layout(&self) -> Option<Layout> {
        Some(if self.has_lines { Layout::Lines } else { Layout::Baskets })
    }

    fn has_utilities(&self) -> bool {
        self.has_utilities && !self.has_lines
    }

    fn notes(&self) -> Vec<Note> {
        let message = format!("The times or sequence marks of {} lines were passed over.", self.stripped);
        (self.stripped > 0 && !self.has_lines).then(|| Note::new("items_only", message)).into_iter().collect()
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let wants_utilities = scan.wanted.is_some_and(|wanted| wanted.len() > 1);
        let (mut chunks, stripped) = (Chunks::new(&self.input, None, 0)?, AtomicUsize::new(0));
        let read = |(): &mut (), chunk: &mut Chunk, rows: &mut Feeder| {
            stripped.fetch_add(self.add(chunk, wants_utilities, rows)?, Relaxed);
            Ok(())
        };
        Feeder::of_records(scan, self.input.max_bytes).share(&mut |text| chunks.next(text), || (), read)?;
        self.stripped = stripped.into_inner();
        Ok(())
    }
}
