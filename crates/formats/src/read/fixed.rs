//! What the first part of a dataset fixes, and the reading of a later part by it.
//!
//! Options are handled by their names, so that a new one needs nothing here: it is fixed unless it is listed below,
//! and it names columns if it ends in `_column`.

use super::columns::Columns;
use super::format::{Format, Input};
use super::options::{Layout, Options, READING_PARAMS, Role};
use super::plan::ColumnPlan;
use super::report::{Column, Report};
use super::{Reading, assemble, guess, layout, parts, settle};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::{Dataset, Field, Levels};
use basketry_engine::page::Note;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::File;

/// These describe one file.
const OWN: [&str; 6] = ["decimal_mark", "delimiter", "header", "skip_rows", "encoding", "sheet"];
/// The first part may have had no use for these. The first that does fixes them.
const OPEN_UNTIL_USED: [&str; 2] = ["date_order", "item_separator"];

/// How every part of a dataset is read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FixedReading {
    /// The first part's `read_as`.
    first: Options,
    /// The first part's columns.
    columns: Vec<(String, Role)>,
    /// The columns that it binned by frequency, with their values.
    bins: Vec<(String, Vec<String>)>,
}

impl FixedReading {
    /// What the first part, `dataset`, fixes. The edges of its bins are in the names of its items.
    pub fn new(report: &Report, dataset: &Dataset) -> Result<Self> {
        parts::check_dates(report, dataset).map_err(|error| {
            error.hint("Upload the dataset again with `date_order`, which then holds for every part.")
        })?;
        let edges = report.read_as.bins()?.edges;
        let mut columns =
            Vec::from_iter(report.columns.iter().map(|Column { name, role, .. }| (name.clone(), *role)));
        // A report lists only the first columns of a wide table.
        let last_listed =
            dataset.fields.iter().rposition(|it| columns.iter().any(|(name, _)| *name == it.name));
        let unlisted = dataset.fields.iter().skip(last_listed.map_or(0, |last| last + 1));
        columns.extend(unlisted.map(|field| (field.name.clone(), Role::Field)));

        let mut fixed = Self { first: report.read_as.clone(), columns, bins: Vec::new() };
        let has_edges = |field: &&Field| edges.iter().any(|(name, _)| fixed.column(name) == field.name);
        let bins = dataset.fields.iter().filter(|field| !has_edges(field)).filter_map(|field| {
            let values = field.items.iter().map(|&item| field.value_of(dataset.names.get(item as usize)));
            let numeric =
                values.clone().filter(|value| layout::is_range(value) || value.parse::<f64>().is_ok());
            values
                .clone()
                .any(layout::is_range)
                .then(|| (field.name.clone(), numeric.map(str::to_owned).collect()))
        });
        fixed.bins = bins.collect();
        Ok(fixed)
    }

    /// Reads a part that follows `earlier` transactions. It may be empty. `given` may repeat what is fixed.
    pub fn read(
        &mut self,
        file: &File,
        given: &Options,
        earlier: usize,
        max_bytes: u64,
        work: &Work,
    ) -> Result<Reading> {
        let mut read_as = self.options(given)?;
        let reading = match self.read_rows(file, &mut read_as, earlier, max_bytes, work) {
            Err(error) if error.code() == Code::EmptyDataset => Reading {
                dataset: Dataset::from_rows([[""; 0]; 0], work)?,
                report: Report { read_as, columns: Vec::new(), notes: Vec::new(), preview: Vec::new() },
            },
            reading => reading?,
        };
        parts::check_dates(&reading.report, &reading.dataset)?;
        let (mut first, used) = (fields(&self.first), fields(&reading.report.read_as));
        for name in OPEN_UNTIL_USED.into_iter().filter(|name| !used[name].is_null()) {
            first[name] = used[name].clone();
        }
        self.first = from_fields(first);
        Ok(reading)
    }

