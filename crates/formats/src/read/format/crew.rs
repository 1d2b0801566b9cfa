//! Text on every thread. Workers take turns to cut off a chunk, and read it on their own.

use crate::read::block::Block;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use parking_lot::Mutex;
use std::collections::BTreeMap;

/// Some whole records of a text.
pub struct Chunk {
    pub text: Buffer<u8>,
    /// How many lines come before it,
    pub lines: usize,
    /// and how many chunks.
    pub task: usize,
}

impl Chunk {
    pub fn new(work: &Work) -> Self {
        Self { text: Buffer::new(work.account()), lines: 0, task: 0 }
    }
}

/// Replaces its argument with the next whole records, if there are any, and returns how many lines come before them.
pub type Cut<'a> = &'a mut (dyn FnMut(&mut Buffer<u8>) -> Result<Option<usize>> + Send);

pub struct Crew<'a> {
    pub work: &'a Work,
    pub threads: usize,
    /// How many chunks it has cut.
    pub tasks: usize,
}

impl<'a> Crew<'a> {
    pub fn new(work: &'a Work, threads: usize) -> Self {
        Self { work, threads, tasks: 0 }
    }

    /// Has workers `read` every chunk, each with the state that `start` makes from its number. What they return is
    /// gathered in the order of the text, for as long as `gather` returns true, which this returns too. Of several
    /// failures the first in the text counts, as it would on one thread.
    pub fn run<State, Output: Send>(
        &mut self,
        cut: Cut,
        start: impl Fn(usize) -> State + Sync,
        read: impl Fn(&mut State, &mut Chunk) -> Result<Output> + Sync,
        gather: impl FnMut(Output) -> Result<bool> + Send,
    ) -> Result<bool> {
        let Self { work, threads, tasks } = self;
        let in_order =
            Mutex::new(InOrder { gather, next: *tasks, early: BTreeMap::new(), outcome: Ok(true) });
        // The end of the text, or a failure, takes this away, which stops every worker.
        let queue = Mutex::new(Some((cut, tasks)));
        let next = |chunk: &mut Chunk| {
            let queue = &mut *queue.lock();
            let (cut, tasks) = queue.as_mut()?;
            let (task, lines) = (**tasks, work.check().and_then(|()| cut(&mut chunk.text)).transpose());
            **tasks += usize::from(lines.is_some());
            queue.take_if(|_| !matches!(lines, Some(Ok(_))));
            chunk.task = task;
            Some(lines?.map(|lines| chunk.lines = lines))
        };
        // Returns whether it left off because the text proved long enough to be worth more threads.
        let drain = |worker: usize, may_leave_off: bool| {
            let (mut state, mut chunk) = (start(worker), Chunk::new(work));
            while let Some(cut) = next(&mut chunk) {
                let (task, is_long) = (chunk.task, chunk.text.len() > Block::BYTES / 2);
                let output = cut.and_then(|()| read(&mut state, &mut chunk));
                if !in_order.lock().add(task, output) {
                    *queue.lock() = None;
                } else if is_long && may_leave_off {
                    return true;
                }
            }
            false
        };
        if drain(0, *threads > 1) {
            work.map(0..*threads, |worker| Ok(drain(worker, false)))?;
        }
        in_order.into_inner().outcome
    }
}

/// Gathers the outputs of tasks, which end in any order, in that of their numbers.
struct InOrder<Output, Gather> {
    gather: Gather,
    next: usize,
    early: BTreeMap<usize, Result<Output>>,
    outcome: Result<bool>,
}

impl<Output, Gather: FnMut(Output) -> Result<bool>> InOrder<Output, Gather> {
    /// Says whether later tasks are still needed.
    fn add(&mut self, task: usize, output: Result<Output>) -> bool {
        let is_sound = output.is_ok();
        self.early.insert(task, output);
        while matches!(self.outcome, Ok(true))
            && let Some(output) = self.early.remove(&self.next)
        {
            self.outcome = output.and_then(&mut self.gather);
            self.next += 1;
        }
        is_sound && matches!(self.outcome, Ok(true))
    }
}
