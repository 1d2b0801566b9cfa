//! What else a cart's owner may want.
//!
//! [`popularity`] knows what carts of each size get, [`links`] ties each item to its strongest partners, [`fit`]
//! weighs those links for carts of several items, and [`neighbours`] finds the baskets most like a cart.
//! A [`Recommender`] answers from them: for one cart, for every item in [`related`], and for held-out
//! transactions in [`backtest`].

mod backtest;
mod cart;
mod fit;
mod links;
mod model;
mod neighbours;
mod popularity;
mod recommender;
mod related;

pub use backtest::{Backtest, HitRates};
pub use cart::{Recommend, Recommendation, Recommendations};
pub use recommender::Recommender;
pub use related::{ListRelated, RelatedItem, RelatedSummary};
