//! The JSON body of a job, as parameters. Numbers keep their text, because thresholds are exact decimals.

use basketry_base::error::{Code, Result};
use basketry_engine::params::{Param, Parameters, Params, Shape};
use basketry_engine::query::Query;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use std::fmt;

pub(super) const DATASET: Param = Param::new("dataset", Shape::Text, "The id of the dataset to mine.");

/// The fields of a job's body.
pub fn job_params() -> Vec<Param> {
    [vec![DATASET], Query::params()].concat()
}

/// A JSON object's fields as they were written. A map would hide one that is given twice.
pub(super) struct Submission<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Submission<'a> {
    pub fn parse(body: &'a [u8]) -> Result<Self> {
        serde_json::from_slice(body).map_err(|error| {
            Code::InvalidParameter
                .because(format!("The body is not a JSON object: {error}"))
                .hint(r#"Send one like {"dataset": "shop", "kind": "rules", "min_support": 0.01}."#)
        })
    }

    pub fn params(&self) -> Result<Params> {
        let (known, mut pairs) = (job_params(), Vec::new());
        for (name, value) in &self.0 {
            let Some(param) = known.iter().find(|param| param.name == name) else {
                // The check below names it, and offers the nearest.
                pairs.push((name, String::new()));
                continue;
            };
            let values = match (param.shape, serde_json::from_str::<Vec<&RawValue>>(value.get())) {
                (shape, Ok(values)) if shape.repeats() => values,
                _ if value.get() == "null" => Vec::new(),
                _ => vec![*value],
            };
            for value in values {
                pairs.push((name, text(param, value)?));
            }
        }
        let params: Params = pairs.into_iter().collect();
        params.check(&[&known])?;
        Ok(params)
    }

    /// The fields that a job does not show on their own.
    pub fn into_parameters(mut self) -> Box<RawValue> {
        self.0.retain(|(name, _)| ![DATASET.name, "kind"].contains(&name.as_str()));
        serde_json::value::to_raw_value(&self).expect("names are text")
    }
}

fn text(param: &Param, value: &RawValue) -> Result<String> {
    let json = value.get();
    match (json.as_bytes().first(), param.shape) {
        (Some(b'"'), _) => {
            serde_json::from_str(json).map_err(|error| param.invalid(format!("is not text: {error}")))
        }
        (Some(b'[' | b'{' | b'n'), shape) if shape.repeats() => Err(param.invalid("must be a list of names")),
        (Some(b'[' | b'{'), _) => Err(param.invalid("must be a single value")),
        _ => Ok(json.to_owned()),
    }
}

impl Serialize for Submission<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Submission<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Submission(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Submission<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
