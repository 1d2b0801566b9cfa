//! What is known of the columns while their roles are guessed.

use super::body::{Body, Profile};
use super::words::Name;
use crate::read::columns::Columns;
use crate::read::options::{Layout, Options};
use crate::read::report::Role;
use basketry_base::error::{Code, Error};
use basketry_engine::page::Note;

pub struct Clues<'a> {
    pub columns: &'a Columns,
    pub names: Vec<Name>,
    pub body: Body<'a>,
    /// The roles that are settled, by the user or by an earlier guess.
    pub roles: Vec<Option<Role>>,
    pub options: &'a mut Options,
    pub notes: Vec<Note>,
    pub has_header: bool,
    /// Whether the sample is all of the data.
    pub is_whole: bool,
}

impl<'a> Clues<'a> {
    pub fn profile(&self, column: usize) -> &Profile<'a> {
        &self.body.columns[column]
    }

    pub fn is_spaced(&self) -> bool {
        self.options.delimiter.as_deref() == Some("space")
    }

    /// The columns that hold something and have no role yet.
    pub fn free(&self) -> Vec<usize> {
        self.body.live().into_iter().filter(|&column| self.roles[column].is_none()).collect()
    }

    pub fn free_where(&self, test: impl Fn(&Name, &Profile) -> bool) -> Vec<usize> {
        self.free().into_iter().filter(|&column| test(&self.names[column], self.profile(column))).collect()
    }

    /// The free columns that share the highest rank, unless that is 0.
    pub fn best(&self, rank: impl Fn(&Name, &Profile) -> u8) -> Vec<usize> {
        let ranks = self.free().into_iter().map(|column| rank(&self.names[column], self.profile(column)));
        let top = ranks.max().unwrap_or(0);
        self.free_where(|name, profile| top > 0 && rank(name, profile) == top)
    }

    pub fn with_role(&self, role: Role) -> Vec<usize> {
        (0..self.roles.len()).filter(|&column| self.roles[column] == Some(role)).collect()
    }

    /// Gives a column its role, as a user would have.
    pub fn assign(&mut self, column: usize, role: Role) {
        let name = self.columns.name(column).to_owned();
        self.roles[column] = Some(role);
        match role {
            Role::Transaction => self.options.transaction_column.push(name),
            Role::Item | Role::Field => self.options.item_column = Some(name),
            Role::Quantity => self.options.quantity_column = Some(name),
            Role::Repeat => self.options.repeat_column = Some(name),
            Role::Attribute => self.options.attribute_column.push(name),
            Role::Ignored => self.options.ignore_column.push(name),
        }
    }

    /// Leaves out `columns`, with a note that reads "Left out {why}: …".
    pub fn ignore(&mut self, columns: &[usize], why: &str) {
        columns.iter().for_each(|&column| self.assign(column, Role::Ignored));
        if !columns.is_empty() {
            self.notes.push(Note::new(
                "columns_ignored",
                format!("Left out {why}: {}.", self.columns.list(columns)),
            ));
        }
    }
}

/// One way to read the data, as parameters.
pub type Parameters = Vec<(&'static str, String)>;

/// The error for data that has several readings, each ready to paste.
pub fn ambiguous(detail: &str, readings: impl IntoIterator<Item = Parameters>) -> Error {
    let query =
        |reading: Parameters| form_urlencoded::Serializer::new(String::new()).extend_pairs(reading).finish();
    let readings: Vec<_> = readings.into_iter().take(8).map(query).collect();
    let hint = format!("Add one of these: `{}`.", readings.join("`, or `"));
    Code::AmbiguousData.because(detail).hint(hint).with("readings", readings)
}

/// The error for rows that may be of either layout.
pub fn either(detail: &str, layouts: [Layout; 2]) -> Error {
    ambiguous(detail, layouts.map(|layout| vec![("layout", layout.name().to_owned())]))
}
