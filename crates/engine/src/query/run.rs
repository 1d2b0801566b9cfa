//! Carrying a plan out on its view of the data.

use super::held::{Above, Held};
use super::recording::{Block, MOST_ROWS, Recorder, too_many_rows};
use super::{Kind, Plan, Receiver, sorter};
use crate::dataset::{Covers, Field, Filter, Item, Rows, View};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::{Adjustment, Criteria, Deriver, PValues, RuleSink, Sides, Subsets};
use basketry_mining::{Candidates, Goal, Group, LengthCounts, Lengths, Search, Sink, Tier};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What is needed, beside a result's own counts, to give its measures.
#[derive(Clone)]
pub struct Context {
    /// How many transactions count.
    pub transactions: u32,
    pub adjustment: Option<Arc<Adjustment>>,
}

/// One search that a plan needs. There is one for each value of a `target`, and otherwise just one.
#[derive(Clone)]
pub(super) struct Strand {
    pub required: Vec<Item>,
    sides: Sides,
    target: Option<Item>,
}

#[derive(Clone)]
pub(super) struct Run<'a> {
    pub plan: &'a Plan,
    pub rows: &'a Rows,
    pub counts: &'a [u32],
    pub strands: Vec<Strand>,
    pub min_count: u32,
    pub context: Context,
}

impl Plan {
    /// Chooses the data, and lets `task` search it.
    pub(super) fn on_data<T>(&self, work: &Work, task: impl FnOnce(Run) -> Result<T>) -> Result<T> {
        let filter = Filter::new(&self.dataset, &self.params)?;
        let view = filter.apply(work)?;
        task(Run::new(self, &view, filter.target()))
    }
}

impl<'a> Run<'a> {
    fn new(plan: &'a Plan, view: &'a View, target: Option<&Field>) -> Self {
        let transactions = view.rows().len() as u32;
        let strand = |target: Option<Item>| {
            let (mut required, mut sides) = (plan.required.clone(), plan.sides.clone());
            required.extend(target.filter(|value| !plan.required.contains(value)));
            sides.consequent.extend(target);
            Strand { required, sides, target }
        };
        let strands = match target.filter(|_| plan.sides.consequent.is_empty()) {
            Some(field) => field.items.iter().map(|&value| strand(Some(value))).collect(),
            None => vec![strand(None)],
        };
        let (min_count, context) = (plan.min_count(transactions), Context { transactions, adjustment: None });
        Self { plan, rows: view.rows(), counts: view.counts(), strands, min_count, context }
    }

    /// Whether results are worked out from the itemsets that the search finds, rather than being them.
    pub fn is_derived(&self) -> bool {
        matches!(self.plan.kind, Kind::Generator | Kind::Rules)
    }

    pub fn search<'s>(&'s self, strand: &'s Strand) -> Search<'s> {
        let Plan { kind, lengths, tuning, .. } = *self.plan;
        let (goal, least) = match kind {
            Kind::Frequent => (Goal::Frequent, lengths.least),
            Kind::Closed => (Goal::Closed, lengths.least),
            Kind::Maximal => (Goal::Maximal, lengths.least),
            // These need the counts of the shorter itemsets as well.
            Kind::Generator => (Goal::Candidates, 1),
            Kind::Rules => (Goal::Frequent, 2),
        };
        let (rows, counts, lengths) = (self.rows, self.counts, Lengths { least, ..lengths });
        Search { rows, counts, goal, min_count: self.min_count, lengths, required: &strand.required, tuning }
    }

    /// Reports every result that meets the threshold, whatever `most_frequent` says.
    pub fn produce<S: Receiver>(
        &mut self,
        work: &Work,
        new_sink: impl Fn(&Context) -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        if !self.is_derived() {
            return self.search(&self.strands[0]).run(work, || new_sink(&self.context));
        }
        let found = self.find_all(&work.stage(0.0, 0.3))?;
        self.derive(&found, &work.stage(0.3, 1.0), new_sink)
    }