    fn read_rows(
        &self,
        file: &File,
        read_as: &mut Options,
        earlier: usize,
        most: u64,
        work: &Work,
    ) -> Result<Reading> {
        let (layout, is_delimiter_given) =
            (self.first.layout.unwrap_or(Layout::Baskets), read_as.delimiter.is_some());
        let input = Input::open(file, read_as, most, work)?;
        let format = Format::of(&input, read_as)?;
        guess::dialect(&input, format, read_as)?;
        // A few baskets of one item each may have nothing but the spaces within names to go by.
        if !is_delimiter_given && read_as.delimiter.as_deref() == Some("space") && layout == Layout::Baskets {
            read_as.delimiter = self.first.delimiter.clone().or(read_as.delimiter.take());
        }
        let is_plain = layout == Layout::Baskets && self.columns.iter().all(|(_, role)| *role == Role::Item);
        let mut source = format.open(input, read_as)?;
        if source.names().is_none() {
            read_as.header.get_or_insert(self.first.header.unwrap_or(!is_plain));
        }
        let names = self.columns.iter().map(|(name, _)| name);
        let (mut frame, mut notes) = guess::frame(&mut *source, layout, names, read_as, work)?;
        frame.columns = self.respelled(&frame.columns)?;
        // Bare baskets are a list in one format, and a row of cells in another.
        if is_plain && frame.has_lists && frame.columns.len() == 1 {
            read_as.item_column = Some(frame.columns.name(0).to_owned());
        } else if is_plain && self.first.header.is_none() && read_as.header == Some(false) {
            read_as.item_column = None;
        }
        notes.extend(self.match_columns(&frame.columns, read_as)?);

        let mut plan = ColumnPlan::new(layout, read_as, frame)?;
        let position = |name: &String| (0..plan.columns.len()).find(|&at| plan.columns.name(at) == name);
        let bins =
            self.bins.iter().filter_map(|(name, bins)| Some((position(name)?, bins.clone()))).collect();
        (plan.fixed_bins, plan.bins, plan.earlier_transactions) = (bins, 0, earlier);
        let (mut dataset, tally) = assemble::assemble(&mut *source, &plan, work)?;
        // Positions start again in each file, so they are no ids.
        dataset.ids.take_if(|_| source.position_column().is_some_and(|column| plan.keys == [column]));
        settle(&tally, &read_as.clone(), read_as, &mut plan)?;
        notes.extend([source.notes(), tally.notes(&plan)].concat());
        let levels = Levels::new(&dataset, None, work)?;
        Ok(Reading { report: Report::new(read_as.clone(), &plan, &dataset, &levels, notes), dataset })
    }

    /// The fixed options, with columns by name, and with those of `given` that describe its own file.
    fn options(&self, given: &Options) -> Result<Options> {
        let (mut all, own, unset) = (fields(&self.first), fields(given), fields(&Options::default()));
        for param in READING_PARAMS {
            let name = param.name;
            if OWN.contains(&name) || OPEN_UNTIL_USED.contains(&name) && all[name].is_null() {
                all[name] = own[name].clone();
                continue;
            }
            let (fixed, mut asked) = (self.by_name(name, &all[name]), self.by_name(name, &own[name]));
            all[name] = fixed.clone();
            if let (Some(asked), Some(all), "ignore_column") =
                (asked.as_array_mut(), all[name].as_array_mut(), name)
            {
                // A column that the first part lacks may be left out.
                all.extend(
                    asked.extract_if(.., |column| self.role(column.as_str().unwrap_or_default()).is_none()),
                );
            }
            let agrees = match (&asked, &fixed) {
                // Guesses add to these lists, so the first part's own parameters are a subset.
                (Value::Array(asked), Value::Array(fixed)) if name != "transaction_column" => {
                    asked.iter().all(|value| fixed.contains(value))
                }
                _ => own[name] == unset[name] || asked == fixed || asked == false && fixed.is_null(),
            };
            if !agrees {
                let error =
                    param.invalid(format!("is {}, but the first part fixed it as {fixed}", own[name]));
                return Err(error.hint("Leave it out, or replace the whole dataset to read it another way."));
            }
        }
        Ok(Options { charset: given.charset.clone(), ..from_fields(all) })
    }

