//! What to try when a search gives too much or nothing. Advice is found by trying it, so it is known to work.

use super::descent::descend;
use super::params::{MIN_COUNT, MOST_FREQUENT};
use super::plan::Threshold;

use super::{Kind, Plan, Results};
use crate::page::Note;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Error};
use basketry_mining::rules::Criteria;
use bytesize::ByteSize;
use std::time::{Duration, Instant};

/// Turns running out of rows or of memory into `too_many_results`, with a threshold that fits.
pub(super) fn on_failure(error: Error, plan: &Plan, work: &Work) -> Error {
    let error = match error.code() {
        Code::TooManyResults => error,
        Code::TooLarge => {
            let most = ByteSize(work.account().most() as u64);
            Code::TooManyResults
                .because(format!("The search and its results need more than the {most} that they may use"))
        }
        _ => return error,
    };
    let others = match plan.kind {
        Kind::Frequent => "`kind=closed`, `max_length`, `max_transaction_length` or `exclude`",
        Kind::Rules => "`max_length`, `max_transaction_length`, `exclude`, or itemsets with `kind=closed`",
        _ => "`max_length`, `max_transaction_length` or `exclude`",
    };
    match fitting_count(plan, work) {
        Some((count, total)) => {
            let hint = format!(
                "`{}={count}` fits, with {total} results. Or narrow the search with {others}.",
                MIN_COUNT.name
            );
            error.hint(hint).with("suggested_min_count", count)
        }
        None => error.hint(format!("Narrow the search with {others}.")).with("suggested_min_count", ()),
    }
}

/// A low threshold that has results and leaves room to sort them, with its total. The refusal waits
/// for this, so a threshold that takes seconds to mine counts as low enough.
fn fitting_count(plan: &Plan, work: &Work) -> Option<(u32, usize)> {
    const LONG: Duration = Duration::from_secs(3);
    let (started, memory) = (Instant::now(), work.account().most() / 8 * 7);
    let (fails, highest) =
        plan.on_data(work, |run| Ok((run.min_count, run.counts.iter().copied().max()))).ok()?;
    // The first try with results finds few, so its time is what it costs to go through the data at all.
    let (mut fitting, mut overhead) = (None, None);
    let load = |count| {
        let is_late = fitting.is_some() && started.elapsed() > 2 * LONG;
        work.check().ok().filter(|()| !is_late)?;
        let (trial, tried) =
            (Plan { threshold: Some(Threshold::Count(count)), ..plan.clone() }, Instant::now());
        let time = overhead.map_or(Duration::MAX, |overhead| LONG + 8 * overhead);
        let Ok(results) = trial.attempt(&work.trial(memory, time)) else { return Some(f64::INFINITY) };
        if results.total() == 0 {
            return Some(0.0);
        }
        fitting = Some((count, results.total()));
        let extra = tried.elapsed().saturating_sub(4 * *overhead.get_or_insert(tried.elapsed()));
        Some((extra.div_duration_f64(LONG) * memory as f64).max(results.bytes() as f64))
    };
    descend(highest?, fails.saturating_add(1), 0.75 * memory as f64, load);
    fitting
}

pub(super) fn notes(results: &Results, work: &Work) -> Vec<Note> {
    let plan = &results.plan;
    let mut notes = Vec::new();
    if plan.most_frequent.is_some() && !plan.params.has(&MOST_FREQUENT) {
        let message = format!(
            "With no threshold, only the {} most frequent results are kept. Set `min_support`, `min_count` or `most_frequent` to choose.",
            Plan::DEFAULT_MOST_FREQUENT
        );
        notes.push(Note::new("default_most_frequent", message));
    }
    if results.total() == 0 {
        notes.push(Note::new("no_results", what_would_give_some(results, work)));
    }
    notes
}

fn what_would_give_some(results: &Results, work: &Work) -> String {
    let plan = &results.plan;
    if results.context().transactions == 0 {
        return "No transaction passes `where`, `target` and `max_transaction_length`. Loosen one of them."
            .to_owned();
    }
    let best_count = |plan: Plan| {
        let trial = work.trial(usize::MAX, Duration::from_millis(250));
        let best = Plan { most_frequent: Some(1), ..plan }.attempt(&trial).ok()?;
        (best.total() > 0).then(|| best.floor.count())
    };
    // The most frequent closed itemset is maximal at its own count.
    let kind = if plan.kind == Kind::Maximal { Kind::Closed } else { plan.kind };
    let is_lowerable = results.min_count() > 1 && plan.adjust.is_none();
    if let Some(count) =
        is_lowerable.then(|| best_count(Plan { threshold: None, kind, ..plan.clone() })).flatten()
        && count < results.min_count()
    {
        return format!(
            "Nothing reaches a count of {}. The first results come at `min_count={count}`.",
            results.min_count()
        );
    }
    let is_filtered = !plan.criteria.admit_all();
    if is_filtered
        && best_count(Plan { criteria: Criteria::default(), adjust: None, ..plan.clone() }).is_some()
    {
        return "There are frequent rules, but none is strong enough. Lower `min_confidence` or `min_lift`, or raise `max_p_value`.".to_owned();
    }
    "Nothing meets all the constraints. Lower the threshold, or loosen the constraints on items and lengths."
        .to_owned()
}
