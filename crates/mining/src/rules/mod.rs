//! Association rules, and how strong they are.

pub mod difference;
pub mod fisher;
pub mod measures;

mod contingency;
mod counts;
mod criteria;
mod decimal;
mod derive;
mod fill;
mod side_limits;
mod significance;
mod split;
mod subsets;

pub use contingency::Contingency;
pub use counts::{Recounter, SubsetCounts, improvement_of};
pub use criteria::Criteria;
pub use decimal::Decimal;
pub use derive::Deriver;
pub use fill::OutsideSink;
pub use side_limits::SideLimits;
pub use significance::{Adjustment, Correction, PValues};
pub use split::{RuleShape, RuleSink, Split};
pub use subsets::Subsets;
