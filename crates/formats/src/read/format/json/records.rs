//! The records of a JSON document of any shape. Where it has no objects for them, they are built.

use super::outline::Arrangement;
use super::pieces::Pieces;
use super::values::scalar;
use super::window::{JsonRecord, JsonWindow};
use crate::read::format::crew::{Chunk, Cut};
use crate::read::format::{Input, typed};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;
use serde_json::Value;
use std::hash::BuildHasher;

/// What takes records. Both methods say whether to go on.
pub trait RecordVisitor {
    fn record(&mut self, record: &JsonRecord) -> Result<bool>;

    /// Takes the record that `text` starts with if it is flat, and then returns its length too. `text` is UTF-8.
    fn flat(&mut self, _text: &[u8]) -> Result<Option<(usize, bool)>> {
        Ok(None)
    }
}

impl<F: FnMut(&JsonRecord) -> Result<bool>> RecordVisitor for F {
    fn record(&mut self, record: &JsonRecord) -> Result<bool> {
        self(record)
    }
}

/// Visits each record, on this thread.
pub fn each(input: &Input, shape: &Arrangement, visitor: &mut impl RecordVisitor) -> Result<()> {
    walk(&mut JsonWindow::new(input)?, shape, false, input.work.account(), visitor)
}

/// Has `read` cut each stretch of the document into chunks, which are documents of the arrangement that it is told.
/// It returns whether to go on. The document must [have chunks](Arrangement::has_chunks).
pub fn each_stretch(
    input: &Input,
    shape: &Arrangement,
    mut read: impl FnMut(Cut, &Arrangement) -> Result<bool>,
) -> Result<()> {
    let window = &mut JsonWindow::new(input)?;
    let goes_on = match shape {
        Arrangement::Sequence => read(&mut |chunk| window.cut_sequence(false, chunk), shape)?,
        Arrangement::Wrapped(path) => loop {
            // Small pages go whole, several to a chunk. Of a large one, only the list is cut.
            if !read(&mut |chunk| window.cut_sequence(true, chunk), shape)? || window.peek()?.is_none() {
                break false;
            }
            if !within(window, path, &mut |list| list.cut_members(|cut| read(cut, &Arrangement::List)))? {
                break false;
            }
        },
        _ => window.cut_members(|cut| read(cut, shape))?,
    };
    if goes_on { window.expect_end() } else { Ok(()) }
}

/// Visits each record of a chunk.
pub fn each_in(
    chunk: &mut Chunk,
    shape: &Arrangement,
    work: &Work,
    visitor: &mut impl RecordVisitor,
) -> Result<()> {
    let is_utf8 = str::from_utf8(&chunk.text).is_ok();
    let text = std::mem::replace(&mut chunk.text, Buffer::new(work.account()));
    let mut window = JsonWindow::over(text, chunk.lines);
    let outcome = walk(&mut window, shape, is_utf8, work.account(), visitor);
    chunk.text = window.into_text();
    outcome
}

/// `is_checked` says that all of the text is in the window, and is UTF-8.
fn walk(
    window: &mut JsonWindow,
    shape: &Arrangement,
    is_checked: bool,
    account: &Account,
    visitor: &mut impl RecordVisitor,
) -> Result<()> {
    loop {
        let mut list =
            |list: &mut JsonWindow| list.each_member(|window, _| visit_next(window, is_checked, visitor));
        let goes_on = match shape {
            Arrangement::Sequence => visit_next(window, is_checked, visitor)?,
            Arrangement::List => list(window)?,
            Arrangement::Wrapped(path) => within(window, path, &mut list)?,
            Arrangement::Split => split(window, account, visitor)?,
            Arrangement::ListsById | Arrangement::ObjectsByKey { .. } => {
                keyed(window, shape, account, visitor)?
            }
            Arrangement::Columns => columns(window, account, visitor)?,
        };
        if !goes_on || window.peek()?.is_none() {
            return Ok(());
        }
        if !matches!(shape, Arrangement::Sequence | Arrangement::Wrapped(_)) {
            return window.expect_end();
        }
    }
}

#[inline(always)]
fn visit_next(window: &mut JsonWindow, is_checked: bool, visitor: &mut impl RecordVisitor) -> Result<bool> {
    if is_checked && let Some((len, goes_on)) = visitor.flat(window.rest()?)? {
        window.advance(len);
        return Ok(goes_on);
    }
    visitor.record(&window.record()?)
}

