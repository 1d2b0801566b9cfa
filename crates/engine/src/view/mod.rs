//! The part of a dataset that a question is about. A [`Selection`] names it, a [`Filter`] is that selection
//! checked against one dataset, a [`View`] holds the transactions that pass, and [`Views`] keeps those.

mod cache;
mod chosen;
mod conditions;
mod contrast;
mod filter;
mod lazy;
mod projection;
mod requirement;
mod selection;

pub use cache::Views;
pub use chosen::View;
pub use filter::Filter;
pub use selection::Selection;

pub(crate) use contrast::Contrast;
