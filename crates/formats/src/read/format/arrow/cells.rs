//! One field of a batch into the cells of a block.

use super::damaged;
use crate::read::block::{Block, LIST_MARK};
use crate::read::format::columnar::{ColumnSource, LINE_MARK};
use crate::read::format::typed::{self, Notation};
use crate::read::limits;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrowPrimitiveType, downcast_dictionary_array, downcast_run_array};
use arrow_buffer::ArrowNativeType;
use arrow_schema::{DataType, TimeUnit};
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use std::ops::Range;

/// Appends the value at an index of an array.
type ValueWriter<'a> = Box<dyn Fn(usize, &mut Buffer<u8>) -> Result<()> + 'a>;

/// The way from a column of a batch to one of the fields within it.
#[derive(Clone, Copy)]
pub struct Descent<'a> {
    /// Which child to take at each struct.
    pub children: &'a [usize],
    /// Whether the first list on the way holds the order lines.
    pub is_in_line: bool,
    pub is_uuid: bool,
}

pub struct ArrayColumn<'a> {
    write: ValueWriter<'a>,
    next: usize,
}

impl<'a> ArrayColumn<'a> {
    /// Reads from the row `first` on.
    pub fn new(array: &'a dyn Array, route: Descent<'a>, first: usize) -> Result<Self> {
        Ok(Self { write: writer(array, route)?, next: first })
    }
}

impl ColumnSource for ArrayColumn<'_> {
    fn read(&mut self, block: &mut Block, column: usize, width: usize) -> Result<()> {
        for row in 0..block.row_ends.len() {
            block.cells[row * width + column] = block.write(|cell| (self.write)(self.next, cell))?;
            self.next += 1;
        }
        Ok(())
    }
}

fn writer<'a>(array: &'a dyn Array, route: Descent<'a>) -> Result<ValueWriter<'a>> {
    let write = match array.data_type() {
        DataType::Struct(_) => {
            let child = array.as_struct().column(route.children[0]);
            writer(child, Descent { children: &route.children[1..], ..route })?
        }
        DataType::List(_) => {
            between(array.as_list::<i32>().values(), array.as_list::<i32>().offsets(), route)?
        }
        DataType::LargeList(_) => {
            between(array.as_list::<i64>().values(), array.as_list::<i64>().offsets(), route)?
        }
        DataType::Map(..) => between(array.as_map().entries(), array.as_map().offsets(), route)?,
        &DataType::FixedSizeList(_, len) => list(array.as_fixed_size_list().values(), route, move |at| {
            at * len as usize..(at + 1) * len as usize
        })?,
        DataType::Dictionary(..) => downcast_dictionary_array! {
            array => indirect(writer(array.values(), route)?, |at| array.keys().value(at).as_usize()),
            other => return Err(unknown(other)),
        },
        DataType::RunEndEncoded(..) => downcast_run_array! {
            array => indirect(writer(array.values(), route)?, |at| array.get_physical_index(at)),
            other => return Err(unknown(other)),
        },
        _ => scalar(array, route.is_uuid)?,
    };
    Ok(match array.nulls() {
        Some(nulls) => Box::new(move |at, cell| if nulls.is_null(at) { Ok(()) } else { write(at, cell) }),
        None => write,
    })
}

fn indirect<'a>(write: ValueWriter<'a>, index: impl Fn(usize) -> usize + 'a) -> ValueWriter<'a> {
    Box::new(move |at, cell| write(index(at), cell))
}

fn between<'a>(
    values: &'a dyn Array,
    offsets: &'a [impl ArrowNativeType],
    route: Descent<'a>,
) -> Result<ValueWriter<'a>> {
    list(values, route, |at| offsets[at].as_usize()..offsets[at + 1].as_usize())
}

fn list<'a>(
    values: &'a dyn Array,
    route: Descent<'a>,
    range: impl Fn(usize) -> Range<usize> + 'a,
) -> Result<ValueWriter<'a>> {
    let write = writer(values, Descent { is_in_line: false, ..route })?;
    let mark = if route.is_in_line { LINE_MARK } else { LIST_MARK };
    Ok(Box::new(move |at, cell| {
        if range(at).is_empty() {
            return cell.push(mark);
        }
        range(at).try_for_each(|element| {
            limits::check_block(cell.len())?;
            cell.push(mark)?;
            write(element, cell)
        })
    }))
}

