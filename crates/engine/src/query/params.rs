//! The mining parameters.

use crate::dataset::{EXCLUDE, MAX_TRANSACTION_LENGTH, TARGET, WHERE};
use crate::params::{Param, Params, Shape};
use crate::rule::{ANTECEDENT, CONSEQUENT, INCLUDE};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// What to mine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Frequent,
    Closed,
    Maximal,
    Generator,
    Rules,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Frequent, Self::Closed, Self::Maximal, Self::Generator, Self::Rules];
    const NAMES: &[&str] = &["frequent", "closed", "maximal", "generator", "rules"];

    pub fn new(params: &Params) -> Self {
        Self::ALL.into_iter().find(|kind| Some(kind.name()) == params.text(&KIND)).unwrap_or(Self::Frequent)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

pub const KIND: Param = Param::new(
    "kind",
    Shape::Choice(Kind::NAMES),
    "Which itemsets to mine, `frequent` by default, or `rules`.",
);
pub const ITEMSET_KIND: Param = Param::new(
    "kind",
    Shape::Choice(Kind::NAMES.split_at(4).0),
    "Every frequent itemset (the default), or those with no superset of the same count (`closed`), no \
     frequent superset (`maximal`) or no subset of the same count (`generator`).",
);

const FROM_ONE: RangeInclusive<u64> = 1..=u32::MAX as u64;

pub const MIN_SUPPORT: Param = Param::new(
    "min_support",
    Shape::Text,
    "The least share of transactions that hold a result, as `0.02` or `2%`.",
);
pub const MIN_COUNT: Param =
    Param::integer("min_count", FROM_ONE, "The least number of transactions that hold a result.");
pub const MOST_FREQUENT: Param = Param::integer(
    "most_frequent",
    FROM_ONE,
    "Keep only this many results, those with the highest counts. With no threshold either, a page uses 1000.",
);
pub const MIN_LENGTH: Param =
    Param::integer("min_length", FROM_ONE, "The fewest items in an itemset, or in a whole rule.");
pub const MAX_LENGTH: Param =
    Param::integer("max_length", FROM_ONE, "The most items in an itemset, or in a whole rule.");

pub const MIN_CONFIDENCE: Param =
    Param::new("min_confidence", Shape::Text, "The least confidence, as `0.6` or `60%`.");
pub const MIN_LIFT: Param = Param::new("min_lift", Shape::Text, "The least lift, such as `1.5`.");
pub const MAX_ANTECEDENT: Param =
    Param::integer("max_antecedent", FROM_ONE, "The most items on the left of a rule.");
pub const MAX_CONSEQUENT: Param =
    Param::integer("max_consequent", FROM_ONE, "The most items on the right of a rule.");
pub const PRUNE: Param = Param::new(
    "prune",
    Shape::Choice(&["redundant"]),
    "Drop a rule when a part of its antecedent predicts the same consequent at least as confidently.",
);
pub const MAX_P_VALUE: Param =
    Param::new("max_p_value", Shape::Text, "The highest p-value in Fisher's one-sided test, after `adjust`.");
pub const ADJUST: Param = Param::new(
    "adjust",
    Shape::Choice(&["none", "bonferroni", "holm", "bh"]),
    "How to adjust p-values for the number of rules tested. Adjusted rules carry `p_adjusted`.",
);

/// The parameters of every kind.
pub const MINING_PARAMS: &[Param] = &[
    MIN_SUPPORT,
    MIN_COUNT,
    MOST_FREQUENT,
    MIN_LENGTH,
    MAX_LENGTH,
    INCLUDE,
    EXCLUDE,
    WHERE,
    MAX_TRANSACTION_LENGTH,
];

/// The further parameters of rules.
pub const RULE_PARAMS: &[Param] = &[
    MIN_CONFIDENCE,
    MIN_LIFT,
    ANTECEDENT,
    CONSEQUENT,
    MAX_ANTECEDENT,
    MAX_CONSEQUENT,
    TARGET,
    PRUNE,
    MAX_P_VALUE,
    ADJUST,
];
