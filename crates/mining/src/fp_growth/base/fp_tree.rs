//! A wide base whose rows repeat: the FP-tree, in flat arrays.

use super::filter::FrequencyFilter;
use super::ranked_rows::RankedRows;
use super::scratch::Scratch;
use crate::rank_map::RankMap;
use crate::rows::Rows;
use crate::vector::{DROPPED, END};
use basketry_base::budget::{Account, Buffer, Reservation, Work};
use basketry_base::error::Result;
use hashbrown::HashTable;
use std::hash::BuildHasher;

#[derive(Clone, Copy)]
struct FpNode {
    rank: u32,
    /// [`END`] at the top.
    parent: u32,
    /// The rows that pass through.
    weight: u32,
}

/// Nodes lie in depth-first order, so a node's descendants follow it.
pub struct FpTree {
    nodes: Buffer<FpNode>,
    /// The node-links: the first node of each rank, and for each node the next of the same rank.
    first: Buffer<u32>,
    next: Buffer<u32>,
}

impl FpTree {
    pub fn new(account: &Account) -> Self {
        Self { nodes: Buffer::new(account), first: Buffer::new(account), next: Buffer::new(account) }
    }

    pub fn of_rows(rows: &Rows, ranks: &RankMap, width: usize, work: &Work) -> Result<Self> {
        let account = work.account();
        let start = || Ok((RankedRows::new(account), DistinctRows::new(account)));
        let parts = work.share(rows.batches(), start, |(batch, distinct), range| {
            batch.clear();
            batch.append(rows, range, ranks, 1)?;
            distinct.add(batch)
        })?;
        let mut all = DistinctRows::new(account);
        parts.into_iter().try_for_each(|(_, part)| all.add(&part.ranked))?;
        let mut tree = Self::new(account);
        tree.fill(&mut all.ranked, width, work)?;
        Ok(tree)
    }

    /// Sorts the rows first. A row then shares its longest prefix with the one just before it, so
    /// no node has to look its children up.
    pub fn fill(&mut self, ranked: &mut RankedRows, width: usize, work: &Work) -> Result<()> {
        ranked.cells[..ranked.len].split_mut(|&cell| cell == END).for_each(<[u32]>::sort_unstable);
        work.check()?;
        let mut sorted = Buffer::collect(work.account(), ranked.iter())?;
        sorted.sort_unstable();
        self.nodes.clear();
        self.next.clear();
        self.first.clear();
        self.first.resize(width, END)?;
        let mut spine: Vec<u32> = Vec::new();
        for &(row, weight) in sorted.iter() {
            let shared =
                spine.iter().zip(row).take_while(|(node, rank)| self.nodes[**node as usize].rank == **rank);
            spine.truncate(shared.count());
            spine.iter().for_each(|&node| self.nodes[node as usize].weight += weight);
            for &rank in &row[spine.len()..] {
                let node = self.nodes.len() as u32;
                self.nodes.push(FpNode { rank, parent: spine.last().copied().unwrap_or(END), weight })?;
                self.next.push(std::mem::replace(&mut self.first[rank as usize], node))?;
                spine.push(node);
            }
        }
        Ok(())
    }

    /// How many of the first ranks are frequent together. They are the tree's leftmost path.
    pub fn frequent_prefix(&self, min_count: u32) -> usize {
        let follows = |&(node, at): &(&FpNode, u32)| node.rank == at && node.parent == at.wrapping_add(END);
        self.nodes
            .iter()
            .zip(0..)
            .take_while(follows)
            .take_while(|(node, _)| node.weight >= min_count)
            .count()
    }

