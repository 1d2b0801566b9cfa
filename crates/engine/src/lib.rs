//! Datasets, and the questions that can be asked of them. Each module imports only those listed before it.
//!
//! - [`params`]: parameters, declared once as the fields of typed values.
//! - [`dataset`]: transactions, and the names that go with their integers.
//! - [`view`]: the part of a dataset that a question is about.
//! - [`columns`]: itemsets and rules as rows, and the numbers that they are shown with.
//! - [`query`]: what to mine, checked against a dataset.
//! - `recording`: mined results in memory, and their sorting.
//! - `search`: runs the miner for a query.
//! - [`results`]: what a query gives.
//! - [`analysis`]: every question, behind one trait.

pub mod analysis;
pub mod columns;
pub mod dataset;
pub mod page;
pub mod params;
pub mod query;
pub mod results;
pub mod view;

mod recording;
mod search;
