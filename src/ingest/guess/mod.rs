//! Guessing: from the start of a file, the options that a user could have passed. It goes by the
//! names of columns and the shapes of values, and where those leave no clear winner it asks.

mod body;
mod clues;
mod header;
mod layout;
mod lines;
mod roles;
mod sample;
mod separators;
mod words;

use super::columns::Columns;
use super::format::{Format, Input, Source};
use super::options::{Layout, Options, spell};
use super::plan::Frame;
use super::value;
use crate::budget::Work;
use crate::dataset::normalize;
use crate::error::{Code, Result};
use crate::page::Note;
use body::Body;
use clues::{Clues, ambiguous};
use header::Verdict;
use sample::{LIST, Record, Sample};
use words::Name;

const MISSING: [&str; 5] = ["?", "NaN", "nan", "NULL", "#N/A"];

pub struct Guess {
    pub layout: Layout,
    pub frame: Frame,
    pub notes: Vec<Note>,
}

/// Completes the options that are needed to find the rows.
pub fn dialect(input: &Input, format: Format, options: &mut Options) -> Result<()> {
    if format.has_lines() && options.layout.is_none() && input.is_one_long_line()? {
        return Err(ambiguous("The data is one long line", [vec![("layout", "baskets".to_owned())]])
            .hint("`curl -d` strips line ends; use `--data-binary`. If it is one transaction, add `layout=baskets`."));
    }
    if format == Format::Delimited && options.delimiter.is_none() {
        let delimiter = separators::delimiter(input.head(), options.skip_rows.unwrap_or(0), input.work)?;
        options.delimiter = Some(spell(delimiter));
    }
    Ok(())
}

/// Completes the other options.
pub fn structure(source: &mut dyn Source, options: &mut Options, work: &Work) -> Result<Guess> {
    let (names, mut notes) = (source.names(), Vec::new());
    let is_spaced = options.delimiter.as_deref() == Some("space");
    let mut sample = Sample::take(source, options.skip_rows.unwrap_or(0), is_spaced, work)?;
    let has_lists = sample.records.iter().any(|record| record.filled().any(|cell| cell == LIST));
    let has_given_missing = !options.missing.is_empty();
    if !has_given_missing {
        options.missing = MISSING.map(str::to_owned).to_vec();
    }
    let mut allowed = options.layouts()?;
    let is_fimi =
        is_spaced && allowed.contains(&Layout::Baskets) && sample::are_numbered_baskets(&sample.records);
    if names.is_none() && options.skip_rows.is_none() {
        let titles = if is_fimi { 0 } else { header::titles(&sample.records, &options.missing) };
        let skip = if titles > 0 { sample.records[titles].position } else { 0 };
        if skip > 0 {
            notes.push(Note::new("titles_skipped", format!("Lines skipped as titles or comments: {skip}.")));
            sample = Sample::take(source, skip, is_spaced, work)?;
        }
        options.skip_rows = Some(skip);
    }
    let empty =
        |detail| Code::EmptyDataset.because(detail).hint("Send the file with `curl --data-binary @file`.");
    let (first, rest) = sample.records.split_first().ok_or_else(|| empty("The data has no rows"))?;
    if names.is_none() && options.header.is_none() {
        options.header = Some(!is_fimi && has_header(first, rest, options, &allowed, &mut notes)?);
    }
    let header = (names.is_none() && options.header == Some(true)).then_some(first);
    let records = if header.is_some() { rest } else { &sample.records };
    let first_row = records.first().ok_or_else(|| empty("The data has a header, but no rows"))?.position;

    let repeated_header =
        header.filter(|header| is_never_data(header, records)).map(|header| header.cells.clone());
    let drops_totals = header.is_some() && records.iter().filter(|record| record.is_totals()).count() <= 1;
    let is_data = |record: &&Record| {
        Some(&record.cells) != repeated_header.as_ref() && !(drops_totals && record.is_totals())
    };
    let records: Vec<_> = records.iter().filter(is_data).collect();
    let has_header = names.is_some() || header.is_some();
    let written = match (names, header) {
        (Some(names), _) => names.iter().map(|name| normalize(name).into_owned()).collect(),
        (_, Some(header)) if header::has_row_names(header, &records) => {
            [&[String::new()], &header.cells[..]].concat()
        }
        (_, Some(header)) => header.cells.iter().map(|name| value::without_point(name).to_owned()).collect(),
        (None, None) => Vec::new(),
    };
    let named = written.len();
    let body = Body::new(&records, named, &options.missing);
    let columns = Columns::new(written, body.columns.len())?;
    let mut clues = Clues {
        names: (0..columns.len()).map(|column| Name::new(columns.written(column))).collect(),
        roles: columns.roles(options)?,
        columns: &columns,
        is_whole: sample.is_whole,
        body,
        options,
        notes,
        has_header,
    };
    let implied =
        if is_fimi && clues.options.item_column.is_none() && clues.options.transaction_column.is_empty() {
            Some(Layout::Baskets)
        } else {
            source.layout()
        };
    allowed = implied.filter(|layout| allowed.contains(layout)).map_or(allowed, |layout| vec![layout]);
    roles::drop_index(&mut clues);
    let layout = if let [layout] = allowed[..] { layout } else { layout::layout(&clues, &allowed)? };
    clues.options.layout = Some(layout);
    if !is_fimi || layout != Layout::Baskets {
        roles::assign(&mut clues, layout)?;
    }
    let has_lists = has_lists && layout == Layout::Baskets;
    if has_lists && !has_given_missing {
        clues.options.missing = vec![String::new()];
    }
    let notes = clues.notes;
    // In order lines a total has no id or no item, and `Total` may be a product.
    let drops_totals = drops_totals && layout != Layout::Lines;
    let width = if has_header { named } else { columns.len() };
    Ok(Guess {
        layout,
        frame: Frame { columns, width, first_row, repeated_header, drops_totals, has_lists },
        notes,
    })
}

