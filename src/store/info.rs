//! What the API shows of datasets, parts and jobs.

use crate::problem::Problem;
use basketry_engine::dataset::{Overview, Period};
use basketry_engine::query::Kind;
use basketry_formats::read::{ProductsInfo, Report};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Dataset")]
pub struct DatasetInfo {
    pub id: String,
    /// New with each upload, and with each change of parts or products.
    pub version: u64,
    #[serde(flatten)]
    pub overview: Overview,
    /// How many parts it has.
    pub parts: usize,
    /// Null if it has no table of products.
    pub products: Option<ProductsInfo>,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub created_at: Timestamp,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Part")]
pub struct PartInfo {
    pub part: String,
    /// Those that another part replaces are counted too.
    pub transactions: usize,
    /// Null if none of its transactions has a time.
    pub time: Option<Period>,
    /// When it was last sent.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub created_at: Timestamp,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "Job")]
pub struct JobInfo {
    pub id: String,
    pub dataset: String,
    pub kind: Kind,
    /// The mining parameters, as they were written.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub parameters: Box<RawValue>,
    pub status: Status,
    /// From 0 to 1.
    pub progress: f64,
    /// The number of results, once it has succeeded.
    pub total: Option<usize>,
    /// Why it failed.
    pub error: Option<Problem>,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub created_at: Timestamp,
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub started_at: Option<Timestamp>,
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub finished_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    Succeeded,
    Failed,
    Canceled,
}

impl Status {
    pub const ALL: [Self; 5] = [Self::Queued, Self::Running, Self::Succeeded, Self::Failed, Self::Canceled];

    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Queued | Self::Running)
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The time in whole microseconds, which is as fine as many date parsers go.
pub fn now() -> Timestamp {
    Timestamp::from_microsecond(Timestamp::now().as_microsecond()).expect("the present is in range")
}
