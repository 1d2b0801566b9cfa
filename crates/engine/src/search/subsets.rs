//! Counting the subsets of the itemsets that rules are made from.
//!
//! Every subset of a frequent itemset is frequent, so the search has usually found them all. But when
//! results must hold some items, the subsets without those lie outside the search. A few are counted one by
//! one in the index. For many it is quicker to search once more, with nothing required.

use super::run::{Run, Subproblem};
use crate::recording::{MOST_ROWS, ResultSet, SubsetSource, too_many_rows};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::{Code, Result};
use basketry_mining::rules::{OutsideSink, Subsets};
use basketry_mining::{Group, Lengths, Search, Tier};

/// Rough costs, where intersecting one word of the index costs 1.
const COST_OF_AN_OCCURRENCE: f64 = 3.0;
const COST_OF_A_SEARCHED_ITEMSET: f64 = 12.0;

impl Run<'_> {
    /// For each subproblem, the counts of every subset of its itemsets.
    pub(super) fn count_subsets(&self, found: &[ResultSet], work: &Work) -> Result<Vec<Subsets>> {
        let mut allowance = self.search_allowance(found);
        loop {
            let fill = |(subproblem, itemsets)| self.table(subproblem, itemsets, allowance.is_none(), work);
            let tables = self.subproblems.iter().zip(found).map(fill).collect::<Result<Vec<_>>>()?;
            match allowance.map_or(Ok(()), |most| self.search_outside(found, &tables, most, work)) {
                Err(error) if matches!(error.code(), Code::TooManyResults | Code::TooLarge) => {
                    allowance = None
                }
                Err(error) => return Err(error),
                Ok(()) if tables.iter().any(Subsets::has_clash) => {}
                Ok(()) => return Ok(tables),
            }
        }
    }

    /// A table of `itemsets` and, if it `recounts`, of their subsets outside the search.
    fn table(
        &self,
        subproblem: &Subproblem,
        itemsets: &ResultSet,
        recounts: bool,
        work: &Work,
    ) -> Result<Subsets> {
        let size = (itemsets.total() as u128) << subproblem.required.len().min(64);
        if size >= MOST_ROWS.into() {
            return Err(too_many_rows());
        }
        let table = Subsets::new(size as usize, if size == 0 { &[] } else { self.view.counts() }, work)?;
        let required = self.search(subproblem).required.filter(|_| recounts);
        itemsets.share(
            work,
            || Ok(table.filler(required, work)),
            |filler, stretch| stretch.replay_itemsets(filler),
        )?;
        Ok(table)
    }

    /// How many itemsets a second search may meet before it has cost more than the index would, if it may win.
    fn search_allowance(&self, found: &[ResultSet]) -> Option<u64> {
        let (rows, counts) = (self.rows().len() as f64, self.view.counts());
        let cost = |(subproblem, itemsets): (&Subproblem, &ResultSet)| {
            let rarest = subproblem.required.iter().map(|&item| counts[item as usize]).min()?;
            // Without the required items an itemset has about this many rows, and no more words than that.
            let words =
                (rows / 64.0).min(2.0 * f64::from(itemsets.worst().count()) * rows / f64::from(rarest));
            Some(words * itemsets.total() as f64 * ((subproblem.required.len() as f64).exp2() - 1.0))
        };
        let saved = self.subproblems.iter().zip(found).filter_map(cost).sum::<f64>()
            - COST_OF_AN_OCCURRENCE * self.rows().occurrences() as f64;
        let allowance = (saved / COST_OF_A_SEARCHED_ITEMSET / found.len() as f64) as u64;
        (allowance > 2 * found.iter().map(ResultSet::total).sum::<usize>() as u64).then_some(allowance)
    }

    fn search_outside(
        &self,
        found: &[ResultSet],
        tables: &[Subsets],
        allowance: u64,
        work: &Work,
    ) -> Result<()> {
        // Items that no result holds are made to look infrequent.
        let (mut counts, mut longest) = (Buffer::filled(work.account(), 0, self.view.counts().len())?, 0);
        let mut mark = |group: Group| {
            let items = group.prefix.items.iter().chain(&*group.prefix.optional);
            items.for_each(|&item| counts[item as usize] = self.view.counts()[item as usize]);
            longest = longest.max(group.lengths.most);
            Ok(())
        };
        found.iter().try_for_each(|itemsets| itemsets.each_group(work, &mut mark))?;
        let used = || {
            self.subproblems.iter().zip(found).zip(tables).filter(|((_, itemsets), _)| itemsets.total() > 0)
        };
        let search = Search {
            counts: &counts,
            min_count: used()
                .map(|((_, itemsets), _)| itemsets.worst().count())
                .min()
                .unwrap_or(self.min_count),
            lengths: Lengths { least: 2, most: longest.max(3) - 1 },
            required: None,
            ..self.search(&self.subproblems[0])
        };
        let tables: Vec<_> = used().map(|((subproblem, _), table)| (table, &*subproblem.required)).collect();
        search.run(work, || Ok(OutsideSink::new(&tables, allowance / work.threads() as u64))).map(drop)
    }

    /// What gives the `improvement` of the rules down to `floor`.
    pub fn subset_source(mut self, floor: Tier, work: &Work) -> Result<SubsetSource> {
        // These rules come from a few of the frequent itemsets, so a table of all would be a waste.
        if self.plan.top.is_some() || self.plan.searches_by_value() {
            return self.view.index(work).map(SubsetSource::Index);
        }
        self.min_count = self.min_count.max(floor.count());
        let tables = self.count_subsets(&self.find_above(floor, work)?, work)?;
        Ok(SubsetSource::Tables(
            self.subproblems.iter().map(|subproblem| subproblem.target).zip(tables).collect(),
        ))
    }
}
