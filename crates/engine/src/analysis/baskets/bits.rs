//! The layout for dense data: for each item, a bit for each basket.

use super::sizes::{CLASSES, Histogram, Sizes, class_of};
use crate::dataset::{Item, Rows};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// The most words in a block's column. A power of two would make the columns collide in the cache.
const WORDS: usize = 250;

pub struct Bits {
    /// The items that occur. Each has a column in every block.
    items: Buffer<Item>,
    /// For each item, its column, or `u32::MAX`.
    columns: Buffer<u32>,
    blocks: Vec<Block>,
}

/// Some baskets of one class of size.
pub struct Block {
    pub class: usize,
    words: usize,
    bits: Buffer<u64>,
}

impl Bits {
    pub fn new(rows: &Rows, sizes: &Sizes, counts: &[u32], work: &Work) -> Result<Self> {
        let account = work.account();
        let items =
            Buffer::collect(account, (0..counts.len() as Item).filter(|&item| counts[item as usize] > 0))?;
        let mut columns = Buffer::filled(account, u32::MAX, counts.len())?;
        items.iter().zip(0..).for_each(|(&item, column)| columns[item as usize] = column);

        let room = sizes.baskets.iter().map(|&baskets| Buffer::with_capacity(account, baskets as usize));
        let mut members = room.collect::<Result<Vec<Buffer<u32>>>>()?;
        for (row, position) in rows.iter().zip(0..).filter(|(row, _)| row.len() <= sizes.limit) {
            members[class_of(row.len())].push(position)?;
        }
        let runs = members
            .iter()
            .enumerate()
            .flat_map(|(class, all)| all.chunks(64 * WORDS).map(move |run| (class, run)));
        let blocks = work.map(runs, |(class, positions)| {
            let words = positions.len().div_ceil(64);
            let mut bits = Buffer::filled(account, 0, words * items.len())?;
            let (slots, columns) = (&mut *bits, &*columns);
            for (index, &position) in positions.iter().enumerate() {
                for &item in rows.get(position as usize) {
                    slots[columns[item as usize] as usize * words + index / 64] |= 1 << (index % 64);
                }
            }
            Ok(Block { class, words, bits })
        })?;
        Ok(Self { items, columns, blocks })
    }

    /// Shows `visit` each block with a mask of its baskets that hold all of `given`, and returns their sizes.
    pub fn visit(
        &self,
        given: &[Item],
        work: &Work,
        mut visit: impl FnMut(&Block, &[u64]),
    ) -> Result<Histogram> {
        let mut sizes = [0; CLASSES];
        if given.iter().any(|&item| self.columns[item as usize] == u32::MAX) {
            return Ok(sizes);
        }
        for block in &self.blocks {
            work.check()?;
            let mask = &mut [u64::MAX; WORDS][..block.words];
            for &item in given {
                let column = &block.bits[self.columns[item as usize] as usize * block.words..];
                mask.iter_mut().zip(column).for_each(|(mask, word)| *mask &= word);
            }
            let baskets = shared(mask, mask);
            if baskets > 0 {
                sizes[block.class] += baskets;
                visit(block, mask);
            }
        }
        Ok(sizes)
    }

    /// For each item that occurs, the number of the masked baskets that hold it.
    pub fn counts(&self, block: &Block, mask: &[u64]) -> impl Iterator<Item = (Item, u32)> {
        self.items
            .iter()
            .copied()
            .zip(block.bits.chunks_exact(block.words).map(|column| shared(column, mask)))
    }
}

fn shared(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum::<u64>() as u32
}
