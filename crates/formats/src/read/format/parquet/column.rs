//! One column of a row group into the cells of a block.

use super::damaged;
use super::decoder::PageDecoder;
use super::dictionary::{self, PageDictionary};
use super::levels::NestingLevels;
use super::pages::Pages;
use crate::read::block::{Block, LIST_MARK, Span};
use crate::read::format::columnar::{ColumnSource, LINE_MARK};
use crate::read::format::typed::{self, Notation};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type,
    Int96Type,
};
use parquet::schema::types::ColumnDescriptor;

/// A column that is yet to be given its type.
pub struct Untyped<'a> {
    pub pages: Pages<'a>,
    /// Whether it is a field of the order lines.
    pub is_in_line: bool,
    /// The most levels to decode at once.
    pub step: usize,
    /// How many rows to pass over. Only a column that is in no list can.
    pub skipped: usize,
    pub work: &'a Work,
}

impl<'a> Untyped<'a> {
    pub fn open(mut self) -> Result<Box<dyn ColumnSource + 'a>> {
        let about = self.pages.chunk.column_descr();
        let (notation, is_text) = (notation(about), about.converted_type() == ConvertedType::UTF8);
        let bytes = move |bytes: &[u8], cell: &mut Buffer<u8>| match is_text {
            true if bytes.is_ascii() || str::from_utf8(bytes).is_ok() => cell.extend_from_slice(bytes),
            true => Err(damaged("a column of text is not UTF-8")),
            false => notation.bytes(bytes, cell),
        };
        if dictionary::covers(self.pages.chunk) {
            let (dictionary, positions) = PageDictionary::read(&mut self.pages, bytes)?;
            return self.with(positions, true, move |&position, cell| {
                cell.extend_from_slice(dictionary.get(position))
            });
        }
        match about.physical_type() {
            Physical::BOOLEAN => self.typed::<BoolType>(|&value, cell| {
                cell.extend_from_slice(if value { b"true" } else { b"false" })
            }),
            Physical::INT32 => self.typed::<Int32Type>(move |&value, cell| {
                notation.integer(
                    if notation == Notation::Unsigned { (value as u32).into() } else { value.into() },
                    cell,
                )
            }),
            Physical::INT64 => self.typed::<Int64Type>(move |&value, cell| notation.integer(value, cell)),
            Physical::INT96 => self.typed::<Int96Type>(|value, cell| {
                Notation::Timestamp(1_000_000).integer(value.to_micros(), cell)
            }),
            Physical::FLOAT => self.typed::<FloatType>(|&value, cell| typed::float(value, cell)),
            Physical::DOUBLE => self.typed::<DoubleType>(|&value, cell| typed::float(value, cell)),
            Physical::BYTE_ARRAY => self.typed::<ByteArrayType>(move |value, cell| bytes(value.data(), cell)),
            Physical::FIXED_LEN_BYTE_ARRAY => {
                self.typed::<FixedLenByteArrayType>(move |value, cell| bytes(value.data(), cell))
            }
        }
    }

    fn typed<T: DataType>(
        self,
        write: impl Fn(&T::T, &mut Buffer<u8>) -> Result<()> + 'a,
    ) -> Result<Box<dyn ColumnSource + 'a>> {
        let about = self.pages.chunk.column_descr();
        self.with(PageDecoder::<T>::new(about.self_type_ptr(), about.max_def_level()), false, write)
    }

    fn with<T: DataType>(
        self,
        decoder: PageDecoder<T>,
        has_only_positions: bool,
        write: impl Fn(&T::T, &mut Buffer<u8>) -> Result<()> + 'a,
    ) -> Result<Box<dyn ColumnSource + 'a>> {
        let Self { pages, is_in_line, step, mut skipped, work } = self;
        let about = pages.chunk.column_descr();
        let (defined, depth) = (about.max_def_level(), about.max_rep_level());
        let mut levels = NestingLevels::new(pages, decoder, has_only_positions, step)?;
        while skipped > 0 {
            work.check()?;
            let count @ 1.. = levels.decode(skipped.min(step))? else { return Err(damaged(TOO_FEW_ROWS)) };
            skipped -= count;
        }
        Ok(if depth == 0 {
            Box::new(Flat { levels, write, defined })
        } else {
            Box::new(Repeated { levels, write, defined, depth, is_in_line, step, len: 0, level: 0, value: 0 })
        })
    }
}

