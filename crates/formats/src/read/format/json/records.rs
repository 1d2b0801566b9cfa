//! The records of a JSON document of any shape. Where it has no objects for them, they are built.

use super::outline::Arrangement;
use super::values::scalar;
use super::window::{JsonRecord, JsonWindow};
use crate::read::format::{Input, typed};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use serde_json::Value;
use std::hash::BuildHasher;

type Visit<'v> = &'v mut dyn FnMut(&JsonRecord) -> Result<bool>;

/// Calls `visit` with each record until it returns false.
pub fn each(input: &Input, shape: &Arrangement, visit: Visit) -> Result<()> {
    let (window, account) = (&mut JsonWindow::new(input)?, input.work.account());
    loop {
        let goes_on = match shape {
            Arrangement::Sequence => visit(&window.record()?)?,
            Arrangement::List => within(window, &[], visit)?,
            Arrangement::Wrapped(path) => within(window, path, visit)?,
            Arrangement::Split => split(window, account, visit)?,
            Arrangement::ListsById | Arrangement::ObjectsByKey { .. } => {
                keyed(window, shape, account, visit)?
            }
            Arrangement::Columns => columns(window, account, visit)?,
        };
        if !goes_on || window.peek()?.is_none() {
            return Ok(());
        }
        if !matches!(shape, Arrangement::Sequence | Arrangement::Wrapped(_)) {
            return window.expect_end();
        }
    }
}

/// The elements of the list that `path` leads to.
fn within(window: &mut JsonWindow, path: &[String], visit: Visit) -> Result<bool> {
    let Some((wanted, rest)) = path.split_first() else {
        return window.each_member(|window, _| visit(&window.record()?));
    };
    let mut is_found = false;
    let goes_on = window.each_member(|window, key| {
        is_found |= key == wanted;
        if key == wanted { within(window, rest, visit) } else { skip(window) }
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

fn keyed(window: &mut JsonWindow, shape: &Arrangement, account: &Account, visit: Visit) -> Result<bool> {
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
            _ => return visit(&record),
        }
        visit(&window.built(&built)?)
    })
}

/// Pieces of JSON, one after another.
struct Pieces {
    text: Buffer<u8>,
    ends: Buffer<usize>,
}

impl Pieces {
    fn new(account: &Account) -> Self {
        Self { text: Buffer::new(account), ends: Buffer::new(account) }
    }

    fn push(&mut self, json: impl std::fmt::Display) -> Result<()> {
        typed::display(json, &mut self.text)?;
        self.ends.push(self.text.len())
    }

    fn len(&self) -> usize {
        self.ends.len()
    }

    fn get(&self, index: usize) -> &[u8] {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// Builds an object with these pieces as its keys.
    fn build<'v>(&self, value: impl Fn(usize) -> &'v [u8], object: &mut Buffer<u8>) -> Result<()> {
        object.clear();
        object.push(b'{')?;
        for index in 0..self.len() {
            let comma: &[u8] = if index == 0 { b"" } else { b"," };
            [comma, self.get(index), b":", value(index)]
                .into_iter()
                .try_for_each(|part| object.extend_from_slice(part))?;
        }
        object.push(b'}')
    }
}

fn split(window: &mut JsonWindow, account: &Account, visit: Visit) -> Result<bool> {
    let (mut names, mut values, mut built) =
        (Pieces::new(account), Pieces::new(account), Buffer::new(account));
    window.each_member(|window, key| match &*key.to_ascii_lowercase() {
        "columns" => window.each_member(|window, _| {
            let name = window.record()?;
            names.push(Value::from(scalar(&name, name.json)?)).map(|()| true)
        }),
        "data" => window.each_member(|window, _| {
            values.text.clear();
            values.ends.clear();
            window.each_member(|window, _| values.push(window.record()?.json).map(|()| true))?;
            if values.len() != names.len() {
                return Err(window.flaw(&format!(
                    "ends a row of {} values, after {} `columns`",
                    values.len(),
                    names.len()
                )));
            }
            names.build(|column| values.get(column), &mut built)?;
            visit(&window.built(&built)?)
        }),
        _ => skip(window),
    })
}

/// No row is complete before the last column, so all are held.
fn columns(window: &mut JsonWindow, account: &Account, visit: Visit) -> Result<bool> {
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
        if !visit(&window.built(&built)?)? {
            return Ok(false);
        }
    }
    Ok(true)
}
