//! The user's transactions: a column `items` that holds lists of text.

use crate::step::column;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ListArray, RecordBatch};
use basketry_base::error::{Code, Result};
use foldhash::quality::FixedState;
use std::hash::BuildHasher;

/// Tells whether two readings of the data gave the same transactions, in whatever order and partitions. It has so few
/// bits that a cluster can add those of millions of partitions with no overflow.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Checksum(pub i64);

impl Checksum {
    const BITS: u32 = 40;

    pub fn add(&mut self, other: i64) {
        self.0 = self.0.wrapping_add(other) & ((1 << Self::BITS) - 1);
    }
}

/// Shows `visit` the names in each transaction, and adds it to `checksum`. A null list is an empty transaction, and a
/// null is no item. A name may repeat.
pub fn each_basket<'a>(
    batch: &'a RecordBatch,
    checksum: &mut Checksum,
    mut visit: impl FnMut(&[&'a [u8]]) -> Result<()>,
) -> Result<()> {
    let lists: &ListArray = column(batch, "items")?;
    let names =
        lists.values().as_string_opt::<i32>().ok_or_else(|| Code::Internal.because("Items are not text"))?;
    let (hasher, mut basket) = (FixedState::default(), Vec::new());
    for (row, ends) in lists.offsets().windows(2).enumerate() {
        basket.clear();
        if lists.is_valid(row) {
            let present = (ends[0] as usize..ends[1] as usize).filter(|&at| names.is_valid(at));
            basket.extend(present.map(|at| names.value(at).as_bytes()));
        }
        let items = basket.iter().fold(0u64, |sum, name| sum.wrapping_add(hasher.hash_one(name)));
        checksum.add(hasher.hash_one(items) as i64);
        visit(&basket)?;
    }
    Ok(())
}
