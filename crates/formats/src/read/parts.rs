//! Several files as the parts of one dataset.

use super::notes::AMBIGUOUS_DATES;
use super::{FixedReading, Options, Reading, Report, read};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::{Dataset, Duplicates, Merger, SentPart};
use basketry_engine::page::Note;
use std::borrow::Borrow;
use std::fs::File;

/// Reads a file that other parts will follow, so its dates must settle day against month.
pub fn read_first_part(file: &File, options: &Options, max_bytes: u64, work: &Work) -> Result<Reading> {
    let reading = read(file, options, max_bytes, work)?;
    check_dates(&reading.report, &reading.dataset).map(|()| reading)
}

/// Refuses a part that was left with no time, since windows of time would silently miss it.
pub(super) fn check_dates(report: &Report, dataset: &Dataset) -> Result<()> {
    if dataset.times.is_some() || report.notes.iter().all(|note| note.code != AMBIGUOUS_DATES) {
        return Ok(());
    }
    Err(Code::AmbiguousData
        .because("The dates could have the day or the month first")
        .hint("Add `date_order=dmy` or `date_order=mdy`.")
        .with("readings", ["date_order=dmy", "date_order=mdy"]))
}

/// Reads files as one dataset. Each comes with what messages call it if there are several. The report is on the first,
/// with the notes of all.
pub fn read_parts<F: Borrow<File>>(
    files: impl Iterator<Item = Result<(String, F)>>,
    options: &Options,
    duplicates: Duplicates,
    work: &Work,
) -> Result<Reading> {
    let mut files = files.peekable();
    let (name, file) = files.next().ok_or_else(|| Code::EmptyDataset.because("No file was given"))??;
    if files.peek().is_none() {
        return read(file.borrow(), options, u64::MAX, work);
    }
    let first =
        read_first_part(file.borrow(), options, u64::MAX, work).map_err(|error| error.within(&name))?;
    let report = first.report.clone();
    let mut fixed = FixedReading::new(&first.report, &first.dataset)?;
    let (mut merger, mut notes, mut sent) = (Merger::new(work.account(), work)?, Vec::new(), 0);
    let mut add = |name: &str, Reading { dataset, report }| {
        sent += 1;
        notes.extend(
            report.notes.iter().map(|note| Note::new(&note.code, format!("{name}: {}", note.message))),
        );
        merger.add(&[SentPart { dataset: &dataset, sent, duplicates }]).map(|()| dataset.rows.len())
    };
    let mut transactions = add(&name, first)?;
    for file in files {
        let (name, file) = file?;
        let reading = fixed.read(file.borrow(), options, transactions, u64::MAX, work);
        transactions += add(&name, reading.map_err(|error| error.within(&name))?)?;
    }
    Ok(Reading { dataset: merger.finish()?, report: Report { notes, ..report } })
}
