//! What goes into a cart of some size, whatever it holds: fuel into a small one, and celery into a large one.

use crate::analysis::cooccurrences::Cooccurrences;
use crate::dataset::Item;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use std::cmp::Reverse;

/// The part of its share that an item scores with no evidence, for each item of the cart.
const PRIOR: f32 = 0.5;
/// The fewest items of a cart in each band of sizes. An empty cart has a band before these, in which size plays no part.
const BANDS: [usize; 6] = [1, 2, 3, 5, 8, 16];
/// Added to how often an item is in a band and to how often it would be by chance, so that a rare item suits any size.
const DOUBT: f32 = 30.0;

pub struct Popularity(Vec<Band>);

/// The items, as carts of about one size get them.
pub struct Band {
    pub priors: Buffer<Prior>,
    /// The items that occur, by falling `chance`.
    pub popular: Buffer<Item>,
}

#[derive(Clone, Copy)]
pub struct Prior {
    /// What the item scores with no evidence, for each item of the cart.
    pub chance: f32,
    /// What its links count for: above 1 if it suits such carts.
    pub affinity: f32,
}

impl Popularity {
    /// `shares` has each item's share of all occurrences.
    pub fn new(baskets: &Cooccurrences, shares: &[f32]) -> Result<Self> {
        let (work, account) = (baskets.work, baskets.work.account());
        let mut counts = Buffer::filled(account, [0_u32; BANDS.len() + 1], shares.len())?;
        let mut totals = [0; BANDS.len() + 1];
        for basket in baskets.view.rows().iter().filter(|row| (2..=baskets.sizes.limit).contains(&row.len()))
        {
            let band = band_of(basket.len() - 1);
            basket.iter().for_each(|&item| counts[item as usize][band] += 1);
            totals[band] += basket.len();
        }
        let new_band = |(band, total): (usize, usize)| {
            let priors = shares.iter().zip(counts.iter()).map(|(share, counts)| {
                let ratio = (counts[band] as f32 + DOUBT) / (total as f32 * share + DOUBT);
                Prior { chance: PRIOR * share * ratio, affinity: ratio.sqrt() }
            });
            let priors = Buffer::collect(account, priors)?;
            let occurring = (0..shares.len() as Item).filter(|&item| shares[item as usize] > 0.0);
            let mut popular = Buffer::collect(account, occurring)?;
            // Positive floats order as their bits do.
            popular.sort_unstable_by_key(|&item| (Reverse(priors[item as usize].chance.to_bits()), item));
            Ok(Band { priors, popular })
        };
        work.map(totals.into_iter().enumerate(), new_band).map(Self)
    }

    /// The band of a cart of `size` items.
    pub fn of(&self, size: usize) -> &Band {
        &self.0[band_of(size)]
    }
}

fn band_of(size: usize) -> usize {
    BANDS.iter().filter(|&&least| least <= size).count()
}
