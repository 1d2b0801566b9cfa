//! CSV and its relatives, FIMI among them.

use super::chunks::{Chunks, checked};
use super::crew::{Chunk, Crew};
use super::{Input, Scan, Source, Splitter};
use crate::read::block::{Block, Origin};
use basketry_base::error::Result;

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
        let mut chunks = Chunks::new(&self.input, Some(delimiter), scan.skip)?;
        let start = |worker| (worker, Block::new(account), Splitter::new(delimiter, account));
        let read = |(worker, block, splitter): &mut (usize, Block, Splitter), chunk: &mut Chunk| {
            checked(&chunk.text, chunk.lines)?;
            std::mem::swap(&mut block.text, &mut chunk.text);
            block.origin = Origin::Lines(chunk.lines);
            splitter.split(block, scan.is_positional)?;
            scan.sink.add(*worker, block)?;
            std::mem::swap(&mut block.text, &mut chunk.text);
            scan.sink.close(*worker, chunk.task)
        };
        let mut crew = Crew::new(scan.work, scan.threads);
        crew.run(&mut |text| chunks.next(text), start, read, |()| Ok(!scan.sink.is_full())).map(drop)
    }
}
