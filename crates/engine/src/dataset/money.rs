//! Amounts of money, as whole numbers, so that sums are exact and the same in any order.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// An amount in ten-thousandths of the currency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Money(pub i64);

impl Money {
    pub const PLACES: usize = 4;
    /// The units in 1 of the currency.
    pub const ONE: i64 = 10i64.pow(Self::PLACES as u32);
    /// The name of the newtype that a format which is not for people gets, around the number of units.
    pub const SERIALIZED_AS: &str = "Money";

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE as f64
    }
}

/// Exact, and without needless zeros.
impl fmt::Display for Money {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        let (whole, mut fraction, mut places) =
            (size / Self::ONE as u64, size % Self::ONE as u64, Self::PLACES);
        if fraction == 0 {
            return write!(formatter, "{sign}{whole}");
        }
        while fraction % 10 == 0 {
            (fraction, places) = (fraction / 10, places - 1);
        }
        write!(formatter, "{sign}{whole}.{fraction:0places$}")
    }
}

/// A JSON number with every digit, which a float would not keep for large sums.
impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_newtype_struct(Self::SERIALIZED_AS, &self.0);
        }
        RawValue::from_string(self.to_string()).expect("a decimal is JSON").serialize(serializer)
    }
}

impl JsonSchema for Money {
    fn schema_name() -> Cow<'static, str> {
        "Money".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number"})
    }
}
