//! One page of a list, and the notes that go with an answer.

use crate::params::{Param, Params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub const LIMIT: Param = Param::integer("limit", 1..=10_000, "Rows on the page; 100 by default.");
pub const OFFSET: Param = Param::integer("offset", 0..=i64::MAX as u64, "Rows to skip before the page.");
pub const PAGE_PARAMS: &[Param] = &[LIMIT, OFFSET];

/// Which page is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Paging {
    pub offset: usize,
    pub limit: usize,
}

impl Paging {
    pub const USUAL_LIMIT: usize = 100;

    pub fn new(params: &Params) -> Self {
        Self::with_default_limit(params, Self::USUAL_LIMIT)
    }

    pub fn with_default_limit(params: &Params, limit: usize) -> Self {
        Self { offset: params.value(&OFFSET).unwrap_or(0), limit: params.value(&LIMIT).unwrap_or(limit) }
    }

    /// The positions that the page covers in a list of `total` rows.
    pub fn range(&self, total: usize) -> Range<usize> {
        self.offset.min(total)..self.offset.saturating_add(self.limit).min(total)
    }

    pub fn page<T>(&self, data: Vec<T>, total: usize) -> Page<T> {
        Page { data, total, offset: self.offset, limit: self.limit, next: None }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Page_{T}")]
pub struct Page<T> {
    pub data: Vec<T>,
    /// Rows in the whole list.
    pub total: usize,
    pub offset: usize,
    pub limit: usize,
    /// The path of the next page, or null on the last.
    pub next: Option<String>,
}

impl<T> Page<T> {
    /// Sets `next`, if there is a next page, to the `link` for its offset.
    pub fn link(&mut self, link: impl FnOnce(usize) -> String) {
        let end = self.offset.saturating_add(self.limit);
        self.next = (end < self.total).then(|| link(end));
    }
}

/// A page, with what holds for the whole list.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub struct SummarizedPage<T, Summary> {
    #[serde(flatten)]
    pub page: Page<T>,
    #[serde(flatten)]
    pub summary: Summary,
}

/// Something that a user should know about an answer: what was guessed, dropped or assumed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub code: String,
    pub message: String,
    /// With `other_sheets`: their names.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub sheets: Vec<String>,
    /// With `no_results`: the `min_count` at which the first results come, if one was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggested_min_count: Option<u32>,
}

impl Note {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), sheets: Vec::new(), suggested_min_count: None }
    }
}
