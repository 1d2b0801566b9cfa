//! What running a plan gives.

use super::held::Held;
use super::recording::{MOST_ROWS, too_many_rows};
use super::run::Run;
use super::sorter::Sorter;
use super::{Context, Kind, Plan, Receiver, Sort, Window, advice};
use crate::dataset::{Dataset, Item};
use crate::page::Note;
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::measures::{Contingency, improvement};
use basketry_mining::rules::{RuleSink, Split, Subsets};
use basketry_mining::{Group, LengthCounts, Lengths, Prefix, Sink, Stack, SubsetTable, Tier, Vector};
use parking_lot::{Mutex, MutexGuard};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// How many results there are.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Counts {
    /// Exact, even past 2^64.
    pub total: u128,
    /// The total for each number of items.
    pub by_length: BTreeMap<usize, u128>,
    /// How many transactions count.
    pub transactions: u32,
    /// The threshold as a count.
    pub min_count: u32,
}

impl Plan {
    /// Mines, and holds the results.
    pub fn run(&self, work: &Work) -> Result<Results> {
        let mut results = self.attempt(work).map_err(|error| advice::on_failure(error, self, work))?;
        results.notes = advice::notes(&results, work);
        Ok(results)
    }

    /// Mines without looking for advice, as the advice itself does.
    pub(super) fn attempt(&self, work: &Work) -> Result<Results> {
        self.on_data(work, |mut run| {
            let held = run.hold(&work.stage(0.0, 0.99))?;
            let floor = if self.most_frequent.is_some() { held.worst() } else { Tier::WORST };
            let (plan, context, min_count) = (self.clone(), run.context, run.min_count);
            let (windows, improvements, notes) = Default::default();
            Ok(Results { plan, held, context, min_count, floor, notes, windows, improvements })
        })
    }

    /// Counts the results, holding as little as it can.
    pub fn count(&self, work: &Work) -> Result<Counts> {
        let count = |mut run: Run| {
            let by_length = run.count(work)?;
            let total = by_length.values().try_fold(0u128, |total, &more| total.checked_add(more));
            let total = total.ok_or_else(LengthCounts::overflow)?;
            Ok(Counts { total, by_length, transactions: run.context.transactions, min_count: run.min_count })
        };
        self.on_data(work, count).map_err(|error| advice::on_failure(error, self, work))
    }

    /// Whether [`Self::stream`] applies: the first results by count are only known at the end.
    pub fn can_stream(&self) -> bool {
        self.most_frequent.is_none()
    }

    /// Mines straight into receivers, one for each thread, without holding the results.
    pub fn stream<R: Receiver>(
        &self,
        work: &Work,
        new_receiver: impl Fn(&Context) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let new_receiver = |context: &Context| Ok(Limited { rows: 0, receiver: new_receiver(context)? });
        let done = self.on_data(work, |mut run| run.produce(work, new_receiver));
        let done = done.map_err(|error| advice::on_failure(error, self, work))?;
        Ok(done.into_iter().map(|limited| limited.receiver).collect())
    }
}

/// Refuses a stream that would never end.
struct Limited<R> {
    rows: u64,
    receiver: R,
}

impl<R> Limited<R> {
    #[inline(always)]
    fn admit(&mut self, rows: u64) -> Result<&mut R> {
        self.rows = self.rows.saturating_add(rows);
        if self.rows > MOST_ROWS { Err(too_many_rows()) } else { Ok(&mut self.receiver) }
    }
}

impl<R: Sink> Sink for Limited<R> {
    #[inline(always)]
    fn group(&mut self, group: Group) -> Result<()> {
        self.admit(group.size())?.group(group)
    }

    #[inline(always)]
    fn table(&mut self, prefix: &mut Prefix, table: &SubsetTable, lengths: Lengths) -> Result<()> {
        match table.whole_size(prefix, lengths) {
            Some(rows) => self.admit(rows)?.table(prefix, table, lengths),
            None => table.each(
                prefix,
                lengths,
                #[inline(always)]
                |group| self.group(group),
            ),
        }
    }
}

impl<R: RuleSink> RuleSink for Limited<R> {
    #[inline(always)]
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        self.admit(splits.len() as u64)?.rules(items, count, splits)
    }
}

