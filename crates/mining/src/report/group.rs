//! Groups of itemsets that share a count, which are reported without being listed one by one.

use super::prefix::{Prefix, Stack};
use crate::recursion::with_stack;
use crate::rows::Item;
use basketry_base::error::Result;
use std::ops::RangeInclusive;

/// Inclusive bounds on the number of items in an itemset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lengths {
    pub least: usize,
    pub most: usize,
}

impl Lengths {
    pub const ANY: Self = Self { least: 1, most: u32::MAX as usize };

    pub fn exactly(length: usize) -> Self {
        Self { least: length, most: length }
    }

    pub fn range(self) -> RangeInclusive<usize> {
        self.least..=self.most
    }
}

/// An itemset's count and length, packed so that the better tier is the smaller: higher counts, then
/// fewer items. Adding an item only worsens the tier, so a search can stop at one that is too bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tier(pub u64);

impl Tier {
    pub const WORST: Self = Self(u64::MAX);

    #[inline]
    pub fn new(count: u32, length: usize) -> Self {
        Self(u64::from(!count) << 32 | length as u64)
    }

    #[inline]
    pub fn count(self) -> u32 {
        !(self.0 >> 32) as u32
    }

    #[inline]
    pub fn length(self) -> usize {
        self.0 as u32 as usize
    }

    /// The least count with which an itemset of `length` items is no worse than this tier.
    #[inline]
    pub fn min_count(self, length: usize) -> u32 {
        self.count().saturating_add(u32::from(length > self.length()))
    }
}

/// Itemsets with one count: the prefix's items, with each choice of its optional items that gives one of
/// `lengths`.
pub struct Group<'a> {
    pub prefix: &'a mut Prefix,
    pub count: u32,
    /// Never empty, and the group has an itemset of every length in it.
    pub lengths: Lengths,
}

impl<'a> Group<'a> {
    /// The itemsets of `prefix` within `lengths`, if there are any.
    #[inline]
    pub fn new(prefix: &'a mut Prefix, count: u32, lengths: Lengths) -> Option<Self> {
        let least = lengths.least.max(prefix.items.len());
        let most = lengths.most.min(prefix.items.len() + prefix.optional.len());
        (least <= most).then_some(Self { prefix, count, lengths: Lengths { least, most } })
    }

    /// The part of this group that is no worse than `floor`.
    #[inline]
    pub fn above(self, floor: Tier) -> Option<Self> {
        match self.count.cmp(&floor.count()) {
            std::cmp::Ordering::Greater => Some(self),
            std::cmp::Ordering::Equal => {
                let most = self.lengths.most.min(floor.length());
                Self::new(self.prefix, self.count, Lengths { most, ..self.lengths })
            }
            std::cmp::Ordering::Less => None,
        }
    }

    /// The part of this group that has `length` items, which must be one of its lengths.
    pub fn of_length(&mut self, length: usize) -> Group<'_> {
        Group { prefix: self.prefix, count: self.count, lengths: Lengths::exactly(length) }
    }

    /// Whether every choice of optional items is in the group.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.lengths.most - self.lengths.least == self.prefix.optional.len()
    }

    /// The number of itemsets, or `u64::MAX` if there are more.
    #[inline]
    pub fn size(&self) -> u64 {
        let (fixed, optional) = (self.prefix.items.len(), self.prefix.optional.len());
        if self.is_whole() {
            return if optional < 64 { 1 << optional } else { u64::MAX };
        }
        let add = |sum: u64, length| sum.checked_add(binomial(optional, length - fixed)?.try_into().ok()?);
        self.lengths.range().try_fold(0, add).unwrap_or(u64::MAX)
    }

    /// Visits each itemset.
    #[inline]
    pub fn expand(self, mut visit: impl FnMut(&mut Stack) -> Result<()>) -> Result<()> {
        if self.prefix.optional.is_empty() {
            return visit(&mut self.prefix.items);
        }
        expand(&mut self.prefix.items, &self.prefix.optional, self.lengths, &mut visit)
    }

    /// Visits the same itemsets in groups of at most `most` itemsets, until `visit` answers false.
    /// Those that hold the last optional item come first.
    pub fn split(self, most: u64, visit: &mut impl FnMut(Group) -> Result<bool>) -> Result<bool> {
        if self.size() <= most {
            return visit(self);
        }
        let Self { prefix, count, lengths } = self;
        let (fixed, optional) = (prefix.items.len(), prefix.optional.to_vec());
        let mut more = true;
        for left in (0..optional.len()).rev() {
            prefix.optional.truncate(left);
            prefix.items.push(optional[left]);
            if let Some(part) = Group::new(prefix, count, lengths) {
                more = with_stack(|| part.split(most, visit))?;
            }
            prefix.items.truncate(fixed);
            match Group::new(prefix, count, lengths).filter(|_| more) {
                Some(rest) if rest.size() > most => continue,
                Some(rest) => more = visit(rest)?,
                None => {}
            }
            break;
        }
        prefix.optional.set(&optional);
        Ok(more)
    }
}

fn expand(
    items: &mut Stack,
    optional: &[Item],
    lengths: Lengths,
    visit: &mut impl FnMut(&mut Stack) -> Result<()>,
) -> Result<()> {
    let fixed = items.len();
    if fixed >= lengths.least {
        visit(items)?;
    }
    if fixed < lengths.most {
        for at in lengths.least.saturating_sub(fixed + 1)..optional.len() {
            items.push(optional[at]);
            if fixed.is_multiple_of(16) {
                with_stack(|| expand(items, &optional[..at], lengths, visit))?;
            } else {
                expand(items, &optional[..at], lengths, visit)?;
            }
            items.truncate(fixed);
        }
    }
    Ok(())
}

/// The number of ways to choose `k` of `n`, if it fits.
pub fn binomial(n: usize, k: usize) -> Option<u128> {
    let Some(rest) = n.checked_sub(k) else { return Some(0) };
    (0..k.min(rest)).try_fold(1u128, |ways, chosen| {
        // Dividing first keeps every step within the size of its result.
        let (up, down) = ((n - chosen) as u128, chosen as u128 + 1);
        if let Ok(small) = u32::try_from(ways) {
            return Some((u64::from(small) * up as u64 / down as u64).into());
        }
        (ways / down).checked_mul(up)?.checked_add(ways % down * up / down)
    })
}
