//! Which transactions and items count.

use crate::dataset::{Dataset, Field, Item, Texts, normalize};
use crate::parameters;
use crate::params::invalid;
use basketry_base::error::{Code, Error, Result, near};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

parameters! {
    /// Which transactions and items count. Every question takes one.
    pub struct Selection {
        /// Count only transactions with this attribute (`Country=France`) or item; such an item is then removed.
        /// Values of one column are alternatives, and all else must hold together.
        r#where: BTreeSet<String>,
        /// Remove this item from the data.
        exclude: BTreeSet<String>,
        /// Leave out transactions with more items.
        max_transaction_length: Option<u32>,
    }
}

/// A selection with its names looked up in one dataset. Making one scans no transactions.
#[derive(Clone)]
pub struct Filter {
    dataset: Arc<Dataset>,
    pub(super) conditions: Conditions,
    target: Option<usize>,
}

/// Selections that mean the same have equal conditions.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Conditions {
    /// A transaction must have one of the listed values of each of these attributes,
    attributes: BTreeMap<usize, BTreeSet<u32>>,
    /// and one item of each of these sets.
    alternatives: BTreeSet<BTreeSet<Item>>,
    max_length: Option<u32>,
    /// Each item that is taken out of the transactions, with the parameter that says so.
    pub removed: BTreeMap<Item, &'static str>,
}

impl Filter {
    /// With a `target`, the transactions that have no value in that column do not count.
    pub fn new(dataset: &Arc<Dataset>, selection: &Selection, target: Option<&str>) -> Result<Self> {
        let target = target.map(|name| target_column(dataset, name)).transpose()?;
        let conditions = Conditions { max_length: selection.max_transaction_length, ..Conditions::default() };
        let mut filter = Self { dataset: dataset.clone(), conditions, target };
        let mut by_field = BTreeMap::<_, BTreeSet<_>>::new();
        for condition in &selection.r#where {
            if let Some(item) = filter.require(condition)? {
                let field = dataset.fields.iter().position(|field| field.items.contains(&item));
                by_field.entry(field.ok_or(item)).or_default().insert(item);
                filter.conditions.removed.insert(item, "where");
            }
        }
        let excluded = filter.items(&selection.exclude, "exclude")?;
        filter.conditions.removed.extend(excluded.into_iter().map(|item| (item, "exclude")));

        let has_gaps = |field: &&Field| {
            field.items.iter().map(|&item| dataset.counts[item as usize] as usize).sum::<usize>()
                != dataset.rows.len()
        };
        let targets = filter.target().filter(has_gaps).map(|field| field.items.iter().copied().collect());
        filter.conditions.alternatives.extend(by_field.into_values().chain(targets));
        Ok(filter)
    }

    /// Adds a condition on an attribute, or else gives the item that the condition names.
    fn require(&mut self, condition: &str) -> Result<Option<Item>> {
        let dataset = &self.dataset;
        // A column's name and its value may both hold `=`, so each place to cut is tried.
        let cuts = || condition.match_indices('=').map(|(at, _)| (&condition[..at], &condition[at + 1..]));
        if let Some((column, value)) =
            cuts().find_map(|(name, value)| Some((dataset.attribute(name)?, value)))
        {
            let attribute = &dataset.attributes[column];
            let missing =
                || unknown(value, "where", &format!("a value of {:?}", attribute.name), &attribute.values);
            let value = attribute.values.position(&normalize(value)).ok_or_else(missing)?;
            self.conditions.attributes.entry(column).or_default().insert(value);
            return Ok(None);
        }
        let in_field = |(name, value): (&str, &str)| {
            dataset.find(&format!("{}={}", dataset.fields[dataset.field(name)?].name, value.trim()))
        };
        cuts().find_map(in_field).map_or_else(|| self.item(condition, "where"), Ok).map(Some)
    }

    /// The same transactions, still holding the items that `where` chose them by.
    pub(crate) fn keeping_where_items(mut self) -> Self {
        self.conditions.removed.retain(|_, by| *by != "where");
        self
    }

    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The names of the items, in byte order.
    pub fn names(&self) -> &Texts {
        &self.dataset.names
    }

    pub fn names_of(&self, items: &[Item]) -> Vec<String> {
        items.iter().map(|&item| self.names().get(item as usize).to_owned()).collect()
    }

    /// The column that `target` names.
    pub fn target(&self) -> Option<&Field> {
        self.target.map(|field| &self.dataset.fields[field])
    }

    /// The item that the parameter `param` means by `name`.
    fn item(&self, name: &str, param: &str) -> Result<Item> {
        self.dataset.find(name).ok_or_else(|| unknown(name, param, "an item", self.names()))
    }

    /// The distinct items that `param` names, in ascending order.
    pub fn items(&self, names: &BTreeSet<String>, param: &str) -> Result<Vec<Item>> {
        let items: Result<BTreeSet<_>> = names.iter().map(|name| self.item(name, param)).collect();
        items.map(Vec::from_iter)
    }

    /// The same, for items that a result must hold. That contradicts the filter if it removes one of them.
    pub fn kept_items(&self, names: &BTreeSet<String>, param: &str) -> Result<Vec<Item>> {
        let items = self.items(names, param)?;
        match items.iter().find_map(|item| self.conditions.removed.get_key_value(item)) {
            None => Ok(items),
            Some((&item, by)) => {
                let name = self.names().get(item as usize);
                Err(invalid(param, format!("asks for {name:?}, which `{by}` removes from the data")))
            }
        }
    }

    /// Whether the transaction at `position` counts.
    pub(super) fn admits(&self, position: usize) -> bool {
        let (Conditions { attributes, alternatives, max_length, .. }, dataset) =
            (&self.conditions, &self.dataset);
        let row = dataset.rows.get(position);
        max_length.is_none_or(|most| row.len() <= most as usize)
            && attributes
                .iter()
                .all(|(&column, values)| values.contains(&dataset.attributes[column].of_row[position]))
            && alternatives.iter().all(|items| row.iter().any(|item| items.contains(item)))
    }
}

fn target_column(dataset: &Dataset, name: &str) -> Result<usize> {
    dataset.field(name).ok_or_else(|| {
        let columns: Vec<_> = dataset.fields.iter().map(|field| field.name.as_str()).collect();
        let hint = if columns.is_empty() {
            "Only a dataset with `layout=table` has such columns. To predict one item, use `consequent`."
                .to_owned()
        } else {
            format!("The columns are: {}.", columns.join(", "))
        };
        invalid("target", format!("names {name:?}, which is not a column of items")).hint(hint)
    })
}

fn unknown(name: &str, param: &str, what: &str, names: &Texts) -> Error {
    // Comparing with more names than this would keep the answer waiting.
    let near = near(&normalize(name), names.iter().take(100_000), 5);
    let hint = match near.first() {
        Some(nearest) => format!("Did you mean {nearest:?}?"),
        None => "The dataset's `items` and `columns` list the names that it has.".to_owned(),
    };
    let detail = format!("`{param}` names {name:?}, which is not {what} in this dataset");
    Code::UnknownItem.because(detail).hint(hint).with("near", near)
}
