//! "Often bought with", for every item at once.

use super::links::Link;
use super::model::Offer;
use super::recommender::Recommender;
use crate::analysis::listing::Listing;
use crate::analysis::question::Analysis;
use crate::dataset::Item;
use crate::page::Note;
use crate::parameters;
use crate::params::{Parameters, Shape};
use crate::query::Pairing;
use crate::view::{Selection, Views};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::measures::Measure;
use schemars::JsonSchema;
use serde::Serialize;
use std::iter::once;
use std::sync::Arc;

parameters! {
    /// For every item, the first recommendations for a cart of it alone that have a reason.
    pub struct ListRelated {
        /// The most rows for one item; 5 by default.
        per_item: Option<u32> = Shape::Integer { least: 1, most: 20 },
        /// The fewest transactions that must hold both items; 3 by default.
        min_count: Option<u32>,
        /// Pass over partners that share a value of this level, such as a department, with the item.
        across: Option<String>,
        /// Which transactions to learn from. An excluded item is in no row.
        selection: Selection,
    }
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct RelatedItem {
    pub item: String,
    /// The place of `related` among this item's rows, from 1.
    pub rank: u32,
    pub related: String,
    /// From 0 to 1: roughly the chance that `related` is the next item in a cart of `item`.
    pub score: f64,
    /// Transactions that hold both.
    pub count: u32,
    /// Their share of those that hold `item`.
    pub confidence: f64,
    /// The confidence over the support of `related`. It is above 1.
    pub lift: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RelatedSummary {
    pub notes: Vec<Note>,
}

/// This learns from the data each time. To ask again, keep a [`Recommender`].
impl Analysis for ListRelated {
    type Answer = Listing<RelatedItem, RelatedSummary>;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Self::Answer> {
        Arc::new(Recommender::new(views, &Recommender::training(&self.selection), work)?).related(self, work)
    }
}

impl Recommender {
    /// Rows by item, in byte order, and then by rank. Of the request's selection only `exclude` counts.
    pub fn related(
        self: Arc<Self>,
        request: &ListRelated,
        work: &Work,
    ) -> Result<Listing<RelatedItem, RelatedSummary>> {
        let rows = self.ranked_links(request, work)?;
        let message = "No two items are bought together often enough here. \
                       A lower `min_count` or fewer filters may give some.";
        let notes = Vec::from_iter(rows.is_empty().then(|| Note::new("no_results", message)));
        Ok(Listing::new(RelatedSummary { notes }, RelatedItem::default(), rows.len(), move |position| {
            let (rank, link) = &rows[position];
            let counts = self.model.contingency(link);
            RelatedItem {
                item: self.name(link.from),
                rank: *rank,
                related: self.name(link.to),
                score: self.model.offer_by(link).score(),
                count: link.count,
                confidence: Measure::Confidence.of(counts),
                lift: Measure::Lift.of(counts),
            }
        }))
    }

    fn ranked_links(&self, request: &ListRelated, work: &Work) -> Result<Buffer<(u32, Link)>> {
        request.check()?;
        let (per_item, min_count) = (request.per_item.unwrap_or(5), request.min_count.unwrap_or(3));
        let excluded = self.excluded(&request.selection)?;
        let limits =
            Pairing { across: request.across.clone(), ..Pairing::default() }.limits(&self.filter, work)?;
        let is_kept = |item: Item| excluded.binary_search(&item).is_err();
        let is_wanted = |link: &&Link| {
            link.count >= min_count
                && is_kept(link.to)
                && limits.as_ref().is_none_or(|limits| limits.allow(once(link.from), once(link.to)))
        };
        let (mut rows, mut offers) = (Buffer::new(work.account()), Vec::new());
        for links in self.model.links.by_item().filter(|links| is_kept(links[0].from)) {
            work.check()?;
            offers.extend(links.iter().filter(is_wanted).map(|link| self.model.offer_by(link)));
            offers.sort_unstable_by(Offer::best_first);
            rows.extend((1..=per_item).zip(offers.drain(..).filter_map(|offer| offer.reason.copied())))?;
        }
        Ok(rows)
    }
}
