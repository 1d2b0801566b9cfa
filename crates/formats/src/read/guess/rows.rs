//! Which of a file's rows are data, and what its columns are called.

use super::candidate::ambiguous;
use super::header::{self, HEADER};
use super::sample::{Reach, Record, Sample};
use crate::read::columns::Columns;
use crate::read::format::Source;
use crate::read::options::{Layout, Options};
use crate::read::plan::Frame;
use crate::read::value;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::normalize;
use basketry_engine::page::Note;
use foldhash::HashSet;

pub struct Framing {
    /// How many lines or rows come before the data.
    pub first_row: usize,
    /// The layout that the format implies.
    pub layout: Option<Layout>,
    names: Option<Vec<String>>,
    /// The header, if a row that equals it can only be the header again.
    repeated_header: Option<Record>,
    has_totals: bool,
    has_utilities: bool,
}

impl Framing {
    /// Settles `skip_rows` and `header`, and takes the first rows after them.
    pub fn find(
        source: &mut dyn Source,
        options: &mut Options,
        notes: &mut Vec<Note>,
        work: &Work,
    ) -> Result<(Self, Sample)> {
        let mut names =
            source.names().map(|names| names.iter().map(|name| normalize(name).into_owned()).collect());
        let mut sample = Sample::take(source, options.skip_rows.unwrap_or(0), Reach::Head, options, work)?;
        if names.is_none() && options.skip_rows.is_none() {
            let titles = if sample.is_fimi() { 0 } else { header::titles(&sample.records, &options.missing) };
            let skip =
                *options.skip_rows.insert(if titles > 0 { sample.records[titles].position } else { 0 });
            if skip > 0 {
                notes.push(Note::new(
                    "titles_skipped",
                    format!("Lines skipped as titles or comments: {skip}."),
                ));
                sample = Sample::take(source, skip, Reach::Head, options, work)?;
            }
        }
        let names_columns = options.item_column.is_some() || !options.transaction_column.is_empty();
        let is_fimi = sample.is_fimi() && options.layouts()?.contains(&Layout::Baskets) && !names_columns;
        let empty = |detail| {
            Code::EmptyDataset.because(detail).hint("Send the file with `curl --data-binary @file`.")
        };
        let (first, rest) = sample.records.split_first().ok_or_else(|| empty("The data has no rows"))?;
        if names.is_none() && options.header.is_none() {
            options.header = Some(!is_fimi && has_header(first, rest, options, notes)?);
        }
        let header = (names.is_none() && options.header == Some(true)).then(|| sample.records.remove(0));
        let first_row =
            sample.records.first().ok_or_else(|| empty("The data has a header, but no rows"))?.position;
        let has_totals =
            header.is_some() && sample.records.iter().filter(|record| record.is_totals()).count() <= 1;
        if let Some(header) = &header {
            let is_data = |record: &&Record| !record.is_copy_of(header) && !record.is_totals();
            names = Some(header::names(header, &Vec::from_iter(sample.records.iter().filter(is_data))));
        }
        let repeated_header = header.filter(|header| header::is_never_data(header, &sample.records));
        let layout = if is_fimi { Some(Layout::Baskets) } else { source.layout() };
        Ok((
            Self {
                first_row,
                layout,
                names,
                repeated_header,
                has_totals,
                has_utilities: source.has_utilities(),
            },
            sample,
        ))
    }

    /// The columns, and the sample's rows of data.
    pub fn data<'a>(&self, sample: &'a Sample) -> Result<(Columns, Vec<&'a Record>)> {
        let is_data = |record: &&Record| {
            !(self.repeated_header.as_ref().is_some_and(|header| record.is_copy_of(header))
                || self.has_totals && record.is_totals())
        };
        let records: Vec<_> = sample.records.iter().filter(is_data).collect();
        let width = records.iter().map(|record| record.width()).max().unwrap_or(0);
        Ok((Columns::new(self.names.clone().unwrap_or_default(), width)?, records))
    }

    pub fn frame(self, columns: Columns, layout: Layout, has_lists: bool, point: char) -> Frame {
        Frame {
            width: self.names.map_or(columns.len(), |names| names.len()),
            first_row: self.first_row,
            repeated_header: self
                .repeated_header
                .map(|header| header.padded().into_iter().map(str::to_owned).collect()),
            // In order lines a total has no id or no item, and `Total` may be a product.
            drops_totals: self.has_totals && layout != Layout::Lines,
            columns,
            has_lists,
            has_utilities: self.has_utilities,
            point,
        }
    }
}

fn has_header(first: &Record, rest: &[Record], options: &Options, notes: &mut Vec<Note>) -> Result<bool> {
    let named = options.named_columns();
    let mut named = named.chain(options.drop.iter().filter_map(|drop| drop.split('=').next()));
    if named.any(|name| !value::is_digits(name.strip_prefix("column").unwrap_or(name))) {
        return Ok(true);
    }
    let (score, layouts) = (header::score(first, rest, &options.missing), options.layouts()?);
    // Every layout but baskets nearly always has a header.
    let is_header = match layouts[..] {
        [Layout::Baskets] => score > HEADER,
        _ if !layouts.contains(&Layout::Baskets) => score >= 0,
        _ if score == HEADER - 1 => {
            let readings = [
                ("layout=baskets&header=false", "the cells of one row, the first row too"),
                ("layout=baskets&header=true", "the cells of one row after the first"),
                (
                    "layout=table&header=true",
                    "one row after the first, with an item `column=value` for each cell",
                ),
            ];
            return Err(ambiguous("The first row may be a header: none of its words occurs again", readings));
        }
        _ => score >= HEADER,
    };
    if !is_header && score > 0 {
        let message =
            "The first row was read as a basket, although none of its items occurs again; see `header`.";
        notes.push(Note::new("first_row_kept", message));
    }
    Ok(is_header)
}

/// Which of the words that R and Python write for no value only pad these rows: they end rows in several
/// columns and come before nothing, or they fill the gaps in a column of numbers or marks.
pub fn padding(records: &[&Record]) -> Vec<String> {
    let pads = |word: &&str| {
        let cells = || records.iter().flat_map(|record| record.cells());
        let columns: HashSet<_> =
            cells().filter(|(_, cell)| cell == word).map(|(column, _)| column).collect();
        if columns.is_empty() {
            return false;
        }
        let trails =
            |record: &&Record| record.filled().skip_while(|cell| cell != word).all(|cell| cell == *word);
        let is_text = |&(column, cell): &(usize, &str)| {
            columns.contains(&column) && cell != *word && value::is_present(cell).is_none()
        };
        let with_text: HashSet<_> = cells().filter(is_text).map(|(column, _)| column).collect();
        records.iter().all(trails) && (columns.len() > 1 || *word == "NA") || with_text.len() < columns.len()
    };
    ["NA", "None", "<NA>", "N/A", "null"].into_iter().filter(pads).map(str::to_owned).collect()
}
