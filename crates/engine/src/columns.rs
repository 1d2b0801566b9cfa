//! Itemsets and rules as rows. Their numbers are described here once, for every format and for the spec.

use crate::dataset::Money;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::measures::Measure;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, json};
use std::borrow::Cow;

/// Items that occur together.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Itemset {
    /// Item names, in byte order.
    pub items: Vec<String>,
    /// Transactions that hold all of the items.
    pub count: u32,
    /// The count as a share of all transactions.
    pub support: f64,
    /// The sum of its items' values, over the transactions that hold all of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Money>,
}

/// An association rule: transactions that hold the antecedent tend to hold the consequent.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Rule {
    /// Item names, in byte order.
    pub antecedent: Vec<String>,
    /// Item names, in byte order.
    pub consequent: Vec<String>,
    #[serde(flatten)]
    pub measures: Measures,
}

/// The counts of a rule, and the measures that do not follow from them.
#[derive(Clone, Copy, Debug)]
pub struct Measures {
    pub counts: Contingency,
    /// With this, every measure is shown; without, the basic ones.
    pub improvement: Option<f64>,
    /// Fisher's p after `adjust`, when that is given.
    pub p_adjusted: Option<f64>,
    pub values: Option<Values>,
}

/// What a rule's items bring in, in the transactions that hold both its sides.
#[derive(Clone, Copy, Debug, Default)]
pub struct Values {
    pub whole: Money,
    pub consequent: Money,
}

/// Which of the figures that take extra work are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extras {
    pub all_measures: bool,
    pub values: bool,
}

impl From<Contingency> for Measures {
    #[inline(always)]
    fn from(counts: Contingency) -> Self {
        Self { counts, improvement: None, p_adjusted: None, values: None }
    }
}

impl Measures {
    /// Those of no rule in particular, for when only the fields and their types matter.
    pub fn blank(has_values: bool) -> Self {
        Self { values: has_values.then(Values::default), ..Contingency::of_itemset(1, 1).into() }
    }
}

/// One of the numbers that follow a result's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Count,
    AntecedentCount,
    ConsequentCount,
    Measure(Measure),
    Improvement,
    AdjustedP,
    Value,
    ConsequentValue,
    ExcessValue,
}

/// The value of a [`Figure`]. A real one may be infinite or undefined, which formats show as null.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Amount {
    Count(u32),
    Real(f64),
    Money(Money),
}

impl Figure {
    pub fn of_itemsets(extras: Extras) -> Vec<Self> {
        [Self::Count, Self::Measure(Measure::Support)]
            .into_iter()
            .chain(extras.values.then_some(Self::Value))
            .collect()
    }

    pub fn of_rules(extras: Extras, is_adjusted: bool) -> Vec<Self> {
        let measures = if extras.all_measures { Measure::ALL } else { Measure::BASIC };
        let mut figures = vec![Self::Count, Self::AntecedentCount, Self::ConsequentCount];
        figures.extend(measures.iter().copied().map(Self::Measure));
        figures.extend(extras.all_measures.then_some(Self::Improvement));
        figures.extend(is_adjusted.then_some(Self::AdjustedP));
        figures.extend(
            [Self::Value, Self::ConsequentValue, Self::ExcessValue].into_iter().filter(|_| extras.values),
        );
        figures
    }

    pub const fn name(self) -> &'static str {
        self.name_and_about().0
    }

    const fn name_and_about(self) -> (&'static str, &'static str) {
        match self {
            Self::Count => ("count", "Transactions that hold both sides."),
            Self::AntecedentCount => ("antecedent_count", "Transactions that hold the antecedent."),
            Self::ConsequentCount => ("consequent_count", "Transactions that hold the consequent."),
            Self::Measure(measure) => (measure.name(), measure.about()),
            Self::Improvement => (
                "improvement",
                "The confidence minus the highest of any proper subset of the antecedent, the empty one included.",
            ),
            Self::AdjustedP => ("p_adjusted", "Fisher's p after `adjust`, when that is given."),
            Self::Value => {
                ("value", "The sum of its items' values, over the transactions that hold both sides.")
            }
            Self::ConsequentValue => ("consequent_value", "The part of `value` that is the consequent's."),
            Self::ExcessValue => {
                ("excess_value", "What the consequent brings in beside the antecedent, beyond chance.")
            }
        }
    }

    #[inline(always)]
    pub fn of(self, measures: &Measures) -> Amount {
        match self {
            Self::Count => Amount::Count(measures.counts.count),
            Self::AntecedentCount => Amount::Count(measures.counts.antecedent),
            Self::ConsequentCount => Amount::Count(measures.counts.consequent),
            Self::Measure(measure) => Amount::Real(measure.of(measures.counts)),
            Self::Improvement => Amount::Real(measures.improvement.unwrap_or(f64::NAN)),
            Self::AdjustedP => Amount::Real(measures.p_adjusted.unwrap_or(f64::NAN)),
            Self::Value => Amount::Money(measures.values.unwrap_or_default().whole),
            Self::ConsequentValue => Amount::Money(measures.values.unwrap_or_default().consequent),
            Self::ExcessValue => {
                let by_chance = Measure::Lift.of(measures.counts).recip();
                Amount::Real(
                    measures.values.unwrap_or_default().consequent.to_f64() * (1.0 - by_chance) + 0.0,
                )
            }
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Value | Self::ConsequentValue | Self::ExcessValue)
    }

    fn is_count(self) -> bool {
        matches!(self, Self::Count | Self::AntecedentCount | Self::ConsequentCount)
    }
}

impl Serialize for Measures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        let extras = Extras { all_measures: self.improvement.is_some(), values: self.values.is_some() };
        for figure in Figure::of_rules(extras, self.p_adjusted.is_some()) {
            fields.serialize_entry(figure.name(), &figure.of(self))?;
        }
        fields.end()
    }
}

impl JsonSchema for Measures {
    fn schema_name() -> Cow<'static, str> {
        "Measures".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let property = |figure: Figure| {
            let (name, about) = figure.name_and_about();
            let kind = if figure.is_count() { json!("integer") } else { json!(["number", "null"]) };
            (name.to_owned(), json!({"type": kind, "description": about}))
        };
        let properties: Map<_, _> = Figure::of_rules(Extras { all_measures: true, values: true }, true)
            .into_iter()
            .map(property)
            .collect();
        let required: Vec<_> =
            Figure::of_rules(Extras::default(), false).into_iter().map(Figure::name).collect();
        json_schema!({"type": "object", "properties": properties, "required": required})
    }
}
