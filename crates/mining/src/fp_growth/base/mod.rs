//! A conditional base: the rows that hold the search's prefix, cut down to the items that are still
//! frequent in them. FP-Growth calls it a conditional pattern base, and LCM a projected database.
//!
//! The search asks two things of a base: to [count](ConditionalBase::count_extensions) the other items
//! in the rows of one candidate, and to [project](ConditionalBase::project) those rows into the next
//! base. Each [`Form`](crate::Form) does that in its own way, and the [`CostModel`] gives each new base
//! the form that suits its shape.

mod bitmask_rows;
mod conditional;
mod cost_model;
mod counters;
mod extensions;
mod filter;
mod fp_tree;
mod occurrence_lists;
mod ranked_rows;
mod scratch;
mod square;
mod tidsets;

pub use conditional::ConditionalBase;
pub use cost_model::CostModel;
pub use extensions::{Extension, Extensions, FrequentExtensions};
pub use filter::FrequencyFilter;
pub use scratch::Scratch;
pub use square::SquareNode;
