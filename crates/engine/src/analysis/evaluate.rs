//! One given rule, frequent or not, over all the transactions and in each segment of them.

use super::improvement::{Pattern, SubsetSearch};
use super::question::Analysis;
use super::segments::Divider;
use crate::columns::{Measures, Rule, Values};
use crate::dataset::Item;
use crate::page::Note;
use crate::parameters;
use crate::params::invalid;
use crate::query::Sides;
use crate::view::View;
use crate::view::{Selection, Views};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::Contingency;
use basketry_mining::rules::measures::improvement;
use hashbrown::HashMap;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;

parameters! {
    /// One rule, which need not be frequent.
    pub struct Evaluate {
        /// The rule. Both sides are needed.
        sides: Sides,
        /// An attribute, such as `time.month`, or a column of a table: adds the same rule for each of its values, as
        /// `segments`.
        by: Option<String>,
        /// Which transactions and items count.
        selection: Selection,
    }
}

const MOST_SEGMENTS: usize = 10_000;

/// One rule, with every measure.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Evaluation {
    #[serde(flatten)]
    pub rule: Rule,
    /// Transactions that count.
    pub transactions: u32,
    /// With `by`: one for each value that these transactions have, in byte order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub segments: Option<Vec<Segment>>,
    pub notes: Vec<Note>,
}

/// The rule within the transactions that have one value.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Segment {
    pub segment: String,
    pub transactions: u32,
    #[serde(flatten)]
    pub measures: Measures,
}

impl Analysis for Evaluate {
    type Answer = Evaluation;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<Evaluation> {
        let named = [("antecedent", &self.sides.antecedent), ("consequent", &self.sides.consequent)];
        if let Some((side, _)) = named.into_iter().find(|(_, names)| names.is_empty()) {
            return Err(
                invalid(side, "is needed").hint("Name both sides, as in `antecedent=tea&consequent=jam`.")
            );
        }
        let filter = views.filter(&self.selection, self.sides.target.as_deref())?;
        let (antecedent, consequent) = self.sides.items(&filter)?;
        let by = self.by.as_deref().map(|name| Divider::named(&filter, name)).transpose()?;
        let view = views.view(&filter, work)?;
        let mut evaluator = Evaluator::new(&view, &antecedent, &consequent, work)?;

        let measures = evaluator.measures(&evaluator.patterns(|_| Some(0))?)?;
        let transactions = measures.counts.transactions;
        let segments = by.map(|column| evaluator.segments(column)).transpose()?;

        let mut notes = Vec::new();
        if let Some(segments) = &segments {
            let unplaced = transactions - segments.iter().map(|segment| segment.transactions).sum::<u32>();
            if unplaced > 0 {
                let message =
                    format!("Transactions with no value for `by` are in no segment: {unplaced} of them.");
                notes.push(Note::new("unsegmented", message));
            }
        }
        if evaluator.gave_up {
            let message = "`improvement` is null where the antecedent has too many subsets to compare. Use fewer items.";
            notes.push(Note::new("improvement_unknown", message));
        }
        let rule = Rule {
            antecedent: filter.names_of(&antecedent),
            consequent: filter.names_of(&consequent),
            measures,
        };
        Ok(Evaluation { rule, transactions, segments, notes })
    }
}

/// What an item adds to the summary of a transaction that holds it.
#[derive(Clone, Copy, Default)]
struct Contribution {
    /// A bit for each item of the antecedent, if they fit.
    bit: u64,
    antecedent: u32,
    consequent: u32,
}

/// The transactions of one segment that hold the same part of the antecedent, and the values of those that hold the rule.
struct Tally {
    segment: i64,
    pattern: Pattern,
    values: Option<Values>,
}

struct Evaluator<'a> {
    /// The values of a rule that no transaction holds: zero, or none if the data has none.
    no_values: Option<Values>,
    view: &'a View,
    work: &'a Work,
    contributions: Buffer<Contribution>,
    /// The sum of all contributions.
    whole: Contribution,
    search: SubsetSearch<'a>,
    gave_up: bool,
}

impl Contribution {
    fn plus(self, other: &Self) -> Self {
        Self {
            bit: self.bit | other.bit,
            antecedent: self.antecedent + other.antecedent,
            consequent: self.consequent + other.consequent,
        }
    }
}

