//! What a comparison with no threshold gets: pairs or single items, among baskets of ordinary size.

use super::{Compare, Sets};
use crate::query::{Defaults, Kind, Prune, Query};
use crate::search::Run;
use crate::view::Views;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use std::sync::Arc;

/// How many itemsets are counted in each set, at most.
const ITEMSETS: usize = 100_000;
/// A basket is a giant when it has more items than this, and than so many median baskets.
const GIANT: u32 = 100;
const MEDIANS: u32 = 4;

impl Compare {
    /// If they leave out giant baskets, so does `sets` afterwards.
    pub(super) fn defaults(
        &self,
        given: &Query,
        sets: &mut Sets,
        views: &Arc<Views>,
        work: &Work,
    ) -> Result<Defaults> {
        let plan = sets.plan(given, views)?;
        let mut usual = Query::default().top(Defaults::RESULTS);
        if given.selection.max_transaction_length.is_none() {
            usual.selection.max_transaction_length = sets.ordinary_length(work)?;
        }
        if given.max_antecedent.is_none() || given.max_consequent.is_none() {
            let beside_named = u32::from(!given.include.is_empty());
            let sides =
                given.max_antecedent.or(given.max_consequent).map_or(0, |side| side.saturating_add(1));
            usual.max_length =
                Some(plan.shortest().max(plan.required.len() as u32 + beside_named).max(sides));
        }
        if plan.kind == Kind::Rules && !given.names_a_side() {
            usual.prune.insert(Prune::mirror_images(given.max_antecedent, given.max_consequent));
        }
        let query = Defaults::new(&usual, given).complete(given)?;
        if usual.selection.max_transaction_length.is_some() {
            *sets = self.sets(&query, views, work)?;
        }
        let plan = sets.plan(&query, views)?;
        let run = Run::new(&plan, &sets.both, work)?;
        let min_count = run.count_within(ITEMSETS, run.usual_count(work)?, work)?;
        Ok(Defaults::new(&usual.min_count(min_count), given))
    }
}

impl Sets {
    /// A limit that leaves out the giant baskets, if there are any. A few more of them in one set would make
    /// nearly every pair differ. It always keeps at least half of each set.
    fn ordinary_length(&self, work: &Work) -> Result<Option<u32>> {
        let (rows, mut limit, mut longest) = (&self.filter.dataset().rows, GIANT, 0);
        for set in &self.rows {
            let length = |&row: &u32| rows.get(self.both.position(row as usize)).len() as u32;
            let mut lengths = Buffer::collect(work.account(), set.iter().map(length))?;
            limit = limit.max(lengths.select_nth_unstable(set.len() / 2).1.saturating_mul(MEDIANS));
            longest = lengths.iter().copied().fold(longest, u32::max);
        }
        Ok((longest > limit).then_some(limit))
    }
}
