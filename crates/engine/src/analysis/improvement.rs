//! The most confident proper subset of an antecedent, which `improvement` compares a rule with.
//!
//! There are exponentially many subsets, so this is a branch-and-bound search with a fixed
//! allowance of steps. It answers exactly or not at all.

use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// Visits to a pattern, for one request. No antecedent of 16 items needs more than 2 · 3^16.
const STEPS: usize = 1 << 28;
const STEPS_BETWEEN_CHECKS: usize = 1 << 20;

/// The transactions that hold the same part of the antecedent.
#[derive(Clone, Copy, Default)]
pub struct Pattern {
    /// A bit for each item held.
    pub held: u64,
    pub rows: u32,
    /// Those of them that hold the consequent.
    pub hits: u32,
}

#[derive(Clone, Copy)]
pub struct Confidence {
    pub hits: u32,
    pub rows: u32,
}

impl Confidence {
    fn exceeds(self, other: Self) -> bool {
        u64::from(self.hits) * u64::from(other.rows) > u64::from(other.hits) * u64::from(self.rows)
    }
}

pub struct SubsetSearch<'a> {
    work: &'a Work,
    steps: usize,
    antecedent: u64,
    best: Confidence,
    /// For each subset on the path from the empty one, the patterns that hold it.
    stack: Buffer<Pattern>,
}

impl<'a> SubsetSearch<'a> {
    pub fn new(work: &'a Work) -> Self {
        let (best, stack) = (Confidence { hits: 0, rows: 1 }, Buffer::new(work.account()));
        Self { work, steps: 0, antecedent: 0, best, stack }
    }

    /// The highest confidence of a proper subset of `antecedent`, unless the steps run out.
    pub fn most_confident(
        &mut self,
        patterns: impl Iterator<Item = Pattern>,
        antecedent: u64,
    ) -> Result<Option<Confidence>> {
        (self.antecedent, self.best) = (antecedent, Confidence { hits: 0, rows: 1 });
        self.stack.clear();
        self.stack.extend(patterns)?;
        self.visit(0, 0, antecedent)?;
        Ok((self.steps < STEPS).then_some(self.best))
    }

    /// Tries `subset`, whose patterns begin at `start`, and all that add some of `open` to it.
    fn visit(&mut self, start: usize, subset: u64, mut open: u64) -> Result<()> {
        let end = self.stack.len();
        let (mut own, mut in_every_miss) = (Confidence { hits: 0, rows: 0 }, u64::MAX);
        for pattern in &self.stack[start..] {
            own = Confidence { hits: own.hits + pattern.hits, rows: own.rows + pattern.rows };
            in_every_miss &= if pattern.hits < pattern.rows { pattern.held } else { u64::MAX };
        }
        if subset != self.antecedent && own.exceeds(self.best) {
            self.best = own;
        }
        // An item that rules out no miss cannot raise the confidence.
        open &= !in_every_miss;
        while open != 0 && self.spend(end - start)? {
            // At best, the open items keep every hit and rule out every miss that lacks one of them.
            let lasting = self.stack[start..].iter().filter(|pattern| pattern.held & open == open);
            let misses: u32 = lasting.map(|pattern| pattern.rows - pattern.hits).sum();
            if !(Confidence { hits: own.hits, rows: own.hits + misses }).exceeds(self.best) {
                break;
            }
            let item = 1 << open.trailing_zeros();
            open ^= item;
            for index in start..end {
                let pattern = self.stack[index];
                if pattern.held & item != 0 {
                    self.stack.push(pattern)?;
                }
            }
            self.visit(end, subset | item, open)?;
            self.stack.truncate(end);
        }
        Ok(())
    }

    /// Whether these steps may be taken.
    fn spend(&mut self, steps: usize) -> Result<bool> {
        let before = self.steps;
        self.steps += steps;
        if before / STEPS_BETWEEN_CHECKS != self.steps / STEPS_BETWEEN_CHECKS {
            self.work.check()?;
        }
        Ok(self.steps < STEPS)
    }
}
