//! Frequent itemsets and association rules: integers in, a sink out.
//!
//! `fp_growth` searches the `rows`, on the threads of a `scheduler`, and hands what it finds to the
//! sinks of `report`. [`rules`] are derived from those itemsets. `docs/engine.md` follows five baskets
//! through it all.

pub mod rules;

mod covers;
mod fp_growth;
mod recursion;
mod report;
mod rows;
mod scheduler;
mod vector;

pub use covers::{Covers, Intersection};
pub use fp_growth::{Candidates, Form, Goal, Search, Tuning};
pub use report::{Group, LengthCounts, Lengths, Prefix, Sink, Stack, SubsetTable, Tier, binomial};
pub use rows::{Item, Rows};
pub use vector::{Vector, prefetch};
