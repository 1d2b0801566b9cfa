//! What running a plan gives: held [`Results`], a stream of them, or their [`Counts`].

mod advice;
mod first_look;
mod mined;
mod rows;
mod running;

pub use crate::recording::{Context, Measurer, Receiver, Sources, Window};
pub use mined::Results;
pub use rows::SortedRows;
pub use running::Counts;
