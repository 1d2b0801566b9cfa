//! What else a cart's owner may want.
//!
//! An item's score starts at its popularity. Each item of the cart then adds how much more often
//! than that it is a partner, so several weak hints can outweigh one strong one.

use super::best::Best;
use super::cooccurrences::{Cooccurrences, Partners};
use super::question::Analysis;
use crate::columns::Rule;
use crate::dataset::Item;
use crate::parameters;
use crate::params::{Parameters, Shape};
use crate::view::Filter;
use crate::view::{Selection, Views};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use hashbrown::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;
use std::sync::Arc;

parameters! {
    /// What else the owner of a cart may want.
    pub struct Recommend {
        /// An item in the cart. With none, the answer is the popular items.
        item: Vec<String>,
        /// Which transactions to learn from. An excluded item is never recommended.
        selection: Selection,
        /// Items to recommend; 10 by default.
        limit: Option<u32> = Shape::Integer { least: 1, most: 10_000 },
    }
}

impl Recommend {
    /// What a [`Recommender`] must have learnt from to answer this. Items are excluded as it answers, so that
    /// a shop can leave out what is sold out without learning again.
    pub fn training(&self) -> Selection {
        let exclude = self.selection.exclude.iter().filter(|name| may_name_products(name)).cloned().collect();
        Selection { exclude, ..self.selection.clone() }
    }
}

/// Excluding a `LEVEL=VALUE` may take out some of an item's products and leave others, which changes its counts.
fn may_name_products(excluded: &str) -> bool {
    excluded.contains('=')
}

/// This learns from the data each time. To answer many carts, keep a [`Recommender`].
impl Analysis for Recommend {
    type Answer = Recommendations;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Recommendations> {
        Recommender::new(views, &self.training(), work)?.recommend(self)
    }
}

