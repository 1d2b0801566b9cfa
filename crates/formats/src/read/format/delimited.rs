//! CSV and its relatives, FIMI among them. Workers take turns to read a chunk, and split it on their own.

use super::chunks::{Chunks, checked};
use super::{Input, Scan, Source, Splitter};
use crate::read::block::{Block, Origin};
use basketry_base::error::Result;
use parking_lot::Mutex;

pub struct Delimited<'a> {
    input: Input<'a>,
    delimiter: u8,
}

impl<'a> Delimited<'a> {
    pub fn new(input: Input<'a>, delimiter: u8) -> Self {
        Self { input, delimiter }
    }
}

impl Source for Delimited<'_> {
    fn scan(&mut self, scan: &Scan) -> Result<()> {
        let (delimiter, account) = (self.delimiter, scan.work.account());
        // The chunks, with the number of the next. A failure takes them away, which stops the other workers.
        let queue = Mutex::new(Some((Chunks::new(&self.input, Some(delimiter), scan.skip)?, 0..)));
        let queue = || queue.lock();
        let next = |block: &mut Block| -> Result<Option<(usize, usize)>> {
            let Some((chunks, tasks)) = &mut *queue() else { return Ok(None) };
            Ok(chunks.next(&mut block.text)?.zip(tasks.next()))
        };
        let drain = |worker| {
            let (mut block, mut splitter) = (Block::new(account), Splitter::new(delimiter, account));
            while !scan.sink.is_full()
                && let Some((before, task)) = next(&mut block)?
            {
                checked(&block.text, before)?;
                block.origin = Origin::Lines(before);
                splitter.split(&mut block, scan.is_positional)?;
                scan.sink.add(worker, &block)?;
                scan.sink.close(worker, task)?;
            }
            Ok(())
        };
        let workers = if self.input.is_all_in_head() { 1 } else { scan.threads };
        scan.work.map(0..workers, |worker| drain(worker).inspect_err(|_| *queue() = None)).map(drop)
    }
}
