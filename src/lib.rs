//! Market-basket analysis: exact frequent itemsets and association rules.

pub mod analysis;
pub mod budget;
pub mod dataset;
pub mod error;
pub mod export;
pub mod ingest;
pub mod mining;
pub mod page;
pub mod params;
pub mod query;
pub mod rules;
