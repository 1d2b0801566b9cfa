//! JSON and NDJSON: records that are lists of items, or objects whose keys are columns.

mod flat;
mod flatten;
mod keys;
mod outline;
mod pieces;
mod records;
mod rows;
mod survey;
mod token;
mod values;
mod window;

use super::crew::Chunk;
use super::feeder::Feeder;
use super::nesting::Nesting;
use super::{Input, Scan, Source};
use crate::read::options::{Layout, Options};
use basketry_base::error::Result;
use basketry_engine::page::Note;
use flat::FlatRecord;
use flatten::Flattener;
use outline::Arrangement;
use rows::{RowMaker, RowWriter};
use survey::KeySurvey;
use values::each_member;
use window::JsonRecord;

/// Whether text starts as JSON does, and not as `['tea', 'jam']`, `{tea,jam}` or `[2] tea,jam` do.
pub fn is_json(head: &[u8]) -> bool {
    // JSON has no comments, and is better refused for one than read as text.
    let mut head = head.trim_ascii_start();
    while head.starts_with(b"//") {
        head = head[memchr::memchr(b'\n', head).unwrap_or(head.len())..].trim_ascii_start();
    }
    let Some((&first, rest)) = head.split_first() else { return false };
    let next = rest.trim_ascii_start().first();
    match (first, next) {
        (b'{', None | Some(b'"' | b'}')) | (b'[', None | Some(b'[' | b'{' | b'"')) => true,
        (b'[', _) => {
            let values = serde_json::Deserializer::from_slice(head).into_iter::<serde::de::IgnoredAny>();
            values.take(3).all(|value| value.map_or_else(|error| error.is_eof(), |_| true))
        }
        _ => false,
    }
}

/// What each record is.
enum RecordKind {
    /// A list of items.
    Lists,
    /// A list of cells, as a row of a CSV file is.
    Cells,
    Objects(KeySurvey, Nesting),
}

pub struct Json<'a> {
    input: Input<'a>,
    shape: Arrangement,
    rows: RecordKind,
}

impl<'a> Json<'a> {
    pub fn open(input: Input<'a>, options: &mut Options) -> Result<Self> {
        let (shape, mut has_objects) = (outline::shape(&input)?, false);
        // The records of any other document are objects that are built from it.
        if shape.has_chunks() {
            records::each(&input, &shape, &mut |record: &JsonRecord| {
                has_objects = record.json.starts_with('{');
                Ok(record.json == "null")
            })?;
        }
        let wants_cells = options.layout.is_some_and(|layout| layout != Layout::Baskets)
            || options.header == Some(true)
            || !options.transaction_column.is_empty()
            || !options.ignore_column.is_empty();
        let rows = if has_objects || !shape.has_chunks() {
            let mut survey = KeySurvey::new(&input, &shape)?;
            let nesting = Nesting::new(survey.keys.fields(options), input.member, options);
            RecordKind::Objects(survey, nesting)
        } else if wants_cells || options.layout.is_none() && has_typed_cells(&input, &shape)? {
            RecordKind::Cells
        } else {
            RecordKind::Lists
        };
        Ok(Self { input, shape, rows })
    }
}

/// Whether the first lists all have numbers in some places and text in others, as a table's rows do.
fn has_typed_cells(input: &Input, shape: &Arrangement) -> Result<bool> {
    const LEAST_ROWS: usize = 4;
    const MOST_ROWS: usize = 1000;
    // A bit for each of the first 64 places.
    let (mut numbers, mut texts) = (0_u64, 0_u64);
    let (mut rows, mut width, mut is_even) = (0, None, true);
    records::each(input, shape, &mut |record: &JsonRecord| {
        let mut len = 0;
        if record.json.starts_with('[') {
            each_member(record, record.json, |_, json| {
                let place = 1_u64.checked_shl(len).unwrap_or(0);
                match json.as_bytes()[0] {
                    b'"' if json != r#""""# => texts |= place,
                    b'-' | b'0'..=b'9' => numbers |= place,
                    _ => {}
                }
                len += 1;
                Ok(())
            })?;
        }
        rows += 1;
        is_even = *width.get_or_insert(len) == len && numbers & texts == 0;
        Ok(is_even && rows < MOST_ROWS)
    })?;
    Ok(is_even && rows >= LEAST_ROWS && numbers != 0 && texts != 0)
}

impl Source for Json<'_> {
    fn names(&self) -> Option<Vec<String>> {
        match &self.rows {
            RecordKind::Lists => Some(vec!["items".to_owned()]),
            RecordKind::Cells => None,
            RecordKind::Objects(_, nesting) => Some(nesting.names.clone()),
        }
    }

    fn position_column(&self) -> Option<usize> {
        match &self.rows {
            RecordKind::Objects(_, nesting) => nesting.position_column,
            _ => None,
        }
    }

    fn layout(&self) -> Option<Layout> {
        match &self.rows {
            RecordKind::Lists => Some(Layout::Baskets),
            RecordKind::Cells => None,
            RecordKind::Objects(_, nesting) => {
                nesting.layout().or((self.shape == Arrangement::ListsById).then_some(Layout::Baskets))
            }
        }
    }

    fn notes(&self) -> Vec<Note> {
        let message = match &self.shape {
            Arrangement::Columns => "Each key of the JSON document was read as a column.".to_owned(),
            Arrangement::ListsById | Arrangement::ObjectsByKey { .. } => {
                "Each key of the JSON document was read as a row.".to_owned()
            }
            Arrangement::Wrapped(path) => format!("The records were read from {:.200?}.", path.join(".")),
            Arrangement::Sequence | Arrangement::List | Arrangement::Split => return Vec::new(),
        };
        vec![Note::new("json_shape", message)]
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let Self { input, shape, .. } = &*self;
        let new = if matches!(self.rows, RecordKind::Cells) { Feeder::new } else { Feeder::of_records };
        let mut rows = new(scan, input.max_bytes);
        let start = || {
            let maker = match &self.rows {
                RecordKind::Lists => RowMaker::Lists,
                RecordKind::Cells => RowMaker::Cells,
                RecordKind::Objects(survey, nesting) => {
                    RowMaker::Objects(Flattener::new(&survey.keys.nodes, nesting, scan))
                }
            };
            (maker, FlatRecord::new(scan.work.account()))
        };
        if !shape.has_chunks() {
            let (maker, flat) = &mut start();
            records::each(input, shape, &mut RowWriter { maker, flat, rows: &mut rows, scan })?;
            return rows.flush();
        }
        records::each_stretch(input, shape, |cut, shape| {
            rows.share(cut, start, |(maker, flat), chunk: &mut Chunk, rows| {
                if let (RowMaker::Objects(flattener), RecordKind::Objects(survey, _)) =
                    (&mut *maker, &self.rows)
                {
                    flattener.records = survey.records_before.get(chunk.task).map_or(0, |&records| records);
                }
                records::each_in(chunk, shape, scan.work, &mut RowWriter { maker, flat, rows, scan })
            })
        })
    }
}
