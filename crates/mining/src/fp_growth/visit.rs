//! What each goal does with an itemset that the search has reached.

use super::base::FrequentExtensions;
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
    frequent: &mut FrequentExtensions,
    sink: &mut dyn Sink,
) -> Result<bool> {
    // LCM's test: an eliminated item that is in every row here is in the closure of everything below,
    // yet cannot be added. So nothing below is closed, and nothing is maximal either.
    if frequent.eliminated().iter().any(|other| other.count == count) {
        return Ok(false);
    }
    frequent.remove_perfect(count, |item| match goal {
        Goal::Frequent => prefix.optional.push(item),
        Goal::Closed | Goal::Maximal => prefix.items.push(item),
        Goal::Candidates => {}
    });
    let is_result =
        goal != Goal::Maximal || (frequent.candidates().is_empty() && frequent.eliminated().is_empty());
    if is_result && let Some(group) = Group::new(prefix, count, lengths) {
        sink.group(group)?;
    }
    let (fixed, candidates) = (prefix.items.len(), frequent.candidates());
    if candidates.is_empty()
        || fixed >= lengths.most
        || fixed + prefix.optional.len() + candidates.len() < lengths.least
    {
        return Ok(false);
    }
    if goal.keeps_eliminated() || (candidates.len() > 1 && fixed + 1 < lengths.most) {
        return Ok(true);
    }
    // Only one more item can be added, so the counts of the extensions are all the results.
    for leaf in candidates {
        prefix.items.push(leaf.item);
        if let Some(group) = Group::new(prefix, leaf.count, lengths) {
            sink.group(group)?;
        }
        prefix.items.truncate(fixed);
    }
    Ok(false)
}
