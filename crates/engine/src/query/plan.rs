//! A query, checked against itself and against a dataset.

use super::declaration::{Adjust, Kind, Prune, Query};
use super::order::Sort;
use crate::columns::Extras;
use crate::dataset::{Item, Money};
use crate::params::{Number, Parameters, invalid};
use crate::view::{Filter, Views};
use basketry_base::error::{Code, Result};
use basketry_mining::rules::{Correction, Criteria, Decimal, RuleShape};
use basketry_mining::{Goal, Lengths, Tuning};
use std::sync::Arc;

/// What the results are for. Only a page gets defaults in place of a threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Page,
    Stream,
    Count,
}

#[derive(Clone)]
pub(crate) enum Threshold {
    Count(u32),
    Support(Decimal),
}

/// A search that is ready to run.
#[derive(Clone)]
pub struct Plan {
    pub(crate) views: Arc<Views>,
    pub(crate) filter: Filter,
    pub(crate) query: Query,
    pub(crate) kind: Kind,
    pub(crate) threshold: Option<Threshold>,
    pub(crate) min_value: Option<Money>,
    /// Only so many results are kept: the first by count,
    pub(crate) most_frequent: Option<usize>,
    /// or the first in another order.
    pub(crate) top: Option<(usize, Sort)>,
    pub(crate) lengths: Lengths,
    /// Every item that a result must hold, on either side.
    pub(crate) required: Vec<Item>,
    pub(crate) shape: RuleShape,
    pub(crate) criteria: Criteria,
    pub(crate) correction: Option<Correction>,
    pub(crate) tuning: Tuning,
    /// Whether the results must also fit in memory as a table, with all their names spelled out.
    pub(crate) is_tabulated: bool,
}

impl Plan {
    /// It scans no transactions.
    pub fn new(views: &Arc<Views>, query: &Query, purpose: Purpose) -> Result<Self> {
        query.check_for(purpose)?;
        Self::filtered(views, query, views.filter(&query.selection, query.sides.target.as_deref())?)
    }

    /// A plan for the transactions that `filter` admits, whatever the query selects.
    pub(crate) fn filtered(views: &Arc<Views>, query: &Query, filter: Filter) -> Result<Self> {
        let (kind, threshold, correction) =
            (query.kind.unwrap_or_default(), threshold(query)?, correction(query));
        let sort = Sort::new(kind, &query.sorting)?;
        let (top_by_count, top) = if sort == Sort::BY_COUNT { (query.top, None) } else { (None, query.top) };
        let most_frequent = query.most_frequent.or(top_by_count).map(|wanted| wanted as usize);

        if query.min_value.is_some() || sort.extras().values {
            filter.require_values(if query.min_value.is_some() { "min_value" } else { "sort" })?;
        }
        query.pairing.check_names(&filter)?;
        let shape = shape(query, &filter)?;
        let mut required =
            [&*filter.kept_items(&query.include, "include")?, &shape.antecedent, &shape.consequent].concat();
        required.sort_unstable();
        required.dedup();
        Ok(Self {
            views: views.clone(),
            query: query.clone().canonical(),
            lengths: lengths(query, &shape, required.len())?,
            criteria: criteria(query),
            min_value: query.min_value.as_ref().map(|least| Money(least.decimal().scaled_up(Money::PLACES))),
            top: top.map(|wanted| (wanted as usize, sort)),
            tuning: Tuning::default(),
            is_tabulated: false,
            filter,
            kind,
            threshold,
            most_frequent,
            required,
            shape,
            correction,
        })
    }

