//! The names of a file's columns, by which the other files of an archive are matched with it.

use crate::read::block::{Block, Row};
use crate::read::format::{BlockSink, Scan, Source};
use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use parking_lot::Mutex;
use std::hash::BuildHasher;
use std::ops::Range;

/// How many lines sooner or later than in the first file a header may come.
const SLACK: usize = 32;

pub struct Heading {
    /// A hash of each column's name, with the column, sorted.
    names: Buffer<(u64, u32)>,
    /// How many lines or rows come before the data.
    pub skip: usize,
}

impl Heading {
    pub fn of_names(names: &[String], account: &Account) -> Result<Self> {
        Self::new(names.iter().map(String::as_bytes).enumerate(), 0, account)
    }

    fn of_row(row: Row, skip: usize, account: &Account) -> Result<Self> {
        let cells = row.filled().filter(|(_, cell)| !cell.is_blank());
        Self::new(cells.map(|(column, cell)| (column, cell.bytes())), skip, account)
    }

    fn new<'a>(
        names: impl Iterator<Item = (usize, &'a [u8])>,
        skip: usize,
        account: &Account,
    ) -> Result<Self> {
        let hash = |name: &[u8]| foldhash::quality::FixedState::default().hash_one(name.trim_ascii());
        let mut names = Buffer::collect(account, names.map(|(column, name)| (hash(name), column as u32)))?;
        names.sort_unstable();
        Ok(Self { names, skip })
    }

    /// The rows of the first file that may be its header: the last that `scan` skips and, if `scan` is only
    /// a sample, which may start with the header, the first that it reads.
    pub fn candidates(source: &mut dyn Source, scan: &Scan) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        if scan.wanted.is_none() {
            found.extend(search(source, scan, scan.skip..scan.skip + SLACK, &|_| true, true)?);
        }
        if scan.skip > 0 {
            found.extend(search(source, scan, scan.skip.saturating_sub(SLACK)..scan.skip, &|_| true, false)?);
        }
        Ok(found)
    }

    /// The row of another file that has the same names.
    pub fn find_in(&self, source: &mut dyn Source, scan: &Scan) -> Result<Option<Self>> {
        search(
            source,
            scan,
            self.skip.saturating_sub(SLACK)..self.skip + SLACK,
            &|other| self.is_like(other),
            true,
        )
    }

    /// Whether both have the same names, in any order.
    pub fn is_like(&self, other: &Self) -> bool {
        self.names.iter().map(|name| name.0).eq(other.names.iter().map(|name| name.0))
    }

    /// For each column of `other`, the column here of the same name; or nothing, if they are in one order.
    /// Columns with no name keep their order.
    pub fn places_of(&self, other: &Self, account: &Account) -> Result<Buffer<u32>> {
        if *self.names == *other.names {
            return Ok(Buffer::new(account));
        }
        let width = self.names.iter().chain(other.names.iter()).map(|name| name.1 + 1).max().unwrap_or(0);
        let mut places = Buffer::filled(account, u32::MAX, width as usize)?;
        let mut is_taken = Buffer::filled(account, false, width as usize)?;
        for (&(_, here), &(_, there)) in self.names.iter().zip(other.names.iter()) {
            (places[there as usize], is_taken[here as usize]) = (here, true);
        }
        let free = (0..width).filter(|&column| !is_taken[column as usize]);
        places
            .iter_mut()
            .filter(|place| **place == u32::MAX)
            .zip(free)
            .for_each(|(place, free)| *place = free);
        Ok(places)
    }
}

type Test<'a> = &'a (dyn Fn(&Heading) -> bool + Sync);

/// The first or the last row within `range` that `fits`.
fn search(
    source: &mut dyn Source,
    scan: &Scan,
    range: Range<usize>,
    fits: Test,
    wants_first: bool,
) -> Result<Option<Heading>> {
    let account = scan.work.account();
    let sink =
        Mutex::new(HeadingSearch { fits, wants_first, end: range.end, found: None, is_done: false, account });
    source.scan(&Scan {
        skip: range.start,
        wanted: None,
        is_positional: true,
        threads: 1,
        sink: &sink,
        ..*scan
    })?;
    Ok(sink.into_inner().found)
}

struct HeadingSearch<'a> {
    fits: Test<'a>,
    wants_first: bool,
    end: usize,
    found: Option<Heading>,
    is_done: bool,
    account: &'a Account,
}

impl BlockSink for Mutex<HeadingSearch<'_>> {
    fn add(&self, _worker: usize, block: &Block) -> Result<()> {
        let search = &mut *self.lock();
        for row in block.rows().filter(|row| !row.is_blank()) {
            search.is_done = search.is_done || row.position() >= search.end;
            if search.is_done {
                break;
            }
            let heading = Heading::of_row(row, row.position() + 1, search.account)?;
            if (search.fits)(&heading) {
                (search.found, search.is_done) = (Some(heading), search.wants_first);
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.lock().is_done
    }
}
