//! The search itself, written once for every goal and every form of base.

use super::base::{Base, Choice, Scratch, Survey};
use super::crew::{Crew, Fork};
use super::sink::with_stack;
use super::{Goal, Group, Prefix, Search, Sink, SubsetTable};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use std::ops::Range;

/// One thread's depth-first walk.
pub struct Walker<'a, S> {
    search: &'a Search<'a>,
    crew: &'a Crew<'a>,
    work: &'a Work,
    sink: S,
    prefix: Prefix,
    survey: Survey,
    scratch: Scratch<'a>,
    table: SubsetTable,
    /// Bases that are not in use, kept for their memory.
    #[expect(clippy::vec_box, reason = "a base is large, and one moves in and out at every step")]
    spare: Vec<Box<Base>>,
    /// How many bases lie between this thread's task and where it stands.
    depth: usize,
    /// The task's part of the whole search, less what was handed back to the crew.
    share: f64,
    /// Rough work since the stop signal was last read.
    effort: usize,
}

impl<'a, S: Sink> Walker<'a, S> {
    pub fn new(search: &'a Search<'a>, crew: &'a Crew<'a>, sink: S, work: &'a Work) -> Self {
        let (prefix, table, spare, depth, share, effort) = Default::default();
        let (survey, scratch) = (Survey::new(work.account()), Scratch::new(search, work));
        Self { search, crew, work, sink, prefix, survey, scratch, table, spare, depth, share, effort }
    }

    pub fn run(mut self) -> Result<S> {
        let _lattice_and_stack = self.work.account().reserve(256 << 10)?;
        while let Some(mut task) = self.crew.take() {
            (self.prefix, self.share) = (task.fork.prefix.fork(), task.share);
            self.walk(&task.fork.base, task.turn..task.turn + 1).map_err(|error| self.crew.fail(error))?;
            task.share = self.share;
        }
        Ok(self.sink)
    }

    /// Walks the branches of a base, unless another thread needs some of them.
    fn explore(&mut self, base: Box<Base>) -> Result<()> {
        self.depth += 1;
        let next = self.walk(&base, 0..base.turns())?;
        self.depth -= 1;
        if next == base.turns() {
            self.spare.push(base);
        } else {
            let share = self.share;
            self.share *= Fork::part(&base, next);
            self.crew.offer(Fork { prefix: self.prefix.fork(), base: *base, share }, next);
        }
        Ok(())
    }

    /// Takes some `turns` of a base. Each finds the results whose last-ranked item is one candidate.
    /// Gives the turn at which it stopped, which is early if the rest should be shared.
    fn walk(&mut self, base: &Base, turns: Range<usize>) -> Result<usize> {
        let (items, optional, lead, effort) =
            (self.prefix.items.len(), self.prefix.optional.len(), base.lead(), base.effort());
        self.search.tuning.vector.run(
            #[inline(always)]
            || {
                for turn in turns.clone() {
                    if self.depth == 1 && turns.end - turn >= 4 && self.crew.is_hungry() {
                        return Ok(turn);
                    }
                    let rank = if S::COMMON_FIRST {
                        base.candidates() - base.turns() + turn
                    } else {
                        base.candidates() - 1 - turn
                    };
                    self.effort += effort;
                    if self.effort > 1 << 18 {
                        self.effort = 0;
                        self.crew.check()?;
                    }
                    // The leading ranks are all settled at once, at the last of them.
                    if rank >= lead || self.search.goal == Goal::Maximal {
                        self.branch(base, if rank >= lead { rank } else { 0 }..rank + 1)?;
                    } else {
                        self.tabulate(base)?;
                    }
                    self.prefix.items.truncate(items);
                    self.prefix.optional.truncate(optional);
                }
                Ok(turns.end)
            },
        )
    }