/// The complete results of a plan. Dropping them frees all that they hold.
pub struct Results {
    pub(super) plan: Plan,
    held: Held,
    context: Context,
    min_count: u32,
    /// Under `most_frequent`, the tier of the last result.
    pub(super) floor: Tier,
    notes: Vec<Note>,
    /// The stretches that were last sorted, the newest last.
    windows: Mutex<Vec<(Sort, Arc<Window>)>>,
    improvements: OnceLock<Improvements>,
}

impl Results {
    pub fn kind(&self) -> Kind {
        self.plan.kind
    }

    pub fn dataset(&self) -> &Dataset {
        &self.plan.dataset
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn total(&self) -> usize {
        self.held.total()
    }

    /// The memory that the results and their sorted stretches hold.
    pub fn bytes(&self) -> usize {
        self.held.bytes() + self.windows().iter().map(|(_, window)| window.bytes()).sum::<usize>()
    }

    /// The user's threshold as a count or, if there was none, the count that the search ended on.
    pub fn min_count(&self) -> u32 {
        if self.plan.threshold.is_some() { self.min_count } else { self.floor.count().max(1) }
    }

    pub fn min_confidence(&self) -> f64 {
        self.plan.criteria.min_confidence.nearest()
    }

    pub fn most_frequent(&self) -> Option<usize> {
        self.plan.most_frequent
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// How many blocks the results lie in, in no particular order.
    pub fn blocks(&self) -> usize {
        self.held.blocks()
    }

    /// Reports the results of one block.
    pub fn replay(&self, block: usize, receiver: &mut impl Receiver) -> Result<()> {
        Vector::default().run(
            #[inline(always)]
            || self.held.block(block).replay(receiver),
        )
    }

    fn windows(&self) -> MutexGuard<'_, Vec<(Sort, Arc<Window>)>> {
        self.windows.lock()
    }

    /// A window that covers the non-empty `range`. It is kept, as the next page is likely to be in it.
    pub fn page(&self, sort: Sort, range: Range<usize>, work: &Work) -> Result<Arc<Window>> {
        if let Some((_, window)) =
            self.windows().iter().find(|(own, window)| *own == sort && window.covers(&range))
        {
            return Ok(window.clone());
        }
        // Large windows go first, so that they do not crowd out the one to be made.
        self.windows().retain(|(own, window)| *own != sort && window.bytes() < 1 << 20);
        let window = Arc::new(self.window(sort, range, work)?);
        self.windows().push((sort, window.clone()));
        Ok(window)
    }

    /// A window that covers the non-empty `range`.
    pub fn window(&self, sort: Sort, range: Range<usize>, work: &Work) -> Result<Window> {
        let improvements = sort.needs_improvement().then(|| self.improvements(work)).transpose()?;
        Sorter { held: &self.held, sort, transactions: self.context.transactions, improvements, work }
            .window(range)
    }

    /// `improvement` needs the counts of subsets, which take more memory than the rules do, so they
    /// are only mined again when it is first asked for.
    pub fn improvements(&self, work: &Work) -> Result<&Improvements> {
        if let Some(known) = self.improvements.get() {
            return Ok(known);
        }
        let subsets = self.plan.on_data(work, |run| run.subsets_above(self.floor, work))?;
        Ok(self.improvements.get_or_init(|| Improvements(subsets)))
    }
}

/// Gives the `improvement` of the rules of one result.
pub struct Improvements(Vec<(Option<Item>, Subsets)>);

impl Improvements {
    pub fn of(&self, items: &[Item], split: Split, rule: Contingency, work: &Work) -> Result<f64> {
        let first = items[split.consequent.trailing_zeros() as usize];
        let (_, subsets) =
            &self.0[self.0.partition_point(|(target, _)| target.is_some_and(|target| target < first))];
        let mut best = (rule.consequent, rule.transactions);
        for (tried, (count, antecedent)) in subsets.simpler_rules(items, split).enumerate() {
            if tried % 4096 == 128 {
                work.check()?;
            }
            if u64::from(count) * u64::from(best.1) > u64::from(best.0) * u64::from(antecedent) {
                best = (count, antecedent);
            }
        }
        Ok(improvement(rule, best.0, best.1))
    }
}
