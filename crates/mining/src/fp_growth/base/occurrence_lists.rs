//! A wide, sparse base, as in LCM. Its rows share too little for a tree to pay, so each is stored whole,
//! and each item has a list of the rows that it occurs in.

use super::filter::FrequencyFilter;
use super::ranked_rows::RankedRows;
use super::scratch::Scratch;
use crate::rank_map::RankMap;
use crate::rows::Rows;
use crate::vector::{END, SLACK};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Code, Result};

/// How many cells or rows are handled between two readings of the stop signal.
const STRIDE: usize = 1 << 18;

/// The first base has a part for each thread that built it; the others have one.
#[derive(Default)]
pub struct OccurrenceLists(Vec<ListsPart>);

struct ListsPart {
    ranked: RankedRows,
    /// The cells in the longest row.
    longest: usize,
    /// Where in `starts` each rank's list ends.
    ends: Buffer<u32>,
    /// The lists, one after another. A row is named by where it starts in `ranked`.
    starts: Buffer<u32>,
}

impl OccurrenceLists {
    pub fn of_rows(rows: &Rows, ranks: &RankMap, width: usize, work: &Work) -> Result<Self> {
        // A row with one item extends no item with another.
        let append = |ranked: &mut RankedRows, batch| ranked.append(rows, batch, ranks, 2);
        let parts = work.share(rows.batches(), || Ok(RankedRows::new(work.account())), append)?;
        let index = |mut ranked: RankedRows| {
            ranked.cells.resize(ranked.len + SLACK, END)?;
            ranked.cells.shrink_to_fit();
            let mut part = ListsPart { ranked, ..ListsPart::new(work.account()) };
            part.index(width, work).map(|()| part)
        };
        work.map(parts, index).map(Self)
    }

    pub fn fill(&mut self, ranked: &RankedRows, width: usize, work: &Work) -> Result<()> {
        self.0.resize_with(1, || ListsPart::new(work.account()));
        let own = &mut self.0[0].ranked;
        own.cells.scratch(ranked.len)?.copy_from_slice(ranked.cells());
        (own.len, own.rows) = (ranked.len, ranked.rows);
        self.0[0].index(width, work)
    }

    #[inline(always)]
    pub fn count_extensions(&self, scratch: &mut Scratch, filter: FrequencyFilter) -> Result<Option<u32>> {
        let rank = scratch.ranks.start;
        let below = if scratch.keeps_eliminated { filter.width() } else { rank } as u32;
        let (mut used, mut rows) = (0, 0);
        for part in &self.0 {
            let start = rank.checked_sub(1).map_or(0, |before| part.ends[before]);
            let mut starts = &part.starts[start as usize..part.ends[rank] as usize];
            rows += starts.len();
            let room = part.longest + 2 * SLACK;
            while !starts.is_empty() {
                if used >= STRIDE {
                    scratch.work.check()?;
                }
                let free = &mut scratch.cells.scratch(used + room + STRIDE.min(16 * starts.len()))?[used..];
                let (done, written) = scratch.vector.gather(&part.ranked.cells, starts, below, room, free);
                (starts, used) = (&starts[done..], used + written);
            }
        }
        scratch.cells_used = used;
        scratch.is_in_words = rows <= 64 && scratch.may_use_words;
        if scratch.is_in_words {
            scratch.counters.mark_cells(
                filter,
                &scratch.cells[..used],
                &mut scratch.words,
                scratch.vector,
            )?;
        } else {
            scratch.counters.count_cells(filter, &scratch.cells[..used], scratch.vector)?;
        }
        Ok(None)
    }
}

impl ListsPart {
    fn new(account: &Account) -> Self {
        Self {
            ranked: RankedRows::new(account),
            longest: 0,
            ends: Buffer::new(account),
            starts: Buffer::new(account),
        }
    }

    /// Makes every list by a counting sort, which LCM calls occurrence deliver.
    fn index(&mut self, width: usize, work: &Work) -> Result<()> {
        if u32::try_from(self.ranked.len).is_err() {
            return Err(Code::TooLarge.because("The frequent items occur more than 2^32 times"));
        }
        self.ranked.cells.scratch(self.ranked.len + SLACK)?;
        // Row ends are filed under one more rank, whose list never advances.
        let slot = |cell: u32| (cell as usize).min(width);
        let next = self.ends.scratch(width + 1)?;
        next.fill(0);
        for cells in self.ranked.cells().chunks(STRIDE) {
            work.check()?;
            cells.iter().for_each(|&cell| next[slot(cell)] += 1);
        }
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let starts = self.starts.scratch(next[width] as usize + 1)?;
        let (mut at, mut start, mut longest) = (0, 0, 0);
        for cells in self.ranked.cells().chunks(STRIDE) {
            work.check()?;
            for &cell in cells {
                let next = &mut next[slot(cell)];
                starts[*next as usize] = start;
                *next += u32::from(cell != END);
                at += 1;
                longest = longest.max(at - start);
                start = std::hint::select_unpredictable(cell == END, at, start);
            }
        }
        self.longest = longest as usize;
        Ok(())
    }
}
