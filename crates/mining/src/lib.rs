//! Frequent itemsets and association rules: integers in, a sink out.

pub mod rules;

mod covers;
mod fp_growth;
mod rows;
mod vector;

pub use covers::{Covers, Intersection};
pub use fp_growth::{
    Candidates, Form, Goal, Group, LengthCounts, Lengths, Prefix, Search, Sink, Stack, SubsetTable, Tier,
    Tuning, binomial,
};
pub use rows::{Item, Rows};
pub use vector::{Vector, prefetch};
