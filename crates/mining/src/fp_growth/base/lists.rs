//! A wide, sparse base. Its rows share too little for a tree to pay, so each path is stored whole,
//! and the header table lists the rows of each item.

use super::Scratch;
use super::paths::{Paths, Ranks};
use super::survey::Sieve;
use crate::Rows;
use crate::vector::{END, SLACK};
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Code, Result};

/// How many cells or rows are handled between two readings of the stop signal.
const STRIDE: usize = 1 << 18;

/// The first base has a part for each thread that built it; the others have one.
#[derive(Default)]
pub struct Lists(Vec<Part>);

struct Part {
    paths: Paths,
    longest: usize,
    /// Where in `starts` each rank's list ends.
    ends: Buffer<u32>,
    /// Where in `paths` the rows of each rank start.
    starts: Buffer<u32>,
}

impl Lists {
    pub fn of_rows(rows: &Rows, ranks: &Ranks, width: usize, work: &Work) -> Result<Self> {
        // A row with one item adds nothing to any survey.
        let append = |paths: &mut Paths, batch| paths.append(rows.range(batch), ranks, 2);
        let parts = work.share(rows.batches(), || Ok(Paths::new(work.account())), append)?;
        let index = |mut paths: Paths| {
            paths.cells.resize(paths.len + SLACK, END)?;
            paths.cells.shrink_to_fit();
            let mut part = Part { paths, ..Part::new(work.account()) };
            part.index(width, work).map(|()| part)
        };
        work.map(parts, index).map(Self)
    }

    pub fn fill(&mut self, paths: &Paths, width: usize, work: &Work) -> Result<()> {
        self.0.resize_with(1, || Part::new(work.account()));
        let own = &mut self.0[0].paths;
        own.cells.scratch(paths.len)?.copy_from_slice(paths.cells());
        (own.len, own.rows) = (paths.len, paths.rows);
        self.0[0].index(width, work)
    }

    pub fn survey(&self, scratch: &mut Scratch, sieve: Sieve) -> Result<Option<u32>> {
        let rank = scratch.ranks.start;
        let below = if scratch.needs_witnesses { sieve.width() } else { rank } as u32;
        let mut used = 0;
        for part in &self.0 {
            let start = rank.checked_sub(1).map_or(0, |before| part.ends[before]);
            let mut starts = &part.starts[start as usize..part.ends[rank] as usize];
            let room = part.longest + 2 * SLACK;
            while !starts.is_empty() {
                if used >= STRIDE {
                    scratch.work.check()?;
                }
                let free = &mut scratch.cells.scratch(used + room + STRIDE.min(16 * starts.len()))?[used..];
                let (done, written) = scratch.vector.gather(&part.paths.cells, starts, below, room, free);
                (starts, used) = (&starts[done..], used + written);
            }
        }
        scratch.cells_used = used;
        scratch.tally.sift_cells(sieve, &scratch.cells[..used])?;
        Ok(None)
    }
}

impl Part {
    fn new(account: &Account) -> Self {
        Self {
            paths: Paths::new(account),
            longest: 0,
            ends: Buffer::new(account),
            starts: Buffer::new(account),
        }
    }

    fn index(&mut self, width: usize, work: &Work) -> Result<()> {
        if u32::try_from(self.paths.len).is_err() {
            return Err(Code::TooLarge.because("The frequent items occur more than 2^32 times"));
        }
        self.paths.cells.scratch(self.paths.len + SLACK)?;
        // Row ends are filed under one more rank, whose list never advances.
        let slot = |cell: u32| (cell as usize).min(width);
        let next = self.ends.scratch(width + 1)?;
        next.fill(0);
        for cells in self.paths.cells().chunks(STRIDE) {
            work.check()?;
            cells.iter().for_each(|&cell| next[slot(cell)] += 1);
        }
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let starts = self.starts.scratch(next[width] as usize + 1)?;
        let (mut at, mut start, mut longest) = (0, 0, 0);
        for cells in self.paths.cells().chunks(STRIDE) {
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
