//! What was learnt from some transactions, and how it ranks the items for a cart.

use super::fit::fit;
use super::links::{Link, Links, MOST_LINKS};
use super::neighbours::Neighbourhood;
use super::popularity::Popularity;
use crate::analysis::cooccurrences::Cooccurrences;
use crate::dataset::Item;
use crate::view::View;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::measures::Measure;
use hashbrown::HashMap;
use std::cmp::Ordering;
use std::sync::Arc;

/// What the neighbours count for, beside 1 for the links, for each item of the cart after the first.
const NEIGHBOURS: f64 = 0.5;
/// Among this many transactions they count for half of that: in little data, even the nearest are far.
const FEW_TRANSACTIONS: f64 = 5000.0;

pub struct Model {
    view: Arc<View>,
    popularity: Popularity,
    neighbourhood: Neighbourhood,
    pub links: Links,
}

/// An item that could be added to a cart.
pub struct Offer<'a> {
    pub item: Item,
    /// Its popularity, plus the evidence of its links from the cart, plus the votes of the cart's neighbours.
    total: f64,
    /// What `total` would be for an item that is certain to be next.
    most: f64,
    /// Of those links that speak for the item and have a lift above 1, the one that adds most.
    pub reason: Option<&'a Link>,
}

impl Offer<'_> {
    pub fn score(&self) -> f64 {
        (self.total / self.most).clamp(0.0, 1.0)
    }

    pub fn best_first(&self, other: &Self) -> Ordering {
        other.total.total_cmp(&self.total).then(self.item.cmp(&other.item))
    }
}

impl Model {
    pub fn new(view: Arc<View>, work: &Work) -> Result<Self> {
        let occurrences = view.rows().occurrences().max(1) as f32;
        let shares = view.counts().iter().map(|&count| count as f32 / occurrences);
        let shares = Buffer::collect(work.account(), shares)?;

        let baskets = Cooccurrences::new(&view, work)?;
        let popularity = Popularity::new(&baskets, &shares)?;
        let mut links = Links::new(&baskets, &shares)?;
        fit(&mut links, &baskets, &popularity)?;
        let neighbourhood = Neighbourhood::new(&view, &baskets)?;
        Ok(Self { view, popularity, neighbourhood, links })
    }

    /// The best `limit` items for `cart`, but none of `barred`, which is in ascending order.
    pub fn offers(&self, cart: &[Item], barred: &[Item], limit: usize) -> Vec<Offer<'_>> {
        let cart: Vec<_> =
            cart.iter().copied().filter(|&item| self.view.counts()[item as usize] > 0).collect();
        let size = cart.len();
        let mut linked = HashMap::with_capacity(self.most_linked(&cart));
        for link in cart.iter().flat_map(|&item| self.links.of(item)) {
            self.add(link, size, linked.entry(link.to).or_insert_with(|| self.popular_offer(link.to, size)));
        }
        // Neighbours only reorder what links suggest, so that a suggestion keeps its reason.
        let (neighbours, transactions) = (self.neighbourhood.of(&cart), self.view.rows().len() as f64);
        let weight =
            NEIGHBOURS * size.saturating_sub(1) as f64 * transactions / (transactions + FEW_TRANSACTIONS);
        for (basket, vote) in neighbours.votes {
            for item in basket {
                linked.get_mut(item).into_iter().for_each(|offer| offer.total += weight * vote);
            }
        }
        let is_open = |item: &Item| barred.binary_search(item).is_err();
        // A link can lower a score, so these are enough only if none of them has one.
        let popular = self.popularity.of(size).popular.iter();
        let popular = popular.filter(|item| is_open(item) && !linked.contains_key(*item));
        let mut offers: Vec<_> = popular.take(limit).map(|&item| self.popular_offer(item, size)).collect();
        offers.extend(linked.into_values().filter(|offer| is_open(&offer.item)));
        offers.iter_mut().for_each(|offer| offer.most += weight * neighbours.turnout);
        if limit < offers.len() {
            offers.select_nth_unstable_by(limit, Offer::best_first);
            offers.truncate(limit);
        }
        offers.sort_unstable_by(Offer::best_first);
        offers
    }

    /// A bound on the memory that [`Self::offers`] takes: a table and a list, each of which may be half empty.
    pub fn offers_bytes(&self, cart: &[Item], limit: usize) -> usize {
        5 * size_of::<Offer>() * (self.most_linked(cart) + limit) + self.neighbourhood.search_bytes(cart)
    }

    fn most_linked(&self, cart: &[Item]) -> usize {
        self.view.counts().len().min(cart.len() * MOST_LINKS as usize)
    }

    /// What [`Self::offers`] has for the item that `link` leads to, in the cart of the one that it leads from.
    pub fn offer_by<'a>(&self, link: &'a Link) -> Offer<'a> {
        let mut offer = self.popular_offer(link.to, 1);
        self.add(link, 1, &mut offer);
        offer
    }

    fn popular_offer<'a>(&self, item: Item, size: usize) -> Offer<'a> {
        let (prior, most) = (self.popularity.of(size).priors[item as usize], size.max(1) as f64);
        Offer { item, total: most * f64::from(prior.chance), most, reason: None }
    }

    /// Adds a link from a cart of `size` items.
    fn add<'a>(&self, link: &'a Link, size: usize, offer: &mut Offer<'a>) {
        let evidence = link.evidence(size);
        offer.total += evidence * f64::from(self.popularity.of(size).priors[link.to as usize].affinity);
        let to_beat = offer.reason.map_or(0.0, |reason| reason.evidence(size));
        if evidence > to_beat && Measure::Lift.of(self.contingency(link)) > 1.0 {
            offer.reason = Some(link);
        }
    }

    /// The counts of the rule that `link` stands for.
    pub fn contingency(&self, &Link { from, to, count, .. }: &Link) -> Contingency {
        let [antecedent, consequent] = [from, to].map(|item| self.view.counts()[item as usize]);
        Contingency { transactions: self.view.rows().len() as u32, count, antecedent, consequent }
    }
}
