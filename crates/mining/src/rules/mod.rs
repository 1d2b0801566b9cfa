//! Association rules, and how strong they are.

mod decimal;
mod derive;
pub mod fisher;
pub mod measures;
mod significance;
mod subsets;

pub use decimal::Decimal;
pub use derive::{Criteria, Deriver, RuleSink, Sides, Split};
pub use significance::{Adjust, Adjustment, PValues};
pub use subsets::Subsets;
