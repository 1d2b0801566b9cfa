//! What to try when a search gives too much or nothing. Advice is found by trying it, so it is known to work.

use super::mined::Results;
use crate::page::Note;
use crate::params::{Parameters, Params};
use crate::query::{Kind, Plan, Purpose, Query, Sorting, Threshold};
use crate::search::search_threshold;
use crate::view::View;
use basketry_base::budget::Work;
use basketry_base::error::{Code, Error};
use bytesize::ByteSize;
use std::time::{Duration, Instant};

/// Turns running out of rows or of memory into `too_many_results`, with a threshold that fits.
pub(super) fn on_failure(error: Error, plan: &Plan, view: &View, work: &Work) -> Error {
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
        _ if plan.min_value.is_some() => "a higher `min_value`, `max_length` or `max_transaction_length`",
        Kind::Frequent => "`kind=closed`, `max_length`, `max_transaction_length` or `exclude`",
        Kind::Rules => "`max_length`, `max_transaction_length`, `exclude`, or itemsets with `kind=closed`",
        _ => "`max_length`, `max_transaction_length` or `exclude`",
    };
    match fitting_count(plan, view, work) {
        Some((count, total)) => {
            let hint = format!(
                "`min_count={count}` fits, with {total} results. Or narrow the search with {others}."
            );
            error.hint(hint).with("suggested_min_count", count)
        }
        None => error.hint(format!("Narrow the search with {others}.")).with("suggested_min_count", ()),
    }
}

/// A low threshold that has results and leaves room to sort them, with its total. The refusal waits
/// for this, so a threshold that takes seconds to mine counts as low enough.
fn fitting_count(plan: &Plan, view: &View, work: &Work) -> Option<(u32, usize)> {
    const LONG: Duration = Duration::from_secs(3);
    let (started, memory) = (Instant::now(), work.account().most() / 8 * 7);
    let (fails, highest) = (plan.min_count(view.rows().len() as u32), view.counts().iter().copied().max());
    // The first try with results finds few, so its time is what it costs to go through the data at all.
    let (mut fitting, mut overhead) = (None, None);
    let load = |count| {
        let is_late = fitting.is_some() && started.elapsed() > 2 * LONG;
        work.check().ok().filter(|()| !is_late)?;
        let (trial, tried) =
            (Plan { threshold: Some(Threshold::Count(count)), ..plan.clone() }, Instant::now());
        let time = overhead.map_or(Duration::MAX, |overhead| LONG + 8 * overhead);
        let Ok(results) = Results::mine(&trial, view, &work.trial(memory, time)) else {
            return Some(f64::INFINITY);
        };
        if results.total() == 0 {
            return Some(0.0);
        }
        fitting = Some((count, results.total()));
        let extra = tried.elapsed().saturating_sub(4 * *overhead.get_or_insert(tried.elapsed()));
        Some(
            (extra.div_duration_f64(LONG) * memory as f64)
                .max((results.bytes() + results.table_bytes) as f64),
        )
    };
    search_threshold(highest?, fails.saturating_add(1), 0.75 * memory as f64, load);
    fitting
}

pub(super) fn if_empty(results: &Results, view: &View, work: &Work) -> Option<Note> {
    (results.total() == 0).then(|| why_empty(results, view, work))
}

/// Names the cause of an empty result, by trying the query without each of its parts.
fn why_empty(results: &Results, view: &View, work: &Work) -> Note {
    let note = |message: &str| Note::new("no_results", message);
    let Plan { kind, views, .. } = &results.plan;
    let query =
        &Query { most_frequent: None, top: None, sorting: Sorting::default(), ..results.plan.query.clone() };
    // What chooses the data and sets the threshold. Every other parameter only filters the results.
    let mut bare = Query::itemsets(*kind).selection(query.selection.clone());
    bare.sides.target.clone_from(&query.sides.target);
    if view.rows().is_empty() {
        let choices = names(&bare.to_params(), &["kind", "exclude"]);
        return note(&format!("No transaction passes {}.", listed(&choices, "and")));
    }
    let longest = view.rows().iter().map(<[_]>::len).max().unwrap_or(0);
    match longest {
        0 => return note("The transactions that count have no items."),
        1 if *kind == Kind::Rules => {
            return note(
                "No transaction has more than one item, and a rule needs two. If the orders have more, \
                    check `layout` and `transaction_column`.",
            );
        }
        _ => bare.min_count = Some(results.min_count()),
    }

    // The count of the most frequent result of a query, 0 if it has none, and unknown if that takes long.
    let highest_count = |params: Params| {
        let plan = Plan::new(views, &Query::parse(&params).ok()?.most_frequent(1), Purpose::Page).ok()?;
        let best = Results::mine(&plan, view, &work.trial(usize::MAX, Duration::from_millis(250))).ok()?;
        Some(if best.total() > 0 { best.floor.count() } else { 0 })
    };
    let (given, min_count) = (query.to_params(), results.min_count());
    let (bare, mut filters) = (bare.to_params(), names(&given, &["min_support"]));
    filters.retain(|name| bare.iter().all(|(other, _)| name != other) && !results.defaults.has(name));
    // The most frequent closed itemset is maximal at its own count.
    let unlimited = query.clone().kind(if *kind == Kind::Maximal { Kind::Closed } else { *kind }).to_params();
    let is_by_default = results.defaults.has("min_count");
    let suggested_min_count = (min_count > 1 && !is_by_default)
        .then(|| highest_count(unlimited.without("min_support").without("min_count")))
        .flatten()
        .filter(|count| (1..min_count).contains(count));
    let lower = suggested_min_count.map(|count| format!(" The first results come at `min_count={count}`."));
    let cause = match if filters.is_empty() { Some(0) } else { highest_count(bare) } {
        Some(0) if min_count > 1 => format!("Nothing reaches a count of {min_count}."),
        Some(0) => "The data holds no result of this kind.".to_owned(),
        _ => {
            let is_cause =
                |name: &&String| highest_count(given.clone().without(name)).is_some_and(|count| count > 0);
            let causes: Vec<_> = filters.iter().filter(is_cause).cloned().collect();
            let failed = listed(if causes.is_empty() { &filters } else { &causes }, "together with");
            format!("No result with a count of {min_count} or more meets {failed}.")
        }
    };
    let beyond =
        is_by_default.then(|| " Rarer or longer ones were not tried: set `min_count` for those.".to_owned());
    Note { suggested_min_count, ..note(&(cause + &lower.or(beyond).unwrap_or_default())) }
}

/// The distinct names in `params`, which are in canonical order.
fn names(params: &Params, except: &[&str]) -> Vec<String> {
    let mut names: Vec<_> =
        params.iter().map(|(name, _)| name).filter(|name| !except.contains(name)).collect();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}

fn listed(names: &[String], conjunction: &str) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(&format!(" {conjunction} "))
}