impl<'a> Evaluator<'a> {
    fn new(view: &'a View, antecedent: &[Item], consequent: &[Item], work: &'a Work) -> Result<Self> {
        let mut contributions = Buffer::filled(work.account(), Contribution::default(), view.counts().len())?;
        for (index, &item) in antecedent.iter().enumerate() {
            let bit = if antecedent.len() <= u64::BITS as usize { 1 << index } else { 0 };
            contributions[item as usize] = Contribution { bit, antecedent: 1, consequent: 0 };
        }
        consequent.iter().for_each(|&item| contributions[item as usize].consequent = 1);
        let whole = contributions.iter().fold(Contribution::default(), Contribution::plus);
        let no_values = view.with_values(work, |values| Ok(values.map(|_| Values::default())))?;
        Ok(Self {
            no_values,
            view,
            work,
            contributions,
            whole,
            search: SubsetSearch::new(work),
            gave_up: false,
        })
    }

    /// Sums up the transactions of each segment by the part of the antecedent that they hold, in
    /// the order of the segments. A transaction that holds all of it has every bit set.
    fn patterns(&self, segment_at: impl Fn(usize) -> Option<i64>) -> Result<Buffer<Tally>> {
        self.view.with_values(self.work, |values| {
            let (rows, mut memory) = (self.view.rows(), self.work.account().nothing());
            let mut found: HashMap<(i64, u64), Tally> = HashMap::new();
            for batch in rows.batches() {
                self.work.check()?;
                for position in batch {
                    let Some(segment) = segment_at(self.view.position(position)) else { continue };
                    let contributions =
                        rows.get(position).iter().map(|&item| &self.contributions[item as usize]);
                    let sum = contributions.fold(Contribution::default(), Contribution::plus);
                    let held = if sum.antecedent == self.whole.antecedent { u64::MAX } else { sum.bit };
                    if found.len() == found.capacity() {
                        // While a table grows, it and its old self have up to four slots for each entry.
                        memory.resize(4 * size_of::<((i64, u64), Tally)>() * (found.len() + 1))?;
                    }
                    let empty = Tally {
                        segment,
                        pattern: Pattern { held, rows: 0, hits: 0 },
                        values: values.map(|_| Values::default()),
                    };
                    let Tally { pattern, values: totals, .. } = found.entry((segment, held)).or_insert(empty);
                    pattern.rows += 1;
                    pattern.hits += u32::from(sum.consequent == self.whole.consequent);
                    if let Some((totals, values)) = totals.as_mut().zip(values)
                        && held == u64::MAX
                        && sum.consequent == self.whole.consequent
                    {
                        for (&item, value) in rows.get(position).iter().zip(&values[rows.span(position)]) {
                            let Contribution { antecedent, consequent, .. } =
                                self.contributions[item as usize];
                            totals.whole.0 += value * i64::from(antecedent + consequent);
                            totals.consequent.0 += value * i64::from(consequent);
                        }
                    }
                }
            }
            let mut tallies = Buffer::collect(self.work.account(), found.into_values())?;
            tallies.sort_unstable_by_key(|tally| tally.segment);
            Ok(tallies)
        })
    }

    fn measures(&mut self, tallies: &[Tally]) -> Result<Measures> {
        let patterns = || tallies.iter().map(|tally| tally.pattern);
        let values = tallies
            .iter()
            .find(|tally| tally.pattern.held == u64::MAX)
            .map_or(self.no_values, |tally| tally.values);
        let complete = patterns().find(|pattern| pattern.held == u64::MAX).unwrap_or_default();
        let counts = Contingency {
            transactions: patterns().map(|pattern| pattern.rows).sum(),
            count: complete.hits,
            antecedent: complete.rows,
            consequent: patterns().map(|pattern| pattern.hits).sum(),
        };
        if counts.antecedent == 0 {
            return Ok(Measures { improvement: Some(f64::NAN), values, ..counts.into() });
        }
        let best = match self.whole.bit {
            0 => None,
            antecedent => self.search.most_confident(patterns(), antecedent)?,
        };
        self.gave_up |= best.is_none();
        let improvement = best.map_or(f64::NAN, |best| improvement(counts, best.hits, best.rows));
        Ok(Measures { improvement: Some(improvement), values, ..counts.into() })
    }

    fn segments(&mut self, column: Divider) -> Result<Vec<Segment>> {
        let patterns = self.patterns(|position| column.segment_at(position))?;
        let groups = patterns.chunk_by(|a, b| a.segment == b.segment);
        let total = groups.clone().count();
        if total > MOST_SEGMENTS {
            let complaint = format!("would make {total} segments, and the limit is {MOST_SEGMENTS}");
            return Err(
                invalid("by", complaint).hint("Use a column with fewer values, or narrow it with `where`.")
            );
        }
        let segment = |group: &[Tally]| {
            let (segment, measures) = (column.name_of(group[0].segment), self.measures(group)?);
            Ok(Segment { segment, transactions: measures.counts.transactions, measures })
        };
        let mut segments = groups.map(segment).collect::<Result<Vec<_>>>()?;
        segments.sort_by(|a, b| a.segment.cmp(&b.segment));
        Ok(segments)
    }
}
