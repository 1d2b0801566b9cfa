//! Basketry without its server: load [`Baskets`], and ask them. The `basketry` crate and the Python package both
//! offer this.

mod baskets;
mod limits;
mod loader;
mod tables;

pub use baskets::{Baskets, Description};
pub use limits::{Cancellation, Limits, Progress, parse_size};
pub use loader::Loader;
pub use tables::Table;
