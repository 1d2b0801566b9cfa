//! Runs the miner for a plan.

mod count;
mod derive;
mod run;
mod subsets;
mod threshold_search;
mod top_k;

pub use run::{Context, Run};
pub use threshold_search::search_threshold;
