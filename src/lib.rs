//! Market-basket analysis: exact frequent itemsets and association rules.

pub mod analysis;
pub mod budget;
pub mod cli;
pub mod dataset;
pub mod error;
pub mod export;
mod http;
pub mod ingest;
mod jobs;
pub mod mining;
pub mod page;
pub mod params;
pub mod query;
mod registry;
pub mod rules;
mod service;
mod store;
