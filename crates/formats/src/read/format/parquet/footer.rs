//! The footer, which is measured before the library decodes it, and the fields of its schema.

use super::damaged;
use super::pages::SharedFile;
use super::thrift::{self, Thrift};
use crate::read::format::nesting::Leaf;
use crate::read::limits;
use basketry_base::budget::{Account, Reservation};
use basketry_base::error::Result;
use parquet::basic::{ConvertedType, Repetition, Type as Physical};
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::schema::types::Type;

/// Decoded, a footer is up to this many times its size in the file.
const GROWTH: usize = 20;
/// What the library holds for a node of the schema, with its room in a row group, or for a row group.
const ELEMENT_BYTES: usize = 768;

pub fn read(file: &SharedFile, account: &Account) -> Result<(ParquetMetaData, Reservation)> {
    let end = file.len().saturating_sub(8);
    let [a, b, c, d, b'P', b'A', b'R', b'1'] = file.read(end, 8, account)?[..] else {
        return Err(damaged("its end is missing"));
    };
    let len = u32::from_le_bytes([a, b, c, d]);
    let start = end.checked_sub(len.into()).ok_or_else(|| damaged("its footer is longer than the file"))?;
    let footer = file.read(start, len as usize, account)?;
    let memory = account.reserve(measure(&footer)?)?;
    Ok((ParquetMetaDataReader::decode_metadata(&footer).map_err(damaged)?, memory))
}

/// The memory that the library will take. It believes the lengths of lists, so each must be all there.
fn measure(footer: &[u8]) -> Result<usize> {
    let mut bytes = GROWTH * footer.len();
    let mut fields = 0;
    Thrift::new(footer).each_field(|thrift, id, kind| {
        fields += 1;
        match (fields, id, kind) {
            (1, 1, thrift::I32) => thrift.skip(kind),
            (2, 2, thrift::LIST) => measure_schema(thrift).map(|more| bytes += more),
            // The library goes by ids alone, and must find the schema where it was measured.
            (..=2, ..) => Err(damaged("its footer does not start with a version and a schema")),
            (_, _, thrift::LIST) => thrift.each_element(|thrift, kind| {
                bytes += if id == 4 { ELEMENT_BYTES } else { 64 };
                thrift.skip(kind)
            }),
            _ => thrift.skip(kind),
        }
    })?;
    Ok(bytes)
}

/// The library recurses through the schema, and gives each column a copy of its whole path.
fn measure_schema(thrift: &mut Thrift<&[u8]>) -> Result<usize> {
    // For each open group, how many children are still to come, and the bytes of its path.
    let mut groups: Vec<(i64, usize)> = Vec::new();
    let (mut bytes, mut columns) = (0, 0);
    thrift.each_element(|thrift, _| {
        let (mut name, mut children) = (0, 0);
        thrift.each_field(|thrift, id, kind| match (id, kind) {
            (4, thrift::BINARY) => thrift.binary().map(|len| name = len as usize),
            (5, thrift::I32) => thrift.integer().map(|count| children = i64::from(count as i32)),
            (1..=3 | 6..=9, thrift::I32) | (10, thrift::STRUCT) | (11.., _) => thrift.skip(kind),
            _ => Err(damaged("its schema is malformed")),
        })?;
        while groups.pop_if(|(left, _)| *left == 0).is_some() {}
        let path = name + size_of::<String>() + groups.last().map_or(0, |&(_, path)| path);
        groups.last_mut().into_iter().for_each(|(left, _)| *left -= 1);
        groups.extend((children > 0).then_some((children, path)));
        columns += usize::from(children <= 0);
        bytes += ELEMENT_BYTES + 4 * path;
        limits::check_depth(groups.len())?;
        limits::check_columns(columns)
    })?;
    Ok(bytes)
}

/// A field for each column, in their order.
pub fn fields(schema: &Type) -> Vec<Leaf> {
    let mut fields = Vec::new();
    for child in schema.get_fields() {
        add_fields(child, child.name(), None, &mut fields);
    }
    fields
}

/// The levels that Parquet puts between a list or a map and its elements get no names.
fn add_fields(node: &Type, name: &str, mut list_len: Option<usize>, fields: &mut Vec<Leaf>) {
    let is_repeated = |node: &Type| {
        node.get_basic_info().has_repetition() && node.get_basic_info().repetition() == Repetition::REPEATED
    };
    if is_repeated(node) {
        list_len.get_or_insert(name.len());
    }
    if node.is_primitive() {
        return fields.push(Leaf { name: name.to_owned(), list_len, is_count: false });
    }
    match (node.get_basic_info().converted_type(), node.get_fields()) {
        (ConvertedType::LIST, [repeated]) if is_repeated(repeated) => {
            // In older files, the repeated group is itself the element.
            let is_element = repeated.name() == "array" || repeated.name().ends_with("_tuple");
            let is_wrapper = repeated.is_group() && repeated.get_fields().len() == 1 && !is_element;
            let element = if is_wrapper { &repeated.get_fields()[0] } else { repeated };
            add_fields(element, name, list_len.or(Some(name.len())), fields);
        }
        (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, [entry])
            if is_repeated(entry)
                && entry.is_group()
                && let [key, value] = entry.get_fields() =>
        {
            let list_len = list_len.or(Some(name.len()));
            add_fields(key, &Leaf::child(name, "key"), list_len, fields);
            add_fields(value, &Leaf::child(name, "value"), list_len, fields);
            if value.is_primitive()
                && let Some(field) = fields.last_mut()
            {
                field.is_count =
                    !matches!(value.get_physical_type(), Physical::BYTE_ARRAY | Physical::BOOLEAN);
            }
        }
        (_, children) => {
            for child in children {
                add_fields(child, &Leaf::child(name, child.name()), list_len, fields);
            }
        }
    }
}
