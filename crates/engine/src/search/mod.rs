//! Runs the miner for a plan.

mod count;
mod derive;
mod estimate;
mod forecast;
mod most_frequent;
mod run;
mod sampler;
mod subsets;
mod threshold_search;
mod top;
mod unheld;

pub use run::Run;
pub use threshold_search::search_threshold;