    pub fn hold(&mut self, work: &Work) -> Result<Held> {
        match self.plan.most_frequent {
            // An adjustment depends on every frequent rule.
            Some(wanted) if self.plan.adjust.is_none() => {
                sorter::first(self.best(wanted, work)?, wanted, work)
            }
            wanted => {
                let all = Held::new(self.produce(work, |_| Ok(Recorder::new(work)))?)?;
                sorter::first(all, wanted.unwrap_or(usize::MAX), work)
            }
        }
    }

    fn find_all(&self, work: &Work) -> Result<Vec<Held>> {
        let find = |strand| Held::new(self.search(strand).run(work, || Ok(Recorder::new(work)))?);
        self.strands.iter().map(find).collect()
    }

    pub fn derive<S: Receiver>(
        &mut self,
        found: &[Held],
        work: &Work,
        new_sink: impl Fn(&Context) -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        if self.plan.kind == Kind::Generator {
            let mut candidates = Candidates::new(work.account());
            found[0].each_group(work, |group| candidates.push(&group.prefix.items, group.count))?;
            return candidates
                .judge(&self.search(&self.strands[0]), self.plan.lengths, work, || new_sink(&self.context));
        }
        let subsets = self.count_subsets(found, &work.stage(0.0, 0.2))?;
        let mut criteria = self.plan.criteria.clone();
        if let Some(method) = self.plan.adjust {
            let level = criteria.max_p_value.unwrap_or(1.0);
            let new_sink = || Ok(PValues::new(self.context.transactions, level, work.account()));
            let family =
                self.derive_rules(found, &subsets, &Criteria::default(), &work.stage(0.2, 0.6), new_sink)?;
            let adjustment = Adjustment::new(method, family, work)?;
            criteria.max_p_value = Some(adjustment.cutoff());
            self.context.adjustment = Some(Arc::new(adjustment));
        }
        self.derive_rules(found, &subsets, &criteria, &work.stage(0.2, 1.0), || new_sink(&self.context))
    }

    fn derive_rules<S: RuleSink>(
        &self,
        found: &[Held],
        subsets: &[Subsets],
        criteria: &Criteria,
        work: &Work,
        new_sink: impl Fn() -> Result<S> + Sync,
    ) -> Result<Vec<S>> {
        // Sinks pass from strand to strand, so a target with many values needs no more of them.
        let idle = parking_lot::Mutex::new(Vec::new());
        let idle_sinks = || idle.lock();
        for ((strand, held), subsets) in self.strands.iter().zip(found).zip(subsets) {
            let start = || {
                let sink = idle_sinks().pop().map_or_else(&new_sink, Ok)?;
                Ok(Deriver::new(subsets, &strand.sides, criteria, self.context.transactions, work, sink))
            };
            let derivers = held.share(work, start, |deriver, block| {
                let mut derive = |group: Group| {
                    let lengths =
                        Lengths { least: group.lengths.least.max(self.plan.lengths.least), ..group.lengths };
                    Group::new(group.prefix, group.count, lengths)
                        .map_or(Ok(()), |group| deriver.group(group))
                };
                block.replay_itemsets(&mut derive)
            })?;
            let sinks = derivers.into_iter().map(Deriver::finish).collect::<Result<Vec<_>>>()?;
            idle_sinks().extend(sinks);
        }
        Ok(std::mem::take(&mut *idle_sinks()))
    }

