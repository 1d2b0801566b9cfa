//! The values within a record's JSON.

use super::window::JsonRecord;
use crate::read::block::LIST_MARK;
use crate::read::format::typed;
use crate::read::value;
use basketry_base::budget::Buffer;
use basketry_base::error::{Error, Result};
use serde::de::{Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

pub const SHAPES: &str =
    r#"Send [["milk", "bread"], …], [{"id": "T1", "items": ["milk"]}, …] or a list of flat objects."#;

/// The keys of the objects in which MongoDB wraps a value to tell its type.
const WRAPPERS: [&str; 7] =
    ["$numberInt", "$numberLong", "$numberDouble", "$numberDecimal", "$oid", "$uuid", "$date"];

/// The type and the JSON of a value that MongoDB wrapped.
fn unwrapped(json: &str) -> Option<(&'static str, &str)> {
    let member = json.strip_prefix('{')?.trim_start().strip_prefix('"').filter(|key| key.starts_with('$'))?;
    let (key, rest) = member.split_once('"')?;
    let inner = rest.trim_start().strip_prefix(':')?.strip_suffix('}')?.trim();
    let is_one_value = inner.len() < 100 && serde_json::from_str::<&RawValue>(inner).is_ok();
    Some((WRAPPERS.into_iter().find(|wrapper| *wrapper == key).filter(|_| is_one_value)?, inner))
}

pub fn is_object(json: &str) -> bool {
    json.starts_with('{') && unwrapped(json).is_none()
}

/// Whether a value can tell how many there are of an item.
pub fn is_count(json: &str) -> bool {
    !json.starts_with(['"', '[', '{']) || unwrapped(json).is_some_and(|(kind, _)| kind.starts_with("$number"))
}

/// Writes a value as a cell. Only a list that is certain to be read for its items must be flat.
pub fn write_cell(record: &JsonRecord, json: &str, must_be_flat: bool, cell: &mut Buffer<u8>) -> Result<()> {
    if !json.starts_with('[') {
        return cell.extend_from_slice(scalar(record, json)?.as_bytes());
    }
    cell.push(LIST_MARK)?;
    each_member(record, json, |_, item| {
        if must_be_flat && (item.starts_with('[') || is_object(item)) {
            return Err(not_flat(record));
        }
        cell.extend_from_slice(scalar(record, item)?.as_bytes())?;
        cell.push(LIST_MARK)
    })
}

pub fn not_flat(record: &JsonRecord) -> Error {
    record.flaw("starts a record with an item that is itself a list or an object").hint(SHAPES)
}

/// A value as text. A number keeps its digits, however many.
pub fn scalar<'a>(record: &JsonRecord, json: &'a str) -> Result<Cow<'a, str>> {
    Ok(match json.as_bytes()[0] {
        b'n' => "".into(),
        b'"' if !json.contains('\\') => json[1..json.len() - 1].into(),
        b'"' => serde_json::from_str::<String>(json).map_err(|_| record.flaw(BAD_ESCAPE))?.into(),
        b'-' | b'0'..=b'9' => number(json),
        b'{' if let Some((kind, inner)) = unwrapped(json) => match scalar(record, inner)? {
            text if kind.starts_with("$number") => number(&text).into_owned().into(),
            text if kind == "$date"
                && let Ok(Ok(moment)) = text.parse().map(jiff::Timestamp::from_millisecond) =>
            {
                moment.strftime("%F %T%.f").to_string().into()
            }
            text => text,
        },
        _ => json.into(),
    })
}

pub fn number(json: &str) -> Cow<'_, str> {
    match typed::without_exponent(json) {
        Cow::Borrowed(plain) => value::without_point(plain).into(),
        Cow::Owned(expanded) => value::without_point(&expanded).to_owned().into(),
    }
}

const BAD_ESCAPE: &str = "starts a record with a `\\u` escape that is not a character";

/// Calls `visit` with the key and the JSON of each member of an object, or of a list, whose keys are empty.
pub fn each_member(
    record: &JsonRecord,
    json: &str,
    mut visit: impl FnMut(&str, &str) -> Result<()>,
) -> Result<()> {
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
