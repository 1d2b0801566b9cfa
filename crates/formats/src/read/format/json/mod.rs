//! JSON and NDJSON: records that are lists of items, or objects whose keys are columns.

mod records;

use super::feeder::Feeder;
use super::{Input, Scan, Source};
use crate::read::block::LIST_MARK;
use crate::read::options::{Layout, Options};
use crate::read::{limits, value};
use basketry_base::budget::{Buffer, Reservation};
use basketry_base::error::Result;
use foldhash::HashMap;
use records::{Record, Records};
use serde::de::{Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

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

enum Shape {
    /// Each record is a list of items.
    Lists,
    /// Each record is a list of cells, as a row of a CSV file is.
    Cells,
    /// Each record is an object, and this is the column of each key.
    Objects(HashMap<String, usize>),
}

pub struct Json<'a> {
    input: Input<'a>,
    shape: Shape,
    _keys: Reservation,
}

impl<'a> Json<'a> {
    /// Objects are read through once here, because the last may bring a new key.
    pub fn open(input: Input<'a>, options: &Options) -> Result<Self> {
        let (mut columns, mut keys) = (HashMap::default(), input.work.account().nothing());
        let mut has_objects = false;
        Records::each(&input, |record| {
            if !record.json.starts_with('{') {
                return Ok(has_objects);
            }
            let mut has_values = false;
            each_member(record, record.json, |key, json| {
                has_values |= !json.starts_with('{');
                if !columns.contains_key(key) {
                    limits::check_columns(columns.len() + 1)?;
                    keys.grow(2 * key.len() + 128)?;
                    columns.insert(key.to_owned(), columns.len());
                }
                Ok(())
            })?;
            if !has_values && !has_objects && !columns.is_empty() {
                return Err(record
                    .flaw("has an object of objects, where a list of records belongs")
                    .hint(SHAPES));
            }
            has_objects = true;
            Ok(true)
        })?;
        let wants_cells = options.layout.is_some_and(|layout| layout != Layout::Baskets)
            || options.header == Some(true)
            || !options.transaction_column.is_empty();
        let shape = match (has_objects, wants_cells) {
            (true, _) => Shape::Objects(columns),
            (false, true) => Shape::Cells,
            (false, false) => Shape::Lists,
        };
        Ok(Self { input, shape, _keys: keys })
    }
}

const SHAPES: &str =
    r#"Send [["milk", "bread"], …], [{"id": "T1", "items": ["milk"]}, …] or a list of flat objects."#;

impl Source for Json<'_> {
    fn names(&self) -> Option<Vec<String>> {
        match &self.shape {
            Shape::Lists => Some(vec!["items".to_owned()]),
            Shape::Cells => None,
            Shape::Objects(columns) => {
                let mut names = vec![String::new(); columns.len()];
                columns.iter().for_each(|(name, &column)| names[column].clone_from(name));
                Some(names)
            }
        }
    }

    fn layout(&self) -> Option<Layout> {
        matches!(self.shape, Shape::Lists).then_some(Layout::Baskets)
    }

    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let mut rows = Feeder::new(scan);
        Records::each(&self.input, |record| {
            let mut set = |column: usize, json: &str| match scan.wanted.and_then(|wanted| wanted.get(column))
            {
                // Its content does not matter, but that the row is not blank does.
                Some(false) if json.starts_with(['[', '{']) => rows.set(column, "…"),
                _ => rows.write(column, |cell| write_cell(record, json, scan.wanted.is_some(), cell)),
            };
            match (&self.shape, record.json.as_bytes()[0]) {
                (Shape::Lists, b'[') => rows.write(0, |cell| write_cell(record, record.json, true, cell))?,
                (Shape::Cells, b'[') => {
                    let mut columns = 0..;
                    each_member(record, record.json, |_, json| {
                        set(columns.next().unwrap_or_default(), json)
                    })?;
                }
                (Shape::Objects(columns), b'{') => {
                    each_member(record, record.json, |key, json| {
                        columns.get(key).map_or(Ok(()), |&at| set(at, json))
                    })?;
                }
                _ => {
                    return Err(record
                        .flaw("has a record that is not a list, or an object, like the first")
                        .hint(SHAPES));
                }
            }
            rows.end_row()
        })?;
        rows.flush()
    }
}

/// Writes a value as a cell. Only a list that is certain to be read for its items must be flat.
fn write_cell(record: &Record, json: &str, must_be_flat: bool, cell: &mut Buffer<u8>) -> Result<()> {
    if !json.starts_with('[') {
        return cell.extend_from_slice(scalar(record, json)?.as_bytes());
    }
    cell.push(LIST_MARK)?;
    each_member(record, json, |_, item| {
        if must_be_flat && item.starts_with(['[', '{']) {
            return Err(record
                .flaw("starts a record with an item that is itself a list or an object")
                .hint(SHAPES));
        }
        cell.extend_from_slice(scalar(record, item)?.as_bytes())?;
        cell.push(LIST_MARK)
    })
}

/// A value as text. A number keeps its digits, however many.
fn scalar<'a>(record: &Record, json: &'a str) -> Result<Cow<'a, str>> {
    match json.as_bytes()[0] {
        b'n' => Ok("".into()),
        b'"' if !json.contains('\\') => Ok(json[1..json.len() - 1].into()),
        b'"' => serde_json::from_str::<String>(json).map(Cow::Owned).map_err(|_| record.flaw(BAD_ESCAPE)),
        _ => Ok(value::without_point(json).into()),
    }
}

const BAD_ESCAPE: &str = "starts a record with a `\\u` escape that is not a character";

/// Calls `visit` with the key and the JSON of each member of an object, or of a list, whose keys are empty.
fn each_member(record: &Record, json: &str, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let mut outcome = Ok(());
    let members = Members(|key: Option<&RawValue>, value: &RawValue| {
        outcome = key
            .map_or(Ok("".into()), |key| scalar(record, key.get()))
            .and_then(|key| visit(&key, value.get()));
        outcome.is_ok()
    });
    let parsed = serde_json::Deserializer::from_str(json).deserialize_any(members);
    outcome.and_then(|()| parsed.map_err(|_| record.flaw(BAD_ESCAPE)))
}

/// Visits members, without collecting them, for as long as the function returns true.
struct Members<F>(F);

impl<'de, F: FnMut(Option<&RawValue>, &RawValue) -> bool> Visitor<'de> for Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(value) = list.next_element()? {
            self.0(None, value).then_some(()).ok_or_else(|| A::Error::custom("stopped"))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<(), A::Error> {
        while let Some((key, value)) = object.next_entry()? {
            self.0(Some(key), value).then_some(()).ok_or_else(|| A::Error::custom("stopped"))?;
        }
        Ok(())
    }
}
