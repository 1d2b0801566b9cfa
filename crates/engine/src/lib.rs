//! Datasets, and the questions that can be asked of them.

pub mod analysis;
pub mod dataset;
pub mod page;
pub mod params;
pub mod query;
pub mod rule;
