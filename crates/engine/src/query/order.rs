//! The orders that results can be put in.

use super::declaration::Kind;
use crate::columns::{Amount, Extras, Figure};
use crate::params::{IntoValue, Scalar, Shape, invalid};
use crate::{choices, parameters};
use basketry_base::error::Result;
use basketry_mining::Tier;
use basketry_mining::rules::measures::Measure;

parameters! {
    /// The order that results are wanted in.
    pub struct Sorting {
        /// `count` (the default for itemsets), `support`, `length`, `value` or, for rules, any measure
        /// (`leverage` by default). Ties go to the higher count, then to fewer items, then to the names in byte order.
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
    Improvement,
    Value,
    ConsequentValue,
    ExcessValue,
    Measure(Measure),
}

impl SortKey {
    const OTHERS: [Self; 6] =
        [Self::Count, Self::Length, Self::Improvement, Self::Value, Self::ConsequentValue, Self::ExcessValue];
    const ALL: [Self; Self::OTHERS.len() + Measure::ALL.len()] = {
        let (mut keys, mut at) = ([Self::Count; Self::OTHERS.len() + Measure::ALL.len()], 0);
        while at < keys.len() {
            keys[at] = if at < Self::OTHERS.len() {
                Self::OTHERS[at]
            } else {
                Self::Measure(Measure::ALL[at - Self::OTHERS.len()])
            };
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
        if let Some(figure) = self.figure() { figure.name() } else { "length" }
    }

    /// Every key but the length is one of a result's figures.
    pub(crate) const fn figure(self) -> Option<Figure> {
        Some(match self {
            Self::Length => return None,
            Self::Count => Figure::Count,
            Self::Improvement => Figure::Improvement,
            Self::Value => Figure::Value,
            Self::ConsequentValue => Figure::ConsequentValue,
            Self::ExcessValue => Figure::ExcessValue,
            Self::Measure(measure) => Figure::Measure(measure),
        })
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
pub(crate) struct Rank(pub(super) u64, pub Tier);

impl Rank {
    pub const FIRST: Self = Self(0, Tier(0));
    pub const LAST: Self = Self(u64::MAX, Tier::WORST);
}

impl Sort {
    pub(crate) const BY_VALUE: Self = Self { key: SortKey::Value, ascending: false };
    pub(crate) const BY_COUNT: Self = Self { key: SortKey::Count, ascending: false };

    pub fn new(kind: Kind, sorting: &Sorting) -> Result<Self> {
        let usual = if kind == Kind::Rules { SortKey::Measure(Measure::Leverage) } else { SortKey::Count };
        let key = match sorting.sort.unwrap_or(usual) {
            SortKey::Measure(Measure::Support) => SortKey::Count,
            key @ (SortKey::Count | SortKey::Length | SortKey::Value) => key,
            key if kind != Kind::Rules => {
                let error = invalid("sort", format!("is {:?}, a measure of rules", key.name()));
                return Err(error.hint("Itemsets sort by count, support, length or value."));
            }
            key => key,
        };
        let is_p_value = key == SortKey::Measure(Measure::PValue);
        Ok(Self { key, ascending: sorting.order.map_or(is_p_value, |order| order == Order::Ascending) })
    }

    /// Whether it puts the weakest rules first, or the ones that go against their consequent.
    pub(crate) fn is_weakest_first(self) -> bool {
        match self.key {
            SortKey::Measure(Measure::PValue) => !self.ascending,
            SortKey::Measure(_) | SortKey::Improvement | SortKey::ExcessValue => self.ascending,
            _ => false,
        }
    }

    /// What must be worked out to know the key.
    pub fn extras(self) -> Extras {
        Extras {
            all_measures: self.key == SortKey::Improvement,
            values: self.key.figure().is_some_and(Figure::is_value),
        }
    }

    /// The rank of a result of `tier`, when the key is its count or its length.
    #[inline(always)]
    pub(crate) fn of_tier(self, tier: Tier) -> Rank {
        let value = if self.key == SortKey::Length { tier.length() as u64 } else { tier.count().into() };
        Rank(if self.ascending { value } else { !value }, tier)
    }

    /// The rank of a result whose key has this `amount`. An undefined one comes last in either direction.
    #[inline(always)]
    pub(crate) fn of_amount(self, amount: Amount, tier: Tier) -> Rank {
        let rising = match amount {
            Amount::Count(count) => count.into(),
            Amount::Money(money) => money.0 as u64 ^ SIGN,
            Amount::Real(real) if real.is_nan() => return Rank(u64::MAX, tier),
            // Floats are ordered as their bits are, but for the sign. Adding zero turns -0 into 0.
            Amount::Real(real) if real + 0.0 >= 0.0 => (real + 0.0).to_bits() | SIGN,
            Amount::Real(real) => !real.to_bits(),
        };
        Rank(if self.ascending { rising } else { !rising }, tier)
    }

    /// The least value with which a result can still rank as well as `last`.
    pub(crate) fn least_value(self, last: Rank) -> i64 {
        if self == Self::BY_VALUE { (!last.0 ^ SIGN) as i64 } else { i64::MIN }
    }
}

const SIGN: u64 = 1 << 63;
