//! What stored files hold, as [`lists`](super::lists).
//!
//! In format 2, what a dataset may lack is a section: a tag of four bytes, then its lists. A new kind of column is
//! a new tag, and older files stay valid. An unknown tag is refused, since answers without it could be wrong.

use super::lists::{Decoder, Encoder};
use basketry_base::budget::Buffer;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::dataset::{Attribute, Dataset, Field, ProductTable, Rows, Time, Vote, Votes};

/// The format that is written. Every earlier one is still read.
pub const FORMAT: u32 = 2;

type Tag = [u8; 4];

const ROWS: Tag = *b"ROWS";
const FOLDS_CASE: Tag = *b"FOLD";
const IDS: Tag = *b"IDS ";
const ATTRIBUTE: Tag = *b"ATTR";
const FIELD: Tag = *b"FELD";
const TIMES: Tag = *b"TIME";
const VALUES: Tag = *b"VALU";
const ITEM_COLUMN: Tag = *b"ITEM";
const VOTES: Tag = *b"VOTE";
const KEYS: Tag = *b"KEYS";
const NAMES: Tag = *b"NAME";
const LEVEL: Tag = *b"LEVL";
const END: Tag = *b"END ";

pub fn encode_dataset(dataset: &Dataset, out: &mut Encoder) -> Result<()> {
    // Taken apart, so that a new field cannot be forgotten here.
    let Dataset {
        names,
        rows,
        counts,
        ids,
        attributes,
        fields,
        folds_case,
        times,
        values,
        item_column,
        votes,
    } = dataset;
    let (starts, items) = rows.parts();
    out.bytes(&ROWS)?;
    out.texts(names)?;
    out.slice(counts)?;
    out.gaps(starts)?;
    out.slice(items)?;
    if *folds_case {
        out.bytes(&FOLDS_CASE)?;
    }
    if let Some(ids) = ids {
        out.bytes(&IDS)?;
        out.texts(ids)?;
    }
    for Attribute { name, values, of_row } in attributes {
        out.bytes(&ATTRIBUTE)?;
        out.text(name)?;
        out.texts(values)?;
        // `MISSING` wraps to 0.
        out.each(of_row, |value| value.wrapping_add(1))?;
    }
    for Field { name, items } in fields {
        out.bytes(&FIELD)?;
        out.text(name)?;
        out.slice(items)?;
    }
    if let Some(times) = times {
        out.bytes(&TIMES)?;
        out.wide(times, |&time| time_as_number(time))?;
    }
    if let Some(values) = values {
        out.bytes(&VALUES)?;
        out.wide(values, |&value| value)?;
    }
    if let Some(name) = item_column {
        out.bytes(&ITEM_COLUMN)?;
        out.text(name)?;
    }
    for Votes { column, values, cast } in votes {
        out.bytes(&VOTES)?;
        out.text(column)?;
        out.texts(values)?;
        out.each(cast, |vote| vote.product)?;
        out.each(cast, |vote| vote.value)?;
        out.each(cast, |vote| vote.lines)?;
    }
    out.bytes(&END)
}

pub fn decode_dataset(format: u32, input: &mut Decoder) -> Result<Dataset> {
    if format == 1 {
        return decode_format_1(input);
    }
    if input.bytes()? != ROWS {
        return Err(Code::Internal.because("It holds no transactions"));
    }
    let mut dataset = rows(input)?;
    loop {
        match input.bytes()? {
            FOLDS_CASE => dataset.folds_case = true,
            IDS => dataset.ids = Some(input.texts()?),
            ATTRIBUTE => dataset.attributes.push(attribute(input.text()?, input)?),
            FIELD => dataset.fields.push(Field { name: input.text()?, items: input.numbers()? }),
            TIMES => dataset.times = Some(input.wide()?.map(number_as_time)),
            VALUES => dataset.values = Some(input.wide()?),
            ITEM_COLUMN => dataset.item_column = Some(input.text()?),
            VOTES => dataset.votes.push(votes(input)?),
            END => return Ok(dataset),
            _ => return Err(too_new()),
        }
    }
}

pub fn encode_products(
    ProductTable { keys, names, columns }: &ProductTable,
    out: &mut Encoder,
) -> Result<()> {
    out.bytes(&KEYS)?;
    out.texts(keys)?;
    if let Some(names) = names {
        out.bytes(&NAMES)?;
        out.texts(names)?;
    }
    for (name, cells) in columns {
        out.bytes(&LEVEL)?;
        out.text(name)?;
        out.texts(cells)?;
    }
    out.bytes(&END)
}

pub fn decode_products(input: &mut Decoder) -> Result<ProductTable> {
    if input.bytes()? != KEYS {
        return Err(Code::Internal.because("It holds no table of products"));
    }
    let mut table = ProductTable { keys: input.texts()?, names: None, columns: Vec::new() };
    loop {
        match input.bytes()? {
            NAMES => table.names = Some(input.texts()?),
            LEVEL => table.columns.push((input.text()?, input.texts()?)),
            END => return Ok(table),
            _ => return Err(too_new()),
        }
    }
}

/// The format of the first release, which has the same lists in a fixed order.
fn decode_format_1(input: &mut Decoder) -> Result<Dataset> {
    let (flags, mut dataset) = (input.numbers()?, rows(input)?);
    dataset.folds_case = flags[0] != 0;
    dataset.ids = (flags[1] != 0).then(|| input.texts()).transpose()?;
    for name in input.texts()?.iter() {
        dataset.attributes.push(attribute(name.to_owned(), input)?);
    }
    for name in input.texts()?.iter() {
        dataset.fields.push(Field { name: name.to_owned(), items: input.numbers()? });
    }
    Ok(dataset)
}

pub fn too_new() -> Error {
    Code::Internal.because("It is in a newer format than this version of Basketry reads")
}

fn rows(input: &mut Decoder) -> Result<Dataset> {
    let (names, counts) = (input.texts()?, input.numbers()?);
    Ok(Dataset::counted(names, Rows::from_parts(input.gaps()?, input.numbers()?), counts))
}

fn attribute(name: String, input: &mut Decoder) -> Result<Attribute> {
    Ok(Attribute {
        name,
        values: input.texts()?,
        of_row: input.numbers()?.map(|value| value.wrapping_sub(1)),
    })
}

fn votes(input: &mut Decoder) -> Result<Votes> {
    let (column, values) = (input.text()?, input.texts()?);
    let (products, choices, lines) = (input.numbers()?, input.numbers()?, input.numbers()?);
    let cast =
        (0..lines.len()).map(|at| Vote { product: products[at], value: choices[at], lines: lines[at] });
    Ok(Votes { column, values, cast: Buffer::collect(input.account, cast)? })
}

/// No time is stored as 0, which is nearer to real times than [`Time::UNDATED`] is, and so takes fewer bytes.
fn time_as_number(time: Time) -> i64 {
    if time.is_dated() { time.0 + i64::from(time.0 >= 0) } else { 0 }
}

fn number_as_time(number: i64) -> Time {
    if number == 0 { Time::UNDATED } else { Time(number - i64::from(number > 0)) }
}
