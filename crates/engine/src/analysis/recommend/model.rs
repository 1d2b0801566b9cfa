//! What was learnt from some transactions, and how it ranks the items for a cart.

use super::fit::fit;
use super::links::{Link, Links, MOST_LINKS};
use crate::analysis::cooccurrences::Cooccurrences;
use crate::dataset::Item;
use crate::view::View;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::measures::Measure;
use hashbrown::HashMap;
use std::cmp::{Ordering, Reverse};

/// The part of an item's share of all occurrences that it scores with no evidence.
const POPULARITY: f32 = 0.4;

pub struct Model {
    transactions: u32,
    counts: Buffer<u32>,
    /// What each item scores with no evidence.
    popularity: Buffer<f32>,
    /// The items that occur, most frequent first.
    popular: Buffer<Item>,
    pub links: Links,
}

/// An item that could be added to a cart.
pub struct Offer<'a> {
    pub item: Item,
    /// Its popularity plus the evidence of its links from the cart.
    total: f64,
    /// The number of items that gave evidence, or 1 if none did.
    size: usize,
    /// Of those links that speak for the item and have a lift above 1, the one that adds most.
    pub reason: Option<&'a Link>,
}

impl Offer<'_> {
    /// The total estimates whether the item is anywhere in such a basket. The next place is one of `size`.
    pub fn score(&self) -> f64 {
        (self.total / self.size as f64).clamp(0.0, 1.0)
    }

    pub fn best_first(&self, other: &Self) -> Ordering {
        other.total.total_cmp(&self.total).then(self.item.cmp(&other.item))
    }
}

impl Model {
    pub fn new(view: &View, work: &Work) -> Result<Self> {
        let (account, rows) = (work.account(), view.rows());
        let counts = Buffer::collect(account, view.counts().iter().copied())?;
        let occurring = (0..counts.len() as Item).filter(|&item| counts[item as usize] > 0);
        let mut popular = Buffer::collect(account, occurring)?;
        popular.sort_unstable_by_key(|&item| (Reverse(counts[item as usize]), item));
        let occurrences = rows.occurrences().max(1) as f32;
        let shares = Buffer::collect(account, counts.iter().map(|&count| count as f32 / occurrences))?;

        let baskets = Cooccurrences::new(view, work)?;
        let mut links = Links::new(&baskets, &shares)?;
        let popularity = shares.map(|share| POPULARITY * share);
        fit(&mut links, &baskets, &popularity)?;
        Ok(Self { transactions: rows.len() as u32, counts, popularity, popular, links })
    }

    /// The best `limit` items for `cart`, but none of `barred`, which is in ascending order.
    pub fn offers(&self, cart: &[Item], barred: &[Item], limit: usize) -> Vec<Offer<'_>> {
        let size = cart.iter().filter(|&&item| self.counts[item as usize] > 0).count().max(1);
        let mut linked = HashMap::with_capacity(self.most_linked(cart));
        for link in cart.iter().flat_map(|&item| self.links.of(item)) {
            self.add(link, linked.entry(link.to).or_insert_with(|| self.popular_offer(link.to, size)));
        }
        let is_open = |item: &Item| barred.binary_search(item).is_err();
        // A link can lower a score, so these are enough only if none of them has one.
        let popular = self.popular.iter().filter(|item| is_open(item) && !linked.contains_key(*item));
        let mut offers: Vec<_> = popular.take(limit).map(|&item| self.popular_offer(item, size)).collect();
        offers.extend(linked.into_values().filter(|offer| is_open(&offer.item)));
        if limit < offers.len() {
            offers.select_nth_unstable_by(limit, Offer::best_first);
            offers.truncate(limit);
        }
        offers.sort_unstable_by(Offer::best_first);
        offers
    }

    /// A bound on the memory that [`Self::offers`] takes: a table and a list, each of which may be half empty.
    pub fn offers_bytes(&self, cart: &[Item], limit: usize) -> usize {
        5 * size_of::<Offer>() * (self.most_linked(cart) + limit)
    }

    fn most_linked(&self, cart: &[Item]) -> usize {
        self.popular.len().min(cart.len() * MOST_LINKS as usize)
    }

    /// What [`Self::offers`] has for the item that `link` leads to, in the cart of the one that it leads from.
    pub fn offer_by<'a>(&self, link: &'a Link) -> Offer<'a> {
        let mut offer = self.popular_offer(link.to, 1);
        self.add(link, &mut offer);
        offer
    }

    fn popular_offer<'a>(&self, item: Item, size: usize) -> Offer<'a> {
        Offer { item, total: self.popularity[item as usize].into(), size, reason: None }
    }

    fn add<'a>(&self, link: &'a Link, offer: &mut Offer<'a>) {
        let evidence = link.evidence(offer.size);
        offer.total += evidence;
        let to_beat = offer.reason.map_or(0.0, |reason| reason.evidence(offer.size));
        if evidence > to_beat && Measure::Lift.of(self.contingency(link)) > 1.0 {
            offer.reason = Some(link);
        }
    }

    /// The counts of the rule that `link` stands for.
    pub fn contingency(&self, &Link { from, to, count, .. }: &Link) -> Contingency {
        let [antecedent, consequent] = [from, to].map(|item| self.counts[item as usize]);
        Contingency { transactions: self.transactions, count, antecedent, consequent }
    }
}
