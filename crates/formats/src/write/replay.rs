//! Reading held results a little at a time.

use super::presentation::Presentation;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::query::Sort;
use basketry_engine::results::{Receiver, Results, Window};
use std::ops::Range;
use std::sync::Arc;

/// About how many rows fill a batch, when their sizes are not known.
pub const BATCH_ROWS: usize = 1 << 12;

/// The results that are still to be read.
pub enum Replay {
    /// These stretches, in the order in which they were found.
    AsHeld(Range<usize>),
    Sorted {
        sort: Sort,
        positions: Range<usize>,
        window: Option<Arc<Window>>,
    },
}

impl Replay {
    /// How many sorted results one step reports.
    const STEP: usize = 256;

    pub fn all(results: &Results, presentation: &Presentation) -> Self {
        if presentation.is_sorted {
            Self::sorted(presentation.sort, 0..results.total())
        } else {
            Self::AsHeld(0..results.stretches())
        }
    }

    pub fn sorted(sort: Sort, positions: Range<usize>) -> Self {
        Self::Sorted { sort, positions, window: None }
    }

    pub fn is_done(&self) -> bool {
        let (Self::AsHeld(rest) | Self::Sorted { positions: rest, .. }) = self;
        rest.start == rest.end
    }

    /// Takes the next results off the front, about `batches` times as many as fill a batch. There must be some left.
    pub fn split_off(&mut self, batches: usize, results: &Results, work: &Work) -> Result<Self> {
        Ok(match self {
            Self::AsHeld(stretches) => Self::AsHeld(take(stretches, batches)),
            Self::Sorted { sort, positions, window } => {
                let (sorted, positions) =
                    take_sorted(*sort, positions, window, batches * BATCH_ROWS, results, work)?;
                Self::Sorted { sort: *sort, positions, window: Some(sorted.clone()) }
            }
        })
    }

    /// Reports the next few results. There must be some left.
    pub fn step(&mut self, results: &Results, receiver: &mut impl Receiver, work: &Work) -> Result<()> {
        work.check()?;
        match self {
            Self::AsHeld(stretches) => results.replay(stretches.next().expect("some are left"), receiver),
            Self::Sorted { sort, positions, window } => {
                let (sorted, positions) = take_sorted(*sort, positions, window, Self::STEP, results, work)?;
                sorted.replay(positions, receiver)
            }
        }
    }
}

/// Takes up to `most` off the front of `range`.
pub fn take(range: &mut Range<usize>, most: usize) -> Range<usize> {
    let end = range.end.min(range.start + most);
    std::mem::replace(&mut range.start, end)..end
}

/// The same for the `positions` that one window covers. It sorts a new one once they have passed the last.
fn take_sorted<'a>(
    sort: Sort,
    positions: &mut Range<usize>,
    window: &'a mut Option<Arc<Window>>,
    most: usize,
    results: &Results,
    work: &Work,
) -> Result<(&'a Arc<Window>, Range<usize>)> {
    let next = positions.start;
    let sorted = match window.take().filter(|window| window.range().contains(&next)) {
        Some(sorted) => sorted,
        None => Arc::new(results.window_from(sort, next, positions.len(), work)?),
    };
    let taken = take(positions, most.min(sorted.range().end - next));
    Ok((window.insert(sorted), taken))
}
