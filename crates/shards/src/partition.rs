//! Mining rows that may not fit in memory, by dividing them on disk until they do.
//!
//! Several branches are dealt out to smaller groups, as the cluster dealt them to shards. One branch whose rows
//! are still too many becomes a node of its own, with a branch for each second item.

use crate::dealer::{Dealer, branches_of};
use crate::spool::RowSpool;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::{OuterNode, Sink};
use std::path::Path;

/// Each is an open file until its turn comes, and gets its own copy of the rows that it shares with others.
const MOST_GROUPS: usize = 16;

pub struct Partitioner<'a> {
    pub folder: &'a Path,
    pub sink: &'a mut dyn Sink,
    pub work: &'a Work,
}

impl Partitioner<'_> {
    /// What loaded rows may take. The rest of the memory is for the bases that the search makes of them.
    pub fn room(work: &Work) -> usize {
        work.account().most() / 8
    }

    /// Reports the results of some `branches` of `node`, from all the `rows` that hold any of them.
    pub fn mine(&mut self, node: &OuterNode, branches: &[u32], mut rows: RowSpool) -> Result<()> {
        let (work, width) = (self.work, node.old_ranks().len());
        if rows.weight() <= Self::room(work) {
            return node.mine(branches, &rows.load(work)?, self.sink, work);
        }
        let &[rank] = branches else { return self.divide(node, branches, rows, |_| ()) };
        let mut counts = Buffer::filled(work.account(), 0, width)?;
        rows.scan(work, |ranks| {
            ranks.iter().for_each(|&rank| counts[rank as usize] += 1);
            Ok(())
        })?;
        let Some(child) = node.child(rank as usize, &counts, self.sink, work)? else { return Ok(()) };
        let mut new_ranks = Buffer::filled(work.account(), None, width)?;
        child.old_ranks().zip(0..).for_each(|(old, new)| new_ranks[old as usize] = Some(new));
        let rerank = |ranks: &mut Vec<u32>| {
            ranks.retain_mut(|rank| new_ranks[*rank as usize].inspect(|&new| *rank = new).is_some());
        };
        self.divide(&child, &Vec::from_iter(0..child.candidates()), rows, rerank)
    }

    /// The same, by way of groups of the `branches`. `rerank` gives a row the ranks of `node`.
    fn divide(
        &mut self,
        node: &OuterNode,
        branches: &[u32],
        mut rows: RowSpool,
        rerank: impl Fn(&mut Vec<u32>),
    ) -> Result<()> {
        let (work, room) = (self.work, Self::room(self.work));
        // A row goes to several groups, so they are more than its size alone would need.
        let groups = (4 * rows.weight() / room).min(MOST_GROUPS).min(branches.len());
        let mut dealer = Dealer::new(node, branches.iter().copied(), groups, work.account())?;
        let mut spools =
            (0..groups).map(|_| RowSpool::new(0, self.folder, work)).collect::<Result<Vec<_>>>()?;
        let mut write = |dealer: &mut Dealer| dealer.hand_out(|group, pack| spools[group].add(pack));
        rows.scan(work, |ranks| {
            rerank(ranks);
            dealer.deal(ranks)?;
            if dealer.bytes() > room.min(1 << 20) { write(&mut dealer) } else { Ok(()) }
        })?;
        write(&mut dealer)?;
        drop((dealer, rows));
        for (group, rows) in spools.into_iter().enumerate() {
            self.mine(node, &branches_of(group, groups, branches.iter().copied()), rows)?;
        }
        Ok(())
    }
}
