//! Picks the rules with the greatest gain over their expected count, keeping the list varied.

use super::candidates::{self, Candidate};
use super::evidence::{Comparison, Judge, LEAST_COUNT};
use super::focus::{Focus, sorted};
use super::level::SignificanceLevels;
use super::variety::Variety;
use crate::analysis::cooccurrences::{Cooccurrences, Partners};
use crate::dataset::{Field, Item};
use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The length of the whole list.
pub const MOST: usize = 200;
/// Pairs that are among the first so many rules are tried with a third item.
const EXTENDED: usize = 20;
/// What a candidate takes in the queue, with its items.
const ENTRY_BYTES: usize = 384;

/// A rule that passed its tests.
pub struct Finding {
    pub antecedent: Vec<Item>,
    pub consequent: Vec<Item>,
    pub comparison: Comparison,
}

/// A candidate is tested only when its promise brings it to the front; it then queues again by its gain.
enum Queued {
    Untested { count: u32 },
    Tested(Finding),
}

struct Picker<'a> {
    baskets: &'a Cooccurrences<'a>,
    focus: &'a Focus,
    levels: SignificanceLevels<'a>,
    /// Ordered by the bits of the promise or gain, which is positive, and then by the items.
    queue: BTreeMap<(Reverse<u32>, Vec<Item>), Queued>,
    memory: Reservation,
}

/// The findings, greatest gain first.
pub fn select(
    baskets: &Cooccurrences,
    fields: &[Field],
    focus: &Focus,
    judge: &mut Judge,
) -> Result<Vec<Finding>> {
    let levels = SignificanceLevels::new(baskets, &focus.named)?;
    let mut selection =
        Picker { baskets, focus, levels, queue: BTreeMap::new(), memory: baskets.work.account().nothing() };
    selection.seed(judge)?;

    let (mut findings, mut variety) = (Vec::new(), Variety::new(fields, focus));
    while findings.len() < MOST
        && let Some(((_, items), entry)) = selection.queue.pop_first()
    {
        baskets.work.check()?;
        if !variety.allows(&items) {
            continue;
        }
        match entry {
            Queued::Untested { count } => selection.test(items, count, judge)?,
            Queued::Tested(finding) => {
                variety.record(&items);
                findings.push(finding);
                if let (&[a, b], ..=EXTENDED) = (&*items, findings.len()) {
                    selection.enqueue(candidates::triples([a, b], baskets, focus)?)?;
                }
            }
        }
    }
    findings.sort_by(|a, b| b.comparison.gain().total_cmp(&a.comparison.gain()));
    Ok(findings)
}

impl Picker<'_> {
    fn seed(&mut self, judge: &Judge) -> Result<()> {
        let Focus { named, targets, .. } = self.focus;
        let starts = match targets {
            Some(targets) if !named.iter().any(|item| targets.contains(item)) => {
                let frequent =
                    targets.iter().filter(|&&item| self.baskets.counts[item as usize] >= LEAST_COUNT);
                frequent.map(|target| sorted(named.iter().chain([target]))).collect()
            }
            _ if named.is_empty() => {
                return self.enqueue(candidates::pairs(self.baskets, self.focus, judge, &self.levels)?);
            }
            _ => vec![named.clone()],
        };
        let mut tally = Partners::new(self.baskets)?;
        starts.iter().try_for_each(|given| self.enqueue(candidates::around(given, &mut tally)?))
    }

    fn enqueue(&mut self, candidates: impl IntoIterator<Item = Candidate>) -> Result<()> {
        for Candidate { items, count, promise } in candidates {
            self.baskets.work.check()?;
            self.memory.grow(ENTRY_BYTES)?;
            self.queue.entry((Reverse(promise.to_bits()), items)).or_insert(Queued::Untested { count });
        }
        Ok(())
    }

    /// Queues the best rule of `items`, if any passes. Of equal gains, the more confident wins.
    fn test(&mut self, items: Vec<Item>, count: u32, judge: &mut Judge) -> Result<()> {
        let mut passed = Vec::new();
        for (antecedent, consequent) in self.focus.splits(&items) {
            let comparison = judge.test(&antecedent, &consequent, count, self.levels.of(&items))?;
            passed.extend(comparison.map(|comparison| Finding { antecedent, consequent, comparison }));
        }
        let rank = |finding: &Finding| Reverse((finding.comparison.gain() as f32).to_bits());
        if let Some(best) =
            passed.into_iter().min_by_key(|finding| (rank(finding), finding.comparison.antecedent))
        {
            self.queue.insert((rank(&best), items), Queued::Tested(best));
        }
        Ok(())
    }
}
