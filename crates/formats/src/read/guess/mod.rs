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
use super::report::Role;
use super::value;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::normalize;
use basketry_engine::page::Note;
use body::Body;
use clues::{Clues, ambiguous};
use header::Verdict;
use sample::{Record, Sample};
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
    let has_given_missing = !options.missing.is_empty();
    if !has_given_missing {
        options.missing = MISSING.map(str::to_owned).to_vec();
    }
    let sample = sample_after_titles(source, options, &mut notes, work)?;
    let allowed = options.layouts()?;
    let names_columns = options.item_column.is_some() || !options.transaction_column.is_empty();
    let is_fimi = sample.is_fimi() && allowed.contains(&Layout::Baskets) && !names_columns;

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
    let has_totals = header.is_some() && records.iter().filter(|record| record.is_totals()).count() <= 1;
    let is_data = |record: &&Record| {
        Some(&record.cells) != repeated_header.as_ref() && !(has_totals && record.is_totals())
    };
    let records: Vec<_> = records.iter().filter(is_data).collect();

    let names = names.map(|names| names.iter().map(|name| normalize(name).into_owned()).collect());
    let names: Option<Vec<_>> = names.or_else(|| header.map(|header| header::names(header, &records)));
    let named = names.as_ref().map(Vec::len);
    let body = Body::new(&records, named.unwrap_or(0), &options.missing);
    let columns = Columns::new(names.unwrap_or_default(), body.columns.len())?;
    let mut clues = Clues {
        names: (0..columns.len()).map(|column| Name::new(columns.written(column))).collect(),
        roles: columns.roles(options)?,
        columns: &columns,
        has_header: named.is_some(),
        is_whole: sample.is_whole,
        body,
        options,
        notes,
    };
    let layout =
        if is_fimi { Layout::Baskets } else { layout_and_roles(&mut clues, source.layout(), &allowed)? };
    let has_lists = layout == Layout::Baskets
        && clues.with_role(Role::Item).iter().any(|&at| clues.profile(at).has_lists());
    let notes = clues.notes;
    options.layout = Some(layout);
    if has_lists && !has_given_missing {
        options.missing = vec![String::new()];
    }
    // In order lines a total has no id or no item, and `Total` may be a product.
    let drops_totals = has_totals && layout != Layout::Lines;
    let width = named.unwrap_or(columns.len());
    Ok(Guess {
        layout,
        frame: Frame { columns, width, first_row, repeated_header, drops_totals, has_lists, point: '.' },
        notes,
    })
}

fn sample_after_titles(
    source: &mut dyn Source,
    options: &mut Options,
    notes: &mut Vec<Note>,
    work: &Work,
) -> Result<Sample> {
    let sample = Sample::take(source, options, work)?;
    if source.names().is_some() || options.skip_rows.is_some() {
        return Ok(sample);
    }
    let titles = if sample.is_fimi() { 0 } else { header::titles(&sample.records, &options.missing) };
    let skip = if titles > 0 { sample.records[titles].position } else { 0 };
    options.skip_rows = Some(skip);
    if skip == 0 {
        return Ok(sample);
    }
    notes.push(Note::new("titles_skipped", format!("Lines skipped as titles or comments: {skip}.")));
    Sample::take(source, options, work)
}

fn layout_and_roles(clues: &mut Clues, implied: Option<Layout>, allowed: &[Layout]) -> Result<Layout> {
    roles::drop_index(clues);
    let layout = match (allowed, implied) {
        (&[only], _) => only,
        (_, Some(implied)) if allowed.contains(&implied) => implied,
        _ => layout::layout(clues, allowed)?,
    };
    clues.options.layout = Some(layout);
    // Sent back, these options are guessed upon again, so they must leave nothing more to guess.
    for _ in 0..4 {
        let before = clues.options.clone();
        roles::assign(clues, layout)?;
        roles::drop_index(clues);
        if *clues.options == before {
            break;
        }
    }
    Ok(layout)
}

fn has_header(
    first: &Record,
    rest: &[Record],
    options: &Options,
    allowed: &[Layout],
    notes: &mut Vec<Note>,
) -> Result<bool> {
    let lists = [
        &options.transaction_column,
        &options.attribute_column,
        &options.ignore_column,
        &options.keep_column,
        &options.split_column,
    ];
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
