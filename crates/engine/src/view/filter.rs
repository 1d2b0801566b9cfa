//! A selection with its names looked up in one dataset.

use super::conditions::{Conditions, Subject};
use super::selection::Selection;
use crate::dataset::{Dataset, Field, Item, Level, Levels, Texts, Time, normalize};
use crate::params::invalid;
use basketry_base::error::{Code, Error, Result, near};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A dataset with what is worked out from it once.
pub(super) struct Prepared {
    pub dataset: Arc<Dataset>,
    pub levels: Levels,
    /// The time of the newest transaction, if any has one.
    pub newest: Option<Time>,
}

/// Which transactions count, and what their items are called. Making one scans no transactions.
#[derive(Clone)]
pub struct Filter {
    pub(super) data: Arc<Prepared>,
    pub(super) conditions: Conditions,
    target: Option<usize>,
}

impl Filter {
    /// With a `target`, the transactions that have no value in that column do not count.
    pub(super) fn new(data: &Arc<Prepared>, selection: &Selection, target: Option<&str>) -> Result<Self> {
        let conditions = Conditions { max_length: selection.max_transaction_length, ..Conditions::default() };
        let mut filter = Self { data: data.clone(), conditions, target: None };
        if let Some(name) = &selection.level {
            filter.conditions.level = filter.level_named(name, "level")?;
        }
        selection.r#where.iter().try_for_each(|condition| filter.require(condition, "where"))?;
        for name in &selection.exclude {
            filter.conditions.removed.insert(filter.group(name, "exclude")?, "exclude");
        }
        target.into_iter().try_for_each(|name| filter.predict(name))?;
        Ok(filter)
    }

    fn predict(&mut self, name: &str) -> Result<()> {
        let (dataset, fields) = (self.data.dataset.clone(), self.fields());
        let Some(at) = dataset.field(name).filter(|_| !fields.is_empty()) else {
            let columns: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
            let hint = if columns.is_empty() {
                "Only a dataset with `layout=table` has such columns. To predict one item, use `consequent`."
                    .to_owned()
            } else {
                format!("The columns are: {}.", columns.join(", "))
            };
            return Err(
                invalid("target", format!("names {name:?}, which is not a column of items")).hint(hint)
            );
        };
        self.target = Some(at);
        let values = &dataset.fields[at].items;
        if values.iter().map(|&item| dataset.counts[item as usize] as usize).sum::<usize>()
            != dataset.rows.len()
        {
            // A `where` on this column has already left out the rows with no value.
            let all = || values.iter().map(|&item| (item.into(), item.into())).collect();
            self.conditions.wanted.entry(Subject::Field(at)).or_insert_with(all);
        }
        Ok(())
    }

    /// The same transactions, still holding the items that `where` chose them by.
    pub(crate) fn keeping_where_items(mut self) -> Self {
        self.conditions.removed.retain(|_, by| *by != "where");
        self
    }

    pub fn dataset(&self) -> &Dataset {
        &self.data.dataset
    }

    pub(crate) fn levels(&self) -> &Levels {
        &self.data.levels
    }

    /// The level that is mined.
    pub(crate) fn level(&self) -> &Level {
        &self.data.levels[self.conditions.level]
    }

    /// The names of the items, in byte order.
    pub fn names(&self) -> &Texts {
        self.level().values(self.dataset())
    }

    pub fn names_of(&self, items: &[Item]) -> Vec<String> {
        items.iter().map(|&item| self.names().get(item as usize).to_owned()).collect()
    }

    /// The columns of a table, if its items are what is mined.
    pub fn fields(&self) -> &[Field] {
        if self.level().is_products() { &self.dataset().fields } else { &[] }
    }

    /// The column that `target` names.
    pub fn target(&self) -> Option<&Field> {
        self.target.map(|field| &self.dataset().fields[field])
    }

    /// The time of the newest transaction. `param` asks about time, which is an error where there is none.
    pub(crate) fn newest(&self, param: &str) -> Result<Time> {
        self.data.newest.ok_or_else(|| {
            invalid(param, "asks about time, but this dataset has none").hint(
                "Upload it with `time_column`, and with `date_order` if a date like 3/4/2011 could be read either way.",
            )
        })
    }

