//! The names of the columns, and the roles that the options give them.

use super::limits;
use super::options::{DROP, Options, Role};
use super::value::without_point;
use basketry_base::error::{Code, Result, near};
use basketry_engine::params::Param;
use foldhash::HashMap;

pub struct Columns {
    /// As the header has them; empty where it has none.
    written: Vec<String>,
    /// No two alike, and none empty.
    names: Vec<String>,
    by_name: HashMap<String, usize>,
}

impl Columns {
    pub fn new(mut written: Vec<String>, width: usize) -> Result<Self> {
        if let Some(column) = written.iter().position(|name| name.len() > limits::NAME_BYTES) {
            let detail =
                format!("The name of column {} has more than {} bytes", column + 1, limits::NAME_BYTES);
            return Err(Code::UnreadableData.because(detail).hint("Check `delimiter` and `header`."));
        }
        written.resize(width.max(written.len()), String::new());
        let (mut names, mut by_name) = (Vec::new(), HashMap::default());
        for (column, written) in written.iter().enumerate() {
            let mut name = if written.is_empty() { format!("column{}", column + 1) } else { written.clone() };
            while by_name.contains_key(&name) {
                name = format!("{name} ({})", column + 1);
            }
            by_name.insert(name.clone(), column);
            names.push(name);
        }
        Ok(Self { written, names, by_name })
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, column: usize) -> &str {
        &self.names[column]
    }

    /// Whether a column has exactly this name.
    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn written(&self, column: usize) -> &str {
        &self.written[column]
    }

    /// The name that the header gives a column, even if another has it too.
    pub fn label(&self, column: usize) -> &str {
        if self.written[column].is_empty() { &self.names[column] } else { &self.written[column] }
    }

    /// Some columns' names, for a message.
    pub fn list(&self, columns: &[usize]) -> String {
        const MOST: usize = 20;
        let names: Vec<_> =
            columns.iter().take(MOST).map(|&column| format!("{:.80?}", self.names[column])).collect();
        names.join(", ")
            + &if columns.len() > MOST {
                format!(" and {} more", columns.len() - MOST)
            } else {
                String::new()
            }
    }

    /// The column with this name, in any letter case, or else at this position from 1.
    pub fn find(&self, name: &str, param: &Param) -> Result<usize> {
        let folded = name.to_lowercase();
        let in_any_case = || self.names.iter().position(|known| known.to_lowercase() == folded);
        let by_position = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < self.len());
        self.by_name.get(name).copied().or_else(in_any_case).or_else(by_position).ok_or_else(|| {
            let hint = match near(name, self.names.iter().map(String::as_str), 1).first() {
                Some(nearest) => format!("Did you mean {nearest:?}?"),
                None => format!("The columns are {}.", self.list(&Vec::from_iter(0..self.len()))),
            };
            param.invalid(format!("names {name:?}, which is not a column")).hint(hint)
        })
    }

    /// The columns with these names, each once.
    pub fn find_all(&self, names: &[String], param: &Param) -> Result<Vec<usize>> {
        let mut seen = vec![false; self.len()];
        let mut found = names.iter().map(|name| self.find(name, param)).collect::<Result<Vec<_>>>()?;
        found.retain(|&column| !std::mem::replace(&mut seen[column], true));
        Ok(found)
    }

    /// The column and the value of each `drop`. Either may hold an `=` of its own.
    pub fn drops(&self, options: &Options) -> Result<Vec<(usize, String)>> {
        let resolve = |text: &String| {
            let splits = text.match_indices('=').map(|(at, _)| {
                Ok((self.find(text[..at].trim(), &DROP)?, without_point(text[at + 1..].trim()).to_owned()))
            });
            splits.reduce(|first: Result<_>, next| first.or_else(|error| next.or(Err(error))))
        };
        options.drop.iter().filter_map(resolve).collect()
    }

    /// The role of each column that `options` name.
    pub fn roles(&self, options: &Options) -> Result<Vec<Option<Role>>> {
        let mut roles = vec![None; self.len()];
        for (param, role, names) in options.roles() {
            for name in names {
                match (&mut roles[self.find(name, &param)?], role) {
                    // A part of a key, such as the store, can also describe the transaction.
                    (Some(Role::Transaction), Role::Attribute) => {}
                    // A date stays what else it is, items and codes are levels anyway, and units may be the value.
                    (Some(Role::Transaction | Role::Attribute | Role::Item), Role::Time)
                    | (Some(Role::Item), Role::Code)
                    | (Some(Role::Item | Role::Code), Role::Level)
                    | (Some(Role::Quantity), Role::Value) => {}
                    (Some(other), _) if *other != role => {
                        return Err(param
                            .invalid(format!("names {name:?}, which another parameter gives another role")));
                    }
                    (slot, _) => *slot = Some(role),
                }
            }
        }
        Ok(roles)
    }
}
