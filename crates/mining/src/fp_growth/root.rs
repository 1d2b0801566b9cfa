//! The start of a search: the required items, and the first base.

use super::base::{ConditionalBase, CostModel, Extension, FrequentExtensions};
use super::search::Search;
use super::visit::visit;
use crate::report::{Prefix, Sink};
use crate::rows::{Item, Rows};
use crate::scheduler::Subtree;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// Reports what needs no base, and builds the first one if anything is left to find.
pub fn first_base(
    search: &Search,
    sink: &mut impl Sink,
    work: &Work,
) -> Result<Option<Subtree<ConditionalBase>>> {
    let holding;
    let (rows, counts) = if search.required.is_empty() {
        (search.rows, search.counts)
    } else {
        holding = rows_holding(search, work)?;
        (&holding.0, &*holding.1)
    };
    let count = rows.len() as u32;
    if count < search.min_count {
        return Ok(None);
    }
    let min_count = search.min_count;
    let counted = counts
        .iter()
        .zip(0..)
        .filter(|&(&count, item)| count >= min_count && !search.required.contains(&item));
    let extensions = counted.map(|(&count, item)| Extension { item, count, rank: item });
    let mut frequent = FrequentExtensions::of_candidates(Buffer::collect(work.account(), extensions)?);
    let mut prefix = Prefix::default();
    prefix.items.set(search.required);
    if !visit(search, &mut prefix, count, &mut frequent, sink)? {
        return Ok(None);
    }
    let cost = CostModel { search, count, min_count, room: search.lengths.most - prefix.items.len() };
    let base = ConditionalBase::root(rows, &mut frequent, cost, work)?;
    Ok(Some(Subtree { prefix, branches: base.branches(), base, share: 1.0 }))
}

/// The rows that hold every required item, and the counts of the items in them.
fn rows_holding(search: &Search, work: &Work) -> Result<(Rows, Buffer<u32>)> {
    let Search { rows, counts, required, .. } = *search;
    let (starts, items) = rows.parts();
    let rarest: Item = required.iter().copied().min_by_key(|&item| counts[item as usize]).unwrap_or_default();
    let found = work.map(rows.batches(), |batch| {
        let (mut found, mut row) = (Buffer::new(work.account()), batch.start);
        let first = starts[batch.start] as usize;
        // One flat scan finds a rare item several times sooner than a look at each row.
        let runs = (first..).step_by(64).zip(items[first..starts[batch.end] as usize].chunks(64));
        for (start, run) in
            runs.filter(|(_, run)| run.iter().fold(false, |seen, &item| seen | (item == rarest)))
        {
            for at in (start..).zip(run).filter_map(|(at, &item)| (item == rarest).then_some(at)) {
                row += starts[row + 1..].iter().take_while(|&&end| end as usize <= at).count();
                if required.iter().all(|item| *item == rarest || rows.get(row).contains(item)) {
                    found.push(row)?;
                }
            }
        }
        Ok(found)
    })?;
    let mut holding = Rows::new(work.account())?;
    for positions in found {
        work.check()?;
        positions.iter().try_for_each(|&row| holding.push(rows.get(row).iter().copied()))?;
    }
    let counts = holding.counts(counts.len(), work)?;
    Ok((holding, counts))
}
