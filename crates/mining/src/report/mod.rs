//! What a search reports, and what it reports to. Nothing here knows how itemsets are found.

mod counts;
mod group;
mod prefix;
mod sink;
mod subset_table;

pub use counts::LengthCounts;
pub use group::{Group, Lengths, Tier, binomial};
pub use prefix::{Prefix, Stack};
pub use sink::Sink;
pub(crate) use sink::Vectored;
pub use subset_table::SubsetTable;
