//! What each goal does with an itemset that the search has reached.

use super::base::Extensions;
use super::search::Goal;
use crate::report::{Group, Lengths, Prefix, Sink};
use basketry_base::error::Result;

/// Applies the goal's test to a prefix that `count` rows hold, given what else is frequent in those
/// rows. Reports the prefix if it is a result, and says whether to go deeper.
#[inline(always)]
pub fn visit(
    goal: Goal,
    lengths: Lengths,
    prefix: &mut Prefix,
    count: u32,
    frequent: &mut impl Extensions,
    sink: &mut dyn Sink,
) -> Result<bool> {
    // LCM's test: an eliminated item that is in every row here is in the closure of everything below,
    // yet cannot be added. So nothing below is closed, and nothing is maximal either.
    if frequent.has_perfect_eliminated(count) {
        return Ok(false);
    }
    frequent.remove_perfect(count, |item| match goal {
        Goal::Frequent => prefix.optional.push(item),
        Goal::Closed | Goal::Maximal => prefix.items.push(item),
        Goal::Candidates => {}
    });
    let candidates = frequent.candidate_count();
    let is_result = goal != Goal::Maximal || (candidates == 0 && !frequent.has_eliminated());
    if is_result && let Some(group) = Group::new(prefix, count, lengths) {
        sink.group(group)?;
    }
    let fixed = prefix.items.len();
    if candidates == 0 || fixed >= lengths.most || fixed + prefix.optional.len() + candidates < lengths.least
    {
        return Ok(false);
    }
    if goal.keeps_eliminated() || (candidates > 1 && fixed + 1 < lengths.most) {
        return Ok(true);
    }
    // Only one more item can be added, so the counts of the extensions are all the results.
    for (item, count) in frequent.counted_candidates() {
        prefix.items.push(item);
        if let Some(group) = Group::new(prefix, count, lengths) {
            sink.group(group)?;
        }
        prefix.items.truncate(fixed);
    }
    Ok(false)
}