fn has_header(
    first: &Record,
    rest: &[Record],
    options: &Options,
    allowed: &[Layout],
    notes: &mut Vec<Note>,
) -> Result<bool> {
    let lists = [&options.transaction_column, &options.attribute_column, &options.ignore_column];
    let mut named = lists.into_iter().flatten().chain(&options.item_column).chain(&options.quantity_column);
    if named.any(|name| !value::is_digits(name.strip_prefix("column").unwrap_or(name))) {
        return Ok(true);
    }
    let verdict = header::judge(first, rest, &options.missing);
    let is_header = verdict.is_header(allowed).ok_or_else(|| {
        let readings = [("baskets", "false"), ("baskets", "true"), ("table", "true")];
        let readings = readings
            .map(|(layout, header)| vec![("layout", layout.to_owned()), ("header", header.to_owned())]);
        ambiguous("The first row may be a header: none of its words occurs again", readings)
    })?;
    if !is_header && verdict >= Verdict::Odd {
        let message =
            "The first row was read as a basket, although none of its items occurs again; see `header`.";
        notes.push(Note::new("first_row_kept", message));
    }
    Ok(is_header)
}

/// Whether a row like the header can only be the header again.
fn is_never_data(header: &Record, records: &[Record]) -> bool {
    let shares_a_cell =
        |record: &Record| record.cells.iter().zip(&header.cells).any(|(a, b)| a == b && !a.is_empty());
    header.filled().count() > 1
        && header.filled().any(|name| value::any_number(name).is_none())
        && records.iter().any(|record| record.cells != header.cells)
        && !records.iter().any(|record| record.cells != header.cells && shares_a_cell(record))
}

/// A note on the options that were guessed and not `given`.
pub fn summary(given: &Options, read_as: &Options) -> Option<Note> {
    let (given, read_as) = (serde_json::to_value(given).ok()?, serde_json::to_value(read_as).ok()?);
    let telling = [
        "layout",
        "delimiter",
        "header",
        "transaction_column",
        "item_column",
        "item_separator",
        "quantity_column",
        "attribute_column",
    ];
    let guessed = telling.into_iter().filter(|&name| given[name] != read_as[name]);
    let guessed: Vec<_> = guessed.map(|name| format!("{name}={:.200}", read_as[name].to_string())).collect();
    let message = format!("Guessed {}. A parameter overrides each.", guessed.join(", "));
    (!guessed.is_empty()).then(|| Note::new("guessed", message))
}
