//! The mining parameters.

use super::order::{SortKey, Sorting};
use super::pairing::Pairing;
use super::sides::Sides;
use crate::params::{IntoValue, Number, Param, Parameters, Shape};
use crate::view::Selection;
use crate::{choices, parameters};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

parameters! {
    /// Which itemsets or rules to mine.
    pub struct Query {
        /// Which itemsets to mine, `frequent` by default, or `rules`.
        kind: Option<Kind>,
        /// The least share of transactions that hold a result, as `0.02` or `2%`.
        min_support: Option<Number> = Shape::Share,
        /// The least number of transactions that hold a result.
        min_count: Option<u32>,
        /// The least `value` of a result. Alone it is a threshold, and allows any count.
        min_value: Option<Number>,
        /// Keep only this many results, the first in the order of `sort`.
        top: Option<u32>,
        /// Keep only this many results, those with the highest counts.
        most_frequent: Option<u32>,
        /// The fewest items in an itemset, or in a whole rule.
        min_length: Option<u32>,
        /// The most items in an itemset, or in a whole rule.
        max_length: Option<u32>,
        /// Every result holds this item.
        include: BTreeSet<String>,
        /// Which transactions and items count.
        selection: Selection,
        /// The order of the results.
        sorting: Sorting,
        /// The least confidence, as `0.6` or `60%`.
        #[only(rules)]
        min_confidence: Option<Number> = Shape::Share,
        /// The least lift, such as `1.5`.
        #[only(rules)]
        min_lift: Option<Number>,
        /// The least gain in confidence over every rule with only a part of the antecedent, or none of it.
        #[only(rules)]
        min_improvement: Option<Number> = Shape::Share,
        /// What each side of a rule holds.
        #[only(rules)]
        sides: Sides,
        /// Which items may be on each side.
        #[only(rules)]
        pairing: Pairing,
        /// The most items on the left of a rule.
        #[only(rules)]
        max_antecedent: Option<u32>,
        /// The most items on the right of a rule.
        #[only(rules)]
        max_consequent: Option<u32>,
        /// Drop a rule when a part of its antecedent predicts as well (`redundant`), or also when an item of it
        /// fails Fisher's test at 0.05 (`insignificant`), or when its reverse is more confident (`mirrored`, or
        /// `mirrored_pairs` for rules of two items alone).
        #[only(rules)]
        prune: BTreeSet<Prune>,
        /// The highest p-value in Fisher's one-sided test, after `adjust`.
        #[only(rules)]
        max_p_value: Option<Number> = Shape::Share,
        /// How to adjust p-values for the number of rules tested. Adjusted rules carry `p_adjusted`.
        #[only(rules)]
        adjust: Option<Adjust>,
    }
}

choices! {
    /// What to mine.
    #[derive(Default, Serialize, Deserialize, JsonSchema)]
    #[serde(rename_all = "snake_case")]
    pub enum Kind {
        #[default]
        Frequent = "frequent",
        Closed = "closed",
        Maximal = "maximal",
        Generator = "generator",
        Rules = "rules",
    }
}

choices! {
    /// Which rules to drop.
    pub enum Prune {
        Redundant = "redundant",
        Insignificant = "insignificant",
        Mirrored = "mirrored",
        MirroredPairs = "mirrored_pairs",
    }
}

impl Prune {
    /// What leaves one direction of each rule, and drops none for a reverse that these limits on the sides hide.
    pub(crate) fn mirror_images(max_antecedent: Option<u32>, max_consequent: Option<u32>) -> Self {
        if max_antecedent == max_consequent { Self::Mirrored } else { Self::MirroredPairs }
    }
}

choices! {
    /// A correction for testing many rules at once.
    pub enum Adjust {
        None = "none",
        Bonferroni = "bonferroni",
        Holm = "holm",
        BenjaminiHochberg = "bh",
    }
}

impl Query {
    pub fn itemsets(kind: Kind) -> Self {
        Self::default().kind(kind)
    }

    pub fn rules() -> Self {
        Self::default().kind(Kind::Rules)
    }

    /// Sorts by `key`, in its usual direction.
    #[must_use]
    pub fn sort_by(self, key: impl IntoValue<SortKey>) -> Self {
        self.sorting(Sorting::default().sort(key))
    }

    /// The parameters that apply to itemsets.
    pub fn itemset_params() -> Vec<Param> {
        let kind = Param::new(
            "kind",
            Shape::Choice(&Kind::NAMES[..Kind::Rules as usize]),
            "Every frequent itemset (the default), or those with no superset of the same count (`closed`), no \
             frequent superset (`maximal`) or no subset of the same count (`generator`).",
        );
        std::iter::once(kind)
            .chain(Self::rule_params().into_iter().filter(|param| !param.is_for_rules))
            .collect()
    }

    /// The parameters that apply once the kind is known to be rules.
    pub fn rule_params() -> Vec<Param> {
        Self::params().into_iter().filter(|param| param.name != "kind").collect()
    }

    /// Whether it says how many results are wanted, or how common they must be.
    pub(crate) fn has_threshold(&self) -> bool {
        self.min_support.is_some()
            || self.min_count.is_some()
            || self.min_value.is_some()
            || self.most_frequent.is_some()
    }

    /// Whether it says what is on either side of a rule, so that a mirror image cannot stand in for one.
    pub(crate) fn names_a_side(&self) -> bool {
        self.sides != Sides::default()
            || !self.pairing.antecedent_in.is_empty()
            || !self.pairing.consequent_in.is_empty()
    }

    /// The same search in one form, whether or not its defaults were spelled out. The order stays only where
    /// it decides which results there are.
    pub fn canonical(mut self) -> Self {
        self.kind.get_or_insert_default();
        if self.top.is_none() && self.has_threshold() {
            self.sorting = Sorting::default();
        }
        self.min_length.take_if(|least| *least == 1);
        if self.kind == Some(Kind::Rules) {
            self.min_confidence.take_if(|least| least.to_string() == "0");
            self.min_lift.take_if(|least| least.to_string() == "0");
            self.adjust.take_if(|method| *method == Adjust::None);
        }
        self
    }
}