    /// The `value` of the option `name`, with each column spelled as the first part's header has it.
    fn by_name(&self, name: &str, value: &Value) -> Value {
        let prefixed = |split: Option<(&str, &str)>, mark: char| {
            split.map_or(value.clone(), |(column, rest)| {
                format!("{}{mark}{rest}", self.column(column.trim())).into()
            })
        };
        match value {
            Value::Array(values) => values.iter().map(|value| self.by_name(name, value)).collect(),
            Value::String(text) if name.ends_with("_column") => self.column(text).into(),
            Value::String(text) if name == "drop" => prefixed(text.split_once('='), '='),
            Value::String(text) if name == "bins" => prefixed(text.rsplit_once(':'), ':'),
            _ => value.clone(),
        }
    }

    /// The first part's column that a parameter means by `text`, or else `text`.
    fn column<'a>(&'a self, text: &'a str) -> &'a str {
        let names = || self.columns.iter().map(|(name, _)| name.as_str());
        let (folded, unnamed) = (text.to_lowercase(), format!("column{text}"));
        // Baskets with no header list only some columns, so there a position is no index.
        let by_position = || names().nth(text.parse::<usize>().ok()?.checked_sub(1)?);
        let found =
            names().find(|name| *name == text).or_else(|| names().find(|name| name.to_lowercase() == folded));
        found.or_else(|| names().find(|name| *name == unnamed)).or_else(by_position).unwrap_or(text)
    }

    fn role(&self, column: &str) -> Option<Role> {
        self.columns.iter().find(|(name, _)| name == column).map(|(_, role)| *role)
    }

    /// `columns`, in the letter case of the first part. The names of one-hot items stay as they are written.
    fn respelled(&self, columns: &Columns) -> Result<Columns> {
        let is_named =
            |(_, role): &&(String, Role)| self.first.layout != Some(Layout::Onehot) || *role != Role::Item;
        let mut written = Vec::from_iter((0..columns.len()).map(|at| columns.written(at).to_owned()));
        for (name, _) in self.columns.iter().filter(is_named).filter(|(name, _)| !columns.has(name)) {
            let is_alike =
                |own: &&mut String| own.to_lowercase() == name.to_lowercase() && self.role(own).is_none();
            written.iter_mut().filter(is_alike).take(1).for_each(|own| own.clone_from(name));
        }
        Columns::new(written, columns.len())
    }

    /// Refuses `columns` that lack one with a role, and makes `read_as` pass over those that are gone or new.
    fn match_columns(&self, columns: &Columns, read_as: &mut Options) -> Result<Option<Note>> {
        let is_table = read_as.layout == Some(Layout::Table);
        read_as.ignore_column.retain(|name| columns.has(name));
        read_as.keep_column.retain(|name| is_table || columns.has(name));
        let is_needed = |(name, role): &&(String, Role)| match role {
            Role::Ignored => read_as.drop.iter().any(|drop| drop.starts_with(&format!("{name}="))),
            Role::Item => is_table || read_as.item_column.as_ref() == Some(name),
            _ => true,
        };
        if let Some((name, _)) = self.columns.iter().filter(is_needed).find(|(name, _)| !columns.has(name)) {
            let error =
                Code::UnreadableData.because(format!("The column {name:?} of the first part is missing"));
            let present = columns.list(&Vec::from_iter(0..columns.len()));
            return Err(error
                .hint(format!("The columns are {present}. Check `delimiter`, `header` and `skip_rows`.")));
        }
        let known: foldhash::HashSet<_> =
            self.columns.iter().map(|(name, _)| name).chain(&read_as.ignore_column).collect();
        let new = (0..columns.len()).filter(|&at| is_table && !known.contains(&columns.name(at).to_owned()));
        let new = Vec::from_iter(new);
        read_as.ignore_column.extend(new.iter().map(|&at| columns.name(at).to_owned()));
        let message = format!("Columns left out because the first part lacks them: {}.", columns.list(&new));
        Ok((!new.is_empty()).then(|| Note::new("new_columns", message)))
    }
}

fn fields(options: &Options) -> Value {
    serde_json::to_value(options).expect("options are JSON")
}

fn from_fields(fields: Value) -> Options {
    serde_json::from_value(fields).expect("the fields came from options")
}
