//! Counting itemsets by length, without listing them.

use super::group::{Group, Lengths, binomial};
use super::prefix::Prefix;
use super::sink::Sink;
use super::subset_table::SubsetTable;
use basketry_base::error::{Code, Error, Result};
use std::collections::BTreeMap;

/// A sink that counts. It tallies the groups by their numbers of fixed and optional items, and
/// works out with binomials, at the end, how many itemsets they stand for.
pub struct LengthCounts {
    lengths: Lengths,
    /// By number of optional items, then by number of fixed ones.
    groups: Vec<Vec<u64>>,
}

impl LengthCounts {
    /// `lengths` must be those of the search.
    pub fn new(lengths: Lengths) -> Self {
        Self { lengths, groups: Vec::new() }
    }

    /// Counts `results` that have `length` items each.
    #[inline]
    pub fn add(&mut self, length: usize, results: u64) {
        self.tallies(0, length)[length] += results;
    }

    #[inline]
    fn tallies(&mut self, optional: usize, longest: usize) -> &mut [u64] {
        if self.groups.len() <= optional {
            self.groups.resize(optional + 1, Vec::new());
        }
        let tallies = &mut self.groups[optional];
        if tallies.len() <= longest {
            tallies.resize(longest + 1, 0);
        }
        tallies
    }

    /// The number of results of each length that has any, over all of `parts`.
    pub fn sum(parts: &[Self]) -> Result<BTreeMap<usize, u128>> {
        let mut by_length = BTreeMap::new();
        for Self { lengths, groups } in parts {
            for (optional, tallies) in groups.iter().enumerate() {
                for (fixed, &groups) in tallies.iter().enumerate().filter(|(_, groups)| **groups > 0) {
                    for length in lengths.least.max(fixed)..=lengths.most.min(fixed + optional) {
                        let sum: &mut u128 = by_length.entry(length).or_default();
                        let more = binomial(optional, length - fixed)
                            .and_then(|ways| ways.checked_mul(groups.into()));
                        *sum = more.and_then(|more| sum.checked_add(more)).ok_or_else(Self::overflow)?;
                    }
                }
            }
        }
        Ok(by_length)
    }

    pub fn overflow() -> Error {
        Code::TooManyResults.because("There are more than 2^127 results")
    }
}

impl Sink for LengthCounts {
    #[inline]
    fn group(&mut self, group: Group) -> Result<()> {
        let (fixed, optional) = (group.prefix.items.len(), group.prefix.optional.len());
        // Stop at once, rather than finish a search whose total cannot be given.
        if optional > 127 {
            let widest = (optional / 2).clamp(group.lengths.least - fixed, group.lengths.most - fixed);
            binomial(optional, widest).ok_or_else(Self::overflow)?;
        }
        self.tallies(optional, fixed)[fixed] += 1;
        Ok(())
    }

    #[inline(always)]
    fn table(&mut self, prefix: &mut Prefix, table: &SubsetTable, _: Lengths) -> Result<()> {
        let fixed = prefix.items.len();
        table.count_by_size(&mut self.tallies(prefix.optional.len(), fixed + SubsetTable::WIDEST)[fixed..]);
        Ok(())
    }
}
