//! Basket sizes: their classes, and where an ordinary basket ends.

use crate::dataset::Rows;

/// Baskets of up to this many items are always ordinary,
const ALWAYS_ORDINARY: usize = 200;
/// and so are those within this many times the median,
const MEDIANS: usize = 8;
/// up to this many items. It bounds the pairs that one item occurrence can cost.
const LARGEST: usize = 2000;

pub const CLASSES: usize = class_of(LARGEST) + 1;

/// A number of baskets for each class of size.
pub type Histogram = [u32; CLASSES];

/// Sizes below 8 have a class each; then there are four classes to each doubling.
#[inline]
pub const fn class_of(size: usize) -> usize {
    let dropped_bits = (size | 4).ilog2() as usize - 2;
    4 * dropped_bits + (size >> dropped_bits)
}

/// The sizes of the ordinary baskets.
pub struct Sizes {
    /// A basket with more items than this is outsized.
    pub limit: usize,
    pub baskets: Histogram,
    /// The mean size in each class.
    pub means: [f64; CLASSES],
}

impl Sizes {
    pub fn of(rows: &Rows) -> Self {
        let mut of_size = vec![0_u32; LARGEST + 2];
        rows.iter().for_each(|row| of_size[row.len().min(LARGEST + 1)] += 1);
        let (half, mut seen) = ((rows.len() as u32 - of_size[0]).div_ceil(2), 0);
        let reaches_half = |&size: &usize| {
            seen += of_size[size];
            seen >= half
        };
        let median = (1..=LARGEST).find(reaches_half).unwrap_or(LARGEST);
        let limit = (MEDIANS * median).clamp(ALWAYS_ORDINARY, LARGEST);

        let (mut baskets, mut items) = ([0; CLASSES], [0.0; CLASSES]);
        for (size, &count) in of_size[..=limit].iter().enumerate() {
            baskets[class_of(size)] += count;
            items[class_of(size)] += size as f64 * f64::from(count);
        }
        Self {
            limit,
            baskets,
            means: std::array::from_fn(|class| items[class] / f64::from(baskets[class].max(1))),
        }
    }
}
