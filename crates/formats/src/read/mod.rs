//! Files into datasets.
//!
//! A [`format`] turns bytes into blocks of rows. From a sample of them, [`guess`] completes the
//! user's [`Options`]. A [`layout`] then turns all rows into groups of items, which [`assemble`]
//! makes a dataset.

mod assemble;
mod block;
mod columns;
mod data;
mod fixed;
mod format;
mod guess;
mod layout;
mod limits;
mod money;
mod notes;
mod options;
mod parts;
mod plan;
mod products;
mod report;
mod time;
mod value;

pub use data::{Data, KeptStream};
pub use fixed::FixedReading;
pub use options::{DateOrder, DecimalMark, Layout, Options, READING_PARAMS, Role};
pub use parts::{read_first_part, read_parts};
pub use products::{
    ProductColumns, ProductReading, ProductsInfo, TABLE_PARAMS, read_products, unlisted_products,
};
pub use report::{Column, Preview, Report};

use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::{Dataset, Levels};
use format::Source;
use notes::Tally;
use plan::ColumnPlan;

/// A dataset, and how it was read.
pub struct Reading {
    pub dataset: Dataset,
    pub report: Report,
}

/// Reads `data`. A file may be packed, and `max_bytes` counts its unpacked bytes.
pub fn read<'a>(
    data: impl Into<Data<'a>>,
    options: &Options,
    max_bytes: u64,
    work: &'a Work,
) -> Result<Reading> {
    let mut read_as = options.clone();
    let source = data.into().open(&mut read_as, max_bytes, work)?;
    read_rows(source, options, read_as, work)
}

/// `read_as` is `options` with what the format has settled.
fn read_rows(
    mut source: Box<dyn Source + '_>,
    options: &Options,
    mut read_as: Options,
    work: &Work,
) -> Result<Reading> {
    let guess = guess::structure(&mut *source, options, &mut read_as, work)?;
    let mut plan = ColumnPlan::new(guess.reading.layout, &read_as, guess.frame)?;
    let (mut dataset, mut tally) = assemble::assemble(&mut *source, &plan, work)?;
    if tally.are_lines_apart && !guess.reading.witnesses.is_empty() {
        drop(dataset);
        let differing;
        (dataset, tally, differing) =
            assemble_with_witnesses(&mut *source, &mut plan, &guess.reading.witnesses, work)?;
        if !differing.is_empty() {
            return Err(guess::restarts(&guess.reading, &differing, &plan.columns, options, &read_as));
        }
    }
    settle(&tally, options, &mut read_as, &mut plan)?;

    let dropped = tally.notes(&plan);
    if dataset.rows.is_empty() {
        let reasons = dropped.iter().map(|note| note.message.as_str());
        let detail = ["No row gave a transaction."].into_iter().chain(reasons).collect::<Vec<_>>().join(" ");
        let detail = format!(
            "{detail}{}",
            read_as.item_column.map_or(String::new(), |name| format!(" The item column is {name:?}."))
        );
        return Err(Code::EmptyDataset.because(detail).hint("Check the columns that the parameters name."));
    }
    guess::check_marks(&dataset, &dropped, options, &read_as)?;
    let mut notes = Vec::from_iter(guess::summary(options, &read_as));
    notes.extend([guess.notes, source.notes(), dropped].concat());
    let levels = Levels::new(&dataset, None, work)?;
    notes.extend(notes::case_variants(levels[Levels::ITEMS].values(&dataset), work)?);
    let report = Report::new(read_as, &plan, &dataset, &levels, notes);
    Ok(Reading { dataset, report })
}

/// Reads the data again, and says which of the `witnesses` differ between the lines of one id. Ids that
/// come back further on in a file may be those of receipts that start again each day.
fn assemble_with_witnesses(
    source: &mut dyn Source,
    plan: &mut ColumnPlan,
    witnesses: &[usize],
    work: &Work,
) -> Result<(Dataset, Tally, Vec<usize>)> {
    let attributes = plan.attributes.clone();
    plan.attributes.extend(witnesses.iter().filter(|column| !attributes.contains(column)));
    let (mut dataset, mut tally) = assemble::assemble(source, plan, work)?;
    let differing =
        tally.conflicts.iter().filter(|conflict| conflict.is_common).map(|conflict| conflict.column);
    let differing = differing.filter(|column| witnesses.contains(column)).collect();
    dataset
        .attributes
        .retain(|attribute| attributes.iter().any(|&column| plan.columns.name(column) == attribute.name));
    tally.conflicts.retain(|conflict| attributes.contains(&conflict.column));
    plan.attributes = attributes;
    Ok((dataset, tally, differing))
}

/// Writes into `read_as` what only all rows could show. It takes back the guessed attributes that proved to
/// differ within transactions, and refuses a given one.
fn settle(tally: &Tally, given: &Options, read_as: &mut Options, plan: &mut ColumnPlan) -> Result<()> {
    (read_as.date_order, read_as.decimal_mark) = (tally.date_order, tally.decimal_mark);
    for conflict in tally.conflicts.iter().filter(|conflict| conflict.is_common) {
        let name = plan.columns.name(conflict.column);
        if !given.attribute_column.is_empty() {
            let detail = format!(
                "{name:?} cannot be an attribute: it differs between the lines of {} transactions, over 1% of all",
                conflict.transactions
            );
            let hint = "If it describes the product, name it with `level_column`. If it tells transactions \
                        apart, add it as a `transaction_column`.";
            return Err(Code::UnreadableData.because(detail).hint(hint));
        }
        read_as.attribute_column.retain(|attribute| attribute != name);
        let is_time = plan.time.contains(&conflict.column);
        read_as.ignore_column.extend((!is_time).then(|| name.to_owned()));
        plan.roles[conflict.column] = if is_time { Role::Time } else { Role::Ignored };
    }
    Ok(())
}
