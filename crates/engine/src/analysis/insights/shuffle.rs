//! What the baskets would hold if they were shuffled, keeping their sizes and each item's count.
//!
//! Such a shuffle is close to a model in which the odds that a basket holds an item are a product:
//! one factor for the item, and one for the basket's size.

use crate::analysis::cooccurrences::{CLASSES, Cooccurrences, Histogram};
use crate::dataset::Item;
use basketry_base::budget::Buffer;
use basketry_base::error::Result;
use std::array::from_fn;

const ROUNDS: usize = 20;

/// A number for each class of basket size.
type BySize = [f32; CLASSES];

pub struct Shuffle {
    /// For each item, its group. Items with equal counts share one.
    groups: Buffer<u32>,
    /// For each group, the chance that a basket holds such an item.
    chances: Buffer<BySize>,
    /// One over the variance that a basket's size would have, were its items drawn independently.
    tightness: BySize,
}

struct CountGroup {
    count: u32,
    items: f64,
    factor: f64,
}

impl Shuffle {
    pub fn fit(baskets: &Cooccurrences) -> Result<Self> {
        let (account, sizes) = (baskets.work.account(), &baskets.sizes);
        let mut counts = Buffer::collect(account, baskets.counts.iter().copied())?;
        counts.sort_unstable();
        let group = |run: &[u32]| CountGroup { count: run[0], items: run.len() as f64, factor: 1.0 };
        let mut groups = Buffer::collect(account, counts.chunk_by(u32::eq).map(group))?;

        // Each factor in turn is scaled by how far the odds of its total are from their target.
        let (height, width) = (f64::from(baskets.total()), counts.len() as f64);
        let classes: Vec<usize> = (0..CLASSES).filter(|&class| sizes.baskets[class] > 0).collect();
        let mut factors = [1.0; CLASSES];
        for _ in 0..ROUNDS {
            baskets.work.check()?;
            for group in groups.iter_mut() {
                let share =
                    |&class: &usize| f64::from(sizes.baskets[class]) * chance(group.factor * factors[class]);
                let total: f64 = classes.iter().map(share).sum();
                group.factor *= odds(f64::from(group.count) / height) / odds(total / height);
            }
            for &class in &classes {
                let total: f64 =
                    groups.iter().map(|group| group.items * chance(group.factor * factors[class])).sum();
                factors[class] *= odds(sizes.means[class] / width) / odds(total / width);
            }
        }

        let chances = groups.iter().map(|group| factors.map(|factor| chance(group.factor * factor) as f32));
        let chances = Buffer::collect(account, chances)?;
        let variance = |class: usize| -> f32 {
            groups
                .iter()
                .zip(&*chances)
                .map(|(group, p)| group.items as f32 * p[class] * (1.0 - p[class]))
                .sum()
        };
        let tightness = from_fn(|class| variance(class).max(f32::EPSILON).recip());
        let group_of = |&count: &u32| groups.partition_point(|group| group.count < count) as u32;
        Ok(Self {
            groups: Buffer::collect(account, baskets.counts.iter().map(group_of))?,
            chances,
            tightness,
        })
    }

    fn chances(&self, item: Item) -> &BySize {
        &self.chances[self.groups[item as usize] as usize]
    }

    /// Of baskets with these `sizes` that hold `given`, the share that would hold all of `wanted`.
    pub fn rate(&self, sizes: &Histogram, given: &[Item], wanted: &[Item]) -> f64 {
        // A basket of a given size has only so much room: holding `given` makes each other item a little less
        // likely. This is Hájek's approximation of that effect.
        let mut crowding = [0.0; CLASSES];
        for p in given.iter().map(|&item| self.chances(item)) {
            crowding = from_fn(|class| crowding[class] + (1.0 - p[class]) * self.tightness[class]);
        }
        let mut holding = sizes.map(|baskets| baskets as f32);
        for p in wanted.iter().map(|&item| self.chances(item)) {
            holding = from_fn(|class| {
                holding[class] * p[class] * (1.0 - crowding[class] * (1.0 - p[class])).max(0.0)
            });
        }
        f64::from(holding.iter().sum::<f32>()) / f64::from(sizes.iter().sum::<u32>())
    }
}

/// The odds of a chance. They stay finite and positive at its ends.
pub fn odds(chance: f64) -> f64 {
    let chance = chance.clamp(1e-12, 1.0 - 1e-12);
    chance / (1.0 - chance)
}

pub fn chance(odds: f64) -> f64 {
    odds / (1.0 + odds)
}
