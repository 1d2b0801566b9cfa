//! The parameters that choose which transactions and items count, and the view that results.

use super::{Attribute, Dataset, Field, Item, Rows, normalize, unknown};
use crate::params::{Param, Params, Shape};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

pub const WHERE: Param = Param::new(
    "where",
    Shape::Texts,
    "Count only transactions with this attribute (`Country=France`) or item; such an item is then removed. \
     Values of one column are alternatives, and all else must hold together.",
);
pub const EXCLUDE: Param = Param::new("exclude", Shape::Texts, "Remove this item from the data.");
pub const MAX_TRANSACTION_LENGTH: Param =
    Param::integer("max_transaction_length", 1..=u32::MAX as u64, "Leave out transactions with more items.");
pub const TARGET: Param = Param::new(
    "target",
    Shape::Text,
    "A column of a table to predict: each consequent is one of its values, and rows with no value there do not count.",
);

/// The data filters that apply to every kind of result. [`TARGET`] applies to rules alone.
pub const FILTER_PARAMS: &[Param] = &[WHERE, EXCLUDE, MAX_TRANSACTION_LENGTH];

/// The data filters of a request, resolved against a dataset.
pub struct Filter<'a> {
    dataset: &'a Dataset,
    /// A transaction must have one of the listed values of each attribute,
    attributes: Vec<(&'a Attribute, Vec<u32>)>,
    /// and one item of each of these lists.
    alternatives: Vec<Vec<Item>>,
    removed: Vec<(Item, &'static Param)>,
    max_length: Option<usize>,
    target: Option<&'a Field>,
}

impl<'a> Filter<'a> {
    pub fn new(dataset: &'a Dataset, params: &Params) -> Result<Self> {
        let excluded = dataset.items(params.texts(&EXCLUDE), &EXCLUDE)?;
        let mut filter = Self {
            dataset,
            attributes: Vec::new(),
            alternatives: Vec::new(),
            removed: excluded.into_iter().map(|item| (item, &EXCLUDE)).collect(),
            max_length: params.value(&MAX_TRANSACTION_LENGTH),
            target: params.text(&TARGET).map(|name| target(dataset, name)).transpose()?,
        };
        params.texts(&WHERE).try_for_each(|condition| filter.require(condition))?;
        filter.alternatives.extend(filter.target.map(|field| field.items.to_vec()));
        Ok(filter)
    }

    fn require(&mut self, condition: &str) -> Result<()> {
        let dataset = self.dataset;
        let readings =
            || condition.match_indices('=').map(|(at, _)| (&condition[..at], &condition[at + 1..]));
        if let Some((attribute, value)) =
            readings().find_map(|(name, value)| Some((dataset.attribute(name)?, value)))
        {
            let found = attribute.values.position(&normalize(value));
            let what = format!("a value of {:?}", attribute.name);
            let value = found.ok_or_else(|| unknown(value, &WHERE, &what, attribute.values.iter()))?;
            match self.attributes.iter_mut().find(|(other, _)| std::ptr::eq(*other, attribute)) {
                Some((_, values)) => values.push(value),
                None => self.attributes.push((attribute, vec![value])),
            }
            return Ok(());
        }
        let in_field = |(name, value): (&str, &str)| {
            dataset.find(&format!("{}={}", dataset.field(name)?.name, value.trim()))
        };
        let item = readings().find_map(in_field).map_or_else(|| dataset.item(condition, &WHERE), Ok)?;
        let field = dataset.fields.iter().find(|field| field.items.contains(&item));
        let same_column = |items: &&mut Vec<Item>| field.is_some_and(|field| field.items.contains(&items[0]));
        match self.alternatives.iter_mut().find(same_column) {
            Some(items) => items.push(item),
            None => self.alternatives.push(vec![item]),
        }
        self.removed.push((item, &WHERE));
        Ok(())
    }

    /// The column that `target` names.
    pub fn target(&self) -> Option<&'a Field> {
        self.target
    }

    /// The items that `param` names, which contradict the filter if it removes one of them.
    pub fn kept_items(&self, params: &Params, param: &Param) -> Result<Vec<Item>> {
        let items = self.dataset.items(params.texts(param), param)?;
        match self.removed.iter().find(|(item, _)| items.contains(item)) {
            None => Ok(items),
            Some(&(item, by)) => {
                let name = self.dataset.names.get(item as usize);
                Err(param.invalid(format!("asks for {name:?}, which `{}` removes from the data", by.name)))
            }
        }
    }

    /// Whether the transaction at `position` counts.
    pub fn admits(&self, position: usize) -> bool {
        let row = self.dataset.rows.get(position);
        self.max_length.is_none_or(|most| row.len() <= most)
            && self.attributes.iter().all(|(attribute, values)| values.contains(&attribute.of_row[position]))
            && self.alternatives.iter().all(|items| row.iter().any(|item| items.contains(item)))
    }

    /// The transactions that count. With nothing to filter, this copies nothing.
    pub fn apply(&self, work: &Work) -> Result<View<'a>> {
        let dataset = self.dataset;
        let admits_all =
            self.attributes.is_empty() && self.alternatives.is_empty() && self.max_length.is_none();
        if admits_all && self.removed.is_empty() {
            return Ok(View { dataset, subset: None });
        }
        let account = work.account();
        let mut kept = Buffer::filled(account, true, dataset.names.len())?;
        self.removed.iter().for_each(|&(item, _)| kept[item as usize] = false);
        let (mut rows, mut positions) = (Rows::new(account)?, Buffer::new(account));
        for batch in dataset.rows.batches() {
            work.check()?;
            for position in batch.filter(|&position| self.admits(position)) {
                rows.push(dataset.rows.get(position).iter().copied().filter(|&item| kept[item as usize]))?;
                positions.push(position as u32)?;
            }
        }
        let counts = rows.counts(kept.len(), work)?;
        Ok(View { dataset, subset: Some(Subset { rows, counts, positions }) })
    }
}

fn target<'a>(dataset: &'a Dataset, name: &str) -> Result<&'a Field> {
    dataset.field(name).ok_or_else(|| {
        let columns: Vec<_> = dataset.fields.iter().map(|field| field.name.as_str()).collect();
        TARGET.invalid(format!("names {name:?}, which is not a column of items")).hint(
            if columns.is_empty() {
                "Only a dataset with `layout=table` has such columns. To predict one item, use `consequent`."
                    .to_owned()
            } else {
                format!("The columns are: {}.", columns.join(", "))
            },
        )
    })
}

/// The part of a dataset that a request is about. Items keep their numbers.
pub struct View<'a> {
    pub dataset: &'a Dataset,
    subset: Option<Subset>,
}

struct Subset {
    rows: Rows,
    counts: Buffer<u32>,
    positions: Buffer<u32>,
}

impl View<'_> {
    pub fn rows(&self) -> &Rows {
        self.subset.as_ref().map_or(&self.dataset.rows, |subset| &subset.rows)
    }

    /// For each item of the dataset, the number of these rows that hold it.
    pub fn counts(&self) -> &[u32] {
        self.subset.as_ref().map_or(&self.dataset.counts, |subset| &subset.counts)
    }

    /// Where one of these rows is in the dataset.
    pub fn position(&self, row: usize) -> usize {
        self.subset.as_ref().map_or(row, |subset| subset.positions[row] as usize)
    }
}
