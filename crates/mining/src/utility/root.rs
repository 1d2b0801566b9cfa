//! The start of a search by value: the required items, the single items, and the first base.

use super::base::UtilityBase;
use super::dense_rows::DenseRows;
use super::extensions::{UtilityTotals, ValuedExtension, ValuedExtensions};
use super::reporter::Reporter;
use super::row_heads::BranchRows;
use super::search::{Demands, UtilitySearch};
use super::sparse_rows::{SparseRows, ValuedCell};
use crate::rank_map::RankMap;
use crate::scheduler::Subtree;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::ops::Range;

/// Reports what needs no base, and builds the first one if anything is left to find.
pub fn first_base(
    search: &UtilitySearch,
    reporter: &mut Reporter,
    work: &Work,
) -> Result<Option<Subtree<UtilityBase>>> {
    assert_eq!(search.values.len(), search.rows.occurrences());
    let rows = RootRows::new(search, work)?;
    reporter.prefix.items.set(search.required);
    let mut extensions = rows.count_extensions(reporter.demands(), work)?;
    if !search.required.is_empty() {
        reporter.report(extensions.prefix.count, extensions.prefix.value)?;
    }
    reporter.report_each(&extensions.list)?;
    let demands = reporter.demands();
    if !extensions.rank(demands) {
        return Ok(None);
    }
    let base = rows.project(&extensions, demands, work)?;
    let (prefix, branches) = (reporter.prefix.unread_copy(), base.branches.len());
    Ok((branches > 0).then_some(Subtree { prefix, base, branches, share: 1.0 }))
}

/// The dataset's rows that hold every required item. An item is its own rank here.
struct RootRows<'a> {
    search: &'a UtilitySearch<'a>,
    is_required: Buffer<bool>,
}

impl<'a> RootRows<'a> {
    fn new(search: &'a UtilitySearch<'a>, work: &Work) -> Result<Self> {
        let mut is_required = Buffer::filled(work.account(), false, search.counts.len())?;
        search.required.iter().for_each(|&item| is_required[item as usize] = true);
        Ok(Self { search, is_required })
    }

    /// Each row in `batch`, as the value of its required items and all its cells.
    fn each(
        &self,
        batch: Range<usize>,
    ) -> impl Iterator<Item = (i64, impl ExactSizeIterator<Item = ValuedCell> + Clone)> + Clone {
        let UtilitySearch { rows, values, required, .. } = *self.search;
        batch.filter_map(move |row| {
            let values = &values[rows.parts().0[row] as usize..];
            let cells = rows.get(row).iter().zip(values).map(|(&rank, &value)| ValuedCell { rank, value });
            let held = cells.clone().filter(|cell| self.is_required[cell.rank as usize]).take(required.len());
            let (found, value) = held.fold((0, 0), |(found, value), cell| (found + 1, value + cell.value));
            (found == required.len()).then_some((value, cells))
        })
    }

    fn count_extensions(&self, demands: Demands, work: &Work) -> Result<ValuedExtensions> {
        let (counts, zero) = (self.search.counts, UtilityTotals::default());
        let is_candidate =
            |item: u32| counts[item as usize] >= demands.min_count && !self.is_required[item as usize];
        let start = || Ok((zero, Buffer::filled(work.account(), zero, counts.len())?));
        let parts = work.share(self.search.rows.batches(), start, |(prefix, counters), batch| {
            for (value, cells) in self.each(batch) {
                let candidates = cells.filter(|cell| is_candidate(cell.rank));
                let gain: i64 = candidates.clone().map(|cell| cell.value.max(0)).sum();
                let row = UtilityTotals { count: 1, value, bound: (value + gain).max(0) };
                *prefix += row;
                for cell in candidates {
                    counters[cell.rank as usize] += UtilityTotals { value: value + cell.value, ..row };
                }
            }
            Ok(())
        })?;
        let mut extensions = ValuedExtensions::new(work.account());
        parts.iter().for_each(|(prefix, _)| extensions.prefix += *prefix);
        for item in 0..counts.len() as u32 {
            let mut totals = zero;
            parts.iter().for_each(|(_, counters)| totals += counters[item as usize]);
            extensions.consider(ValuedExtension { item, rank: item, totals }, demands)?;
        }
        Ok(extensions)
    }

    /// The base of these rows, with the ranked `extensions` as its items.
    fn project(&self, extensions: &ValuedExtensions, demands: Demands, work: &Work) -> Result<UtilityBase> {
        let (account, rows, added) = (work.account(), self.search.rows, demands.added);
        let mut ranks = RankMap::new(account);
        ranks.assign(self.search.counts.len(), extensions.old_ranks())?;
        if DenseRows::suits(extensions) {
            let (mut dense, all) = (DenseRows::new(account), self.each(0..rows.len()));
            dense.fill(all, (extensions, &ranks), added, &mut BranchRows::new(account), work)?;
            return UtilityBase::of_dense(dense, extensions, demands, work);
        }
        let start = || {
            let mut part = SparseRows::new(account);
            part.reset(extensions.list.len()).map(|()| part)
        };
        let parts = work
            .share(rows.batches(), start, |part, batch| part.extend(self.each(batch), &ranks, added, work))?;
        UtilityBase::of_sparse(parts, extensions, demands, work)
    }
}
