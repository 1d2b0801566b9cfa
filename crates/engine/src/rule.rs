//! A rule with its names.

use crate::params::{Param, Shape};
use basketry_mining::rules::measures::{Contingency, Measure};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, json};

pub const INCLUDE: Param = Param::new("include", Shape::Texts, "Every result holds this item.");
pub const ANTECEDENT: Param =
    Param::new("antecedent", Shape::Texts, "The left side of a rule holds this item.");
pub const CONSEQUENT: Param =
    Param::new("consequent", Shape::Texts, "The right side of a rule holds this item.");

/// An association rule: transactions that hold the antecedent tend to hold the consequent.
#[derive(Clone, Debug, serde::Serialize, JsonSchema)]
pub struct Rule {
    /// Item names, in byte order.
    pub antecedent: Vec<String>,
    /// Item names, in byte order.
    pub consequent: Vec<String>,
    #[serde(flatten)]
    pub measures: Measures,
}

/// The counts and measures of a rule, as JSON fields.
#[derive(Clone, Copy, Debug)]
pub struct Measures {
    pub counts: Contingency,
    /// With this, every measure is shown; without, the basic ones.
    pub improvement: Option<f64>,
}

/// The names and descriptions of the counts that are shown.
const COUNTS: [(&str, &str); 3] = [
    ("count", "Transactions that hold both sides."),
    ("antecedent_count", "Transactions that hold the antecedent."),
    ("consequent_count", "Transactions that hold the consequent."),
];

impl Serialize for Measures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { counts, improvement } = *self;
        let mut fields = serializer.serialize_map(None)?;
        for ((name, _), count) in COUNTS.iter().zip([counts.count, counts.antecedent, counts.consequent]) {
            fields.serialize_entry(name, &count)?;
        }
        for measure in if improvement.is_some() { Measure::ALL } else { Measure::BASIC } {
            fields.serialize_entry(measure.name(), &measure.of(counts))?;
        }
        improvement.iter().try_for_each(|value| fields.serialize_entry("improvement", value))?;
        fields.end()
    }
}

impl JsonSchema for Measures {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Measures".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let number = |(name, about): (&str, &str)| {
            (name.to_owned(), json!({"type": ["number", "null"], "description": about}))
        };
        let about = "The confidence minus the highest of any proper subset of the antecedent, the empty one included.";
        let measures = Measure::NAMES
            .iter()
            .copied()
            .zip(Measure::ABOUT.iter().copied())
            .chain([("improvement", about)]);
        let counts =
            COUNTS.map(|(name, about)| (name.to_owned(), json!({"type": "integer", "description": about})));
        let properties: Map<_, _> = counts.into_iter().chain(measures.map(number)).collect();
        let required: Vec<_> = properties.keys().take(COUNTS.len() + Measure::BASIC.len()).collect();
        json_schema!({"type": "object", "properties": properties, "required": required})
    }
}
