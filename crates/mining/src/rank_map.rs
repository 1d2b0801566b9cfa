//! Every base numbers its items afresh. This maps a parent's numbers to its child's.

use crate::vector::{DROPPED, END};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;

/// For each old rank, the new one or [`DROPPED`]. The first slot maps [`END`] to itself.
pub struct RankMap(Buffer<u32>);

impl RankMap {
    pub fn new(account: &Account) -> Self {
        Self(Buffer::new(account))
    }

    /// Gives each of the `kept` old ranks its position as its new rank. The rest of `width` are dropped.
    pub fn assign(&mut self, width: usize, kept: impl Iterator<Item = u32>) -> Result<()> {
        self.0.resize(self.0.len().max(width + 1), DROPPED)?;
        self.0[0] = END;
        kept.zip(0..).for_each(|(old, new)| self.0[old as usize + 1] = new);
        Ok(())
    }

    /// Undoes [`Self::assign`], without visiting every old rank.
    pub fn forget(&mut self, kept: impl Iterator<Item = u32>) {
        kept.for_each(|old| self.0[old as usize + 1] = DROPPED);
    }

    #[inline(always)]
    pub fn get(&self, old: u32) -> u32 {
        self.0[old.wrapping_sub(END) as usize]
    }

    pub fn slots(&self) -> &[u32] {
        &self.0
    }
}
