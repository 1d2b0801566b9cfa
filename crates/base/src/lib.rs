//! What every part of Basketry stands on: one error type, and budgets of memory, time and threads.

pub mod budget;
pub mod error;
