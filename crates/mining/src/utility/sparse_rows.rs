//! A base of many items, or of few in each row: rows of ranks with their values, and for each rank that is
//! worth a branch, a list of the rows that it occurs in.

use super::bounds::{BranchTotals, LargestValues};
use super::extensions::UtilityTotals;
use crate::rank_map::RankMap;
use crate::report::Lengths;
use crate::scheduler::Pacer;
use crate::vector::{DROPPED, ones, prefetch};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::Result;

/// Packed, because cells are most of the memory, and reading them is most of the time.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub struct ValuedCell {
    pub rank: u32,
    pub value: i64,
}

#[derive(Clone, Copy)]
struct SparseRow {
    /// Its cells, in order of rank.
    start: u32,
    end: u32,
    prefix_value: i64,
}

/// A row of an item's branch.
#[derive(Clone, Copy, Default)]
struct ValuedOccurrence {
    row: u32,
    /// The item's cell. Those before it in the row are the branch's candidates.
    cell: u32,
    bound: i64,
}

pub struct SparseRows {
    rows: Buffer<SparseRow>,
    /// Only those that `rows` name mean anything.
    cells: Buffer<ValuedCell>,
    /// By rank.
    totals: Buffer<BranchTotals>,
    /// The lists of occurrences, one after another, and where each rank's list ends.
    occurrences: Buffer<ValuedOccurrence>,
    ends: Buffer<u32>,
    /// For sorting a row: its values by rank, and its ranks as a bit set that is empty between rows.
    by_rank: Buffer<i64>,
    held: Buffer<u64>,
}

impl SparseRows {
    pub fn new(account: &Account) -> Self {
        Self {
            rows: Buffer::new(account),
            cells: Buffer::new(account),
            totals: Buffer::new(account),
            occurrences: Buffer::new(account),
            ends: Buffer::new(account),
            by_rank: Buffer::new(account),
            held: Buffer::new(account),
        }
    }

    /// Empties it, for rows of `width` ranks.
    pub fn reset(&mut self, width: usize) -> Result<()> {
        self.rows.clear();
        self.totals.clear();
        self.totals.resize(width, BranchTotals::default())?;
        self.by_rank.resize(width, 0)?;
        self.held.resize(width.div_ceil(64), 0)
    }

    /// Adds `rows`, each a prefix value and cells, under their new `ranks`. Leaves out those that become
    /// too short to hold a result.
    pub fn extend(
        &mut self,
        mut rows: impl Iterator<Item = (i64, impl ExactSizeIterator<Item = ValuedCell>)>,
        ranks: &RankMap,
        added: Lengths,
        work: &Work,
    ) -> Result<()> {
        let mut pacer = Pacer::default();
        rows.try_for_each(|(prefix_value, cells)| {
            pacer.spend(4 * cells.len(), || work.check())?;
            let start = self.rows.last().map_or(0, |row| row.end);
            let (free, mut len) =
                (&mut self.cells.scratch(start as usize + cells.len())?[start as usize..], 0);
            for cell in cells {
                let rank = ranks.get(cell.rank);
                free[len] = ValuedCell { rank, ..cell };
                len += usize::from(rank != DROPPED);
            }
            if len >= added.least {
                sort(&mut free[..len], &mut self.by_rank, &mut self.held);
                self.rows.push(SparseRow { start, end: start + len as u32, prefix_value })?;
            }
            Ok(())
        })
    }

    /// Lists the rows of each rank that is `wanted`, by a counting sort.
    pub fn index(&mut self, wanted: &[bool], added: Lengths, work: &Work) -> Result<()> {
        let (next, mut len) = (self.ends.scratch(wanted.len())?, 0);
        for (rank, next) in next.iter_mut().enumerate() {
            *next = len;
            len += self.totals[rank].count * u32::from(wanted[rank]);
        }
        // The other ranks all write to one spare place, which saves a jump that is hard to predict.
        let occurrences = self.occurrences.scratch(len as usize + 1)?;
        each_occurrence(&self.rows, &self.cells, added, work, |rank, occurrence| {
            occurrences[std::hint::select_unpredictable(wanted[rank], next[rank], len) as usize] = occurrence;
            next[rank] += u32::from(wanted[rank]);
        })
    }

