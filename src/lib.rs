//! Market-basket analysis: exact frequent itemsets and association rules.
//!
//! This is the library behind the `basketry` service. Load [`Baskets`], describe what you want with a
//! [`Query`], and read the results as an iterator:
//!
//! ```
//! use basketry::{Baskets, Measure, Query, Selection};
//!
//! # fn main() -> basketry::Result<()> {
//! let baskets = Baskets::open("examples/groceries.csv")?;
//! let at_the_station = Selection::default().r#where("store=Station");
//! let query = Query::rules().min_support(0.02).min_confidence("50%").selection(at_the_station).sort_by(Measure::Lift);
//! for rule in baskets.mine_rules(&query)?.take(3) {
//!     let rule = rule?;
//!     println!("{:?} => {:?}", rule.antecedent, rule.consequent);
//!     assert!(Measure::Confidence.of(rule.measures.counts) >= 0.5);
//! }
//! # Ok(())
//! # }
//! ```
//!
//! Every other question is an [`Analysis`] for [`Baskets::ask`]. A [`Loader`] also takes bytes or lists of names,
//! and [`Limits`] on memory, time and threads:
//!
//! ```
//! use basketry::{Baskets, Limits, Recommend};
//!
//! # fn main() -> basketry::Result<()> {
//! let orders = [["tea", "jam"], ["tea", "jam"], ["rye", "figs"]];
//! let baskets = Baskets::loader().limits(Limits::default().memory(64 << 20)).rows(orders)?;
//! let offers = baskets.ask(&Recommend::default().item("tea").limit(1))?;
//! assert_eq!(offers.data[0].item, "jam");
//! # Ok(())
//! # }
//! ```
//!
//! A builder's methods have the names of the HTTP parameters, and those can be given as text too:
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

pub use basketry_base::error::{Code, Error, Result};
pub use basketry_engine::analysis::*;
pub use basketry_engine::columns::{Itemset, Measures, Rule, Values};
pub use basketry_engine::dataset::{Duplicates, Money};
pub use basketry_engine::page::Note;
pub use basketry_engine::params::Number;
pub use basketry_engine::query::{Adjust, Kind, Order, Pairing, Prune, Query, Sides, SortKey, Sorting};
pub use basketry_engine::results::Counts;
pub use basketry_engine::view::Selection;
pub use basketry_formats::read::{Layout, Options as ReadOptions, ProductColumns};
pub use basketry_library::{Baskets, Cancellation, Description, Limits, Loader, Progress, Table};
pub use basketry_mining::rules::Contingency;
pub use basketry_mining::rules::measures::Measure;
