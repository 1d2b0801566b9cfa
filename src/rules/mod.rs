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

use crate::params::{Param, Shape};

pub const INCLUDE: Param = Param::new("include", Shape::Texts, "Every result holds this item.");
pub const ANTECEDENT: Param =
    Param::new("antecedent", Shape::Texts, "The left side of a rule holds this item.");
pub const CONSEQUENT: Param =
    Param::new("consequent", Shape::Texts, "The right side of a rule holds this item.");
