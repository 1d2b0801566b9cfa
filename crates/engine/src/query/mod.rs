//! What to mine: a [`Query`], which a [`Plan`] checks against a dataset, and the [`Sorting`] of its results.

mod bound;
mod declaration;
mod defaults;
mod order;
mod pairing;
mod plan;
mod sides;

pub use declaration::{Adjust, Kind, Prune, Query};
pub use defaults::Defaults;
pub use order::{Order, Sort, SortKey, Sorting};
pub use pairing::Pairing;
pub use plan::{Plan, Purpose};
pub use sides::Sides;

pub(crate) use bound::Bound;
pub(crate) use order::Rank;
pub(crate) use plan::Threshold;
