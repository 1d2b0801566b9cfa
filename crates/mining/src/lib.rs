//! Frequent itemsets and association rules: integers in, a sink out.
//!
//! `fp_growth` searches the `rows`, on the threads of a `scheduler`, and hands what it finds to the
//! sinks of `report`. [`rules`] are derived from those itemsets. An `index` says which rows hold an
//! item, and its `intersection`s count any itemset without a search. `docs/engine.md` follows five baskets
//! through it all.

pub mod rules;

mod fp_growth;
mod index;
mod intersection;
mod recursion;
mod report;
mod rows;
mod scheduler;
mod values;
mod vector;

pub use fp_growth::{Candidates, Form, GeneratorSink, Goal, Required, Search, Tuning};
pub use index::ItemIndex;
pub use intersection::Intersection;
pub use report::{Group, LengthCounts, Lengths, Prefix, Sink, Stack, SubsetTable, Tier, binomial};
pub use rows::{Item, Rows};
pub use values::{Appraiser, ValueIndex};
pub use vector::{Vector, prefetch};
