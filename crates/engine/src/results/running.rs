//! The three ways to run a plan.

use super::mined::Results;
use super::{advice, first_look};
use crate::columns::Extras;
use crate::query::{Kind, Plan};
use crate::recording::{Context, MOST_ROWS, Receiver, too_many_rows};
use crate::search::Run;
use crate::view::View;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Result};
use basketry_mining::rules::{RuleSink, Split};
use basketry_mining::{Group, LengthCounts, Lengths, Prefix, Sink, Stack, SubsetTable};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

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
    /// Mines, and holds the results. With no threshold, it chooses [defaults](Results::defaults).
    pub fn run(&self, work: &Work) -> Result<Results> {
        let view = self.views.view(&self.filter, work)?;
        let mine = if self.query.has_threshold() { mine_unless_hopeless } else { first_look::mine };
        let mut results =
            mine(self, &view, work).map_err(|error| advice::on_failure(error, self, &view, work))?;
        results.notes.extend(advice::if_empty(&results, &view, work));
        Ok(results)
    }

    /// Counts the results, in memory that does not grow with their number.
    pub fn count(&self, work: &Work) -> Result<Counts> {
        self.advised(work, |mut run| {
            let by_length = if self.most_frequent.is_none() && self.top.is_none() {
                run.count(work)?
            } else {
                run.hold(work).and_then(|held| run.count_held(&held, work))?
            };
            let total = by_length.values().try_fold(0u128, |total, &more| total.checked_add(more));
            let total = total.ok_or_else(LengthCounts::overflow)?;
            Ok(Counts { total, by_length, transactions: run.context.transactions, min_count: run.min_count })
        })
    }

    /// Whether [`Self::stream`] applies: the first results are only known at the end, and the search gives
    /// no `extras` but the values of the itemsets that it finds by value.
    pub fn can_stream(&self, extras: Extras) -> bool {
        let knows_values = self.searches_by_value() && self.kind != Kind::Rules;
        self.most_frequent.is_none()
            && self.top.is_none()
            && !extras.all_measures
            && (knows_values || !extras.values)
    }

    /// Mines straight into receivers, one for each thread, without holding the results.
    pub fn stream<R: Receiver>(
        &self,
        work: &Work,
        new_receiver: impl Fn(&Context) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let new_receiver = |context: &Context| Ok(Limited { rows: 0, receiver: new_receiver(context)? });
        let done = self.advised(work, |mut run| run.produce(work, new_receiver))?;
        Ok(done.into_iter().map(|limited| limited.receiver).collect())
    }

    /// Lets `task` search the plan's view, and adds advice if it finds too much.
    fn advised<T>(&self, work: &Work, task: impl FnOnce(Run) -> Result<T>) -> Result<T> {
        let view = self.views.view(&self.filter, work)?;
        task(Run::new(self, &view, work)?).map_err(|error| advice::on_failure(error, self, &view, work))
    }
}

/// Mines within a modest part of the memory first. What outgrows that is forecast before it gets the rest.
fn mine_unless_hopeless(plan: &Plan, view: &View, work: &Work) -> Result<Results> {
    const MODEST: usize = 256 << 20;
    /// Room for the search itself.
    const BYTES_PER_OCCURRENCE: usize = 32;
    let most = work.account().most();
    let modest = MODEST.min(most / 4) + BYTES_PER_OCCURRENCE * view.rows().occurrences();
    if modest < most / 2 && plan.top.is_none() && plan.most_frequent.is_none() {
        match Results::mine(plan, view, &work.within(modest)) {
            Err(error) if error.code() == Code::TooLarge => {
                Run::new(plan, view, work)?.check_forecast(work)?
            }
            outcome => return outcome,
        }
    }
    Results::mine(plan, view, work)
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
    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        self.admit(1)?.valued(prefix, count, value)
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
