//! How many transactions there are and what they are worth, in all and in each segment.

use super::question::Analysis;
use super::segments::Divider;
use crate::dataset::Money;
use crate::parameters;
use crate::params::invalid;
use crate::view::{Selection, Views};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

parameters! {
    /// The number and value of the transactions that count. An item that `where` names stays in them.
    pub struct AddUp {
        /// An attribute, such as `time.month`, or a column of a table: adds the totals of each of its values, as
        /// `segments`.
        by: Option<String>,
        /// Which transactions and items count.
        selection: Selection,
    }
}

const MOST_SEGMENTS: usize = 10_000;

#[derive(Default, Serialize, JsonSchema)]
pub struct Totals {
    #[serde(flatten)]
    pub all: Total,
    /// With `by`: one for each value that these transactions have, in byte order. One with no value is in none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments: Option<Vec<SegmentTotal>>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Total {
    pub transactions: u32,
    /// The sum of their items' values, or null if the dataset has none.
    pub value: Option<Money>,
}

#[derive(Serialize, JsonSchema)]
pub struct SegmentTotal {
    pub segment: String,
    #[serde(flatten)]
    pub total: Total,
}

impl Total {
    fn add(&mut self, value: Option<i64>) {
        self.transactions += 1;
        self.value = value.map(|value| Money(self.value.unwrap_or_default().0 + value));
    }
}

impl Analysis for AddUp {
    type Answer = Totals;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Totals> {
        let filter = views.filter(&self.selection, None)?.keeping_where_items();
        let by = self.by.as_deref().map(|name| Divider::named(&filter, name)).transpose()?;
        let view = views.view(&filter, work)?;
        let (mut all, mut segments) = (Total::default(), BTreeMap::<i64, Total>::new());
        view.with_values(work, |values| {
            all.value = values.map(|_| Money::default());
            for batch in view.rows().batches() {
                work.check()?;
                for row in batch {
                    let value = values.map(|values| values[view.rows().span(row)].iter().sum());
                    all.add(value);
                    if let Some(segment) = by.and_then(|by| by.segment_at(view.position(row))) {
                        segments.entry(segment).or_default().add(value);
                    }
                    if segments.len() > MOST_SEGMENTS {
                        return Err(invalid("by", format!("would make more than {MOST_SEGMENTS} segments"))
                            .hint("Use a column with fewer values, or narrow it with `where`."));
                    }
                }
            }
            Ok(())
        })?;
        let segments = by.map(|by| {
            let named = |(segment, total)| SegmentTotal { segment: by.name_of(segment), total };
            let mut segments = Vec::from_iter(segments.into_iter().map(named));
            segments.sort_by(|a, b| a.segment.cmp(&b.segment));
            segments
        });
        Ok(Totals { all, segments })
    }
}
