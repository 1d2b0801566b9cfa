//! One sorted page of results, as JSON.

use super::Presentation;
use super::writer::Writer;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::page::{Note, Page};
use basketry_engine::query::Results;
use basketry_engine::rule::Rule;
use schemars::JsonSchema;
use serde::Serialize;

/// Items that occur together.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Itemset {
    /// Item names, in byte order.
    pub items: Vec<String>,
    /// Transactions that hold all of the items.
    pub count: u32,
    /// The count as a share of all transactions.
    pub support: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct MinedRule {
    #[serde(flatten)]
    rule: Rule,
    /// Fisher's p after `adjust`, when that is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    p_adjusted: Option<f64>,
}

/// What a page says about the search behind it.
#[derive(Serialize, JsonSchema)]
pub struct Summary {
    /// How many transactions count.
    transactions: u32,
    /// The threshold as a count or, if there was none, the count that `most_frequent` ended on.
    min_count: u32,
    most_frequent: Option<usize>,
    notes: Vec<Note>,
}

#[derive(Serialize, JsonSchema)]
pub struct ItemsetPage {
    #[serde(flatten)]
    page: Page<Itemset>,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Serialize, JsonSchema)]
pub struct RulePage {
    #[serde(flatten)]
    page: Page<MinedRule>,
    #[serde(flatten)]
    summary: Summary,
}

/// An [`ItemsetPage`] or a [`RulePage`]. `link` gives the path of the page at an offset.
pub fn page(
    results: &Results,
    presentation: &Presentation,
    link: impl FnOnce(usize) -> String,
    work: &Work,
) -> Result<Vec<u8>> {
    let mut page = presentation.paging.page(Vec::new(), results.total());
    page.link(link);
    let (transactions, notes) = (results.context().transactions, results.notes().to_vec());
    let summary = Summary {
        transactions,
        min_count: results.min_count(),
        most_frequent: results.most_frequent(),
        notes,
    };
    let frame = serde_json::to_string(&ItemsetPage { page, summary }).expect("a page is plain data");

    // The rows are written as the streams write them, into the empty list that the frame starts with.
    let (head, tail) = frame.split_at(r#"{"data":["#.len());
    let mut writer = Writer::of(results, presentation, None, presentation.paging.limit, work)?;
    writer.text.push(head)?;
    let range = presentation.paging.range(results.total());
    if !range.is_empty() {
        results.page(presentation.sort, range.clone(), work)?.replay(range, &mut writer)?;
    }
    writer.text.truncate(head.len().max(writer.text.len() - ",".len()));
    writer.text.push(tail)?;
    Ok(writer.text.into_bytes())
}