fn visit(record: &JsonRecord, visitor: &mut impl RecordVisitor) -> Result<bool> {
    visitor.flat(record.json.as_bytes())?.map_or_else(|| visitor.record(record), |(_, goes_on)| Ok(goes_on))
}

/// Has `read` read the list that `path` leads to.
fn within(
    window: &mut JsonWindow,
    path: &[String],
    read: &mut dyn FnMut(&mut JsonWindow) -> Result<bool>,
) -> Result<bool> {
    let Some((wanted, rest)) = path.split_first() else { return read(window) };
    let mut is_found = false;
    let goes_on = window.each_member(|window, key| {
        is_found |= key == wanted;
        if key == wanted { within(window, rest, read) } else { skip(window) }
    })?;
    if is_found {
        Ok(goes_on)
    } else {
        Err(window.flaw(&format!("ends a document that lacks the first one's {wanted:.80?}")))
    }
}

/// Passes over a value, which may be longer than a record if it is a list or an object.
fn skip(window: &mut JsonWindow) -> Result<bool> {
    match window.peek()? {
        Some(b'[' | b'{') => window.each_member(|window, _| window.record().map(|_| true)),
        _ => window.record().map(|_| true),
    }
}

fn keyed(
    window: &mut JsonWindow,
    shape: &Arrangement,
    account: &Account,
    visitor: &mut impl RecordVisitor,
) -> Result<bool> {
    let mut built = Buffer::new(account);
    window.each_member(|window, key| {
        let (record, id) = (window.record()?, Value::from(key));
        built.clear();
        match (shape, record.json.strip_prefix('{').map(str::trim_start)) {
            (Arrangement::ListsById, _) => {
                typed::display(format_args!(r#"{{"id":{id},"items":{}}}"#, record.json), &mut built)?
            }
            // An `id` of the object's own comes later, and so stands.
            (Arrangement::ObjectsByKey { has_ids: true }, Some(rest)) => {
                let comma = if rest == "}" { "" } else { "," };
                typed::display(format_args!(r#"{{"id":{id}{comma}{rest}"#), &mut built)?;
            }
            _ => return visit(&record, visitor),
        }
        visit(&window.built(&built)?, visitor)
    })
}

fn split(window: &mut JsonWindow, account: &Account, visitor: &mut impl RecordVisitor) -> Result<bool> {
    let (mut names, mut values, mut built) =
        (Pieces::new(account), Pieces::new(account), Buffer::new(account));
    window.each_member(|window, key| match &*key.to_ascii_lowercase() {
        "columns" => window.each_member(|window, _| {
            let name = window.record()?;
            names.push(Value::from(scalar(&name, name.json)?)).map(|()| true)
        }),
        "data" => window.each_member(|window, _| {
            values.clear();
            window.each_member(|window, _| values.push(window.record()?.json).map(|()| true))?;
            if values.len() != names.len() {
                return Err(window.flaw(&format!(
                    "ends a row of {} values, after {} `columns`",
                    values.len(),
                    names.len()
                )));
            }
            names.build(|column| values.get(column), &mut built)?;
            visit(&window.built(&built)?, visitor)
        }),
        _ => skip(window),
    })
}

/// No row is complete before the last column, so all are held.
fn columns(window: &mut JsonWindow, account: &Account, visitor: &mut impl RecordVisitor) -> Result<bool> {
    let (mut names, mut values, mut built) =
        (Pieces::new(account), Pieces::new(account), Buffer::new(account));
    let mut first = None;
    window.each_member(|window, name| {
        names.push(Value::from(name))?;
        // How many rows the column has, and a hash of their labels.
        let (mut rows, mut labels) = (0, 0);
        window.each_member(|window, label| {
            (rows, labels) = (rows + 1, foldhash::quality::FixedState::default().hash_one((labels, label)));
            values.push(window.record()?.json).map(|()| true)
        })?;
        let is_even = *first.get_or_insert((rows, labels)) == (rows, labels);
        if is_even {
            Ok(true)
        } else {
            Err(window.flaw(&format!("ends the column {name:.80?}, whose rows are not the first column's")))
        }
    })?;
    let rows = first.map_or(0, |(rows, _)| rows);
    for row in 0..rows {
        names.build(|column| values.get(column * rows + row), &mut built)?;
        if !visit(&window.built(&built)?, visitor)? {
            return Ok(false);
        }
    }
    Ok(true)
}
