//! Results held in memory.

use super::recorder::{MOST_ROWS, Recorder, Stretch, too_many_rows};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, Sink, Stack, Tier, Vector};

/// The recordings of every thread.
pub struct ResultSet {
    parts: Vec<Recorder>,
}

impl ResultSet {
    pub fn new(mut parts: Vec<Recorder>) -> Result<Self> {
        parts.iter_mut().for_each(Recorder::shrink_to_fit);
        let held = Self { parts };
        if held.total() as u64 > MOST_ROWS { Err(too_many_rows()) } else { Ok(held) }
    }

    pub fn into_parts(self) -> Vec<Recorder> {
        self.parts
    }

    pub fn total(&self) -> usize {
        self.parts.iter().map(Recorder::rows).sum()
    }

    /// The tier of the last result in the order of counts, or the worst of all if there is none.
    pub fn worst(&self) -> Tier {
        self.parts.iter().filter_map(Recorder::worst).max().unwrap_or(Tier::WORST)
    }

    pub fn bytes(&self) -> usize {
        self.parts.iter().map(Recorder::bytes).sum()
    }

    pub fn stretches(&self) -> usize {
        self.parts.iter().map(Recorder::stretches).sum()
    }

    pub fn stretch(&self, mut index: usize) -> Stretch<'_> {
        for part in &self.parts {
            if index < part.stretches() {
                return part.stretch(index);
            }
            index -= part.stretches();
        }
        unreachable!("there are only `stretches()` stretches")
    }

    /// Hands every stretch to one of the states that `start` makes, one for each thread.
    pub fn share<S: Send>(
        &self,
        work: &Work,
        start: impl Fn() -> Result<S> + Sync,
        run: impl Fn(&mut S, Stretch) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let stretches = self.stretches();
        work.share(0..stretches, start, |state, index| {
            work.report(index as f64 / stretches as f64);
            Vector::default().run(
                #[inline(always)]
                || run(state, self.stretch(index)),
            )
        })
    }

    /// Visits every group of held itemsets, on this thread alone.
    pub fn each_group(&self, work: &Work, mut visit: impl FnMut(Group) -> Result<()> + Send) -> Result<()> {
        for index in 0..self.stretches() {
            work.check()?;
            self.stretch(index).replay_itemsets(&mut visit)?;
        }
        Ok(())
    }

    /// Only the itemsets or rules that are no worse than `floor`.
    pub fn above(&self, floor: Tier, work: &Work) -> Result<Self> {
        let start = || Ok(Above::new(floor, work));
        let parts =
            self.share(
                work,
                start,
                |above, stretch| if stretch.best <= floor { stretch.replay(above) } else { Ok(()) },
            )?;
        Self::new(parts.into_iter().map(|above| above.recorder).collect())
    }
}

/// A sink that records only what is no worse than a floor.
pub struct Above {
    floor: Tier,
    pub recorder: Recorder,
}

impl Above {
    pub fn new(floor: Tier, work: &Work) -> Self {
        Self { floor, recorder: Recorder::new(work) }
    }
}

impl Sink for Above {
    fn group(&mut self, group: Group) -> Result<()> {
        group.above(self.floor).map_or(Ok(()), |group| self.recorder.group(group))
    }

    fn floor(&self) -> Tier {
        self.floor
    }
}

impl RuleSink for Above {
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        if Tier::new(count, items.len()) <= self.floor {
            self.recorder.rules(items, count, splits)
        } else {
            Ok(())
        }
    }
}
