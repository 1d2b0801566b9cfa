//! Counts what shares a basket with what. Insights and recommendations both stand on this.
//!
//! A [`Partners`] takes one item, or a few, and counts every partner in one flat array, so no table of
//! all pairs ever exists. Outsized baskets are set aside: they would cost the square of their size,
//! and say little about any one pair.

mod ordinary;
mod partners;
mod sizes;

pub use ordinary::Cooccurrences;
pub use partners::Partners;
pub use sizes::{CLASSES, Histogram};