/// An item keeps links to this many partners,
const LINKS: u32 = 24;
/// and this many for each basket that it is in, which bounds the index by the size of the data.
const LINKS_PER_BASKET: u32 = 4;
/// The part of an item's share of all occurrences that it scores with no evidence.
const POPULARITY: f32 = 0.75;
/// Taken off each pair's count, as a pair seen once is mostly chance.
const DISCOUNT: f32 = 0.9;
/// Added to each item's count, as an item seen in few baskets says little.
const DOUBT: f32 = 2.0;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Recommendations {
    /// Best first.
    pub data: Vec<Recommendation>,
    /// Items of the cart that the dataset lacks, and that were ignored.
    pub unknown_items: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Recommendation {
    pub item: String,
    /// From 0 to 1: roughly the chance that this is the next item in the cart.
    pub score: f64,
    /// The rule that adds most to the score, or null for an item that is only popular.
    pub because: Option<Rule>,
}

#[derive(Clone, Copy)]
struct Link {
    from: Item,
    to: Item,
    /// Transactions that hold both.
    count: u32,
    /// What `from` adds to the score of `to`.
    strength: f32,
}

/// What was learnt from some transactions: each item's popularity and its strongest partners.
pub struct Recommender {
    filter: Filter,
    transactions: u32,
    counts: Buffer<u32>,
    /// What each transaction that holds an item adds to its starting score.
    popularity: f32,
    /// The items that occur, most frequent first.
    popular: Buffer<Item>,
    /// In the order of `from`, whose links all lie in one run.
    links: Vec<Buffer<Link>>,
}

impl Recommender {
    pub fn new(views: &Views, selection: &Selection, work: &Work) -> Result<Self> {
        let filter = views.filter(selection, None)?;
        let view = views.view(&filter, work)?;
        let counts = Buffer::collect(work.account(), view.counts().iter().copied())?;
        let occurring = (0..counts.len() as Item).filter(|&item| counts[item as usize] > 0);
        let mut popular = Buffer::collect(work.account(), occurring)?;
        popular.sort_unstable_by_key(|&item| (Reverse(counts[item as usize]), item));
        let (transactions, popularity) =
            (view.rows().len() as u32, POPULARITY / view.rows().occurrences() as f32);
        let unlinked = Self { filter, transactions, counts, popularity, popular, links: Vec::new() };

        let baskets = Cooccurrences::new(&view, work)?;
        let links = baskets.each_item(1, |from, tally, links| {
            let mut outsized = baskets.outsized_counter();
            unlinked.strongest(from, tally).try_for_each(|(to, strength)| {
                links.push(Link { from, to, count: tally.together(to) + outsized(&[from, to])?, strength })
            })
        })?;
        Ok(Self { links, ..unlinked })
    }

    /// The partners whose scores `from` raises most, and by how much.
    fn strongest(&self, from: Item, tally: &Partners) -> impl Iterator<Item = (Item, f32)> {
        let baskets = tally.together(from);
        let mut best = Best::new(LINKS.min(baskets.saturating_mul(LINKS_PER_BASKET)) as usize);
        let per_vote = (baskets as f32 + DOUBT).recip();
        for to in tally.partners().filter(|&to| to != from) {
            let count = tally.together(to);
            let chance = tally.votes(to) * per_vote * (1.0 - DISCOUNT / count as f32);
            // A partner in most of these baskets has its reason, even if popularity alone scores it higher.
            let least = if count > baskets / 2 { f32::EPSILON } else { 0.0 };
            best.offer(to, (chance - self.starting_score(to)).max(least));
        }
        best.finish()
    }

    fn starting_score(&self, item: Item) -> f32 {
        self.counts[item as usize] as f32 * self.popularity
    }

    fn links_from(&self, item: Item) -> impl Iterator<Item = &Link> {
        let run = self.links[..self.links.partition_point(|run| run[0].from <= item)].last();
        let run = run.map_or(&[][..], |run| &run[run.partition_point(|link| link.from < item)..]);
        run.iter().take_while(move |link| link.from == item)
    }

    /// Of the request's selection only `exclude` counts: the rest was settled when this was made.
    pub fn recommend(&self, request: &Recommend) -> Result<Recommendations> {
        request.check()?;
        let limit = request.limit.unwrap_or(10) as usize;
        let excluded = self
            .filter
            .items(request.selection.exclude.iter().filter(|name| !may_name_products(name)), "exclude")?;
        let (mut cart, unknown_items) = cart(&self.filter, &request.item);
        let mut barred = [&cart[..], &excluded].concat();
        barred.sort_unstable();
        // A record has one value in a column, so another would contradict the cart.
        let in_cart = |item: &Item| cart.binary_search(item).is_ok();
        let taken: Vec<_> =
            self.filter.fields().iter().filter(|field| field.items.iter().any(in_cart)).collect();
        let is_open = |item: &Item| {
            barred.binary_search(item).is_err()
                && taken.iter().all(|field| field.items.binary_search(item).is_err())
        };
        cart.retain(|item| excluded.binary_search(item).is_err());

        let unsupported = |item| (f64::from(self.starting_score(item)), None::<&Link>);
        let popular = self.popular.iter().copied().filter(is_open).take(limit);
        let mut scores = HashMap::with_capacity(limit + cart.len() * LINKS as usize);
        scores.extend(popular.map(|item| (item, unsupported(item))));
        for link in cart.iter().flat_map(|&item| self.links_from(item)).filter(|link| is_open(&link.to)) {
            let (score, reason) = scores.entry(link.to).or_insert_with(|| unsupported(link.to));
            // As chances of independent events combine, so that the score stays below 1.
            *score += (1.0 - *score) * f64::from(link.strength);
            *reason = reason.filter(|reason| reason.strength >= link.strength).or(Some(link));
        }
        let mut ranked = Vec::from_iter(scores);
        // Scores are not negative, so their bits are in the same order.
        let place = |&(item, (score, _)): &(Item, (f64, _))| (Reverse(score.to_bits()), item);
        if limit < ranked.len() {
            ranked.select_nth_unstable_by_key(limit, place);
            ranked.truncate(limit);
        }
        ranked.sort_unstable_by_key(place);
        let data = ranked.into_iter().map(|(item, (score, reason))| Recommendation {
            item: self.filter.names().get(item as usize).to_owned(),
            score,
            because: reason.map(|link| self.rule(link)),
        });
        Ok(Recommendations { data: data.collect(), unknown_items })
    }

    fn rule(&self, &Link { from, to, count, .. }: &Link) -> Rule {
        let [antecedent, consequent] = [from, to].map(|item| self.counts[item as usize]);
        let counts = Contingency { transactions: self.transactions, count, antecedent, consequent };
        let measures = counts.into();
        Rule { antecedent: self.filter.names_of(&[from]), consequent: self.filter.names_of(&[to]), measures }
    }
}

/// The distinct items of the cart in ascending order, and the distinct names that are no item.
fn cart(filter: &Filter, names: &[String]) -> (Vec<Item>, Vec<String>) {
    let (mut items, mut unknown, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for name in names {
        match filter.find(name) {
            Some(item) => items.push(item),
            None if seen.insert(name) => unknown.push(name.to_owned()),
            None => {}
        }
    }
    items.sort_unstable();
    items.dedup();
    (items, unknown)
}