    /// The rows of the branch of `rank`: the totals of the prefix with that item, and the earlier cells.
    #[inline(always)]
    pub fn branch(&self, rank: usize) -> impl Iterator<Item = (UtilityTotals, &[ValuedCell])> + Clone {
        let end = self.ends[rank] as usize;
        let occurrences = &self.occurrences[end - self.totals[rank].count as usize..end];
        occurrences.iter().enumerate().map(
            #[inline(always)]
            |(at, &ValuedOccurrence { row, cell, bound })| {
                if let Some(later) = occurrences.get(at + 8) {
                    prefetch(&self.rows[later.row as usize]);
                    for back in [0, 5, 10] {
                        prefetch(&self.cells[later.cell.saturating_sub(back) as usize]);
                    }
                }
                let row = self.rows[row as usize];
                let value = row.prefix_value + self.cells[cell as usize].value;
                (UtilityTotals { count: 1, value, bound }, &self.cells[row.start as usize..cell as usize])
            },
        )
    }
}

/// Sums the branch of each rank in each of the `parts` of a base, and adds those up in `totals`.
pub fn bound_branches(
    parts: &mut [SparseRows],
    totals: &mut [BranchTotals],
    added: Lengths,
    work: &Work,
) -> Result<()> {
    work.map(&mut *parts, |SparseRows { rows, cells, totals, .. }| {
        each_occurrence(rows, cells, added, work, |rank, occurrence| {
            totals[rank].count += 1;
            totals[rank].bound += occurrence.bound;
        })
    })?;
    for part in parts {
        for (sum, part) in totals.iter_mut().zip(&*part.totals) {
            *sum = BranchTotals { count: sum.count + part.count, bound: sum.bound + part.bound };
        }
    }
    Ok(())
}

/// Sorts a row by way of the bit set `held`, unless that would be mostly empty words.
#[inline(always)]
fn sort(cells: &mut [ValuedCell], by_rank: &mut [i64], held: &mut [u64]) {
    if held.len() > 2 * cells.len() {
        return cells.sort_unstable_by_key(|cell| cell.rank);
    }
    for &ValuedCell { rank, value } in &*cells {
        by_rank[rank as usize] = value;
        held[rank as usize / 64] |= 1 << (rank % 64);
    }
    let mut len = 0;
    for (first, word) in (0..).step_by(64).zip(held) {
        for rank in ones(std::mem::take(word)).map(|bit| first + bit) {
            cells[len] = ValuedCell { rank: rank as u32, value: by_rank[rank] };
            len += 1;
        }
    }
}

/// Visits each cell that has enough cells before it to make a result, with its rank.
#[inline(always)]
fn each_occurrence(
    rows: &[SparseRow],
    cells: &[ValuedCell],
    added: Lengths,
    work: &Work,
    mut visit: impl FnMut(usize, ValuedOccurrence),
) -> Result<()> {
    let (mut pacer, mut largest) = (Pacer::default(), None);
    for (row, &SparseRow { start, end, prefix_value }) in (0..).zip(rows) {
        let cells = &cells[start as usize..end as usize];
        pacer.spend(cells.len(), || work.check())?;
        let mut visit = |at: usize, before: i64| {
            if at + 1 >= added.least {
                let bound = (prefix_value + cells[at].value + before).max(0);
                visit(cells[at].rank as usize, ValuedOccurrence { row, cell: start + at as u32, bound });
            }
        };
        if cells.len() <= added.most {
            let mut before = 0;
            for (at, cell) in cells.iter().enumerate() {
                visit(at, before);
                before += cell.value.max(0);
            }
        } else {
            let largest = largest.get_or_insert_with(|| LargestValues::new(work.account()));
            largest.reset(added.most - 1)?;
            cells.iter().enumerate().for_each(|(at, cell)| visit(at, largest.add(cell.value)));
        }
    }
    Ok(())
}
