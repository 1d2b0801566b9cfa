//! One sorted page of results, as JSON.

use super::presentation::Presentation;
use super::writer::Writer;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::page::{Note, SummarizedPage};
use basketry_engine::query::Defaults;
use basketry_engine::results::Results;
use schemars::JsonSchema;
use serde::Serialize;

/// What a page says about the search behind it.
#[derive(Serialize, JsonSchema)]
pub struct SearchSummary {
    /// How many transactions count.
    transactions: u32,
    /// The threshold as a count or, if there was none, the count that `most_frequent` ended on.
    min_count: u32,
    most_frequent: Option<usize>,
    defaults: Defaults,
    notes: Vec<Note>,
}

impl SearchSummary {
    pub(super) fn of(results: &Results) -> Self {
        Self {
            transactions: results.context().transactions,
            min_count: results.min_count(),
            most_frequent: results.most_frequent(),
            defaults: results.defaults().clone(),
            notes: results.notes().to_vec(),
        }
    }
}

/// A [`SummarizedPage`] of itemsets or rules. `link` gives the path of the page at an offset.
pub fn page(
    results: &Results,
    presentation: &Presentation,
    link: impl FnOnce(usize) -> String,
    work: &Work,
) -> Result<Vec<u8>> {
    let mut page = presentation.paging.page(Vec::<()>::new(), results.total());
    page.link(link);
    let summary = SearchSummary::of(results);
    let frame = serde_json::to_string(&SummarizedPage { page, summary }).expect("a page is plain data");

    // The rows are written as the streams write them, into the empty list that the frame starts with.
    let (head, tail) = frame.split_at(r#"{"data":["#.len());
    let sources = results.sources(presentation.extras(results.plan())?, work)?;
    let mut writer =
        Writer::new(results.plan(), presentation, sources.measurer(work), presentation.paging.limit, work)?;
    writer.text.push(head)?;
    let range = presentation.paging.range(results.total());
    if !range.is_empty() {
        results.page(presentation.sort, range.clone(), work)?.replay(range, &mut writer)?;
    }
    writer.text.truncate(head.len().max(writer.text.len() - ",".len()));
    writer.text.push(tail)?;
    Ok(writer.text.into_bytes())
}
