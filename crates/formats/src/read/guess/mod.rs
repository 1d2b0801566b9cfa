//! Guessing: from a sample of a file, the options that a user could have passed.
//!
//! [`separators`] and [`header`] find the rows. Each layout then lists its candidate readings, and
//! scores them from named evidence in the values, to which the [`words`] of the header can only add.
//! The best reading is taken if it is well ahead, and otherwise the user is asked.

mod baskets;
mod candidate;
mod clues;
mod details;
mod grouping;
mod header;
mod keys;
mod kind;
mod known;
mod lines;
mod moments;
mod onehot;
mod products;
mod profile;
mod rows;
mod sample;
mod separators;
mod sides;
mod table;
mod words;
mod worth;

pub use known::frame;
pub use onehot::check_marks;

use super::columns::Columns;
use super::format::{Format, Input, Source};
use super::options::{Bins, Layout, Options, spell};
use super::plan::Frame;
use super::value;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::page::Note;
use candidate::{Candidate, ambiguous, doubt, question};
use clues::{Clues, MANY_ROWS, SEVERAL};
use grouping::Grouping;
use kind::CellKind;
use profile::{FEW, Profile};
use rows::Framing;
use sample::{LIST, Reach, Record, Sample};

const MISSING: [&str; 5] = ["?", "NaN", "nan", "NULL", "#N/A"];

pub struct Guess {
    pub reading: Candidate,
    pub frame: Frame,
    pub notes: Vec<Note>,
}

/// Completes the options that are needed to find the rows.
pub fn dialect(input: &Input, format: Format, options: &mut Options) -> Result<()> {
    if format.has_lines() && options.layout.is_none() && input.is_one_long_line()? {
        return Err(ambiguous("The data is one long line", [("layout=baskets", "that line")])
            .hint("`curl -d` strips line ends; use `--data-binary`. If it is one transaction, add `layout=baskets`."));
    }
    if format == Format::Delimited && options.delimiter.is_none() {
        let delimiter = separators::delimiter(input.head(), options.skip_rows.unwrap_or(0), input.work)?;
        options.delimiter = Some(spell(delimiter));
    }
    Ok(())
}

/// Completes the other `options`, which are those `given` and what the format has settled.
pub fn structure(
    source: &mut dyn Source,
    given: &Options,
    options: &mut Options,
    work: &Work,
) -> Result<Guess> {
    if given.missing.is_empty() {
        options.missing = MISSING.map(str::to_owned).to_vec();
    }
    let mut notes = Vec::new();
    let (rows, mut sample) = Framing::find(source, options, &mut notes, work)?;
    let mut layouts = options.layouts()?;
    if let Some(implied) = rows.layout.filter(|implied| layouts.contains(implied)) {
        layouts = vec![implied];
    }
    let mut reach = Reach::Head;
    loop {
        let (columns, records) = rows.data(&sample)?;
        let padding = if given.missing.is_empty() && layouts != [Layout::Table] {
            rows::padding(&records)
        } else {
            Vec::new()
        };
        let missing = [&options.missing[..], &padding].concat();
        let profiles = Profile::all(&records, columns.len(), &missing);
        let settled = options.clone();
        let clues = Clues::new(&columns, &profiles, &settled, sample.is_whole)?;
        let ranked = rank(&clues, &layouts)?;
        work.check()?;
        // A table that leaves no doubt is nearly always one, so a glance is enough to confirm it.
        let is_plain_table = ranked[0].layout == Layout::Table && doubt(&ranked).is_none();
        let looks_further = match reach {
            Reach::Head => needs_wider_look(&clues, &ranked),
            Reach::Glance => !is_plain_table,
            Reach::Spread => false,
        };
        if looks_further && !sample.is_whole {
            reach = if is_plain_table { Reach::Glance } else { Reach::Spread };
            sample = Sample::take(source, rows.first_row, reach, options, work)?;
            continue;
        }
        if let Some(doubt) = doubt(&ranked) {
            return Err(question(doubt, &ranked, &columns, given, options));
        }
        let reading = ranked[0].clone();
        if reading.layout == Layout::Table && !padding.is_empty() {
            // In a table `NA` and `None` are values like any other.
            layouts = vec![Layout::Table];
            continue;
        }
        if source.layout() == Some(Layout::Baskets) && columns.len() == 1 && given.layout.is_none() {
            check_lists_are_baskets(&records, &reading, given)?;
        }
        options.missing = missing;
        complete(&clues, &reading, options, &mut notes)?;
        options.fold_case.get_or_insert(false);
        let has_lists = reading.layout == Layout::Baskets
            && reading.item.is_some_and(|at| profiles[at].kind == CellKind::List);
        if has_lists && given.missing.is_empty() {
            options.missing = vec![String::new()];
        }
        let point = decimal_mark(&profiles);
        return Ok(Guess { frame: rows.frame(columns, reading.layout, has_lists, point), reading, notes });
    }
}

/// The candidate readings in any of the `layouts`, the best first.
fn rank(clues: &Clues, layouts: &[Layout]) -> Result<Vec<Candidate>> {
    let mut all = Vec::new();
    for layout in layouts {
        all.extend(match layout {
            Layout::Baskets => baskets::candidates(clues)?,
            Layout::Lines => lines::candidates(clues),
            Layout::Onehot => onehot::candidates(clues),
            Layout::Table => table::candidates(clues)?,
        });
    }
    all.sort_by_key(|candidate| -candidate.score);
    let Some(best) = all.first().map(|best| best.score) else {
        let error = Code::UnreadableData.because("Order lines need a column of ids and another of items");
        return Err(
            error.hint("Name them with `transaction_column` and `item_column`, or check `delimiter`.")
        );
    };
    // Nothing speaks for a reading with no points, and it is not worth offering.
    all.retain(|candidate| {
        candidate.score > 0 || candidate.score == best || candidate.layout == Layout::Lines
    });
    Ok(all)
}

