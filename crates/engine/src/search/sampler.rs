//! A sum over all the itemsets of a search, estimated from a few of each length.
//!
//! This is Knuth's estimate of the size of a tree, with several paths at once. Of the children of one level's nodes
//! a few are drawn, those likeliest to have many descendants most often, and each stands for those that were not.

use super::run::Run;
use crate::dataset::Item;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use fastrand::Rng;

/// How many nodes of each level are visited: fewer where they would hold more than so many occurrences.
const FEWEST_NODES: f64 = 4.0;
const MOST_NODES: f64 = 48.0;
const OCCURRENCES: f64 = 4e6;
/// The powers that [`TreeSampler::visit`] tries in Chernoff's bound.
const POWERS: [f64; 5] = [0.0, 1.0, 3.0, 9.0, 27.0];
/// The bound takes items to be independent. They never are, so only this power of it is believed.
const BELIEF: f64 = 0.7;

/// Which itemsets are the nodes. A child adds to its parent an item that is commoner than the parent's last.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tree {
    Frequent,
    /// One for each closed itemset, as LCM finds them.
    Closed,
}

pub(super) struct Node {
    pub subproblem: usize,
    pub items: Vec<Item>,
    /// The rows that hold them.
    pub rows: Buffer<u32>,
    /// How many items all of those rows hold.
    pub closure: usize,
    /// The item that was added last, and how many items before it were in the parent's closure. A root has none.
    step: Option<(Item, usize)>,
    /// How many nodes it stands for.
    weight: f64,
}

struct Child {
    parent: usize,
    step: (Item, usize),
    /// The logarithm of a guess at how many nodes lie below those that it stands for.
    promise: f64,
}

pub(super) struct TreeSampler<'a> {
    run: &'a Run<'a>,
    tree: Tree,
    random: Rng,
    work: &'a Work,
    /// For each item, its count in the node at hand. Between nodes, 0.
    counts: Buffer<u32>,
    children: Buffer<Child>,
}

impl<'a> TreeSampler<'a> {
    pub fn new(run: &'a Run, tree: Tree, seed: u64, work: &'a Work) -> Result<Self> {
        let counts = Buffer::filled(work.account(), 0, run.view.counts().len())?;
        Ok(Self {
            run,
            tree,
            random: Rng::with_seed(seed),
            work,
            counts,
            children: Buffer::new(work.account()),
        })
    }

    /// An estimate without bias of the sum of `value` over the nodes below the roots.
    pub fn sum(mut self, value: &dyn Fn(&Node, &mut Rng) -> Result<f64>) -> Result<f64> {
        let (mut level, mut sum) = (self.roots()?, 0.0);
        while !level.is_empty() {
            for (place, node) in level.iter_mut().enumerate() {
                self.work.check()?;
                if self.visit(node, place)? && node.step.is_some() {
                    sum += node.weight * value(node, &mut self.random)?;
                }
            }
            level = self.draw(&level)?;
        }
        Ok(sum)
    }

    fn roots(&self) -> Result<Vec<Node>> {
        let root = |(subproblem, items): (usize, Vec<Item>)| {
            let rows = match self.run.index.as_ref().filter(|_| !items.is_empty()) {
                Some(index) => index.rows_holding(&items, self.work)?,
                None => Buffer::collect(self.work.account(), 0..self.run.context.transactions)?,
            };
            Ok(Node { subproblem, items, rows, closure: 0, step: None, weight: 1.0 })
        };
        self.run
            .subproblems
            .iter()
            .map(|subproblem| subproblem.required.clone())
            .enumerate()
            .map(root)
            .collect()
    }

    /// Finds a node's closure and its children, and says whether it is in the tree.
    fn visit(&mut self, node: &mut Node, place: usize) -> Result<bool> {
        let (run, all) = (self.run, node.rows.len() as u32);
        let search = run.search(&run.subproblems[node.subproblem]);
        let mut frequent = Buffer::new(self.work.account());
        for &item in node.rows.iter().flat_map(|&row| run.rows().get(row as usize)) {
            self.counts[item as usize] += 1;
        }
        for (item, count) in (0..).zip(self.counts.iter_mut()) {
            let count = std::mem::take(count);
            if count >= run.min_count && search.counts[item as usize] > 0 {
                frequent.push((item, count))?;
            }
        }
        let rank = |item: Item| (search.counts[item as usize], item);
        frequent.sort_unstable_by_key(|&(item, _)| rank(item));
        let closure = |items: &[(Item, u32)]| items.iter().filter(|&&(_, count)| count == all).count();
        let first = node.step.map_or(0, |(last, _)| frequent.partition_point(|it| rank(it.0) <= rank(last)));
        node.closure = closure(&frequent);
        // A closed itemset is reached only by the path on which no step brings an earlier item with it.
        let is_closed = self.tree == Tree::Closed;
        if is_closed && node.step.is_some_and(|(_, before)| closure(&frequent[..first]) != before + 1) {
            return Ok(false);
        }
        let Some(room) = search.lengths.most.checked_sub(node.items.len() + 1) else { return Ok(true) };

        // Chernoff's bound on the number of sets of later items that keep a child frequent, as logarithms.
        let (mut bounds, mut before) = ([0.0; POWERS.len()], node.closure);
        for (later, &(item, count)) in frequent[first..].iter().rev().enumerate() {
            before -= usize::from(count == all);
            if count == all && (is_closed || node.items.contains(&item)) {
                continue;
            }
            let (slack, share) =
                (f64::from(count) / f64::from(run.min_count), f64::from(count) / f64::from(all));
            let each = bounds.iter().zip(POWERS).map(|(bound, power)| bound + power * slack.ln());
            let least = each.fold(room as f64 * (later as f64).ln_1p(), f64::min);
            let promise = node.weight.ln() + BELIEF * least;
            self.children.push(Child { parent: place, step: (item, before), promise })?;
            bounds.iter_mut().zip(POWERS).for_each(|(bound, power)| *bound += share.powf(power).ln_1p());
        }
        Ok(true)
    }

    /// Draws the next level from the children of this one, by systematic sampling.
    fn draw(&mut self, parents: &[Node]) -> Result<Vec<Node>> {
        let best = self.children.iter().map(|child| child.promise).fold(0.0, f64::max);
        let total: f64 = self.children.iter().map(|child| (child.promise - best).exp()).sum();
        let row_length = self.run.rows().occurrences() as f64 / self.run.rows().len().max(1) as f64;
        let width =
            (OCCURRENCES / (row_length * f64::from(self.run.min_count))).clamp(FEWEST_NODES, MOST_NODES);
        let (mut level, mut due) = (Vec::new(), self.random.f64());
        for &Child { parent, step, promise } in self.children.iter() {
            let (parent, chance) = (&parents[parent], (width * (promise - best).exp() / total).min(1.0));
            due += chance;
            if due >= 1.0 {
                due -= 1.0;
                self.work.check()?;
                let holds = |row: &u32| self.run.rows().get(*row as usize).contains(&step.0);
                level.push(Node {
                    items: [&parent.items[..], &[step.0]].concat(),
                    rows: Buffer::collect(self.work.account(), parent.rows.iter().copied().filter(holds))?,
                    step: Some(step),
                    weight: parent.weight / chance,
                    ..*parent
                });
            }
        }
        self.children.clear();
        Ok(level)
    }
}
