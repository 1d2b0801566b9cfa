//! `top`: a sink that keeps the first results in one order, and tells the search what can no longer be among them.

use super::measurer::Measurer;
use super::ranker::{Gatherer, Ranker, Visitor};
use super::recorder::Recorder;
use super::set::ResultSet;
use crate::query::{Bound, Rank, Sort};
use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_mining::rules::{Contingency, RuleSink, Split};
use basketry_mining::{Group, Prefix, Sink, Stack};

/// How many counts have their bound on the antecedent remembered.
const REMEMBERED: usize = 1 << 12;

/// Which results are wanted.
#[derive(Clone, Copy)]
pub struct Top {
    pub wanted: usize,
    pub sort: Sort,
    pub bound: Option<Bound>,
    /// A rank that so many results are known to reach.
    pub last: Rank,
}

impl Top {
    pub fn sink<'a>(&self, measurer: Measurer<'a>, work: &'a Work) -> TopSink<'a> {
        let visitor = Gatherer::new(Rank::FIRST, self.last, self.wanted, work);
        TopSink {
            ranker: Ranker { sort: self.sort, measurer, visitor },
            bound: self.bound,
            known: vec![(0, 0); if self.bound.is_some() { REMEMBERED } else { 0 }],
            known_for: self.last,
        }
    }

    /// The first of what the sinks of all threads kept. If there are enough, it also raises `last`.
    pub fn finish(&mut self, sinks: Vec<TopSink>, work: &Work) -> Result<ResultSet> {
        let window = Gatherer::join(sinks.into_iter().map(|sink| sink.ranker.visitor), self.wanted, work)?;
        self.last = window.rank_at(self.wanted - 1).unwrap_or(self.last);
        let mut recorder = Recorder::new(work);
        window.replay(window.range(), &mut recorder)?;
        ResultSet::new(vec![recorder])
    }
}

pub struct TopSink<'a> {
    ranker: Ranker<'a, Gatherer<'a>>,
    bound: Option<Bound>,
    /// Counts, each with the highest count of an antecedent that could reach `known_for`.
    known: Vec<(u32, u32)>,
    known_for: Rank,
}

impl Sink for TopSink<'_> {
    #[inline(always)]
    fn group(&mut self, group: Group) -> Result<()> {
        self.ranker.group(group)
    }

    fn valued(&mut self, prefix: &mut Prefix, count: u32, value: i64) -> Result<()> {
        self.ranker.valued(prefix, count, value)
    }

    fn value_floor(&self) -> i64 {
        self.ranker.sort.least_value(self.ranker.visitor.high())
    }
}

impl RuleSink for TopSink<'_> {
    #[inline(always)]
    fn rules(&mut self, items: &mut Stack, count: u32, splits: &[Split]) -> Result<()> {
        self.ranker.rules(items, count, splits)
    }

    #[inline(always)]
    fn most_antecedent(&mut self, count: u32) -> u32 {
        let last = self.ranker.visitor.high();
        let Some(bound) = self.bound.filter(|_| last != Rank::LAST) else { return u32::MAX };
        if std::mem::replace(&mut self.known_for, last) != last {
            self.known.fill((0, 0));
        }
        let known = &mut self.known[count as usize % REMEMBERED];
        if known.0 != count {
            *known = (count, bound.most_antecedent(count, last));
        }
        known.1
    }

    #[inline(always)]
    fn may_want(&self, rule: Contingency, length: usize) -> bool {
        self.ranker.sort.extras() != Default::default()
            || self.ranker.rank(&rule.into(), length) <= self.ranker.visitor.high()
    }

    fn least_value(&self) -> i64 {
        self.value_floor()
    }
}
