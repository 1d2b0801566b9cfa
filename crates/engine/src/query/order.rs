//! The orders that results can be put in.

use super::declaration::Kind;
use crate::params::{IntoValue, Scalar, Shape, invalid};
use crate::{choices, parameters};
use basketry_base::error::Result;
use basketry_mining::Tier;
use basketry_mining::rules::measures::Measure;

parameters! {
    /// The order that results are wanted in.
    pub struct Sorting {
        /// `count` (the default for itemsets), `support`, `length` or, for rules, any measure (`leverage` by
        /// default). Ties go to the higher count, then to fewer items, then to the names in byte order.
        sort: Option<SortKey>,
        /// The direction of the `sort` key: `desc` by default, but `asc` for `p_value`.
        order: Option<Order>,
    }
}

choices! {
    pub enum Order {
        Descending = "desc",
        Ascending = "asc",
    }
}

/// What results can be sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SortKey {
    Count,
    Length,
    Measure(Measure),
    Improvement,
}

impl SortKey {
    const ALL: [Self; Measure::ALL.len() + 3] = {
        let (mut keys, mut at) = ([Self::Improvement; Measure::ALL.len() + 3], 0);
        (keys[0], keys[1]) = (Self::Count, Self::Length);
        while at < Measure::ALL.len() {
            keys[2 + at] = Self::Measure(Measure::ALL[at]);
            at += 1;
        }
        keys
    };

    pub const NAMES: [&str; Self::ALL.len()] = {
        let (mut names, mut at) = ([""; Self::ALL.len()], 0);
        while at < names.len() {
            names[at] = Self::ALL[at].name();
            at += 1;
        }
        names
    };

    const fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Length => "length",
            Self::Measure(measure) => measure.name(),
            Self::Improvement => "improvement",
        }
    }
}

impl Scalar for SortKey {
    const SHAPE: Shape = Shape::Choice(&Self::NAMES);

    fn from_text(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.name() == text)
    }

    fn to_text(&self) -> String {
        self.name().to_owned()
    }
}

impl IntoValue<SortKey> for Measure {
    fn into_value(self) -> SortKey {
        SortKey::Measure(self)
    }
}

/// A [`Sorting`] with its defaults filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub(crate) key: SortKey,
    ascending: bool,
}

/// A result's place in an order, but for its names. Less comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u64, pub Tier);

impl Rank {
    pub const FIRST: Self = Self(0, Tier(0));
    pub const LAST: Self = Self(u64::MAX, Tier::WORST);
}

impl Sort {
    pub(crate) const BY_COUNT: Self = Self { key: SortKey::Count, ascending: false };

    pub fn new(kind: Kind, sorting: &Sorting) -> Result<Self> {
        let usual = if kind == Kind::Rules { SortKey::Measure(Measure::Leverage) } else { SortKey::Count };
        let key = match sorting.sort.unwrap_or(usual) {
            SortKey::Measure(Measure::Support) => SortKey::Count,
            key @ (SortKey::Measure(_) | SortKey::Improvement) if kind != Kind::Rules => {
                let error = invalid("sort", format!("is {:?}, a measure of rules", key.name()));
                return Err(error.hint("Itemsets sort by count, support or length."));
            }
            key => key,
        };
        let is_p_value = key == SortKey::Measure(Measure::PValue);
        Ok(Self { key, ascending: sorting.order.map_or(is_p_value, |order| order == Order::Ascending) })
    }

    /// The rank of a result of `tier`, when the key is its count or its length.
    #[inline(always)]
    pub(crate) fn of_tier(self, tier: Tier) -> Rank {
        let value = if self.key == SortKey::Length { tier.length() as u64 } else { tier.count().into() };
        Rank(if self.ascending { value } else { !value }, tier)
    }

    /// The rank of a rule whose key has this `value`. An undefined value comes last in either direction.
    #[inline(always)]
    pub(crate) fn of_measure(self, value: f64, tier: Tier) -> Rank {
        let bits = (if self.ascending { value } else { -value } + 0.0).to_bits();
        let ordered = if bits >> 63 == 0 { bits | 1 << 63 } else { !bits };
        Rank(if value.is_nan() { u64::MAX } else { ordered }, tier)
    }
}
