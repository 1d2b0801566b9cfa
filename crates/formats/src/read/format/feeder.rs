//! Blocks for the formats that are read a row at a time.

use super::Scan;
use super::crew::{Chunk, Crew, Cut};
use crate::read::block::{Block, Origin, Span};
use crate::read::limits;
use basketry_base::budget::Buffer;
use basketry_base::error::{Code, Result};
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// A block stays dense, which is quicker to read, while its rows leave out none but the first so many columns.
const NARROW: usize = 32;

pub struct Feeder<'a> {
    scan: &'a Scan<'a>,
    block: Block,
    /// Where the current row starts in the block's cells.
    row_start: usize,
    /// Room for sorting a row.
    unsorted: Buffer<(u32, Span)>,
    /// Which worker it feeds, if it is one of several. It then leaves it to [`Self::share`] to close tasks.
    worker: Option<usize>,
    tasks: usize,
    rows: usize,
    /// The size of the blocks of all workers.
    unpacked: Arc<AtomicU64>,
    max_bytes: u64,
}

impl<'a> Feeder<'a> {
    /// For rows that are all records, even the empty ones.
    pub fn of_records(scan: &'a Scan, max_bytes: u64) -> Self {
        let mut feeder = Self::new(scan, max_bytes);
        feeder.block.has_only_records = true;
        feeder
    }

    /// Cells may repeat what the file has once, so `max_bytes` limits them too.
    pub fn new(scan: &'a Scan, max_bytes: u64) -> Self {
        let (mut block, unsorted) = (Block::new(scan.work.account()), Buffer::new(scan.work.account()));
        block.origin = Origin::Rows(scan.skip);
        let unpacked = Arc::default();
        Self { scan, block, row_start: 0, unsorted, worker: None, tasks: 0, rows: 0, unpacked, max_bytes }
    }

    /// Has every thread `read` chunks into a feeder of its own, and says whether more rows are wanted.
    pub fn share<State>(
        &mut self,
        cut: Cut,
        start: impl Fn() -> State + Sync,
        read: impl Fn(&mut State, &mut Chunk, &mut Feeder) -> Result<()> + Sync,
    ) -> Result<bool> {
        let Scan { skip, threads, sink, work, .. } = *self.scan;
        // The rows of the chunks that are gathered. Beside other workers, more than these may precede a chunk.
        let gathered = AtomicUsize::new(self.rows);
        let failed = Mutex::new(Vec::new());
        let feed = |(worker, state, rows): &mut (usize, State, Feeder), chunk: &mut Chunk| {
            let before = gathered.load(Relaxed);
            (rows.rows, rows.block.origin) = (before, Origin::Rows(before.max(skip)));
            read(state, chunk, rows).and_then(|()| rows.flush()).map(|()| (*worker, rows.rows - before))
        };
        let start = |worker| (worker, start(), self.for_worker(worker));
        let feed_and_close = |state: &mut (usize, State, Feeder), chunk: &mut Chunk| {
            let (worker, rows) = feed(state, chunk)
                .inspect_err(|_| failed.lock().push((state.0, std::mem::replace(chunk, Chunk::new(work)))))?;
            sink.close(worker, chunk.task).map(|()| rows)
        };
        let mut crew = Crew { work, threads: 1, tasks: self.tasks };
        let outcome = loop {
            // Which rows to skip is known only on one thread.
            let is_skipping = gathered.load(Relaxed) < skip;
            crew.threads = if is_skipping { 1 } else { threads };
            let gather = |rows| {
                gathered.fetch_add(rows, Relaxed);
                Ok(!is_skipping && !sink.is_full())
            };
            match crew.run(cut, start, feed_and_close, gather) {
                Ok(false) if !sink.is_full() => {}
                outcome => break outcome,
            }
        };
        // An error may name a row, whose number is known only now. So the chunk that failed is read once more.
        if outcome.as_ref().is_err_and(|error| crew.threads > 1 && error.code() == Code::UnreadableData)
            && let Some((worker, mut chunk)) = failed.into_inner().into_iter().min_by_key(|(_, it)| it.task)
        {
            feed(&mut start(worker), &mut chunk)?;
        }
        (self.tasks, self.rows) = (crew.tasks, gathered.into_inner());
        outcome
    }