fn notation(column: &ColumnDescriptor) -> Notation {
    let ticks = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1000,
        TimeUnit::MICROS => 1_000_000,
        TimeUnit::NANOS => 1_000_000_000,
    };
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(it)), _) => Notation::Timestamp(ticks(&it.unit)),
        (Some(LogicalType::Time(it)), _) => Notation::TimeOfDay(ticks(&it.unit)),
        (Some(LogicalType::Uuid), _) => Notation::Uuid,
        (Some(LogicalType::Float16), _) => Notation::Float16,
        (_, ConvertedType::TIMESTAMP_MILLIS) => Notation::Timestamp(1000),
        (_, ConvertedType::TIMESTAMP_MICROS) => Notation::Timestamp(1_000_000),
        (_, ConvertedType::TIME_MILLIS) => Notation::TimeOfDay(1000),
        (_, ConvertedType::TIME_MICROS) => Notation::TimeOfDay(1_000_000),
        (_, ConvertedType::DATE) => Notation::Date,
        (_, ConvertedType::DECIMAL) => Notation::Decimal(column.type_scale()),
        (_, ConvertedType::UINT_32 | ConvertedType::UINT_64) => Notation::Unsigned,
        _ => Notation::Plain,
    }
}

const TOO_FEW_ROWS: &str = "a column has fewer rows than its group";

struct Flat<'a, T: DataType, Write> {
    levels: NestingLevels<'a, T>,
    write: Write,
    /// The definition level of a value that is not null.
    defined: i16,
}

impl<T: DataType, Write: Fn(&T::T, &mut Buffer<u8>) -> Result<()>> ColumnSource for Flat<'_, T, Write> {
    fn read(&mut self, block: &mut Block, column: usize, width: usize) -> Result<()> {
        let (rows, mut done) = (block.row_ends.len(), 0);
        while done < rows {
            let count @ 1.. = self.levels.decode(rows - done)? else { return Err(damaged(TOO_FEW_ROWS)) };
            let (mut values, definitions) =
                (self.levels.decoder.values.iter(), &self.levels.decoder.definitions[..]);
            // An order's id and attributes repeat from line to line, and then share their text.
            let (mut last, mut span) = (None, Span::default());
            for row in 0..count {
                if definitions.get(row).is_none_or(|&level| level == self.defined)
                    && let Some(value) = values.next()
                {
                    if last.replace(value) != Some(value) {
                        span = block.write(|cell| (self.write)(value, cell))?;
                    }
                    block.cells[(done + row) * width + column] = span;
                }
            }
            done += count;
        }
        Ok(())
    }
}

/// A column within a list.
struct Repeated<'a, T: DataType, Write> {
    levels: NestingLevels<'a, T>,
    write: Write,
    defined: i16,
    /// How many lists it is within.
    depth: i16,
    is_in_line: bool,
    step: usize,
    /// How many levels were decoded last, and which of those levels and of their values come next.
    len: usize,
    level: usize,
    value: usize,
}

impl<T: DataType, Write: Fn(&T::T, &mut Buffer<u8>) -> Result<()>> ColumnSource for Repeated<'_, T, Write> {
    fn read(&mut self, block: &mut Block, column: usize, width: usize) -> Result<()> {
        let (rows, mut begun) = (block.row_ends.len(), 0);
        loop {
            let NestingLevels { decoder, repetitions, .. } = &self.levels;
            let repetitions = repetitions.as_ref().map_or(&[][..], |decoder| &decoder.values);
            for &repetition in &repetitions[self.level..self.len] {
                if repetition == 0 && begun == rows {
                    return Ok(());
                }
                let span = block.write(|cell| {
                    if self.is_in_line && repetition <= 1 {
                        cell.push(LINE_MARK)?;
                    }
                    if self.depth > self.is_in_line.into() {
                        cell.push(LIST_MARK)?;
                    }
                    if decoder.definitions[self.level] == self.defined {
                        (self.write)(&decoder.values[self.value], cell)?;
                        self.value += 1;
                    }
                    Ok(())
                })?;
                self.level += 1;
                begun += usize::from(repetition == 0);
                let row = begun.checked_sub(1).ok_or_else(|| damaged("a list has no start"))?;
                let cell = &mut block.cells[row * width + column];
                *cell = if repetition == 0 { span } else { Span { end: span.end, ..*cell } };
            }
            (self.len, self.level, self.value) = (self.levels.decode(self.step)?, 0, 0);
            if self.len == 0 {
                return if begun == rows { Ok(()) } else { Err(damaged(TOO_FEW_ROWS)) };
            }
        }
    }
}
