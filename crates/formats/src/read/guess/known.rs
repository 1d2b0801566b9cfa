//! Finds the rows of a file whose layout and roles are known.

use super::kind::CellKind;
use super::profile::Profile;
use super::rows::Framing;
use super::sample::{Reach, Record, Sample};
use super::{MISSING, decimal_mark};
use crate::read::format::Source;
use crate::read::options::{Layout, Options};
use crate::read::plan::Frame;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::page::Note;
use foldhash::HashSet;

/// Settles `skip_rows` and `missing`, and guesses nothing else. The header is the first row with the most `names`.
pub fn frame<'a>(
    source: &mut dyn Source,
    layout: Layout,
    names: impl Iterator<Item = &'a String>,
    options: &mut Options,
    work: &Work,
) -> Result<(Frame, Vec<Note>)> {
    if options.missing.is_empty() {
        options.missing = MISSING.map(str::to_owned).to_vec();
    }
    let names: HashSet<_> = names.map(|name| name.to_lowercase()).collect();
    if source.names().is_none() && options.header == Some(true) && options.skip_rows.is_none() {
        let sample = Sample::take(source, 0, Reach::Head, options, work)?;
        let known =
            |record: &&Record| record.filled().filter(|cell| names.contains(&cell.to_lowercase())).count();
        let header = sample.records.iter().take(Sample::PLACED).rev().max_by_key(known);
        options.skip_rows = header.filter(|header| known(header) > 0).map(|header| header.position);
    }
    let mut notes = Vec::new();
    let (rows, sample) = Framing::find(source, options, &mut notes, work)?;
    let (columns, records) = rows.data(&sample)?;
    let profiles = Profile::all(&records, columns.len(), &options.missing);
    let has_lists =
        layout == Layout::Baskets && profiles.iter().any(|profile| profile.kind == CellKind::List);
    Ok((rows.frame(columns, layout, has_lists, decimal_mark(&profiles)), notes))
}