    /// Reports every result among the leading items of `base` from one table.
    #[inline(always)]
    fn tabulate(&mut self, base: &Base) -> Result<()> {
        let min_count = self.min_count(self.prefix.items.len() + 1);
        self.effort += 8 << base.lead();
        self.table.fill(base, min_count, self.search);
        self.sink.table(&mut self.prefix, &self.table, self.search.lengths)
    }

    /// Adds the entries at `ranks` to the prefix, reports it if it is a result, and goes deeper.
    #[inline(always)]
    fn branch(&mut self, base: &Base, ranks: Range<usize>) -> Result<()> {
        let Search { goal, lengths, .. } = *self.search;
        let entries = &base.entries()[ranks.clone()];
        entries.iter().for_each(|entry| self.prefix.items.push(entry.item));
        let length = self.prefix.items.len();
        let mut count = entries[0].count;
        let longest = length + self.prefix.optional.len() + ranks.start;
        if count < self.sink.floor().min_count(length) || length > lengths.most || longest < lengths.least {
            return Ok(());
        }
        self.survey.clear();
        if goal.needs_witnesses() || (ranks.start > 0 && length < lengths.most) {
            // However high the sink's floor is, maximality is judged at the user's threshold, and
            // closedness by the items that have the prefix's own count.
            let min_count = if goal == Goal::Maximal {
                self.search.min_count
            } else {
                self.min_count(length + 1).min(count)
            };
            count = base.survey(ranks.clone(), min_count, &mut self.scratch, &mut self.survey)?;
        }
        if !arrive(self.search, &mut self.prefix, count, &mut self.survey, &mut self.sink)? {
            return Ok(());
        }
        let mut child = self.spare.pop().unwrap_or_else(|| Box::new(Base::new(self.work.account())));
        let min_count = self.min_count(length + 1);
        let choice =
            Choice { search: self.search, count, min_count, room: lengths.most - self.prefix.items.len() };
        child.project(base, &mut self.survey, choice, &mut self.scratch)?;
        if self.depth % 16 == 15 { with_stack(|| self.explore(child)) } else { self.explore(child) }
    }

    #[inline(always)]
    fn min_count(&self, length: usize) -> u32 {
        self.search.min_count.max(self.sink.floor().min_count(length))
    }
}

/// Applies the goal's test to a prefix that `count` rows hold, given what else is frequent in those
/// rows. Reports the prefix if it is a result, and says whether to go deeper.
#[inline(always)]
pub fn arrive(
    search: &Search,
    prefix: &mut Prefix,
    count: u32,
    survey: &mut Survey,
    sink: &mut impl Sink,
) -> Result<bool> {
    let Search { goal, lengths, .. } = *search;
    // An item that was passed, yet is in every row here, is in the closure of everything below,
    // so nothing below is closed, and nothing is maximal either.
    if survey.witnesses().iter().any(|witness| witness.count == count) {
        return Ok(false);
    }
    survey.remove_perfect(count, |item| match goal {
        Goal::Frequent => prefix.optional.push(item),
        Goal::Closed | Goal::Maximal => prefix.items.push(item),
        Goal::Candidates => {}
    });
    let is_result =
        goal != Goal::Maximal || (survey.candidates().is_empty() && survey.witnesses().is_empty());
    if is_result && let Some(group) = Group::new(prefix, count, lengths) {
        sink.group(group)?;
    }
    let (fixed, candidates) = (prefix.items.len(), survey.candidates());
    if candidates.is_empty()
        || fixed >= lengths.most
        || fixed + prefix.optional.len() + candidates.len() < lengths.least
    {
        return Ok(false);
    }
    if goal.needs_witnesses() || (candidates.len() > 1 && fixed + 1 < lengths.most) {
        return Ok(true);
    }
    // Only one more item can be added, so the survey already holds every result.
    for leaf in candidates {
        prefix.items.push(leaf.item);
        if let Some(group) = Group::new(prefix, leaf.count, lengths) {
            sink.group(group)?;
        }
        prefix.items.truncate(fixed);
    }
    Ok(false)
}
