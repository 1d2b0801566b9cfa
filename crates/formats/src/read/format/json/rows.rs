//! Records into rows, on one thread.

use super::flat::FlatRecord;
use super::flatten::Flattener;
use super::records::RecordVisitor;
use super::values::{SHAPES, each_member, write_cell};
use super::window::JsonRecord;
use crate::read::block::LIST_MARK;
use crate::read::format::Scan;
use crate::read::format::feeder::Feeder;
use basketry_base::error::{Error, Result};

/// What makes rows of each kind of record.
pub enum RowMaker<'a> {
    Lists,
    Cells,
    Objects(Flattener<'a>),
}

pub struct RowWriter<'w, 'a, 'f> {
    pub maker: &'w mut RowMaker<'a>,
    pub flat: &'w mut FlatRecord,
    pub rows: &'w mut Feeder<'f>,
    pub scan: &'w Scan<'a>,
}

impl RecordVisitor for RowWriter<'_, '_, '_> {
    fn record(&mut self, record: &JsonRecord) -> Result<bool> {
        let Self { maker, rows, scan, .. } = self;
        match (maker, record.json.as_bytes()[0]) {
            (RowMaker::Lists, b'[') => rows.write(0, |cell| write_cell(record, record.json, true, cell))?,
            (RowMaker::Lists, b'n') => rows.write(0, |cell| cell.push(LIST_MARK))?,
            (RowMaker::Cells, b'[') => {
                let mut columns = 0..;
                each_member(record, record.json, |_, json| {
                    let column = columns.next().unwrap_or_default();
                    let must_be_flat = scan.wanted.is_some() && scan.wants(column);
                    rows.write(column, |cell| write_cell(record, json, must_be_flat, cell))
                })?;
            }
            (RowMaker::Objects(flattener), b'{' | b'n') => return flattener.add(record, rows),
            _ => return Err(unlike_the_first(record)),
        }
        rows.end_row()
    }

    #[inline]
    fn flat(&mut self, text: &[u8]) -> Result<Option<(usize, bool)>> {
        let Self { maker, flat, rows, .. } = self;
        if let RowMaker::Objects(flattener) = maker {
            return flattener.add_flat(text, flat, rows);
        }
        let Some((list, len)) = flat.list(text) else { return Ok(None) };
        let cells = if matches!(maker, RowMaker::Lists) { &[list][..] } else { &flat.elements };
        for (column, &token) in cells.iter().enumerate() {
            rows.write(column, |cell| flat.write(text, token, cell))?;
        }
        Ok(Some((len, rows.end_row()?)))
    }
}

fn unlike_the_first(record: &JsonRecord) -> Error {
    record.flaw("has a record that is not a list, or an object, like the first").hint(SHAPES)
}
