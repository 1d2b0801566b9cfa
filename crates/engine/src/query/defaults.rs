//! The parameters that were filled in for a request with no threshold.

use super::declaration::Query;
use crate::params::{Parameters, Params, Shape};
use basketry_base::error::Result;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::borrow::Cow;

/// Sending these with the request gives the same results. None of them was in the request.
#[derive(Clone, Debug, Default)]
pub struct Defaults(Params);

impl Defaults {
    /// How many results are kept.
    pub(crate) const RESULTS: u32 = 1000;

    /// Those of the `usual` parameters that are not `given`.
    pub(crate) fn new(usual: &Query, given: &Query) -> Self {
        let given = given.to_params();
        Self(usual.to_params().iter().filter(|(name, _)| given.iter().all(|(own, _)| own != *name)).collect())
    }

    pub fn params(&self) -> &Params {
        &self.0
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(own, _)| own == name)
    }

    /// `given`, with these added.
    pub(crate) fn complete(&self, given: &Query) -> Result<Query> {
        Query::parse(&given.to_params().iter().chain(self.0.iter()).collect())
    }
}

/// As in a job's body: numbers are numbers, and a parameter that may repeat is a list.
impl Serialize for Defaults {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Query::params().into_iter().filter_map(|param| {
            let text = self.0.text(&param)?;
            let value = match param.shape {
                shape if shape.repeats() => self.0.texts(&param).collect(),
                Shape::Integer { .. } | Shape::Decimal | Shape::Share => Value::Number(text.parse().ok()?),
                _ => text.into(),
            };
            Some((param.name, value))
        });
        serializer.collect_map(fields)
    }
}

impl JsonSchema for Defaults {
    fn schema_name() -> Cow<'static, str> {
        "Defaults".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "description": "The parameters that were filled in for want of a threshold. Sending them too gives the same rows.",
            "additionalProperties": {"type": ["number", "array"], "items": {"type": "string"}},
        })
    }
}
