//! What a request with no threshold gets: a short list of the best results, promptly, whatever its filters.
//!
//! Every attempt is an ordinary plan whose count is high enough to keep the itemsets below a fixed number. So its
//! time is bounded, and the same request on the same data always gets the same defaults.

use super::mined::Results;
use crate::page::Note;
use crate::query::{Defaults, Kind, Plan, Prune, Query, Sort, SortKey};
use crate::search::Run;
use crate::view::View;
use basketry_base::budget::Work;
use basketry_base::error::Result;

/// The count is halved, at most [`HALVINGS`] times, while there are fewer results than this.
const FEW: usize = 20;
const HALVINGS: u32 = 3;
/// How many itemsets an attempt may meet, and how many if each takes a look at its transactions or has many rules.
const ITEMSETS: usize = 250_000;
const COSTLY_ITEMSETS: usize = 50_000;
/// A longer rule must be this much more confident than a shorter one to be worth its line.
const IMPROVEMENT: f64 = 0.05;

pub(super) fn mine(plan: &Plan, view: &View, work: &Work) -> Result<Results> {
    let sort = Sort::new(plan.kind, &plan.query.sorting)?;
    let look = FirstLook { plan, sort, view, work };
    match plan.kind {
        Kind::Rules => look.rules(),
        _ if sort == Sort::BY_COUNT => look.most_frequent_itemsets(),
        _ => look.best_itemsets(),
    }
}

struct FirstLook<'a> {
    plan: &'a Plan,
    sort: Sort,
    view: &'a View,
    work: &'a Work,
}

