//! What a dataset holds, in a few numbers.

use super::levels::{Level, Levels};
use super::money::Money;
use super::time::Time;
use super::transactions::Dataset;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Overview {
    pub transactions: usize,
    /// Distinct items.
    pub items: usize,
    /// The sum of the transactions' lengths.
    pub occurrences: usize,
    /// Null if no transaction has a time.
    pub time: Option<Period>,
    /// The sum over its items; null if the data has no values.
    pub value: Option<Money>,
    /// What `level` may name. The column of items comes first, if there is one.
    pub levels: Vec<LevelSize>,
}

/// The times of the oldest and the newest transaction.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Period {
    pub from: Time,
    pub to: Time,
    /// Transactions with no time.
    pub undated: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LevelSize {
    pub name: String,
    /// How many values it has.
    pub distinct: usize,
}

impl Period {
    pub fn of(dataset: &Dataset) -> Option<Self> {
        let times = dataset.times.as_deref()?;
        let dated = times.iter().copied().filter(|time| time.is_dated());
        Some(Self {
            from: dated.clone().min()?,
            to: dated.clone().max()?,
            undated: times.len() - dated.count(),
        })
    }
}

impl Overview {
    pub fn new(dataset: &Dataset, levels: &Levels, work: &Work) -> Result<Self> {
        let (items, mut occurrences) = (&levels[Levels::ITEMS], dataset.rows.occurrences());
        if !items.is_products() {
            // Products that share a name are one item, which a transaction holds once.
            let mut last_row = Buffer::filled(work.account(), usize::MAX, items.values(dataset).len())?;
            for (position, row) in dataset.rows.iter().enumerate() {
                let is_repeat = |product: &&u32| {
                    std::mem::replace(&mut last_row[items.of(**product) as usize], position) == position
                };
                occurrences -= row.iter().filter(is_repeat).count();
            }
        }
        let size = |level: &Level| {
            Some(LevelSize { name: level.name.clone()?, distinct: level.values(dataset).len() })
        };
        Ok(Self {
            transactions: dataset.rows.len(),
            items: items.values(dataset).len(),
            occurrences,
            time: Period::of(dataset),
            value: dataset.values.as_ref().map(|values| Money(values.iter().sum())),
            levels: levels.iter().filter_map(size).collect(),
        })
    }
}
