//! Frequent itemsets and association rules: integers in, a sink out.
//!
//! `fp_growth` searches the `rows`, on the threads of a `scheduler`, and hands what it finds to the
//! sinks of `report`. `utility` does the same for itemsets by value, and [`rules`] are derived from
//! itemsets. An `index` says which rows hold an item, and its `intersection`s count any itemset without
//! a search. `docs/engine.md` follows five baskets through it all.

pub mod rules;

mod fp_growth;
mod goal_filter;
mod index;
mod intersection;
mod rank_map;
mod recursion;
mod report;
mod rows;
mod scheduler;
mod utility;
mod values;
mod vector;

pub use fp_growth::{Aim, Candidates, Form, Goal, OuterNode, Required, Search, Tuning};
pub use goal_filter::GoalFilter;
pub use index::ItemIndex;
pub use intersection::Intersection;
pub use report::{Group, LengthCounts, Lengths, Prefix, Sink, Stack, SubsetTable, Tier, binomial};
pub use rows::{Item, Rows};
pub use utility::UtilitySearch;
pub use values::{Appraiser, ValueIndex};
pub use vector::{Vector, prefetch};
