//! `most_frequent`: a floor that rises as results come in, so that the search cuts more and more.

use super::recorder::Recorder;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::{Group, Lengths, Sink, Tier};
use hashbrown::HashMap;
use parking_lot::Mutex;
use std::collections::BTreeMap;

/// Finds the tier of the `wanted`-th best result, over all threads.
pub struct Cutoff {
    wanted: u64,
    /// Whether results that tie with the last one wanted, but for their names, are all needed.
    keeps_ties: bool,
    /// The number of results in each tier down to the floor, and in all of them.
    census: Mutex<(BTreeMap<Tier, u128>, u128)>,
}

impl Cutoff {
    pub fn new(wanted: usize, keeps_ties: bool) -> Self {
        Self { wanted: wanted as u64, keeps_ties, census: Mutex::default() }
    }

    /// Counts more results, and gives the floor.
    pub fn raise(&self, found: impl Iterator<Item = (Tier, u64)>) -> Tier {
        let (tiers, total) = &mut *self.census.lock();
        for (tier, size) in found {
            *tiers.entry(tier).or_default() += u128::from(size);
            *total += u128::from(size);
        }
        while let Some(worst) = tiers.last_entry().filter(|_| *total >= self.wanted.into()) {
            if *total - worst.get() < self.wanted.into() {
                return *worst.key();
            }
            *total -= worst.remove();
        }
        Tier::WORST
    }

    /// [`Tier::WORST`] until there are enough results.
    pub fn floor(&self) -> Tier {
        self.raise(std::iter::empty())
    }

    pub fn sink(&self, work: &Work) -> CutoffSink<'_> {
        CutoffSink { unreported: Unreported::new(self), recorder: Recorder::new(work), floor: self.floor() }
    }
}

/// What one thread has found and not yet reported, which spares it the lock for each result.
struct Unreported<'a> {
    cutoff: &'a Cutoff,
    found: HashMap<Tier, u64>,
    size: u64,
}

impl<'a> Unreported<'a> {
    fn new(cutoff: &'a Cutoff) -> Self {
        Self { cutoff, found: HashMap::new(), size: 0 }
    }

    /// Counts more results, and says whether it is time to report them.
    #[inline]
    fn add(&mut self, tier: Tier, size: u64) -> bool {
        let size = size.min(self.cutoff.wanted);
        *self.found.entry(tier).or_default() += size;
        self.size += size;
        self.size > self.cutoff.wanted / 16
    }

    /// Gives the floor.
    fn report(&mut self) -> Tier {
        self.size = 0;
        self.cutoff.raise(self.found.drain())
    }
}

/// A sink that records what is no worse than the floor was when it came.
pub struct CutoffSink<'a> {
    unreported: Unreported<'a>,
    recorder: Recorder,
    floor: Tier,
}

impl CutoffSink<'_> {
    pub fn finish(mut self) -> Recorder {
        self.unreported.report();
        self.recorder
    }
}

impl Sink for CutoffSink<'_> {
    fn wants_common_first(&self) -> bool {
        true
    }

    #[inline]
    fn group(&mut self, group: Group) -> Result<()> {
        let Some(mut group) = group.above(self.floor) else { return Ok(()) };
        let &Cutoff { wanted, keeps_ties, .. } = self.unreported.cutoff;
        for length in group.lengths.range() {
            let tier = Tier::new(group.count, length);
            if tier > self.floor {
                break;
            }
            if self.unreported.add(tier, group.of_length(length).size()) {
                self.floor = self.unreported.report();
            }
        }
        let Some(mut group) = group.above(self.floor) else { return Ok(()) };
        if keeps_ties || group.size() <= wanted {
            return self.recorder.group(group);
        }
        // With the least name last, a group splits in the order of its names, and its first rows are enough.
        let optional = group.prefix.optional.to_vec();
        // Those rows hold only the first of the names, which spares a giant basket the rest.
        let mut descending = optional.clone();
        let needed = wanted as usize + group.lengths.most - group.prefix.items.len();
        if needed < descending.len() {
            descending.select_nth_unstable(needed);
            descending.truncate(needed);
        }
        descending.sort_unstable_by(|a, b| b.cmp(a));
        group.prefix.optional.set(&descending);
        group
            .lengths
            .range()
            .try_for_each(|length| self.recorder.record_first(group.of_length(length), wanted))?;
        group.prefix.optional.set(&optional);
        Ok(())
    }

    #[inline]
    fn floor(&self) -> Tier {
        self.floor
    }
}

/// A sink that only counts, to find the count at which there are too many itemsets.
pub struct Gauge<'a> {
    unreported: Unreported<'a>,
    floor: Tier,
}

impl<'a> Gauge<'a> {
    pub fn new(cutoff: &'a Cutoff) -> Self {
        Self { unreported: Unreported::new(cutoff), floor: Tier::WORST }
    }

    /// Gives the least count at which there are not too many of the itemsets that were reported so far.
    pub fn report(&mut self) -> u32 {
        let least = self.unreported.report().count() + 1;
        self.floor = Tier::new(least, Lengths::ANY.most);
        least
    }
}

impl Sink for Gauge<'_> {
    fn wants_common_first(&self) -> bool {
        true
    }

    #[inline]
    fn group(&mut self, group: Group) -> Result<()> {
        if group.count >= self.floor.count() && self.unreported.add(Tier::new(group.count, 0), group.size()) {
            self.report();
        }
        Ok(())
    }

    #[inline]
    fn floor(&self) -> Tier {
        self.floor
    }
}