    /// `param` asks for values, which is an error where there are none.
    pub fn require_values(&self, param: &str) -> Result<()> {
        let hint = "Upload order lines with `value_column` or `price_column`.";
        let missing = || invalid(param, "needs values, but this dataset has none").hint(hint);
        self.dataset().values.as_ref().map(drop).ok_or_else(missing)
    }

    /// The position of the level that `param` means by `name`.
    pub(crate) fn level_named(&self, name: &str, param: &str) -> Result<usize> {
        self.levels().position(name).ok_or_else(|| {
            let names: Vec<_> = self.levels().iter().filter_map(|level| level.name.as_deref()).collect();
            let known = if names.is_empty() {
                String::new()
            } else {
                format!("The levels are: {}. ", names.join(", "))
            };
            invalid(param, format!("names {name:?}, which is not a level of this dataset"))
                .hint(known + "Levels come from `level_column`, or from a table of products.")
        })
    }

    /// The item that a user means by `name`.
    pub fn find(&self, name: &str) -> Option<Item> {
        self.find_in(self.names(), name)
    }

    pub(super) fn find_in(&self, names: &Texts, name: &str) -> Option<Item> {
        let name = normalize(name);
        names
            .position(&name)
            .or_else(|| self.dataset().folds_case.then(|| names.position(&name.to_lowercase()))?)
    }

    pub(super) fn item(&self, name: &str, param: &str) -> Result<Item> {
        self.find(name).ok_or_else(|| unknown(name, param, "an item", self.names()))
    }

    pub(super) fn value_at(&self, level: usize, value: &str, param: &str) -> Result<Item> {
        let level = &self.levels()[level];
        let (values, name) = (level.values(self.dataset()), level.name.as_deref().unwrap_or_default());
        self.find_in(values, value)
            .ok_or_else(|| unknown(value, param, &format!("a value of {name:?}"), values))
    }

    /// The products that an item or a `LEVEL=VALUE` stands for, as a level's position and a value there.
    pub(crate) fn group(&self, name: &str, param: &str) -> Result<(usize, Item)> {
        let at_level = cuts(name).find_map(|(level, value)| Some((self.levels().position(level)?, value)));
        match at_level.filter(|_| self.find(name).is_none()) {
            Some((level, value)) => Ok((level, self.value_at(level, value, param)?)),
            None => Ok((self.conditions.level, self.item(name, param)?)),
        }
    }

    /// The distinct items that `param` names, in ascending order.
    pub fn items<'a>(&self, names: impl IntoIterator<Item = &'a String>, param: &str) -> Result<Vec<Item>> {
        let items: Result<BTreeSet<_>> = names.into_iter().map(|name| self.item(name, param)).collect();
        items.map(Vec::from_iter)
    }

    /// The same, for items that a result must hold. That contradicts the filter if it removes one of them.
    pub fn kept_items(&self, names: &BTreeSet<String>, param: &str) -> Result<Vec<Item>> {
        let (items, Conditions { removed, level, .. }) = (self.items(names, param)?, &self.conditions);
        match items.iter().find_map(|&item| Some((item, removed.get(&(*level, item))?))) {
            None => Ok(items),
            Some((item, by)) => {
                let name = self.names().get(item as usize);
                Err(invalid(param, format!("asks for {name:?}, which `{by}` removes from the data")))
            }
        }
    }
}

/// Each way to read `text` as a column and a value, since either may hold `=` itself.
pub(super) fn cuts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]))
}

pub(super) fn unknown(name: &str, param: &str, what: &str, names: &Texts) -> Error {
    // Comparing with more names than this would keep the answer waiting.
    let near = near(&normalize(name), names.iter().take(100_000), 5);
    let hint = match near.first() {
        Some(nearest) => format!("Did you mean {nearest:?}?"),
        None => "The dataset's `items` and `columns` list the names that it has.".to_owned(),
    };
    let detail = format!("`{param}` names {name:?}, which is not {what} in this dataset");
    Code::UnknownItem.because(detail).hint(hint).with("near", near)
}
