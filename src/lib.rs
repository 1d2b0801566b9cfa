//! Market-basket analysis: exact frequent itemsets and association rules.

pub mod analysis;
pub mod budget;
pub mod dataset;
pub mod error;
pub mod ingest;
pub mod page;
pub mod params;
pub mod rules;
