//! Mining parameters, checked against each other and against a dataset.

use super::params::*;
use crate::dataset::{Dataset, Filter, Item, TARGET};
use crate::params::{Param, Params};
use crate::rule::{ANTECEDENT, CONSEQUENT, INCLUDE};
use basketry_base::error::{Code, Result};
use basketry_mining::rules::{Adjust, Criteria, Decimal, Sides};
use basketry_mining::{Lengths, Tuning};
use std::sync::Arc;

/// What the results are for. Only a page may leave out both the threshold and `most_frequent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Page,
    Stream,
    Count,
}

#[derive(Clone)]
pub(super) enum Threshold {
    Count(u32),
    Support(Decimal),
}

/// A search that is ready to run.
#[derive(Clone)]
pub struct Plan {
    pub(super) dataset: Arc<Dataset>,
    pub(super) kind: Kind,
    pub(super) params: Params,
    pub(super) threshold: Option<Threshold>,
    pub(super) most_frequent: Option<usize>,
    pub(super) lengths: Lengths,
    /// Every item that a result must hold, on either side.
    pub(super) required: Vec<Item>,
    pub(super) sides: Sides,
    pub(super) criteria: Criteria,
    pub(super) adjust: Option<Adjust>,
    pub(super) tuning: Tuning,
}

impl Plan {
    /// How many results a page has when nothing limits them.
    pub(super) const DEFAULT_MOST_FREQUENT: usize = 1000;

    /// Checks the mining parameters among `params`. It scans no transactions.
    pub fn new(dataset: Arc<Dataset>, kind: Kind, params: &Params, purpose: Purpose) -> Result<Self> {
        let params = params.only(&[MINING_PARAMS, RULE_PARAMS]);
        params.check(&[MINING_PARAMS, RULE_PARAMS])?;
        if let Some(param) = RULE_PARAMS.iter().find(|param| kind != Kind::Rules && params.has(param)) {
            return Err(param.invalid(format!("applies to rules, not to {} itemsets", kind.name())));
        }
        let threshold = threshold(&params)?;
        let criteria = criteria(&params)?;
        let adjust = params.text(&ADJUST).and_then(|name| match name {
            "bonferroni" => Some(Adjust::Bonferroni),
            "holm" => Some(Adjust::Holm),
            "bh" => Some(Adjust::BenjaminiHochberg),
            _ => None,
        });
        let mut most_frequent = params.value(&MOST_FREQUENT);
        if threshold.is_none() {
            let needs_one = |what: &str| {
                Code::InvalidParameter.because(format!("{what} needs `min_support` or `min_count`"))
            };
            let hint = "Give a threshold such as `min_support=1%`";
            match purpose {
                _ if kind == Kind::Maximal => {
                    return Err(needs_one("`kind=maximal`").hint(format!("{hint}.")));
                }
                _ if adjust.is_some() => return Err(needs_one("`adjust`").hint(format!("{hint}."))),
                _ if most_frequent.is_some() => {}
                Purpose::Page => most_frequent = Some(Self::DEFAULT_MOST_FREQUENT),
                Purpose::Stream => {
                    return Err(needs_one("This `format`").hint(format!("{hint}, or `most_frequent`.")));
                }
                Purpose::Count => return Err(needs_one("Counting").hint(format!("{hint}."))),
            }
        }

        let filter = Filter::new(&dataset, &params)?;
        let sides = sides(&dataset, &filter, &params)?;
        let mut required =
            [&*filter.kept_items(&params, &INCLUDE)?, &sides.antecedent, &sides.consequent].concat();
        required.sort_unstable();
        required.dedup();
        let lengths = lengths(&params, &sides, required.len())?;
        let tuning = Tuning::default();
        Ok(Self {
            dataset,
            kind,
            params,
            threshold,
            most_frequent,
            lengths,
            required,
            sides,
            criteria,
            adjust,
            tuning,
        })
    }

