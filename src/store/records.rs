//! What the catalog stores, as JSON. These change only with a migration or a default, whatever the API comes to show.

use super::info::{DatasetInfo, JobInfo, PartInfo, Status};
use crate::problem::Problem;
use basketry_engine::dataset::{LevelSize, Money, Overview, Period, Time};
use basketry_engine::page::Note;
use basketry_engine::query::Kind;
use basketry_formats::read::{FixedReading, ProductsInfo, Report};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Serialize, Deserialize)]
pub struct DatasetRecord {
    pub created_at: Timestamp,
    pub size: SizeRecord,
    pub parts: usize,
    /// The first part's reading, with the values and the preview of the whole.
    pub report: Report,
    /// Worked out when the parts first change.
    pub fixed: Option<FixedReading>,
    pub products: Option<ProductsRecord>,
}

#[derive(Serialize, Deserialize)]
pub struct SizeRecord {
    pub transactions: usize,
    items: usize,
    occurrences: usize,
    time: Option<PeriodRecord>,
    value: Option<i64>,
    /// Each level's name, and how many values it has.
    levels: Vec<(String, usize)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PeriodRecord {
    from: i64,
    to: i64,
    undated: usize,
}

#[derive(Serialize, Deserialize)]
pub struct PartRecord {
    pub name: String,
    /// The version that first brought a part of this name. Parts are merged in this order.
    pub position: u64,
    /// Whether it was sent with `duplicates=replace`.
    pub replaces: bool,
    pub transactions: usize,
    pub time: Option<PeriodRecord>,
    pub created_at: Timestamp,
    /// Only for a file of format 1, which does not hold it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_column: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ProductsRecord {
    pub listed: usize,
    pub key_column: String,
    pub name_column: Option<String>,
    pub notes: Vec<Note>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct JobRecord(#[serde(with = "JobFields")] pub JobInfo);

#[derive(Serialize, Deserialize)]
#[serde(remote = "JobInfo")]
struct JobFields {
    id: String,
    dataset: String,
    kind: Kind,
    parameters: Box<RawValue>,
    status: Status,
    progress: f64,
    total: Option<usize>,
    error: Option<Problem>,
    created_at: Timestamp,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
}

impl DatasetRecord {
    pub fn into_info(self, id: String, version: u64) -> DatasetInfo {
        let Self { created_at, size, parts, mut report, products, .. } = self;
        let products = products.map(|ProductsRecord { listed, key_column, name_column, notes }| {
            report.notes.extend(notes);
            ProductsInfo { listed, key_column, name_column }
        });
        DatasetInfo { id, version, overview: size.into(), parts, products, created_at, report }
    }
}

impl PartRecord {
    pub fn info(&self) -> PartInfo {
        let Self { transactions, created_at, .. } = *self;
        PartInfo { part: self.name.clone(), transactions, time: self.time.map(Period::from), created_at }
    }
}

impl From<Overview> for SizeRecord {
    fn from(Overview { transactions, items, occurrences, time, value, levels }: Overview) -> Self {
        let levels = levels.into_iter().map(|level| (level.name, level.distinct)).collect();
        let (time, value) = (time.map(PeriodRecord::from), value.map(|money| money.0));
        Self { transactions, items, occurrences, time, value, levels }
    }
}

impl From<SizeRecord> for Overview {
    fn from(SizeRecord { transactions, items, occurrences, time, value, levels }: SizeRecord) -> Self {
        let levels = levels.into_iter().map(|(name, distinct)| LevelSize { name, distinct }).collect();
        Self {
            transactions,
            items,
            occurrences,
            time: time.map(Period::from),
            value: value.map(Money),
            levels,
        }
    }
}

impl From<Period> for PeriodRecord {
    fn from(Period { from, to, undated }: Period) -> Self {
        Self { from: from.0, to: to.0, undated }
    }
}

impl From<PeriodRecord> for Period {
    fn from(PeriodRecord { from, to, undated }: PeriodRecord) -> Self {
        Self { from: Time(from), to: Time(to), undated }
    }
}