fn scalar(array: &dyn Array, is_uuid: bool) -> Result<ValueWriter<'_>> {
    use DataType as Type;
    use Notation::{Date, Decimal, Plain, TimeOfDay, Timestamp};
    let binary = if is_uuid { Notation::Uuid } else { Plain };
    Ok(match *array.data_type() {
        Type::Null => Box::new(|_, _| Ok(())),
        Type::Boolean => {
            bytes(array.as_boolean(), Plain, |it, at| if it.value(at) { b"true" } else { b"false" })
        }
        Type::Utf8 => bytes(array.as_string::<i32>(), Plain, |it, at| it.value(at).as_bytes()),
        Type::LargeUtf8 => bytes(array.as_string::<i64>(), Plain, |it, at| it.value(at).as_bytes()),
        Type::Utf8View => bytes(array.as_string_view(), Plain, |it, at| it.value(at).as_bytes()),
        Type::Binary => bytes(array.as_binary::<i32>(), Plain, |it, at| it.value(at)),
        Type::LargeBinary => bytes(array.as_binary::<i64>(), Plain, |it, at| it.value(at)),
        Type::BinaryView => bytes(array.as_binary_view(), Plain, |it, at| it.value(at)),
        Type::FixedSizeBinary(_) => bytes(array.as_fixed_size_binary(), binary, |it, at| it.value(at)),
        Type::Int8 => integers::<Int8Type>(array, Plain),
        Type::Int16 => integers::<Int16Type>(array, Plain),
        Type::Int32 => integers::<Int32Type>(array, Plain),
        Type::Int64 => integers::<Int64Type>(array, Plain),
        Type::UInt8 => integers::<UInt8Type>(array, Plain),
        Type::UInt16 => integers::<UInt16Type>(array, Plain),
        Type::UInt32 => integers::<UInt32Type>(array, Plain),
        Type::UInt64 => numbers::<UInt64Type>(array, typed::display),
        Type::Float16 => numbers::<Float16Type>(array, typed::float16),
        Type::Float32 => numbers::<Float32Type>(array, typed::float),
        Type::Float64 => numbers::<Float64Type>(array, typed::float),
        Type::Decimal32(_, scale) => integers::<Decimal32Type>(array, Decimal(scale.into())),
        Type::Decimal64(_, scale) => integers::<Decimal64Type>(array, Decimal(scale.into())),
        Type::Decimal128(_, scale) => {
            numbers::<Decimal128Type>(array, move |it, cell| typed::decimal(it, scale.into(), cell))
        }
        Type::Decimal256(_, scale) => {
            numbers::<Decimal256Type>(array, move |it, cell| typed::decimal(it, scale.into(), cell))
        }
        Type::Date32 => integers::<Date32Type>(array, Date),
        Type::Date64 => {
            numbers::<Date64Type>(array, |it, cell| Date.integer(it.div_euclid(86_400_000), cell))
        }
        Type::Time32(TimeUnit::Second) => integers::<Time32SecondType>(array, TimeOfDay(1)),
        Type::Time32(_) => integers::<Time32MillisecondType>(array, TimeOfDay(1000)),
        Type::Time64(TimeUnit::Microsecond) => integers::<Time64MicrosecondType>(array, TimeOfDay(1_000_000)),
        Type::Time64(_) => integers::<Time64NanosecondType>(array, TimeOfDay(1_000_000_000)),
        Type::Timestamp(unit, _) => match unit {
            TimeUnit::Second => integers::<TimestampSecondType>(array, Timestamp(1)),
            TimeUnit::Millisecond => integers::<TimestampMillisecondType>(array, Timestamp(1000)),
            TimeUnit::Microsecond => integers::<TimestampMicrosecondType>(array, Timestamp(1_000_000)),
            TimeUnit::Nanosecond => integers::<TimestampNanosecondType>(array, Timestamp(1_000_000_000)),
        },
        Type::Duration(TimeUnit::Second) => integers::<DurationSecondType>(array, Plain),
        Type::Duration(TimeUnit::Millisecond) => integers::<DurationMillisecondType>(array, Plain),
        Type::Duration(TimeUnit::Microsecond) => integers::<DurationMicrosecondType>(array, Plain),
        Type::Duration(TimeUnit::Nanosecond) => integers::<DurationNanosecondType>(array, Plain),
        ref other => return Err(unknown(other)),
    })
}

fn bytes<'a, A>(
    array: &'a A,
    notation: Notation,
    value: impl Fn(&A, usize) -> &[u8] + 'a,
) -> ValueWriter<'a> {
    Box::new(move |at, cell| notation.bytes(value(array, at), cell))
}

fn integers<T: ArrowPrimitiveType<Native: Into<i64>>>(
    array: &dyn Array,
    notation: Notation,
) -> ValueWriter<'_> {
    numbers::<T>(array, move |value, cell| notation.integer(value.into(), cell))
}

fn numbers<'a, T: ArrowPrimitiveType>(
    array: &'a dyn Array,
    write: impl Fn(T::Native, &mut Buffer<u8>) -> Result<()> + 'a,
) -> ValueWriter<'a> {
    let values = array.as_primitive::<T>().values();
    Box::new(move |at, cell| write(values[at], cell))
}

fn unknown(kind: &DataType) -> basketry_base::error::Error {
    damaged(format!("a column is of the type {:.80}", kind.to_string())).hint("Save it without that column.")
}
