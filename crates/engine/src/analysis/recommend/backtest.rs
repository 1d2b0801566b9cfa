//! How well recommendations do on transactions that they were not learnt from.

use super::model::{Model, Offer};
use super::recommender::Recommender;
use crate::analysis::question::Analysis;
use crate::dataset::{Dataset, Item};
use crate::page::Note;
use crate::parameters;
use crate::params::{Parameters, Shape};
use crate::view::{Selection, View, Views};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use fastrand::Rng;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;
use std::sync::Arc;

/// With this many, the standard error of a hit rate is at most half a point.
const MOST_TESTED: usize = 10_000;

parameters! {
    /// How often recommendations find an item that is hidden from a transaction they never saw.
    pub struct Backtest {
        /// Hold out the transactions that meet this, written as for `where`. By default they are the newest fifth,
        /// or a fixed fifth where there is no time.
        test: BTreeSet<String>,
        /// A hit is finding the hidden item among this many recommendations; 5 by default.
        limit: Option<u32> = Shape::Integer { least: 1, most: 10_000 },
        /// Which transactions and items count, both to learn from and to test on.
        selection: Selection,
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct HitRates {
    /// The share of the tested carts whose hidden item was recommended. All shares are null if none was tested.
    pub hit_rate: Option<f64>,
    /// The same, when the most frequent items are offered instead.
    pub popular_hit_rate: Option<f64>,
    /// The share of the tested carts that got more than popular items: a recommendation with a reason.
    pub coverage: Option<f64>,
    /// Transactions that were learnt from.
    pub trained_on: u32,
    /// Held-out transactions of two items or more, or a fixed sample of 10,000 of them.
    pub tested: u32,
    pub notes: Vec<Note>,
}

impl Analysis for Backtest {
    type Answer = HitRates;

    fn run(&self, views: &Arc<Views>, work: &Work) -> Result<HitRates> {
        self.check()?;
        let filter = views.filter(&self.selection, None)?;
        let view = views.view(&filter, work)?;
        let held_out = if self.test.is_empty() {
            usual_fifth(&view, filter.dataset(), work)?
        } else {
            let is_held_out = filter.meeting(&self.test, "test")?;
            Buffer::collect(
                work.account(),
                all_rows(&view).filter(|&row| is_held_out(view.position(row as usize))),
            )?
        };
        let training = all_rows(&view).filter(|row| held_out.binary_search(row).is_err());
        let training = Buffer::collect(work.account(), training)?;
        let model = Model::new(Arc::new(view.subset(&training, work)?), work)?;
        let recommender = Recommender { filter, model };

        let mut tested = held_out;
        tested.retain(|&row| view.rows().get(row as usize).len() > 1);
        sample(&mut tested, MOST_TESTED);
        let limit = self.limit.unwrap_or(5) as usize;
        let outcomes = work.map(tested.iter(), |&row| {
            trial(&recommender, view.rows().get(row as usize), row, limit, work)
        })?;
        let share = |is_met: fn(&&Outcome) -> bool| {
            (!outcomes.is_empty())
                .then(|| outcomes.iter().filter(is_met).count() as f64 / outcomes.len() as f64)
        };
        Ok(HitRates {
            hit_rate: share(|outcome| outcome.is_hit),
            popular_hit_rate: share(|outcome| outcome.is_popular_hit),
            coverage: share(|outcome| outcome.has_reason),
            trained_on: training.len() as u32,
            tested: tested.len() as u32,
            notes: Vec::from_iter(note(training.len(), tested.len())),
        })
    }
}

fn all_rows(view: &View) -> std::ops::Range<u32> {
    0..view.rows().len() as u32
}

/// The newest fifth of the dated rows or, if there are none, a fixed fifth of all. In ascending order.
fn usual_fifth(view: &View, dataset: &Dataset, work: &Work) -> Result<Buffer<u32>> {
    let time =
        |row: u32| Some(dataset.times.as_ref()?[view.position(row as usize)]).filter(|time| time.is_dated());
    let mut rows = Buffer::collect(work.account(), all_rows(view).filter(|&row| time(row).is_some()))?;
    if rows.is_empty() {
        rows.extend(all_rows(view))?;
        sample(&mut rows, view.rows().len() / 5);
    } else {
        let fifth = rows.len() / 5;
        rows.select_nth_unstable_by_key(fifth, |&row| std::cmp::Reverse((time(row), row)));
        rows.truncate(fifth);
    }
    work.sort(&mut rows, Ord::cmp)?;
    Ok(rows)
}

/// Keeps `most` of `rows`: the same ones each time.
fn sample(rows: &mut Buffer<u32>, most: usize) {
    Rng::with_seed(1).shuffle(rows);
    rows.truncate(most);
}

struct Outcome {
    is_hit: bool,
    is_popular_hit: bool,
    has_reason: bool,
}

/// Hides an item of `basket`, and asks for the rest. Which item depends only on the basket and on its `row`.
fn trial(recommender: &Recommender, basket: &[Item], row: u32, limit: usize, work: &Work) -> Result<Outcome> {
    let model = &recommender.model;
    let _memory = work.account().reserve(model.offers_bytes(basket, limit))?;
    let mut cart = basket.to_vec();
    cart.sort_unstable();
    let hidden = cart.remove(Rng::with_seed(row.into()).u32(..basket.len() as u32) as usize);
    let barred = recommender.barred(&cart, &[]);
    let finds = |offers: &[Offer]| offers.iter().any(|offer| offer.item == hidden);
    let offers = model.offers(&cart, &barred, limit);
    Ok(Outcome {
        is_hit: finds(&offers),
        is_popular_hit: finds(&model.offers(&[], &barred, limit)),
        has_reason: offers.iter().any(|offer| offer.reason.is_some()),
    })
}

fn note(trained_on: usize, tested: usize) -> Option<Note> {
    if tested == 0 {
        Some(Note::new("no_results", "No held-out transaction has two items or more, so nothing was tested."))
    } else if trained_on == 0 {
        Some(Note::new("no_training", "`test` selects every transaction, which leaves none to learn from."))
    } else {
        None
    }
}
