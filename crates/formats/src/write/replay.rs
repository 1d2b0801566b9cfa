//! Reading held results a little at a time.

use super::presentation::Presentation;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::query::Sort;
use basketry_engine::results::{Receiver, Results, Window};
use std::ops::Range;

/// The results that are still to be read.
pub enum Replay {
    /// These stretches, in the order in which they were found.
    AsHeld(Range<usize>),
    Sorted {
        sort: Sort,
        positions: Range<usize>,
        window: Option<Window>,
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

    /// Reports the next few results. There must be some left.
    pub fn step(&mut self, results: &Results, receiver: &mut impl Receiver, work: &Work) -> Result<()> {
        work.check()?;
        match self {
            Self::AsHeld(stretches) => results.replay(stretches.next().expect("some are left"), receiver),
            Self::Sorted { sort, positions, window } => {
                let next = positions.start;
                let sorted = match window.take().filter(|window| window.range().contains(&next)) {
                    Some(sorted) => sorted,
                    None => results.window_from(*sort, next, positions.len(), work)?,
                };
                positions.start = sorted.range().end.min(positions.end).min(next + Self::STEP);
                window.insert(sorted).replay(next..positions.start, receiver)
            }
        }
    }
}
