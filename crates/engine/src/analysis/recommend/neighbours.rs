//! The baskets that are most like a cart. They know what links cannot: what goes with several items at once.

use crate::analysis::best::Best;
use crate::analysis::cooccurrences::Cooccurrences;
use crate::dataset::Item;
use crate::view::View;
use basketry_base::error::Result;
use basketry_mining::ItemIndex;
use hashbrown::HashMap;
use std::sync::Arc;

/// Neighbours are sought through this many of the cart's rarest items,
const MOST_CLUES: usize = 32;
/// among this many of the latest baskets that hold them. So a search takes no longer on large data.
const MOST_CANDIDATES: usize = 8000;
const MOST_NEIGHBOURS: usize = 200;
/// A neighbour's say is its likeness to this power, so the nearest have most of it.
const SHARPNESS: i32 = 6;
/// A long basket holds much of any cart, so its likeness is divided by its size to this power.
const SIZE_PENALTY: f64 = 0.15;
/// So many more neighbours, each with the say of the nearest, abstain: a few baskets alone prove little.
const DOUBT: f64 = 3.0;

pub struct Neighbourhood {
    view: Arc<View>,
    index: Arc<ItemIndex>,
    /// The most items of an ordinary basket.
    limit: usize,
}

/// The neighbours of a cart, each with one vote to divide among its other items.
pub struct Neighbours<'a> {
    /// Each basket, and what it gives to each item that the cart lacks.
    pub votes: Vec<(&'a [Item], f64)>,
    /// The sum of all that they give, from 0 to 1.
    pub turnout: f64,
}

impl Neighbourhood {
    /// `baskets` are those of `view`.
    pub fn new(view: &Arc<View>, baskets: &Cooccurrences) -> Result<Self> {
        Ok(Self { view: view.clone(), index: view.index(baskets.work)?, limit: baskets.sizes.limit })
    }

    /// A bound on the memory that [`Self::of`] takes, in tables that may be half empty.
    pub fn search_bytes(&self, cart: &[Item]) -> usize {
        40 * (cart.len() + MOST_CANDIDATES.min(self.view.rows().occurrences())) + 64 * MOST_NEIGHBOURS
    }

    /// Every item of `cart` occurs in the data.
    pub fn of(&self, cart: &[Item]) -> Neighbours<'_> {
        let rarities: HashMap<_, _> = cart.iter().map(|&item| (item, self.rarity(item))).collect();
        let (mut votes, mut total, mut nearest) = (Vec::new(), 0.0, 0.0_f64);
        for basket in self.nearest(cart).map(|row| self.view.rows().get(row as usize)) {
            let shared = basket.iter().filter_map(|item| rarities.get(item));
            let (shared, rarity) = shared.fold((0, 0.0), |(count, sum), rarity| (count + 1, sum + rarity));
            if shared < basket.len() {
                let say = (f64::from(rarity) / (basket.len() as f64).powf(SIZE_PENALTY)).powi(SHARPNESS);
                (total, nearest) = (total + say, nearest.max(say));
                votes.push((basket, say / (basket.len() - shared) as f64));
            }
        }
        let electorate = (total + DOUBT * nearest).max(f64::MIN_POSITIVE);
        votes.iter_mut().for_each(|(_, vote)| *vote /= electorate);
        Neighbours { votes, turnout: total / electorate }
    }

    /// How much it says that a basket shares `item` with the cart.
    fn rarity(&self, item: Item) -> f32 {
        ((self.view.rows().len() + 1) as f32 / self.view.counts()[item as usize] as f32).ln()
    }

    /// The ordinary baskets that share the most rarity with `cart`, in two items or more.
    fn nearest(&self, cart: &[Item]) -> impl Iterator<Item = u32> {
        let count = |item: Item| self.view.counts()[item as usize] as usize;
        let mut clues = if cart.len() > 1 { cart.to_vec() } else { Vec::new() };
        clues.sort_unstable_by_key(|&item| (count(item), item));
        clues.truncate(MOST_CLUES);
        let mut left = MOST_CANDIDATES.min(clues.iter().map(|&item| count(item)).sum());
        let mut candidates = HashMap::<u32, (f32, u32)>::with_capacity(left);
        for (place, &item) in clues.iter().enumerate() {
            // What a rare item leaves of its portion goes to the commoner ones.
            let (portion, rarity) = (count(item).min(left / (clues.len() - place)), self.rarity(item));
            left -= portion;
            for row in self.index.latest(item).take(portion) {
                let (sum, shared) = candidates.entry(row).or_default();
                (*sum, *shared) = (*sum + rarity, *shared + 1);
            }
        }
        let mut best = Best::new(MOST_NEIGHBOURS);
        for (row, (rarity, shared)) in candidates {
            if shared > 1 && rarity >= best.floor() && self.view.rows().get(row as usize).len() <= self.limit
            {
                best.offer(row, rarity);
            }
        }
        // Sums of floats depend on their order, which must not be the hash table's.
        let mut rows: Vec<_> = best.finish().map(|(row, _)| row).collect();
        rows.sort_unstable();
        rows.into_iter()
    }
}