    /// The nodes of the branch's item. For several leading items, the one node that ends their path.
    fn chosen(&self, scratch: &Scratch) -> impl Iterator<Item = usize> + use<'_> {
        let (is_leading, last) = (scratch.ranks.len() > 1, scratch.ranks.end - 1);
        let next = move |&node: &usize| Some(self.next[node]).filter(|&next| next != END && !is_leading);
        let first = if is_leading { last } else { self.first[last] as usize };
        std::iter::successors(Some(first), move |node| next(node).map(|next| next as usize))
    }

    /// A node and those above it.
    fn upward(&self, node: usize) -> impl Iterator<Item = &FpNode> {
        std::iter::successors(self.nodes.get(node), |node| self.nodes.get(node.parent as usize))
    }

    /// The descendants of a node, if the search needs them.
    fn below(&self, node: usize, needed: bool) -> &[FpNode] {
        let after = &self.nodes[node + 1..];
        let is_below = |other: &&FpNode| needed && other.parent != END && other.parent as usize >= node;
        &after[..after.iter().take_while(is_below).count()]
    }

    pub fn count_extensions(&self, scratch: &mut Scratch, filter: FrequencyFilter) -> Result<Option<u32>> {
        let (chosen, eliminated, mut together) = (self.chosen(scratch), scratch.keeps_eliminated, 0);
        scratch.counters.count_with(filter, |counts| {
            for node in chosen {
                let weight = self.nodes[node].weight;
                together += weight;
                self.upward(node).for_each(|above| counts[above.rank as usize] += weight);
                self.below(node, eliminated)
                    .iter()
                    .for_each(|below| counts[below.rank as usize] += below.weight);
            }
        })?;
        Ok(Some(together))
    }

    /// Writes the branch's rows, its conditional pattern base, to `scratch.ranked` under their new ranks.
    pub fn prefix_paths(&self, scratch: &mut Scratch) -> Result<()> {
        scratch.ranked.clear();
        let mut row = Vec::new();
        for node in self.chosen(scratch) {
            // The rows that end at a node are those that pass through it and through no child.
            let below = self.below(node, scratch.keeps_eliminated);
            let ending = scratch.slots.scratch(1 + below.len())?;
            ending[0] = self.nodes[node].weight;
            for (at, child) in below.iter().enumerate() {
                ending[at + 1] = child.weight;
                ending[child.parent as usize - node] -= child.weight;
            }
            for (at, &weight) in ending.iter().enumerate().filter(|(_, weight)| **weight > 0) {
                let ranks = self.upward(node + at).map(|node| scratch.new_ranks.get(node.rank));
                row.clear();
                row.extend(ranks.filter(|&rank| rank != DROPPED));
                if !row.is_empty() {
                    scratch.ranked.push(&row, weight)?;
                }
            }
        }
        Ok(())
    }
}

/// Whether merging equal rows would save most of the work, judged on a sample. A row's work is the
/// square of its length, so short rows that repeat count for little.
pub fn is_repetitive(rows: &Rows, ranks: &RankMap, account: &Account) -> Result<bool> {
    let step = rows.len().div_ceil(4 * rows.len().isqrt()).max(rows.occurrences() >> 18);
    let (mut sample, mut distinct) = (RankedRows::new(account), DistinctRows::new(account));
    (0..rows.len()).step_by(step).try_for_each(|row| sample.append(rows, row..row + 1, ranks, 2))?;
    distinct.add(&sample)?;
    let work = |ranked: &RankedRows| ranked.iter().map(|(row, _)| row.len().pow(2)).sum::<usize>();
    Ok(3 * work(&distinct.ranked) < 2 * work(&sample))
}

/// Rows with the equal ones merged, which is far cheaper than sorting them all.
struct DistinctRows {
    ranked: RankedRows,
    /// Each row's first cell, length and number.
    known: HashTable<(usize, u32, u32)>,
    hasher: foldhash::fast::RandomState,
    memory: Reservation,
}

impl DistinctRows {
    fn new(account: &Account) -> Self {
        Self {
            ranked: RankedRows::new(account),
            known: HashTable::new(),
            hasher: Default::default(),
            memory: account.nothing(),
        }
    }

    fn add(&mut self, more: &RankedRows) -> Result<()> {
        let Self { ranked, known, hasher, memory } = self;
        // A table that grows holds its old and its new buckets for a moment.
        memory.resize((known.len() + more.rows) * 64)?;
        for (row, weight) in more.iter() {
            let cells = |&(start, len, _): &(usize, u32, u32)| &ranked.cells[start..][..len as usize];
            let hash = hasher.hash_one(row);
            if let Some(&(_, _, number)) = known.find(hash, |known| cells(known) == row) {
                ranked.weights[number as usize] += weight;
            } else {
                known.insert_unique(hash, (ranked.len, row.len() as u32, ranked.rows as u32), |row| {
                    hasher.hash_one(cells(row))
                });
                ranked.push(row, weight)?;
            }
        }
        Ok(())
    }
}