    /// The same plan with the miner's own choices overridden, which cannot change its results.
    pub fn tuned(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// The same plan for a caller that spells out all results at once, which takes far more memory than holding them.
    pub fn tabulated(self) -> Self {
        Self { is_tabulated: true, ..self }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The itemsets that the results are, or are derived from.
    pub fn goal(&self) -> Goal {
        match self.kind {
            Kind::Frequent | Kind::Rules => Goal::Frequent,
            Kind::Closed => Goal::Closed,
            Kind::Maximal => Goal::Maximal,
            Kind::Generator => Goal::Candidates,
        }
    }

    pub fn lengths(&self) -> Lengths {
        self.lengths
    }

    /// What a rule must look like, and how strong it must be.
    pub fn rule_limits(&self) -> (&RuleShape, &Criteria) {
        (&self.shape, &self.criteria)
    }

    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// What results show: `all_measures` if asked, and values then or wherever the query or `sort` uses them.
    pub fn extras(&self, all_measures: bool, sort: Sort) -> Result<Extras> {
        if sort.extras().values {
            self.filter.require_values("sort")?;
        } else if all_measures && self.kind != Kind::Rules {
            self.filter.require_values("measures")?;
        }
        let is_used = self.min_value.is_some()
            || self.top.iter().map(|top| top.1).chain([sort]).any(|sort| sort.extras().values);
        let values = is_used || all_measures && self.filter.dataset().values.is_some();
        Ok(Extras { all_measures: all_measures && self.kind == Kind::Rules, values })
    }

    /// Whether the search goes by value, and so knows the value of each itemset.
    pub(crate) fn searches_by_value(&self) -> bool {
        let has_no_use_for_the_rest =
            matches!(self.kind, Kind::Frequent | Kind::Rules) && self.correction.is_none();
        self.min_value.is_some()
            || has_no_use_for_the_rest && self.top.is_some_and(|(_, sort)| sort == Sort::BY_VALUE)
    }

    /// The fewest items that a result can have.
    pub(crate) fn shortest(&self) -> u32 {
        let sides = self.shape.antecedent.len().max(1) + self.shape.consequent.len().max(1);
        self.lengths.least.max(self.required.len()).max(if self.kind == Kind::Rules { sides } else { 1 })
            as u32
    }

    /// Whether every split of an itemset that fits the lengths is a result.
    pub(crate) fn admits_every_rule(&self) -> bool {
        self.criteria.admit_all() && self.query.pairing == Default::default()
    }

    /// The user's threshold as a count of `transactions`, or 1 if there is none.
    pub fn min_count(&self, transactions: u32) -> u32 {
        match &self.threshold {
            Some(Threshold::Count(count)) => *count,
            Some(Threshold::Support(share)) => share.of(transactions),
            None => 1,
        }
    }
}

impl Query {
    /// Refuses what is wrong whatever the data.
    pub fn check_for(&self, purpose: Purpose) -> Result<()> {
        self.check()?;
        let (kind, given) = (self.kind.unwrap_or_default(), self.to_params());
        let misfit = Self::params().into_iter().find(|param| param.is_for_rules && given.has(param));
        if let Some(param) = misfit.filter(|_| kind != Kind::Rules) {
            return Err(param.invalid(format!("applies to rules, not to {} itemsets", kind.name())));
        }
        let sort = Sort::new(kind, &self.sorting)?;
        if self.top.is_some() && self.most_frequent.is_some() {
            return Err(invalid("top", "and `most_frequent` are two ways to keep the first results")
                .hint("Give one of them."));
        }
        if self.min_value.as_ref().is_some_and(|least| least.decimal().is_zero()) {
            return Err(invalid("min_value", "must be above 0"));
        }
        let (needs_threshold, or_else) = match purpose {
            _ if threshold(self)?.is_some() => return Ok(()),
            _ if kind == Kind::Maximal => ("`kind=maximal`", ""),
            _ if correction(self).is_some() => ("`adjust`", ""),
            _ if self.most_frequent.is_some() => return Ok(()),
            _ if self.top.is_some() && kind != Kind::Rules && sort == Sort::BY_COUNT => return Ok(()),
            Purpose::Page => return Ok(()),
            Purpose::Stream => ("Listing every result", ", or `most_frequent`"),
            Purpose::Count => ("Counting", ""),
        };
        let error =
            Code::InvalidParameter.because(format!("{needs_threshold} needs `min_support` or `min_count`"));
        Err(error.hint(format!("Give a threshold such as `min_support=1%`{or_else}.")))
    }
}

fn threshold(query: &Query) -> Result<Option<Threshold>> {
    match (query.min_support.as_ref().map(Number::decimal), query.min_count) {
        (Some(_), Some(_)) => {
            Err(invalid("min_support", "and `min_count` are two ways to set one threshold")
                .hint("Give one of them."))
        }
        (Some(share), _) if share.is_zero() => Err(invalid("min_support", "must be above 0")
            .hint("For everything that occurs at all, use `min_count=1`.")),
        (share, count) => {
            let count = count.or(query.min_value.as_ref().map(|_| 1));
            Ok(share.map(Threshold::Support).or(count.map(Threshold::Count)))
        }
    }
}

fn correction(query: &Query) -> Option<Correction> {
    match query.adjust? {
        Adjust::None => None,
        Adjust::Bonferroni => Some(Correction::Bonferroni),
        Adjust::Holm => Some(Correction::Holm),
        Adjust::BenjaminiHochberg => Some(Correction::BenjaminiHochberg),
    }
}

fn criteria(query: &Query) -> Criteria {
    let decimal = |number: &Option<Number>| number.as_ref().map(Number::decimal);
    Criteria {
        min_confidence: decimal(&query.min_confidence).unwrap_or_default(),
        min_lift: decimal(&query.min_lift).unwrap_or_default(),
        min_improvement: decimal(&query.min_improvement),
        prune_redundant: query.prune.contains(&Prune::Redundant),
        prune_insignificant: query.prune.contains(&Prune::Insignificant),
        longest_mirrored: if query.prune.contains(&Prune::Mirrored) {
            usize::MAX
        } else {
            2 * usize::from(query.prune.contains(&Prune::MirroredPairs))
        },
        max_p_value: decimal(&query.max_p_value).map(|level| level.nearest()),
    }
}

fn at_most(limit: Option<u32>) -> usize {
    limit.map_or(Lengths::ANY.most, |most| most as usize)
}

fn shape(query: &Query, filter: &Filter) -> Result<RuleShape> {
    let (antecedent, consequent) = query.sides.items(filter)?;
    let (max_antecedent, max_consequent) = (at_most(query.max_antecedent), at_most(query.max_consequent));
    for (side, named, most) in
        [("antecedent", antecedent.len(), max_antecedent), ("consequent", consequent.len(), max_consequent)]
    {
        if named > most {
            return Err(invalid(side, format!("names {named} items, but `max_{side}` is {most}")));
        }
    }
    let max_consequent = if filter.target().is_some() { 1 } else { max_consequent };
    Ok(RuleShape { antecedent, consequent, max_antecedent, max_consequent, limits: None })
}

fn lengths(query: &Query, shape: &RuleShape, required: usize) -> Result<Lengths> {
    let least = query.min_length.unwrap_or(1) as usize;
    let limits = [
        (at_most(query.max_length), "`max_length` allows"),
        (shape.max_antecedent + shape.max_consequent, "`max_antecedent` and `max_consequent` allow"),
    ];
    let (most, limit) = limits[usize::from(limits[1].0 < limits[0].0)];
    if least > most {
        return Err(invalid("min_length", format!("is {least}, but {limit} only {most}")));
    }
    if required > most {
        let detail = format!("Each result must hold {required} items, but {limit} only {most}");
        return Err(Code::InvalidParameter.because(detail));
    }
    Ok(Lengths { least, most })
}
