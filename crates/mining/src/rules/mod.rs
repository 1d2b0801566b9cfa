//! Association rules, and how strong they are.

pub mod fisher;
pub mod measures;

mod contingency;
mod counts;
mod decimal;
mod derive;
mod fill;
mod side_limits;
mod significance;
mod split;
mod subsets;

pub use contingency::Contingency;
pub use counts::{Recounter, SubsetCounts, improvement_of};
pub use decimal::Decimal;
pub use derive::{Criteria, Deriver};
pub use fill::OutsideSink;
pub use side_limits::SideLimits;
pub use significance::{Adjustment, Correction, PValues};
pub use split::{RuleShape, RuleSink, Split};
pub use subsets::Subsets;
