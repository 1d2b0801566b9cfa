//! Runs the miner for a plan.

mod count;
mod derive;
mod run;
mod subsets;
mod threshold_search;
mod top_k;
mod unheld;

pub use run::Run;
pub use threshold_search::search_threshold;
