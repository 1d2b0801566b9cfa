//! The start of a search: the required items, and the first base.

use super::base::{ConditionalBase, CostModel, Extension, FrequentExtensions};
use super::search::{Required, Search};
use super::visit::visit;
use crate::report::{Prefix, Sink};
use crate::scheduler::Subtree;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;

/// Reports what needs no base, and builds the first one if anything is left to find.
pub fn first_base(
    search: &Search,
    sink: &mut dyn Sink,
    work: &Work,
) -> Result<Option<Subtree<ConditionalBase>>> {
    let (holding, holding_counts);
    let (rows, counts, required) = match search.required {
        None => (search.rows, search.counts, &[][..]),
        Some(Required { items, index }) => {
            holding = search.rows.select(&index.rows_holding(items, work)?, work)?;
            holding_counts = holding.counts(search.counts.len(), work)?;
            (&holding, &*holding_counts, items)
        }
    };
    let count = rows.len() as u32;
    if count < search.min_count {
        return Ok(None);
    }
    let min_count = search.min_count;
    let counted = counts.iter().zip(0..).filter(|&(&count, item)| {
        count.min(search.counts[item as usize]) >= min_count && !required.contains(&item)
    });
    let extensions = counted.map(|(&count, item)| Extension { item, count, rank: item });
    let mut frequent = FrequentExtensions::of_candidates(Buffer::collect(work.account(), extensions)?);
    let mut prefix = Prefix::default();
    prefix.items.set(required);
    if !visit(search.goal, search.lengths, &mut prefix, count, &mut frequent, sink)? {
        return Ok(None);
    }
    let cost = CostModel { search, count, min_count, room: search.lengths.most - prefix.items.len() };
    let base = ConditionalBase::root(rows, &mut frequent, cost, work)?;
    Ok(Some(Subtree { prefix, branches: base.branches(), base, share: 1.0 }))
}
