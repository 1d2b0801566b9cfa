//! One column of a row group into the cells of a block.

use super::dictionary::{self, Dictionary};
use super::{damaged, text};
use crate::read::block::{Block, LIST_MARK, Span};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::ColumnDescriptor;

pub trait Column {
    /// Fills the cell at `column` in each of the block's rows, which are `width` cells wide.
    fn read(&mut self, block: &mut Block, column: usize, width: usize) -> Result<()>;
}

pub fn open(group: &dyn RowGroupReader, column: usize, account: &Account) -> Result<Box<dyn Column>> {
    let chunk = group.metadata().column(column);
    let about = chunk.column_descr();
    if dictionary::covers(chunk) {
        let (dictionary, positions) =
            Dictionary::read(group.get_column_page_reader(column).map_err(damaged)?, about, account)?;
        return Ok(typed(positions, about, move |&position, cell| {
            cell.extend_from_slice(dictionary.get(position))
        }));
    }
    let meaning = text::Meaning::of(about);
    let is_unsigned = meaning == text::Meaning::Unsigned;
    Ok(match group.get_column_reader(column).map_err(damaged)? {
        ColumnReader::BoolColumnReader(reader) => {
            typed(reader, about, |value, cell| text::display(value, cell))
        }
        ColumnReader::Int32ColumnReader(reader) => typed(reader, about, move |&value, cell| {
            meaning.integer(if is_unsigned { i64::from(value as u32) } else { value.into() }, cell)
        }),
        ColumnReader::Int64ColumnReader(reader) => {
            typed(reader, about, move |&value, cell| meaning.integer(value, cell))
        }
        ColumnReader::Int96ColumnReader(reader) => typed(reader, about, |value, cell| {
            text::Meaning::Timestamp(1_000_000).integer(value.to_micros(), cell)
        }),
        ColumnReader::FloatColumnReader(reader) => {
            typed(reader, about, |&value, cell| text::float(value, cell))
        }
        ColumnReader::DoubleColumnReader(reader) => {
            typed(reader, about, |&value, cell| text::float(value, cell))
        }
        ColumnReader::ByteArrayColumnReader(reader) => {
            typed(reader, about, move |value, cell| meaning.bytes(value.data(), cell))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            typed(reader, about, move |value, cell| meaning.bytes(value.data(), cell))
        }
    })
}

fn typed<T: DataType>(
    reader: ColumnReaderImpl<T>,
    about: &ColumnDescriptor,
    write: impl Fn(&T::T, &mut Buffer<u8>) -> Result<()> + 'static,
) -> Box<dyn Column> {
    let (values, definitions, repetitions) = Default::default();
    let (defined, is_list) = (about.max_def_level(), about.max_rep_level() > 0);
    Box::new(Typed { reader, write, defined, is_list, values, definitions, repetitions })
}

struct Typed<T: DataType, Write> {
    reader: ColumnReaderImpl<T>,
    write: Write,
    /// The definition level of a value that is not null.
    defined: i16,
    is_list: bool,
    values: Vec<T::T>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl<T: DataType, Write: Fn(&T::T, &mut Buffer<u8>) -> Result<()>> Column for Typed<T, Write> {
    fn read(&mut self, block: &mut Block, column: usize, width: usize) -> Result<()> {
        let Self { reader, write, defined, values, definitions, repetitions, .. } = self;
        values.clear();
        definitions.clear();
        repetitions.clear();
        let rows = block.row_ends.len();
        let (read, _, levels) =
            reader.read_records(rows, Some(definitions), Some(repetitions), values).map_err(damaged)?;
        if read != rows {
            return Err(damaged("a column has fewer rows than its group"));
        }
        let mut values = values.iter();
        let mut value_at =
            |level: usize| definitions.get(level).is_none_or(|it| it == defined).then(|| values.next())?;
        if !self.is_list {
            // An order's id and attributes repeat from line to line, and then share their text.
            let (mut last, mut span) = (None, Span::default());
            for row in 0..rows {
                if let Some(value) = value_at(row) {
                    if last.replace(value) != Some(value) {
                        span = block.write(|cell| write(value, cell))?;
                    }
                    block.cells[row * width + column] = span;
                }
            }
            return Ok(());
        }
        let mut rows_begun = 0;
        for (level, &repetition) in repetitions.iter().enumerate().take(levels) {
            let span = block.write(|cell| {
                cell.push(LIST_MARK)?;
                value_at(level).map_or(Ok(()), |value| write(value, cell))
            })?;
            rows_begun += usize::from(repetition == 0 || level == 0);
            let cell = &mut block.cells[(rows_begun - 1) * width + column];
            *cell = if repetition == 0 { span } else { Span { end: span.end, ..*cell } };
        }
        Ok(())
    }
}
