//! A wide base whose rows repeat: the FP-tree, in flat arrays.

use super::Scratch;
use super::paths::{Paths, Ranks};
use super::survey::Sieve;
use crate::Rows;
use crate::vector::{DROPPED, END};
use basketry_base::budget::{Account, Buffer, Reservation, Work};
use basketry_base::error::Result;
use hashbrown::HashTable;
use std::hash::BuildHasher;

#[derive(Clone, Copy)]
struct Node {
    rank: u32,
    /// [`END`] at the top.
    parent: u32,
    /// The rows that pass through.
    weight: u32,
}

/// Nodes lie in depth-first order, so a node's descendants follow it.
pub struct Tree {
    nodes: Buffer<Node>,
    /// The header table: the first node of each rank, and for each node the next of its rank.
    first: Buffer<u32>,
    next: Buffer<u32>,
}

impl Tree {
    pub fn new(account: &Account) -> Self {
        Self { nodes: Buffer::new(account), first: Buffer::new(account), next: Buffer::new(account) }
    }

    pub fn of_rows(rows: &Rows, ranks: &Ranks, width: usize, work: &Work) -> Result<Self> {
        let account = work.account();
        let start = || Ok((Paths::new(account), Distinct::new(account)));
        let parts = work.share(rows.batches(), start, |(batch, distinct), range| {
            batch.clear();
            batch.append(rows.range(range), ranks, 1)?;
            distinct.add(batch)
        })?;
        let mut all = Distinct::new(account);
        parts.into_iter().try_for_each(|(_, part)| all.add(&part.paths))?;
        let mut tree = Self::new(account);
        tree.fill(&mut all.paths, width, work)?;
        Ok(tree)
    }

    /// Sorts the paths, so that each shares with the one before it all that it shares with any.
    pub fn fill(&mut self, paths: &mut Paths, width: usize, work: &Work) -> Result<()> {
        paths.cells[..paths.len].split_mut(|&cell| cell == END).for_each(<[u32]>::sort_unstable);
        work.check()?;
        let mut sorted = Buffer::collect(work.account(), paths.iter())?;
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
                self.nodes.push(Node { rank, parent: spine.last().copied().unwrap_or(END), weight })?;
                self.next.push(std::mem::replace(&mut self.first[rank as usize], node))?;
                spine.push(node);
            }
        }
        Ok(())
    }

    /// How many of the first ranks are frequent together. They are the tree's leftmost path.
    pub fn frequent_prefix(&self, min_count: u32) -> usize {
        let follows = |&(node, at): &(&Node, u32)| node.rank == at && node.parent == at.wrapping_add(END);
        self.nodes
            .iter()
            .zip(0..)
            .take_while(follows)
            .take_while(|(node, _)| node.weight >= min_count)
            .count()
    }

    /// The nodes at which rows come to hold all of the surveyed ranks.
    fn chosen(&self, scratch: &Scratch) -> impl Iterator<Item = usize> + use<'_> {
        let (is_lead, last) = (scratch.ranks.len() > 1, scratch.ranks.end - 1);
        let next = move |&node: &usize| Some(self.next[node]).filter(|&next| next != END && !is_lead);
        let first = if is_lead { last } else { self.first[last] as usize };
        std::iter::successors(Some(first), move |node| next(node).map(|next| next as usize))
    }

    /// A node and those above it.
    fn upward(&self, node: usize) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.nodes.get(node), |node| self.nodes.get(node.parent as usize))
    }

    /// The descendants of a node, if the search needs them.
    fn below(&self, node: usize, needed: bool) -> &[Node] {
        let after = &self.nodes[node + 1..];
        let is_below = |other: &&Node| needed && other.parent != END && other.parent as usize >= node;
        &after[..after.iter().take_while(is_below).count()]
    }

    pub fn survey(&self, scratch: &mut Scratch, sieve: Sieve) -> Result<Option<u32>> {
        let (chosen, witnesses, mut together) = (self.chosen(scratch), scratch.needs_witnesses, 0);
        scratch.tally.sift_all(sieve, |counts| {
            for node in chosen {
                let weight = self.nodes[node].weight;
                together += weight;
                self.upward(node).for_each(|above| counts[above.rank as usize] += weight);
                self.below(node, witnesses)
                    .iter()
                    .for_each(|below| counts[below.rank as usize] += below.weight);
            }
        })?;
        Ok(Some(together))
    }

    /// Writes the surveyed rows to the scratch paths, under their new ranks.
    pub fn trace(&self, scratch: &mut Scratch) -> Result<()> {
        scratch.paths.clear();
        let mut row = Vec::new();
        for node in self.chosen(scratch) {
            // The rows that end at a node are those that pass through it and through no child.
            let below = self.below(node, scratch.needs_witnesses);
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
                    scratch.paths.push(&row, weight)?;
                }
            }
        }
        Ok(())
    }
}

/// Whether merging equal rows would save most of the work, judged on a sample. A row's work is the
/// square of its length, so short rows that repeat count for little.
pub fn is_repetitive(rows: &Rows, ranks: &Ranks, account: &Account) -> Result<bool> {
    let step = rows.len().div_ceil(4 * rows.len().isqrt()).max(rows.occurrences() >> 18);
    let (mut sample, mut distinct) = (Paths::new(account), Distinct::new(account));
    sample.append(rows.iter().step_by(step), ranks, 2)?;
    distinct.add(&sample)?;
    let work = |paths: &Paths| paths.iter().map(|(row, _)| row.len().pow(2)).sum::<usize>();
    Ok(3 * work(&distinct.paths) < 2 * work(&sample))
}

/// Paths with the equal ones merged, which is far cheaper than sorting them all.
struct Distinct {
    paths: Paths,
    /// Each path's first cell, length and number.
    known: HashTable<(usize, u32, u32)>,
    hasher: foldhash::fast::RandomState,
    memory: Reservation,
}

impl Distinct {
    fn new(account: &Account) -> Self {
        Self {
            paths: Paths::new(account),
            known: HashTable::new(),
            hasher: Default::default(),
            memory: account.nothing(),
        }
    }

    fn add(&mut self, more: &Paths) -> Result<()> {
        let Self { paths, known, hasher, memory } = self;
        // A table that grows holds its old and its new buckets for a moment.
        memory.resize((known.len() + more.rows) * 64)?;
        for (row, weight) in more.iter() {
            let cells = |&(start, len, _): &(usize, u32, u32)| &paths.cells[start..][..len as usize];
            let hash = hasher.hash_one(row);
            if let Some(&(_, _, number)) = known.find(hash, |path| cells(path) == row) {
                paths.weights[number as usize] += weight;
            } else {
                known.insert_unique(hash, (paths.len, row.len() as u32, paths.rows as u32), |path| {
                    hasher.hash_one(cells(path))
                });
                paths.push(row, weight)?;
            }
        }
        Ok(())
    }
}