    fn for_worker(&self, worker: usize) -> Self {
        let mut feeder = Self::new(self.scan, self.max_bytes);
        feeder.block.has_only_records = self.block.has_only_records;
        Self { worker: Some(worker), unpacked: self.unpacked.clone(), ..feeder }
    }

    /// How many rows have ended, the skipped ones included.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Makes what `write` appends the cell of the current row in `column`. Of two in one column, the later stays.
    #[inline(always)]
    pub fn write(&mut self, column: usize, write: impl FnOnce(&mut Buffer<u8>) -> Result<()>) -> Result<()> {
        let span = self.block.write(write)?;
        if self.row_start + column == self.block.cells.len() && self.block.columns.is_empty() {
            return self.block.cells.push(span);
        }
        self.put_out_of_turn(column, span)
    }

    fn put_out_of_turn(&mut self, column: usize, span: Span) -> Result<()> {
        let (Block { cells, columns, row_ends, .. }, at) = (&mut self.block, self.row_start + column);
        if columns.is_empty() && (column < NARROW || at < cells.len()) {
            cells.resize(cells.len().max(at + 1), Span::default())?;
            cells[at] = span;
            return Ok(());
        }
        if columns.is_empty() {
            for &end in row_ends.iter().chain(&[cells.len() as u32]) {
                columns.extend(0..end - columns.len() as u32)?;
            }
        }
        cells.push(span)?;
        columns.push(column as u32)
    }

    /// Puts the cells of the current row of a sparse block in the order of their columns.
    fn sort_row(&mut self) -> Result<()> {
        let (Block { cells, columns, .. }, start) = (&mut self.block, self.row_start);
        if columns[start..].is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        self.unsorted.clear();
        self.unsorted.extend(columns[start..].iter().copied().zip(cells[start..].iter().copied()))?;
        self.unsorted.sort_unstable_by_key(|&(column, span)| (column, span.start, span.end));
        cells.truncate(start);
        columns.truncate(start);
        for same in self.unsorted.chunk_by(|a, b| a.0 == b.0) {
            let (column, span) = same[same.len() - 1];
            cells.push(span)?;
            columns.push(column)?;
        }
        Ok(())
    }

    pub fn set(&mut self, column: usize, text: &str) -> Result<()> {
        self.write(column, |cell| cell.extend_from_slice(text.as_bytes()))
    }

    /// Ends the current row, and says whether more are wanted.
    #[inline]
    pub fn end_row(&mut self) -> Result<bool> {
        self.rows += 1;
        if self.rows <= self.scan.skip {
            self.count()?;
            self.block.clear();
            return Ok(true);
        }
        if !self.block.columns.is_empty() {
            self.sort_row()?;
        }
        self.block.end_row()?;
        let block = &self.block;
        self.row_start = block.cells.len();
        if block.text.len() + size_of_val(&*block.cells) + size_of_val(&*block.row_ends) < Block::BYTES {
            return Ok(true);
        }
        self.flush()?;
        Ok(!self.scan.sink.is_full())
    }

    fn count(&mut self) -> Result<()> {
        self.scan.work.check()?;
        let size = self.block.size();
        limits::check_unpacked(self.unpacked.fetch_add(size, Relaxed) + size, self.max_bytes)
    }

    /// Hands on the rows so far. Call it after the last.
    pub fn flush(&mut self) -> Result<()> {
        self.count()?;
        self.scan.sink.add(self.worker.unwrap_or(0), &self.block)?;
        if self.worker.is_none() {
            self.scan.sink.close(0, self.tasks)?;
            self.tasks += 1;
        }
        self.block.clear();
        (self.block.origin, self.row_start) = (Origin::Rows(self.rows), 0);
        Ok(())
    }
}

/// Appends a part of `text`. Most are short, and a copy of a fixed size takes no call.
#[inline(always)]
pub fn append(cell: &mut Buffer<u8>, text: &[u8], part: Range<usize>) -> Result<()> {
    match text[part.start..].first_chunk::<32>() {
        Some(ample) if part.len() <= ample.len() => {
            let len = cell.len() + part.len();
            cell.extend_from_slice(ample).map(|()| cell.truncate(len))
        }
        _ => cell.extend_from_slice(&text[part]),
    }
}
