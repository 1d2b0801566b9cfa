//! Telling early that a result cannot fit, long before it has filled the memory.
//!
//! Each [`TreeSampler`] estimates without bias a part of what the search must hold. If all of it fits, an estimate's share
//! of the limit is at most 1 on average. So by Ville's inequality a product of such shares reaches [`PROOF`] less
//! than once in so many times, whatever the data.

use super::run::Run;
use super::sampler::{Node, Tree, TreeSampler};
use crate::query::Kind;
use crate::recording::{MOST_ROWS, too_many_rows};
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_mining::rules::{Deriver, Recounter, RuleShape};
use basketry_mining::{Group, ItemIndex, LengthCounts, Lengths, Prefix, Sink, binomial};
use fastrand::Rng;
use std::time::Duration;

const PROOF: f64 = 1e9;
/// With less evidence than this, the result most likely fits.
const DISPROOF: f64 = 0.02;
/// The part of the evidence that is staked on each estimate, so that one which is far too low does not undo the rest.
const STAKE: f64 = 0.8;
const PATIENCE: Duration = Duration::from_secs(3);

/// The least memory of a record, of a rule in one, of a candidate for a generator, and of an itemset's count.
const RECORD_BYTES: f64 = 8.0;
const RULE_BYTES: f64 = 6.0;
const CANDIDATE_BYTES: f64 = 41.0;
const SUBSET_BYTES: f64 = 21.0;

impl Run<'_> {
    /// Fails if samples of the search prove that holding all of its results would.
    pub fn check_forecast(&self, work: &Work) -> Result<()> {
        let (kind, lengths) = (self.plan.kind, self.plan.lengths);
        if kind == Kind::Maximal || self.plan.searches_by_value() {
            return Ok(());
        }
        let (trial, memory) = (&work.trial(usize::MAX, PATIENCE), work.account().most() as f64);
        let is_within = |length: usize| f64::from(lengths.range().contains(&length));
        let rows = |node: &Node, _: &mut Rng| Ok(is_within(node.items.len()) / MOST_ROWS as f64);
        if kind == Kind::Frequent && self.exceeds(Tree::Frequent, &rows, trial) {
            return Err(too_many_rows());
        }
        // The view's own index would stay in memory after a refusal.
        let index = (kind == Kind::Rules).then(|| ItemIndex::new(self.rows(), self.view.counts(), trial));
        let Ok(index) = index.transpose() else { return work.check() };
        // Itemsets share a record, or a generator, only if they are in the same transactions: if they have one closure.
        let bytes = |node: &Node, random: &mut Rng| match kind {
            Kind::Rules if node.items.len() < 2 => Ok(0.0),
            _ if let Some(index) = &index => {
                Ok(SUBSET_BYTES + RULE_BYTES * self.sample_rules(node, index, random, trial)?)
            }
            Kind::Generator => Ok(CANDIDATE_BYTES),
            Kind::Closed => Ok(RECORD_BYTES * is_within(node.closure)),
            _ => Ok(RECORD_BYTES * f64::from(node.closure >= lengths.least)),
        };
        let tree = if kind == Kind::Rules { Tree::Frequent } else { Tree::Closed };
        if self.exceeds(tree, &|node, random| Ok(bytes(node, random)? / memory), trial) {
            return Err(Code::TooLarge.because("The results would not fit in memory"));
        }
        work.check()
    }

    /// Whether the `share` of each node of `tree` is proved to add up to more than 1.
    fn exceeds(
        &self,
        tree: Tree,
        share: &(dyn Fn(&Node, &mut Rng) -> Result<f64> + Sync),
        work: &Work,
    ) -> bool {
        let (mut evidence, mut first) = (1.0, 0);
        while (DISPROOF..PROOF).contains(&evidence) {
            let seeds = first..first + work.threads() as u64;
            first = seeds.end;
            let Ok(shares) = work.map(seeds, |seed| TreeSampler::new(self, tree, seed, work)?.sum(share))
            else {
                return false;
            };
            evidence *= shares.iter().map(|share| 1.0 - STAKE + STAKE * share).product::<f64>();
        }
        evidence >= PROOF
    }

    /// An estimate without bias of how many rules an itemset gives, from one that is chosen by lot.
    fn sample_rules(&self, node: &Node, index: &ItemIndex, random: &mut Rng, work: &Work) -> Result<f64> {
        let (shape, length) = (&self.subproblems[node.subproblem].shape, node.items.len());
        let is_free = |item: &u32| !shape.antecedent.contains(item) && !shape.consequent.contains(item);
        let mut free: Vec<_> = node.items.iter().copied().filter(is_free).collect();
        let most_moved = free.len().min(shape.max_consequent.saturating_sub(shape.consequent.len()));
        let sizes = usize::from(shape.consequent.is_empty())..most_moved + 1;
        // Which rules pass an adjusted test depends on all the others, and a rule has at most 32 items.
        if sizes.is_empty()
            || length < self.plan.lengths.least
            || length > 32
            || self.plan.correction.is_some()
        {
            return Ok(0.0);
        }
        let moved = random.usize(sizes.clone());
        random.shuffle(&mut free);
        let consequent = [&shape.consequent, &free[..moved]].concat();
        let shape = RuleShape { max_consequent: consequent.len(), consequent, ..shape.clone() };

        let (lengths, mut prefix) = (Lengths::exactly(length), Prefix::default());
        let (counts, sink) = (Recounter::new(index, work), LengthCounts::new(lengths));
        let mut deriver =
            Deriver::new(counts, &shape, &self.plan.criteria, self.context.transactions, work, sink);
        prefix.items.set(&node.items);
        deriver.group(Group { prefix: &mut prefix, count: node.rows.len() as u32, lengths })?;
        let rules = LengthCounts::sum(&[deriver.finish()?])?.into_values().sum::<u128>();
        Ok((rules * sizes.len() as u128 * binomial(free.len(), moved).unwrap_or(0)) as f64)
    }
}
