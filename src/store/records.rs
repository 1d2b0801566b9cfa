//! What the catalog says about datasets and jobs, which is also what the API shows of them.

use crate::error::Problem;
use crate::ingest::Report;
use crate::query::Kind;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[schema(as = Dataset)]
pub struct DatasetInfo {
    pub id: String,
    /// New with each upload.
    pub version: u64,
    pub transactions: usize,
    /// Distinct items.
    pub items: usize,
    /// The sum of the transactions' lengths.
    pub occurrences: usize,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    #[serde(flatten)]
    pub report: Report,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Job)]
pub struct JobInfo {
    pub id: String,
    pub dataset: String,
    pub kind: Kind,
    /// The mining parameters, as they were written.
    #[schema(value_type = Object)]
    pub parameters: Box<RawValue>,
    pub status: Status,
    /// From 0 to 1.
    pub progress: f64,
    /// The number of results, once it has succeeded.
    #[schema(required)]
    pub total: Option<usize>,
    /// Why it failed.
    #[schema(required)]
    pub error: Option<Problem>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub started_at: Option<Timestamp>,
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub finished_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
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