    /// For each strand, the counts of every subset of its itemsets.
    fn count_subsets(&self, found: &[Held], work: &Work) -> Result<Vec<Subsets>> {
        let (rows, counts) = (self.rows, self.counts);
        let mut covers = None;
        if self.strands.iter().any(|strand| !strand.required.is_empty()) {
            let mut is_used = Buffer::filled(work.account(), false, counts.len())?;
            let mut mark = |group: Group| {
                if group.lengths.most > 2 {
                    group
                        .prefix
                        .items
                        .iter()
                        .chain(&*group.prefix.optional)
                        .for_each(|&item| is_used[item as usize] = true);
                }
                Ok(())
            };
            found.iter().try_for_each(|held| held.each_group(work, &mut mark))?;
            let used = (0..).zip(is_used.iter()).filter_map(|(item, &is_used)| is_used.then_some(item));
            covers =
                is_used.contains(&true).then(|| Covers::new(rows, counts.len(), used, work)).transpose()?;
        }
        let count = |(strand, held): (&Strand, &Held)| loop {
            let itemsets = (held.total() as u128) << strand.required.len().min(64);
            if itemsets >= MOST_ROWS.into() {
                return Err(too_many_rows());
            }
            let subsets = Subsets::new(itemsets as usize, if itemsets == 0 { &[] } else { counts }, work)?;
            let start = || {
                Ok(subsets.filler(
                    &strand.required,
                    covers.as_ref().map(|covers| covers.intersection(work.account())),
                    work,
                ))
            };
            held.share(work, start, |filler, block| block.replay_itemsets(filler))?;
            if !subsets.has_clash() {
                return Ok(subsets);
            }
        };
        self.strands.iter().zip(found).map(count).collect()
    }

    /// The counts of every subset of the rules down to `floor`, with the target value that each table is for.
    pub fn subsets_above(mut self, floor: Tier, work: &Work) -> Result<Vec<(Option<Item>, Subsets)>> {
        self.min_count = self.min_count.max(floor.count());
        let find = |strand| {
            let sinks = self.search(strand).run(work, || Ok(Above::new(floor, work)))?;
            Held::new(sinks.into_iter().map(|above| above.recorder).collect())
        };
        let found = self.strands.iter().map(find).collect::<Result<Vec<_>>>()?;
        Ok(self.strands.iter().map(|strand| strand.target).zip(self.count_subsets(&found, work)?).collect())
    }

    /// The number of results of each length.
    pub fn count(&mut self, work: &Work) -> Result<BTreeMap<usize, u128>> {
        let lengths = self.plan.lengths;
        let new_sink = || Ok(LengthCounts::new(lengths));
        if self.plan.most_frequent.is_some() {
            let held = self.hold(work)?;
            let count = |counts: &mut LengthCounts, block: Block| match self.plan.kind {
                Kind::Rules => block.replay(counts),
                // A held group may have fewer lengths than the search had.
                _ => block.replay_itemsets(&mut |mut group: Group| {
                    group
                        .lengths
                        .range()
                        .for_each(|length| counts.add(length, group.of_length(length).size()));
                    Ok(())
                }),
            };
            return LengthCounts::sum(&held.share(work, new_sink, count)?);
        }
        self.count_all(work)
    }

    /// The same, whatever `most_frequent` says.
    pub fn count_all(&mut self, work: &Work) -> Result<BTreeMap<usize, u128>> {
        let lengths = self.plan.lengths;
        let new_sink = || Ok(LengthCounts::new(lengths));
        if self.plan.kind != Kind::Rules || !self.plan.criteria.admit_all() {
            return LengthCounts::sum(&self.produce(work, |_| new_sink())?);
        }
        // With no measure to meet, an itemset's length says how many rules it has.
        let mut by_length = BTreeMap::new();
        for strand in &self.strands {
            let itemsets = Search { lengths, ..self.search(strand) }.run(work, new_sink)?;
            for (length, itemsets) in LengthCounts::sum(&itemsets)? {
                let sum: &mut u128 = by_length.entry(length).or_default();
                let rules = strand.sides.rules_of(length).and_then(|rules| rules.checked_mul(itemsets));
                *sum = rules.and_then(|rules| sum.checked_add(rules)).ok_or_else(LengthCounts::overflow)?;
            }
        }
        by_length.retain(|_, rules| *rules > 0);
        Ok(by_length)
    }
}
