//! The columns that divide transactions into segments.

use crate::dataset::{Attribute, Calendar, Dataset, Field, Time};
use crate::params::invalid;
use crate::view::Filter;
use basketry_base::error::Result;

/// An attribute, a column of a table, or a unit of the calendar.
#[derive(Clone, Copy)]
pub enum Divider<'a> {
    Attribute(&'a Attribute),
    Field(&'a Dataset, &'a Field),
    Calendar(&'a [Time], Calendar),
}

impl<'a> Divider<'a> {
    /// The column that `by` means by `name`.
    pub fn named(filter: &'a Filter, name: &str) -> Result<Self> {
        let dataset = filter.dataset();
        if let Some(at) = dataset.attribute(name) {
            return Ok(Self::Attribute(&dataset.attributes[at]));
        }
        if let Some(at) = dataset.field(name) {
            return Ok(Self::Field(dataset, &dataset.fields[at]));
        }
        if let Some(attribute) = Calendar::named(name) {
            return filter
                .newest("by")
                .map(|_| Self::Calendar(dataset.times.as_deref().unwrap_or_default(), attribute));
        }
        let mut columns: Vec<_> =
            dataset.attributes.iter().map(|attribute| attribute.name.as_str()).collect();
        columns.extend(dataset.fields.iter().map(|field| field.name.as_str()));
        columns.extend(Calendar::ALL.iter().filter(|_| dataset.times.is_some()).map(|(_, name, _)| name));
        let hint = if columns.is_empty() {
            "Upload the data with `attribute_column` to keep a column for this.".to_owned()
        } else {
            format!("The columns are: {}.", columns.join(", "))
        };
        Err(invalid("by", format!("names {name:?}, which is not a column of this dataset")).hint(hint))
    }

    /// The number of the segment of the transaction at `position` in the dataset, if it has one.
    #[inline]
    pub fn segment_at(self, position: usize) -> Option<i64> {
        match self {
            Self::Attribute(attribute) => {
                Some(attribute.of_row[position]).filter(|&value| value != Attribute::MISSING).map(i64::from)
            }
            Self::Field(dataset, field) => dataset
                .rows
                .get(position)
                .iter()
                .find(|item| field.items.binary_search(item).is_ok())
                .map(|&item| item.into()),
            Self::Calendar(times, attribute) => {
                Some(times[position]).filter(|time| time.is_dated()).map(|time| attribute.of(time))
            }
        }
    }

    pub fn name_of(self, segment: i64) -> String {
        match self {
            Self::Attribute(attribute) => attribute.values.get(segment as usize).to_owned(),
            Self::Field(dataset, field) => field.value_of(dataset.names.get(segment as usize)).to_owned(),
            Self::Calendar(_, attribute) => attribute.spell(segment),
        }
    }
}