    /// The same plan with the engine's own choices overridden, which cannot change its results.
    pub fn tuned(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// Equal for equal searches of one dataset.
    pub fn key(&self) -> (Kind, Params) {
        (self.kind, self.params.clone())
    }

    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The user's threshold as a count of `transactions`, or 1 if there is none.
    pub(super) fn min_count(&self, transactions: u32) -> u32 {
        match &self.threshold {
            Some(Threshold::Count(count)) => *count,
            Some(Threshold::Support(share)) => share.of(transactions),
            None => 1,
        }
    }
}

fn decimal(params: &Params, param: &Param) -> Result<Option<Decimal>> {
    let parse = |text| {
        Decimal::parse(text).ok_or_else(|| {
            param.invalid(format!("must be a number from 0 up, not {text:?}")).hint(param.about)
        })
    };
    params.text(param).map(parse).transpose()
}

/// A decimal from 0 to 1.
fn share(params: &Params, param: &Param) -> Result<Option<Decimal>> {
    let share = decimal(params, param)?;
    let Some(text) =
        params.text(param).filter(|_| share.as_ref().is_some_and(|share| !share.is_met_by(1, 1)))
    else {
        return Ok(share);
    };
    let number = text.trim_end_matches('%');
    let or_count = if param.name == MIN_SUPPORT.name {
        format!(", or `min_count={number}` for a count")
    } else {
        String::new()
    };
    let error = param.invalid(format!("must be at most 1 (100%), not {text}"));
    Err(error.hint(format!("Write `{}={number}%` for a percentage{or_count}.", param.name)))
}

fn threshold(params: &Params) -> Result<Option<Threshold>> {
    match (share(params, &MIN_SUPPORT)?, params.value(&MIN_COUNT)) {
        (Some(_), Some(_)) => Err(MIN_SUPPORT
            .invalid("and `min_count` are two ways to set one threshold")
            .hint("Give one of them.")),
        (Some(share), _) if share.is_zero() => Err(MIN_SUPPORT
            .invalid("must be above 0")
            .hint("For everything that occurs at all, use `min_count=1`.")),
        (share, count) => Ok(share.map(Threshold::Support).or(count.map(Threshold::Count))),
    }
}

fn criteria(params: &Params) -> Result<Criteria> {
    Ok(Criteria {
        min_confidence: share(params, &MIN_CONFIDENCE)?.unwrap_or_default(),
        min_lift: decimal(params, &MIN_LIFT)?.unwrap_or_default(),
        prune_redundant: params.has(&PRUNE),
        max_p_value: share(params, &MAX_P_VALUE)?.map(|level| level.nearest()),
    })
}

fn sides(dataset: &Dataset, filter: &Filter, params: &Params) -> Result<Sides> {
    let side = |param: &Param, most: &Param| {
        let (items, limit) =
            (filter.kept_items(params, param)?, params.value(most).unwrap_or(Lengths::ANY.most));
        if items.len() > limit {
            return Err(param.invalid(format!(
                "names {} items, but `{}` is {limit}",
                items.len(),
                most.name
            )));
        }
        Ok((items, limit))
    };
    let (antecedent, max_antecedent) = side(&ANTECEDENT, &MAX_ANTECEDENT)?;
    let (consequent, mut max_consequent) = side(&CONSEQUENT, &MAX_CONSEQUENT)?;
    if let Some(&item) = antecedent.iter().find(|item| consequent.contains(item)) {
        return Err(
            ANTECEDENT.invalid(format!("and `consequent` both name {:?}", dataset.names.get(item as usize)))
        );
    }
    if let Some(field) = filter.target() {
        if consequent.len() > 1 || consequent.iter().any(|item| !field.items.contains(item)) {
            return Err(TARGET
                .invalid(format!("needs `consequent` to be one value of {:?}, or left out", field.name)));
        }
        if antecedent.iter().any(|item| field.items.contains(item)) {
            return Err(TARGET
                .invalid(format!("predicts {:?}, so `antecedent` cannot hold a value of it", field.name)));
        }
        max_consequent = 1;
    }
    Ok(Sides { antecedent, consequent, max_antecedent, max_consequent })
}

fn lengths(params: &Params, sides: &Sides, required: usize) -> Result<Lengths> {
    let least = params.value(&MIN_LENGTH).unwrap_or(1);
    let limits = [
        (params.value(&MAX_LENGTH).unwrap_or(Lengths::ANY.most), "`max_length` allows"),
        (sides.max_antecedent + sides.max_consequent, "`max_antecedent` and `max_consequent` allow"),
    ];
    let (most, limit) = limits[usize::from(limits[1].0 < limits[0].0)];
    if least > most {
        return Err(MIN_LENGTH.invalid(format!("is {least}, but {limit} only {most}")));
    }
    if required > most {
        return Err(Code::InvalidParameter
            .because(format!("Each result must hold {required} items, but {limit} only {most}")));
    }
    Ok(Lengths { least, most })
}
