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

pub use baskets::Baskets;
pub use error::{Code, Error, Result};
pub use export::Itemset;
pub use page::Note;
pub use rules::measures::{Contingency, Measure, Measures, Rule};

mod baskets;
mod http;
mod jobs;
mod registry;
mod service;
mod store;

// These are open for the binary, the tests and the fuzz targets, and may change in any release.
#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod budget;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod dataset;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod ingest;
#[doc(hidden)]
pub mod mining;
#[doc(hidden)]
pub mod page;
#[doc(hidden)]
pub mod params;
#[doc(hidden)]
pub mod query;
#[doc(hidden)]
pub mod rules;
