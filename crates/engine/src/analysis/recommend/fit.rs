//! Weighs the links together, so that items which always come as a set do not count as so many witnesses.
//!
//! Whether a basket holds an item is estimated as the item's popularity plus the weights of its links from the
//! basket's other items, times its affinity. That is the linear model of SLIM and EASE, on the links alone and with
//! an allowance for the basket's size. One pass of stochastic gradient descent lowers its squared error.

use super::links::Links;
use super::popularity::Popularity;
use crate::analysis::cooccurrences::Cooccurrences;
use crate::dataset::{Item, Rows};
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::prefetch;
use std::ops::Range;

/// How far one pass moves a weight, in units of the mean error of its item's baskets.
const RATE: f64 = 1.8;
/// Added to the importance of each item's baskets, so that a rare item's weights stay near their strengths.
const CAUTION: f64 = 30.0;
/// Every thread walks all the baskets, so more than this many gain little,
const MOST_THREADS: usize = 8;
/// and each needs this many occurrences to be worth starting.
const OCCURRENCES_PER_THREAD: usize = 1 << 12;

/// Sets the weight of every link.
pub fn fit(links: &mut Links, baskets: &Cooccurrences, popularity: &Popularity) -> Result<()> {
    let work = baskets.work;
    let lessons = Lessons::new(baskets)?;
    // The links to one item learn nothing from those to another. So threads can divide the items
    // between them, and the weights are the same to the last bit however many there are.
    let shares =
        (lessons.rows.occurrences() / OCCURRENCES_PER_THREAD).clamp(1, work.threads().min(MOST_THREADS));
    let share_of = |item: Item| item % shares as Item;
    let fitted = work.map(0..shares as Item, |share| {
        let mut learner = Learner::new(links, |to| share_of(to) == share, lessons.steps.len(), work)?;
        let basket =
            |turn: usize| lessons.order.get(turn).map_or(&[][..], |&row| lessons.rows.get(row as usize));
        for turn in 0..lessons.order.len() {
            if turn % 256 == 0 {
                work.check()?;
            }
            // Waiting for the baskets and their links to come from memory would be half of the time.
            basket(turn + 2).first().into_iter().for_each(prefetch);
            learner.prefetch(basket(turn + 1));
            learner.learn(basket(turn), popularity, &lessons.steps);
        }
        Ok(learner.weights)
    })?;
    let mut fitted: Vec<_> = fitted.iter().map(|weights| weights.iter()).collect();
    for link in links.iter_mut() {
        link.weight = fitted[share_of(link.to) as usize].next().expect("each link is in one share").1;
    }
    Ok(())
}

/// A big basket is a lesson about each of its items, and would otherwise drown the small ones.
fn importance(basket: &[Item]) -> f32 {
    ((basket.len() - 1) as f32).powf(-0.4)
}

/// The baskets to learn from: the ordinary ones of two items or more.
struct Lessons<'a> {
    rows: &'a Rows,
    /// Shuffled, since the last baskets count most and a file may be sorted by store or by season.
    order: Buffer<u32>,
    /// For each item, how far an error moves the weights of its links.
    steps: Buffer<f32>,
}

impl<'a> Lessons<'a> {
    fn new(baskets: &Cooccurrences<'a>) -> Result<Self> {
        let (rows, account) = (baskets.view.rows(), baskets.work.account());
        let mut order = Buffer::new(account);
        let mut totals = Buffer::filled(account, CAUTION, baskets.counts.len())?;
        for (row, position) in rows.iter().zip(0..) {
            if (2..=baskets.sizes.limit).contains(&row.len()) {
                let importance = f64::from(importance(row));
                row.iter().for_each(|&item| totals[item as usize] += importance);
                order.push(position)?;
            }
        }
        fastrand::Rng::with_seed(0).shuffle(&mut order);
        let steps = Buffer::collect(account, totals.iter().map(|total| (RATE / total) as f32))?;
        Ok(Self { rows, order, steps })
    }
}

/// One thread's copy of some of the links.
struct Learner {
    /// Where each item's links start in `weights`, and then where the last one's end.
    starts: Buffer<usize>,
    /// The item that each link leads to, and its weight.
    weights: Buffer<(Item, f32)>,
    targets: Buffer<Target>,
}

/// An item, as the basket at hand has it.
#[derive(Clone, Default)]
struct Target {
    /// The sum of the weights of its links from the basket.
    evidence: f32,
    /// 1 if the basket holds it, or else 0.
    truth: f32,
}

impl Learner {
    fn new(links: &Links, is_own: impl Fn(Item) -> bool, items: usize, work: &Work) -> Result<Self> {
        let account = work.account();
        let (mut starts, mut weights) = (Buffer::new(account), Buffer::new(account));
        for links in links.by_item() {
            starts.resize(links[0].from as usize + 1, weights.len())?;
            weights.extend(links.iter().filter(|link| is_own(link.to)).map(|link| (link.to, link.weight)))?;
        }
        starts.resize(items + 1, weights.len())?;
        Ok(Self { starts, weights, targets: Buffer::filled(account, Target::default(), items)? })
    }

    fn prefetch(&self, basket: &[Item]) {
        const LINKS_PER_CACHE_LINE: usize = 8;
        for &item in basket {
            let links = &self.weights[self.starts[item as usize]..self.starts[item as usize + 1]];
            links.iter().step_by(LINKS_PER_CACHE_LINE).for_each(prefetch);
        }
    }

    /// No item links to itself, so one sum estimates every item of the basket from the others.
    fn learn(&mut self, basket: &[Item], popularity: &Popularity, steps: &[f32]) {
        let (starts, weights, targets) = (&*self.starts, &mut *self.weights, &mut *self.targets);
        let span = |item: Item| -> Range<usize> { starts[item as usize]..starts[item as usize + 1] };
        for &item in basket {
            targets[item as usize].truth = 1.0;
            for &(to, weight) in &weights[span(item)] {
                targets[to as usize].evidence += weight;
            }
        }
        let (importance, size) = (importance(basket), basket.len() - 1);
        let priors = &*popularity.of(size).priors;
        for &item in basket {
            let step = importance * steps[item as usize];
            for (to, weight) in &mut weights[span(item)] {
                let (target, prior) = (&targets[*to as usize], priors[*to as usize]);
                let estimate = size as f32 * prior.chance + prior.affinity * target.evidence;
                *weight += step * (target.truth - estimate.clamp(0.0, 1.0));
            }
        }
        for &item in basket {
            targets[item as usize].truth = 0.0;
            for &(to, _) in &weights[span(item)] {
                targets[to as usize].evidence = 0.0;
            }
        }
    }
}
