//! The few highest-scoring items of many.

use crate::dataset::Item;
use std::cmp::Reverse;

/// Keeps the `most` highest positive scores. Ties go to the lower item, in whatever order they come.
pub struct Best {
    most: usize,
    /// A score's bits above its item's complement: positive floats order as their bits do.
    keys: Vec<u64>,
    floor: f32,
}

impl Best {
    pub fn new(most: usize) -> Self {
        Self { most, keys: Vec::with_capacity(3 * most), floor: f32::MIN_POSITIVE }
    }

    /// A score below this will not be kept, so it need not be worked out.
    pub fn floor(&self) -> f32 {
        self.floor
    }

    #[inline]
    pub fn offer(&mut self, item: Item, score: f32) {
        if score >= self.floor {
            self.keys.push(u64::from(score.to_bits()) << 32 | u64::from(!item));
            if self.keys.len() == 3 * self.most {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        if self.keys.len() > self.most {
            let (_, last, _) = self.keys.select_nth_unstable_by_key(self.most - 1, |&key| Reverse(key));
            self.floor = unpack(*last).1;
            self.keys.truncate(self.most);
        }
    }

    /// The winners, in no particular order.
    pub fn finish(mut self) -> impl Iterator<Item = (Item, f32)> {
        self.trim();
        self.keys.into_iter().map(unpack)
    }
}

fn unpack(key: u64) -> (Item, f32) {
    (!(key as Item), f32::from_bits((key >> 32) as u32))
}