impl FirstLook<'_> {
    fn most_frequent_itemsets(&self) -> Result<Results> {
        if self.plan.query.top.is_some() {
            return self.mine(&Query::default());
        }
        // One more than is kept shows whether there are more.
        let more = self.mine(&Query::default().most_frequent(Defaults::RESULTS + 1))?;
        let (is_cut, (plan, defaults)) = (
            more.total() > Defaults::RESULTS as usize,
            self.complete(&Query::default().most_frequent(Defaults::RESULTS))?,
        );
        let mut results = more.cut_to(plan, self.work)?;
        results.defaults = defaults;
        if is_cut {
            let message = format!(
                "With no threshold, only the {} most frequent results are kept. Set `min_support`, `min_count` or `most_frequent` to choose.",
                Defaults::RESULTS
            );
            results.notes.push(Note::new("default_most_frequent", message));
        }
        Ok(results)
    }

    fn best_itemsets(&self) -> Result<Results> {
        let counts = self.counts()?;
        match self.descend(&Query::default(), &counts)? {
            results if results.total() > 0 => Ok(results),
            // So many items may always come together that no count leaves few enough of their subsets.
            _ => self.descend(&Query::default().max_length(self.plan.shortest().max(2)), &counts),
        }
    }

    fn rules(&self) -> Result<Results> {
        let (counts, is_weakest_first) = (self.counts()?, self.sort.is_weakest_first());
        let usual_left =
            if is_weakest_first { 1 } else { 2 + u32::from(self.plan.filter.target().is_some()) };
        if is_weakest_first {
            return self.descend(&self.shape(usual_left), &counts);
        }
        // What occurs once proves nothing, unless it is all there is.
        let repeated = &counts[..counts.partition_point(|&count| count > 1).max(1)];
        let results = self.descend(&self.strict(self.shape(usual_left)), repeated)?;
        if results.total() > 0 {
            return Ok(results);
        }
        let lowest = &counts[counts.len() - 1..];
        let mut results = self.descend(&self.shape(usual_left).prune(Prune::Redundant), lowest)?;
        if results.total() == 0 && results.min_count() > lowest[0] {
            // A giant basket has too many triples, but its pairs may be few enough.
            let pairs = self.descend(&self.shape(1).prune(Prune::Redundant), lowest)?;
            results = if pairs.total() > 0 { pairs } else { results };
        }
        if results.total() > 0 && results.defaults.has("prune") {
            let message = "No rule stands out from chance in this data, so these may all be accidents.";
            results.notes.push(Note::new("nothing_significant", message));
        }
        Ok(results)
    }

    /// The counts to try, from the highest.
    fn counts(&self) -> Result<Vec<u32>> {
        let usual = Run::new(self.plan, self.view, self.work)?.usual_count(self.work)?;
        let mut counts: Vec<_> = (0..=HALVINGS).map(|halvings| usual.div_ceil(1 << halvings)).collect();
        counts.dedup();
        Ok(counts)
    }

    /// One item on the right and `usual_left` on the left, or as many more as the request needs.
    fn shape(&self, usual_left: u32) -> Query {
        let Plan { query: given, shape, .. } = self.plan;
        let (shortest, named_right) = (self.plan.shortest(), shape.consequent.len() as u32);
        let spilled = given.max_antecedent.map_or(0, |left| shortest.saturating_sub(left));
        let right = given.max_consequent.unwrap_or(named_right.max(spilled).max(1));
        let left =
            usual_left.max(shape.antecedent.len() as u32).max(shortest.saturating_sub(named_right.max(1)));
        let usual = Query {
            max_consequent: Some(right).filter(|_| self.plan.filter.target().is_none()),
            max_antecedent: Some(left).filter(|_| given.max_length.is_none()),
            ..Query::default()
        };
        let is_symmetric = match self.sort.key {
            SortKey::Measure(measure) => measure.is_symmetric() || !self.sort.is_weakest_first(),
            SortKey::Improvement => !self.sort.is_weakest_first(),
            key => !matches!(key, SortKey::ConsequentValue | SortKey::ExcessValue),
        };
        let mirrored = Prune::mirror_images(given.max_antecedent.or(usual.max_antecedent), Some(right));
        if is_symmetric && !given.names_a_side() { usual.prune(mirrored) } else { usual }
    }

    /// Adds what leaves out the rules that chance or a simpler rule explains.
    fn strict(&self, usual: Query) -> Query {
        if !self.plan.query.prune.is_empty() {
            return usual;
        }
        // A rule cannot gain five points on a consequent that is very rare, or nearly certain.
        let (given, target) = (&self.plan.shape.consequent, self.plan.filter.target());
        let count = |item: &u32| self.view.counts()[*item as usize];
        let count = given.iter().map(count).min().or_else(|| target?.items.iter().map(count).max());
        let share = count.map_or(0.5, |count| f64::from(count) / self.view.rows().len().max(1) as f64);
        let least = IMPROVEMENT.min(share.min(1.0 - share) / 2.0);
        usual.prune(Prune::Insignificant).min_improvement(format!("{least:.0e}").as_str())
    }

    /// Tries `counts` in turn, until there are enough results or a lower count would be too slow.
    fn descend(&self, usual: &Query, counts: &[u32]) -> Result<Results> {
        let usual = usual.clone().top(Defaults::RESULTS);
        let (plan, _) = self.complete(&usual)?;
        let is_costly = self.sort.extras() != Default::default()
            || plan.kind == Kind::Rules && plan.shape.max_consequent > 1;
        let (run, itemsets) =
            (Run::new(&plan, self.view, self.work)?, if is_costly { COSTLY_ITEMSETS } else { ITEMSETS });
        let enough = self.plan.query.top.map_or(FEW, |top| FEW.min(top as usize));
        let mut lower = counts[1..].iter();
        let mut count = counts[0];
        loop {
            let min_count = run.count_within(itemsets, count, self.work)?;
            let results = self.mine(&usual.clone().min_count(min_count))?;
            match lower.next() {
                Some(&next) if results.total() < enough && min_count == count => count = next,
                _ => return Ok(results),
            }
        }
    }

    fn complete(&self, usual: &Query) -> Result<(Plan, Defaults)> {
        let Plan { views, query: given, filter, tuning, .. } = self.plan;
        let defaults = Defaults::new(usual, given);
        Ok((Plan::filtered(views, &defaults.complete(given)?, filter.clone())?.tuned(*tuning), defaults))
    }

    fn mine(&self, usual: &Query) -> Result<Results> {
        let (plan, defaults) = self.complete(usual)?;
        let mut results = Results::mine(&plan, self.view, self.work)?;
        results.defaults = defaults;
        Ok(results)
    }
}
