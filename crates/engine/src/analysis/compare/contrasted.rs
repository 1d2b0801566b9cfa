//! Counts each candidate in the two sets, and puts the candidates in order of how much they differ.

use crate::dataset::Item;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::difference::{z_of_odds_ratios, z_of_supports};
use basketry_mining::rules::{Contingency, RuleSink, Split};
use basketry_mining::{Group, Intersection, ItemIndex, Sink, Stack};

#[derive(Clone, Copy)]
struct Counted {
    z: f64,
    /// Where its items start, and how many each side has. An itemset has none on the right.
    start: usize,
    lengths: [u32; 2],
    counts: [Contingency; 2],
}

impl Counted {
    fn sides<'a>(&self, items: &'a [Item]) -> [&'a [Item]; 2] {
        let (left, rest) = items[self.start..].split_at(self.lengths[0] as usize);
        [left, &rest[..self.lengths[1] as usize]]
    }
}

/// Candidates with their counts in each set.
pub(super) struct Contrasted {
    candidates: Buffer<Counted>,
    items: Buffer<Item>,
}

impl Contrasted {
    fn new(work: &Work) -> Self {
        Self { candidates: Buffer::new(work.account()), items: Buffer::new(work.account()) }
    }

    /// What all threads found: the largest differences first, then by fewer items and by names.
    pub fn join(parts: Vec<Contraster>, work: &Work) -> Result<Self> {
        let mut all = Self::new(work);
        for Contraster { found, .. } in parts {
            let moved = |own: &Counted| Counted { start: own.start + all.items.len(), ..*own };
            all.candidates.extend(found.candidates.iter().map(moved))?;
            all.items.extend_from_slice(&found.items)?;
        }
        let names = |own: &Counted| (own.lengths[0] + own.lengths[1], own.sides(&all.items));
        work.sort(&mut all.candidates, |a, b| {
            b.z.abs().total_cmp(&a.z.abs()).then_with(|| names(a).cmp(&names(b)))
        })?;
        Ok(all)
    }

    pub fn len(&self) -> usize {
        self.candidates.len()
    }

    pub fn all_z(&self) -> impl Iterator<Item = f64> {
        self.candidates.iter().map(|candidate| candidate.z)
    }

    pub fn keep(&mut self, first: usize) {
        self.candidates.truncate(first);
        self.candidates.shrink_to_fit();
    }

    /// The two sides of a candidate, its counts in each set, and its z.
    pub fn get(&self, position: usize) -> ([&[Item]; 2], [Contingency; 2], f64) {
        let candidate = &self.candidates[position];
        (candidate.sides(&self.items), candidate.counts, candidate.z)
    }

    fn push(&mut self, sides: [&[Item]; 2], counts: [Contingency; 2], z: f64) -> Result<()> {
        let (start, lengths) = (self.items.len(), sides.map(|side| side.len() as u32));
        for side in sides {
            let first = self.items.len();
            self.items.extend_from_slice(side)?;
            self.items[first..].sort_unstable();
        }
        self.candidates.push(Counted { z, start, lengths, counts })
    }
}

/// A sink for the candidates, as they are in the two sets together.
pub(super) struct Contraster<'a> {
    /// Counts in one of the sets: that at position `counted`.
    rows: Intersection<'a>,
    counted: usize,
    sizes: [u32; 2],
    found: Contrasted,
    sides: [Vec<Item>; 2],
}

impl<'a> Contraster<'a> {
    pub fn new(index: &'a ItemIndex, counted: usize, sizes: [u32; 2], work: &'a Work) -> Self {
        Self {
            rows: index.intersection(work),
            counted,
            sizes,
            found: Contrasted::new(work),
            sides: Default::default(),
        }
    }

    /// The count of `items` in each set, given that in `both`.
    fn count(rows: &mut Intersection, counted: usize, items: &[Item], both: u32) -> Result<[u32; 2]> {
        let count = rows.count(items)?;
        Ok(if counted == 0 { [count, both - count] } else { [both - count, count] })
    }
}

impl Sink for Contraster<'_> {
    fn group(&mut self, group: Group) -> Result<()> {
        let both = group.count;
        group.expand(|items| {
            let count = Self::count(&mut self.rows, self.counted, items, both)?;
            let counts = [0, 1].map(|set| Contingency::of_itemset(count[set], self.sizes[set]));
            self.found.push([items, &[]], counts, z_of_supports(counts[0], counts[1]))
        })
    }
}

impl RuleSink for Contraster<'_> {
    fn rules(&mut self, items: &mut Stack, both: u32, splits: &[Split]) -> Result<()> {
        let Self { rows, counted, sizes, found, sides } = self;
        let count = Self::count(rows, *counted, items, both)?;
        for split in splits {
            for (side, positions) in sides.iter_mut().zip([split.antecedent(items.len()), split.consequent]) {
                side.clear();
                side.extend(Split::side(positions, items));
            }
            let left = Self::count(rows, *counted, &sides[0], split.antecedent_count)?;
            let right = Self::count(rows, *counted, &sides[1], split.consequent_count)?;
            // A side that one set lacks is a change of range, which says nothing about the rule.
            if !left.contains(&0) && !right.contains(&0) {
                let counts = [0, 1].map(|set| Contingency {
                    transactions: sizes[set],
                    count: count[set],
                    antecedent: left[set],
                    consequent: right[set],
                });
                found.push([&sides[0], &sides[1]], counts, z_of_odds_ratios(counts[0], counts[1]))?;
            }
        }
        Ok(())
    }
}
