//! What a reading did, for the user to check.

use super::options::{Options, Role};
use super::plan::ColumnPlan;
use basketry_engine::dataset::{Dataset, Level, Levels};
use basketry_engine::page::Note;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the data was read. Its size is bounded, whatever the data's.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub read_as: Options,
    /// The first 1,000 columns.
    pub columns: Vec<Column>,
    /// Everything that was dropped, merged or guessed.
    pub notes: Vec<Note>,
    /// The first 10 transactions.
    pub preview: Vec<Preview>,
}

/// A column of the data, and what it was read as.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Column {
    pub name: String,
    pub role: Role,
    /// The first 100 values, in byte order, of an `attribute` or a `field`; otherwise empty.
    pub values: Vec<String>,
    /// How many values it has in all; null for other roles.
    pub distinct: Option<usize>,
}

/// One of the first transactions.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    pub id: String,
    /// Its first 100 items, in byte order.
    pub items: Vec<String>,
    /// How many items it has in all.
    pub length: usize,
}

impl Report {
    pub(super) fn new(
        read_as: Options,
        plan: &ColumnPlan,
        dataset: &Dataset,
        levels: &Levels,
        notes: Vec<Note>,
    ) -> Self {
        // The cells of a basket with no header are in no column worth listing.
        let is_listed = |&at: &usize| {
            plan.width < usize::MAX || plan.roles[at] != Role::Item || !plan.columns.written(at).is_empty()
        };
        let columns = (0..plan.roles.len()).filter(is_listed).take(1000).map(|at| Column {
            name: plan.columns.name(at).to_owned(),
            role: plan.roles[at],
            values: Vec::new(),
            distinct: None,
        });
        let mut report = Self { read_as, columns: columns.collect(), notes, preview: Vec::new() };
        report.follow(dataset, &levels[Levels::ITEMS]);
        report
    }

    /// Takes the preview and the columns' values from `dataset`, whose products have their names at `level`.
    pub fn follow(&mut self, dataset: &Dataset, level: &Level) {
        // Long names shorten the lists, so that they cannot swell the report.
        let mut room = 1usize << 20;
        let mut first = |names: &mut dyn Iterator<Item = &str>| -> Vec<String> {
            let fits = |name: &&str| room.checked_sub(name.len()).inspect(|&left| room = left).is_some();
            names.take(100).take_while(fits).map(str::to_owned).collect()
        };
        let names = level.values(dataset);
        let preview = dataset.rows.iter().take(10).enumerate().map(|(position, row)| {
            let mut items = Vec::from_iter(row.iter().map(|&it| level.of(it)));
            items.sort_unstable();
            items.dedup();
            let shown = first(&mut items.iter().map(|&item| names.get(item as usize)));
            Preview { id: dataset.id(position).into_owned(), items: shown, length: items.len() }
        });
        self.preview = preview.collect();
        for Column { name, role, values, distinct } in &mut self.columns {
            (*values, *distinct) =
                if let Some(attribute) = dataset.attributes.iter().find(|it| it.name == *name) {
                    (first(&mut attribute.values.iter()), Some(attribute.values.len()))
                } else if let Some(field) = dataset.fields.iter().find(|it| it.name == *name) {
                    let value = |&item: &u32| field.value_of(dataset.names.get(item as usize));
                    (first(&mut field.items.iter().map(value)), Some(field.items.len()))
                } else {
                    (Vec::new(), (*role == Role::Field).then_some(0))
                };
        }
    }
}
