//! Each item's strongest partners.

use crate::analysis::best::Best;
use crate::analysis::cooccurrences::{Cooccurrences, Partners};
use crate::dataset::Item;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;

/// An item keeps links to this many partners,
pub const MOST_LINKS: u32 = 40;
/// and this many for each basket that it is in, which bounds the index by the size of the data.
const LINKS_PER_BASKET: u32 = 4;
/// Taken off each pair's count, as a pair seen once is mostly chance.
const DISCOUNT: f32 = 0.9;
/// Added to each item's count, as an item seen in few baskets says little.
const DOUBT: f32 = 2.0;
/// What a chance differs by from the partner's share of all occurrences is halved if its square is this many variances.
const NOISE: f32 = 3.0;
/// A link's strength is that difference, plus this part of the share.
const USUAL: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct Link {
    pub from: Item,
    pub to: Item,
    /// Transactions that hold both.
    pub count: u32,
    /// What `from` adds to the popularity of `to` when it is alone in the cart. It is above 0.
    pub strength: f32,
    /// What it adds among other items, which may say the same already. It can be negative.
    pub weight: f32,
}

impl Link {
    /// What it adds in a cart of `size` items: its strength in a cart of one, and ever nearer its weight in larger ones.
    pub fn evidence(&self, size: usize) -> f64 {
        let alone = (size as f64).recip();
        alone * f64::from(self.strength) + (1.0 - alone) * f64::from(self.weight)
    }
}

/// Links in the order of `from`, in non-empty runs. Those of one item all lie in one run.
pub struct Links(Vec<Buffer<Link>>);

impl Links {
    /// `shares` has each item's share of all occurrences. Each weight starts as the link's strength.
    pub fn new(baskets: &Cooccurrences, shares: &[f32]) -> Result<Self> {
        let runs = baskets.each_item(1, |from, tally, links| {
            let mut outsized = baskets.outsized_counter();
            strongest(from, tally, shares).try_for_each(|(to, strength)| {
                let count = tally.together(to) + outsized(&[from, to])?;
                links.push(Link { from, to, count, strength, weight: strength })
            })
        });
        runs.map(Self)
    }

    pub fn of(&self, item: Item) -> impl Iterator<Item = &Link> {
        let run = self.0[..self.0.partition_point(|run| run[0].from <= item)].last();
        let run = run.map_or(&[][..], |run| &run[run.partition_point(|link| link.from < item)..]);
        run.iter().take_while(move |link| link.from == item)
    }

    /// The links of each item that has some, in the order of the items.
    pub fn by_item(&self) -> impl Iterator<Item = &[Link]> {
        self.0.iter().flat_map(|run| run.chunk_by(|a, b| a.from == b.from))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.0.iter_mut().flat_map(|run| run.iter_mut())
    }
}

/// The partners whose chances `from` raises most above the usual, and by how much.
fn strongest(from: Item, tally: &Partners, shares: &[f32]) -> impl Iterator<Item = (Item, f32)> {
    let baskets = tally.together(from);
    let mut best = Best::new(MOST_LINKS.min(baskets.saturating_mul(LINKS_PER_BASKET)) as usize);
    let per_vote = (baskets as f32 + DOUBT).recip();
    for to in tally.partners().filter(|&to| to != from) {
        let count = tally.together(to);
        let chance = tally.votes(to) * per_vote * (1.0 - DISCOUNT / count as f32);
        // A partner in most of these baskets has its link, even if it is as common in others.
        let least = if count > baskets / 2 { f32::EPSILON } else { 0.0 };
        let share = shares[to as usize];
        let excess = chance - share;
        if least > 0.0 || excess.max(0.0) + USUAL * share >= best.floor() {
            let trust = excess * excess / (excess * excess + NOISE * chance * share / count as f32);
            best.offer(to, (trust * excess + USUAL * share).max(least));
        }
    }
    best.finish()
}