/// Whether the head of a file may mislead. In a shuffled file it shows few lines of one order, and in a
/// sorted one it may show a single product or a single day.
fn needs_wider_look(clues: &Clues, ranked: &[Candidate]) -> bool {
    let best = &ranked[0];
    let is_sorted = |profile: &Profile| {
        profile.fill() == 1.0
            && profile.distinct() * SEVERAL <= clues.rows
            && Grouping::by(profile).is_in_runs()
    };
    let may_be_ids = |profile: &Profile| {
        profile.is_coded()
            && profile.variety() > FEW
            && profile.distinct() >= MANY_ROWS
            && !profile.counts_rows()
    };
    let is_named = best.key.first().is_some_and(|&at| clues.names[at].is_order())
        && best.item.is_some_and(|at| clues.names[at].as_item() > 1);
    let is_open =
        clues.given.transaction_column.is_empty() && clues.given.layout.is_none_or(|it| it == Layout::Lines);
    match best.layout {
        _ if !is_open || best.fills_down => false,
        Layout::Lines | Layout::Table if doubt(ranked).is_some() => true,
        Layout::Lines => {
            !is_named
                && (is_sorted(&clues.profiles[best.key[0]])
                    || !Grouping::by(&clues.profiles[best.key[0]]).is_in_runs()
                        && clues.profiles.iter().any(is_sorted))
        }
        Layout::Table => clues.profiles.iter().any(may_be_ids) && clues.profiles.iter().any(is_sorted),
        _ => false,
    }
}

/// Writes the reading into the options. Sent back, they are guessed upon again, so this goes on until
/// they leave nothing more to guess.
fn complete(clues: &Clues, reading: &Candidate, options: &mut Options, notes: &mut Vec<Note>) -> Result<()> {
    reading.complete(options, clues.columns);
    sides::settle(clues, reading, options, notes);
    if reading.layout == Layout::Table && options.bins.iter().all(|bins| bins.contains(':')) {
        options.bins.insert(0, Bins::DEFAULT_COUNT.to_string());
    }
    if options == clues.given || options.item_column.is_some() && reading.layout == Layout::Lines {
        return Ok(());
    }
    let settled = options.clone();
    let clues = Clues::new(clues.columns, clues.profiles, &settled, clues.is_whole)?;
    complete(&clues, &rank(&clues, &[reading.layout])?[0], options, notes)
}

/// Asks whether bare lists of one length, such as `[101, "jam", 2]`, are order lines.
fn check_lists_are_baskets(records: &[&Record], as_lists: &Candidate, given: &Options) -> Result<()> {
    let cells = |record: &&Record| {
        Record::new(record.filled().flat_map(|list| list.split_terminator(LIST).skip(1)).enumerate())
    };
    let lengths =
        || records.iter().map(|record| record.filled().map(|list| list.matches(LIST).count()).sum::<usize>());
    if records.len() < SEVERAL || lengths().min() != lengths().max() {
        return Ok(());
    }
    let rows: Vec<_> = records.iter().map(cells).collect();
    let profiles = Profile::all(&Vec::from_iter(&rows), 1, &given.missing);
    let (columns, bare) = (Columns::new(Vec::new(), profiles.len())?, Options::default());
    let mut ranked = rank(&Clues::new(&columns, &profiles, &bare, true)?, &[Layout::Baskets, Layout::Lines])?;
    if ranked[0].layout != Layout::Lines {
        return Ok(());
    }
    ranked.truncate(1);
    ranked.push(Candidate::new(as_lists.layout, 0));
    Err(question(
        "Every list has the same length, as the rows of a table do",
        &ranked,
        &columns,
        given,
        &Options { header: Some(false), ..bare },
    ))
}

/// The decimal mark of the file: a comma if some column of numbers needs one, as `0,5` does.
fn decimal_mark(profiles: &[Profile]) -> char {
    let needs_comma = |(text, _): &(&str, usize)| {
        text.contains(',') && value::number(text, '.').is_none() && value::number(text, ',').is_some()
    };
    let mut numbers = profiles.iter().filter(|profile| profile.kind.is_number());
    if numbers.any(|profile| profile.values.iter().any(needs_comma)) { ',' } else { '.' }
}

/// The question for a file in which the guessed id proved to come back with other values in `columns`.
pub fn restarts(
    reading: &Candidate,
    differing: &[usize],
    columns: &Columns,
    given: &Options,
    found: &Options,
) -> Error {
    let with = |more: &[usize]| Candidate { key: [&reading.key, more].concat(), ..reading.clone() };
    let singles = differing.chunks(1).filter(|_| differing.len() > 1);
    let candidates: Vec<_> = [differing, &[]].into_iter().chain(singles).map(with).collect();
    question(keys::RESTARTS, &candidates, columns, given, found)
}

/// A note on the options that were guessed and not `given`.
pub fn summary(given: &Options, read_as: &Options) -> Option<Note> {
    const UNTOLD: [&str; 6] = ["skip_rows", "encoding", "sheet", "ignore_column", "missing", "bins"];
    let guessed = read_as.beyond(given).into_iter().filter(|(name, _)| !UNTOLD.contains(name));
    let guessed: Vec<_> = guessed
        .take(MANY_ROWS)
        .map(|(name, value)| match &*value {
            "true" | "false" => format!("{name}={value}"),
            _ => format!("{name}={:.200}", format!("{value:?}")),
        })
        .collect();
    let message = format!("Guessed {}. A parameter overrides each.", guessed.join(", "));
    (!guessed.is_empty()).then(|| Note::new("guessed", message))
}
