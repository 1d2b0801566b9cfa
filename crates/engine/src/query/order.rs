//! The orders that results can be put in.

use super::Kind;
use crate::params::{Param, Params, Shape};
use basketry_base::error::Result;
use basketry_mining::Tier;
use basketry_mining::rules::measures::Measure;

const KEYS: [&str; Measure::NAMES.len() + 3] = {
    let mut keys = ["improvement"; Measure::NAMES.len() + 3];
    (keys[0], keys[1]) = ("count", "length");
    keys.split_at_mut(2).1.split_at_mut(Measure::NAMES.len()).0.copy_from_slice(Measure::NAMES);
    keys
};

pub const SORT: Param = Param::new(
    "sort",
    Shape::Choice(&KEYS),
    "`count` (the default for itemsets), `support`, `length` or, for rules, any measure (`leverage` by default). \
     Ties go to the higher count, then to fewer items, then to the names in byte order.",
);
pub const ORDER: Param = Param::new(
    "order",
    Shape::Choice(&["desc", "asc"]),
    "The direction of the `sort` key: `desc` by default, but `asc` for `p_value`.",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Count,
    Length,
    Measure(Measure),
    Improvement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub(super) key: Key,
    ascending: bool,
}

/// A result's place in an order, but for its names. Less comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u64, pub Tier);

impl Rank {
    pub const FIRST: Self = Self(0, Tier(0));
    pub const LAST: Self = Self(u64::MAX, Tier::WORST);
}

impl Sort {
    pub(super) const BY_COUNT: Self = Self { key: Key::Count, ascending: false };

    pub fn new(kind: Kind, params: &Params) -> Result<Self> {
        let name = params.text(&SORT).unwrap_or(if kind == Kind::Rules { "leverage" } else { "count" });
        let key = match name {
            "count" | "support" => Key::Count,
            "length" => Key::Length,
            _ if kind != Kind::Rules => {
                return Err(SORT
                    .invalid(format!("is {name:?}, a measure of rules"))
                    .hint("Itemsets sort by count, support or length."));
            }
            _ => Measure::named(name).map_or(Key::Improvement, Key::Measure),
        };
        Ok(Self {
            key,
            ascending: params
                .text(&ORDER)
                .map_or(key == Key::Measure(Measure::PValue), |order| order == "asc"),
        })
    }

    pub fn needs_improvement(self) -> bool {
        self.key == Key::Improvement
    }

    /// The rank of a result of `tier`, when the key is its count or its length.
    #[inline(always)]
    pub(super) fn of_tier(self, tier: Tier) -> Rank {
        let value = if self.key == Key::Length { tier.length() as u64 } else { tier.count().into() };
        Rank(if self.ascending { value } else { !value }, tier)
    }

    /// The rank of a rule whose key has this `value`. An undefined value comes last in either direction.
    #[inline(always)]
    pub(super) fn of_measure(self, value: f64, tier: Tier) -> Rank {
        let bits = (if self.ascending { value } else { -value } + 0.0).to_bits();
        let ordered = if bits >> 63 == 0 { bits | 1 << 63 } else { !bits };
        Rank(if value.is_nan() { u64::MAX } else { ordered }, tier)
    }
}
