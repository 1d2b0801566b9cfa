//! The measures of a rule, each defined once.
//!
//! A ratio is one correctly rounded division of exact integers, so rules with equal values tie.
//! As in IEEE arithmetic, x/0 is infinite and 0/0 is NaN; JSON shows both as null.

use super::contingency::{Contingency, times};
use super::fisher;

impl Contingency {
    fn phi_squared(self) -> f64 {
        let spread = |count: u32| times(count, self.transactions - count);
        ratio(self.excess().pow(2), spread(self.antecedent) * spread(self.consequent))
    }
}

/// Declares each measure with its name and its description for the spec.
macro_rules! measures {
    ($($variant:ident $name:literal $about:literal,)*) => {
        /// A number that says how strong a rule is, given its [`Contingency`] alone.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Measure { $(#[doc = $about] $variant,)* }

        impl Measure {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            /// In the order of [`Self::ALL`].
            pub const NAMES: &[&str] = &[$($name,)*];
            const ABOUT: &[&str] = &[$($about,)*];
        }
    };
}

measures! {
    Support "support" "The share of transactions that hold both sides.",
    Confidence "confidence" "The share of transactions with the antecedent that also hold the consequent.",
    Lift "lift" "The count over what independence predicts.",
    Leverage "leverage" "The support minus what independence predicts.",
    Conviction "conviction" "How much more often the rule would fail under independence; null if it never fails.",
    Jaccard "jaccard" "The share of transactions with either side that hold both.",
    Cosine "cosine" "The geometric mean of the confidences in the two directions.",
    Kulczynski "kulczynski" "The mean of the confidences in the two directions.",
    Imbalance "imbalance" "How unequal the counts of the two sides are, from 0 to 1.",
    Certainty "certainty" "The share of the way from the consequent's support to 1 that the confidence covers.",
    Zhang "zhang" "Zhang's measure, from -1 (never together) to 1.",
    OddsRatio "odds_ratio" "The odds of the consequent with the antecedent, over its odds without.",
    Phi "phi" "The correlation of the two sides, from -1 to 1.",
    ChiSquared "chi_squared" "Pearson's statistic, without Yates's correction.",
    PValue "p_value" "Fisher's one-sided exact test, unadjusted.",
    ConfidenceLow "confidence_low" "The lower end of Wilson's two-sided 95% interval for the confidence.",
}

impl Measure {
    /// The measures that every rule is shown with. [`Self::ALL`] starts with these.
    pub const BASIC: &[Self] = Self::ALL.split_at(5).0;

    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// What it means, in a sentence.
    pub const fn about(self) -> &'static str {
        Self::ABOUT[self as usize]
    }

    /// Whether a rule and its mirror image always tie in it.
    pub fn is_symmetric(self) -> bool {
        !matches!(
            self,
            Self::Confidence | Self::Conviction | Self::Certainty | Self::Zhang | Self::ConfidenceLow
        )
    }

    /// Whether, at one count, a rule can only get weaker as either of its sides gets commoner.
    pub fn favors_rare_sides(self) -> bool {
        !matches!(self, Self::Imbalance | Self::ChiSquared | Self::Zhang | Self::OddsRatio)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|measure| measure.name() == name)
    }

    #[inline(always)]
    pub fn of(self, rule: Contingency) -> f64 {
        let Contingency { transactions: n, count, antecedent: a, consequent: c } = rule;
        let [_, only_a, only_c, neither] = rule.cells();
        match self {
            Self::Support => ratio(count, n),
            Self::Confidence => ratio(count, a),
            Self::Lift => ratio(times(count, n), times(a, c)),
            Self::Leverage => ratio(rule.excess(), times(n, n)),
            Self::Conviction => ratio(times(a, n - c), times(n, only_a)),
            Self::Jaccard => ratio(count, n - neither),
            Self::Cosine => ratio(times(count, count), times(a, c)).sqrt(),
            Self::Kulczynski => ratio(times(count, a) + times(count, c), 2 * times(a, c)),
            Self::Imbalance => ratio(a.abs_diff(c), n - neither),
            Self::Certainty => ratio(rule.excess(), times(a, n - c)),
            Self::Zhang => ratio(rule.excess(), times(count, n - a).max(times(a, only_c))),
            Self::OddsRatio => ratio(times(count, neither), times(only_a, only_c)),
            Self::Phi => rule.phi_squared().sqrt() * if rule.excess() < 0 { -1.0 } else { 1.0 },
            Self::ChiSquared => rule.phi_squared() * f64::from(n),
            Self::PValue => fisher::p_value(rule),
            Self::ConfidenceLow => wilson_low(count.into(), a.into()),
        }
    }
}

/// The rule's confidence minus that of the most confident proper subset of its antecedent, the
/// empty one included: `best_count` of `best_antecedent`.
#[inline]
pub fn improvement(rule: Contingency, best_count: u32, best_antecedent: u32) -> f64 {
    let gain = times(rule.count, best_antecedent) - times(best_count, rule.antecedent);
    ratio(gain, times(rule.antecedent, best_antecedent))
}

#[inline]
fn wilson_low(successes: f64, trials: f64) -> f64 {
    const Z: f64 = 1.959_963_984_540_054;
    // The usual formula times its conjugate: nothing cancels, and no successes give exactly 0.
    let margin = Z * (successes * (trials - successes) / trials + Z * Z / 4.0).sqrt();
    successes * successes / trials / (successes + Z * Z / 2.0 + margin)
}

/// The float nearest to the quotient. The denominator is not negative.
#[inline]
fn ratio(numerator: impl Into<i128>, denominator: impl Into<i128>) -> f64 {
    let (numerator, denominator) = (numerator.into(), denominator.into());
    if (numerator.unsigned_abs() | denominator as u128) >> f64::MANTISSA_DIGITS == 0 {
        numerator as i64 as f64 / denominator as i64 as f64
    } else {
        wide_ratio(numerator, denominator as u128)
    }
}

/// Long division, for integers that would be rounded on their way to floats.
#[inline(never)]
fn wide_ratio(numerator: i128, denominator: u128) -> f64 {
    if denominator == 0 {
        return f64::INFINITY * numerator.signum() as f64;
    }
    let (mut quotient, mut rest, mut exponent) = (0_u128, numerator.unsigned_abs(), 0);
    while rest != 0 && quotient >> (f64::MANTISSA_DIGITS + 2) == 0 {
        let shift = (quotient | rest).leading_zeros();
        let digits = (rest << shift) / denominator;
        (quotient, rest) = ((quotient << shift) + digits, (rest << shift) - digits * denominator);
        exponent -= shift as i32;
    }
    // The last bit lies below the rounding position, and records that something was left over.
    libm::ldexp((quotient | u128::from(rest != 0)) as f64, exponent) * (numerator.signum() as i32) as f64
}
