//! Mining parameters → a checked [`Plan`] → [`Results`], in any order that is asked for.

mod advice;
mod best;
mod cutoff;
mod descent;
mod held;
mod order;
mod params;
mod plan;
mod recording;
mod results;
mod run;
mod sorter;
mod window;

pub use order::{ORDER, SORT, Sort};
pub use params::{ITEMSET_KIND, KIND, Kind, MINING_PARAMS, RULE_PARAMS};
pub use plan::{Plan, Purpose};
pub use results::{Counts, Improvements, Results};
pub use run::Context;
pub use window::Window;

use basketry_mining::Sink;
use basketry_mining::rules::RuleSink;

/// Takes results of any kind.
pub trait Receiver: Sink + RuleSink {}

impl<T: Sink + RuleSink> Receiver for T {}
