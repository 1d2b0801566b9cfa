//! A plan on its view of the data, and the searches that it needs.

use crate::dataset::{Item, Rows};
use crate::query::{Kind, Plan};
use crate::recording::{Above, Context, ResultSet};
use crate::view::View;
use basketry_base::budget::{Buffer, Work};
use basketry_base::error::Result;
use basketry_mining::rules::RuleShape;
use basketry_mining::{ItemIndex, Lengths, Required, Search, Tier};
use std::sync::Arc;

/// One search that a plan needs. There is one for each value of a `target`, and otherwise just one.
#[derive(Clone)]
pub(super) struct Subproblem {
    pub required: Vec<Item>,
    pub shape: RuleShape,
    pub target: Option<Item>,
}

#[derive(Clone)]
pub struct Run<'a> {
    pub(super) plan: &'a Plan,
    pub(super) view: &'a View,
    pub(super) subproblems: Vec<Subproblem>,
    /// There when a subproblem requires items.
    pub(super) index: Option<Arc<ItemIndex>>,
    /// The items' counts with 0 for those that no rule may hold, if there are such.
    pub(super) usable_counts: Option<Arc<Buffer<u32>>>,
    pub min_count: u32,
    pub context: Context,
}

impl<'a> Run<'a> {
    pub fn new(plan: &'a Plan, view: &'a View, work: &Work) -> Result<Self> {
        let limits = plan.query.pairing.limits(&plan.filter, work)?.map(Arc::new);
        let usable_counts = limits.as_ref().map(|limits| {
            let usable = view
                .counts()
                .iter()
                .zip(0..)
                .map(|(&count, item)| if limits.allow_item(item) { count } else { 0 });
            Buffer::collect(work.account(), usable).map(Arc::new)
        });
        let subproblem = |target: Option<Item>| {
            let (mut required, mut shape) =
                (plan.required.clone(), RuleShape { limits: limits.clone(), ..plan.shape.clone() });
            required.extend(target.filter(|value| !plan.required.contains(value)));
            shape.consequent.extend(target);
            Subproblem { required, shape, target }
        };
        let subproblems: Vec<_> = match plan.filter.target().filter(|_| plan.shape.consequent.is_empty()) {
            Some(field) => field.items.iter().map(|&value| subproblem(Some(value))).collect(),
            None => vec![subproblem(None)],
        };
        let index =
            subproblems.iter().any(|it| !it.required.is_empty()).then(|| view.index(work)).transpose()?;
        let transactions = view.rows().len() as u32;
        let (min_count, context) = (plan.min_count(transactions), Context { transactions, adjustment: None });
        Ok(Self {
            plan,
            view,
            subproblems,
            index,
            usable_counts: usable_counts.transpose()?,
            min_count,
            context,
        })
    }

    pub(super) fn rows(&self) -> &'a Rows {
        self.view.rows()
    }

    /// Whether results are worked out from the itemsets that the search finds, rather than being them.
    pub(super) fn is_derived(&self) -> bool {
        matches!(self.plan.kind, Kind::Generator | Kind::Rules)
    }

    pub(super) fn search<'s>(&'s self, subproblem: &'s Subproblem) -> Search<'s> {
        let Plan { kind, lengths, tuning, .. } = *self.plan;
        // Generators and rules need the counts of the shorter itemsets as well.
        let least = match kind {
            Kind::Generator => 1,
            Kind::Rules => 2,
            _ => lengths.least,
        };
        Search {
            rows: self.rows(),
            counts: self.usable_counts.as_deref().map_or(self.view.counts(), |counts| counts),
            min_count: self.min_count,
            lengths: Lengths { least, ..lengths },
            required: self.index.as_deref().map(|index| Required { items: &subproblem.required, index }),
            goal: self.plan.goal(),
            tuning,
        }
    }

    /// For each subproblem, the itemsets that are no worse than `floor`.
    pub(super) fn find_above(&self, floor: Tier, work: &Work) -> Result<Vec<ResultSet>> {
        let find = |subproblem| {
            let sinks = self.search(subproblem).run(work, || Ok(Above::new(floor, work)))?;
            ResultSet::new(sinks.into_iter().map(|above| above.recorder).collect())
        };
        self.subproblems.iter().map(find).collect()
    }
}
