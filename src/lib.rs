//! Market-basket analysis: exact frequent itemsets and association rules.
//!
//! This is the library behind the `basketry` service. Start at [`Baskets`].
//!
//! ```
//! use basketry::{Baskets, Measure};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let baskets = Baskets::read(&std::fs::File::open("examples/groceries.csv")?, &[])?;
//!
//! let rules = baskets.rules(&[("min_support", "1%"), ("min_confidence", "0.5"), ("sort", "lift")])?;
//! for rule in &rules {
//!     let confidence = Measure::Confidence.of(rule.measures.counts);
//!     println!("{:?} => {:?} ({confidence:.2})", rule.antecedent, rule.consequent);
//!     assert!(confidence >= 0.5);
//! }
//! assert!(!rules.is_empty());
//!
//! let closed = [("kind", "closed"), ("min_count", "10")];
//! assert_eq!(baskets.itemsets(&closed)?.len() as u128, baskets.count(&closed)?);
//! # Ok(())
//! # }
//! ```

mod baskets;

pub use basketry_base::error::{Code, Error, Result};
pub use basketry_engine::page::Note;
pub use basketry_engine::rule::{Measures, Rule};
pub use basketry_formats::write::Itemset;
pub use basketry_mining::rules::measures::{Contingency, Measure};
pub use baskets::Baskets;
