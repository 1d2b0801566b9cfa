//! What running a plan gives: held [`Results`], a stream of them, or their [`Counts`].

mod advice;
mod mined;
mod rows;
mod running;

pub use crate::recording::{Improvements, Receiver, Window};
pub use crate::search::Context;
pub use mined::Results;
pub use rows::SortedRows;
pub use running::Counts;
