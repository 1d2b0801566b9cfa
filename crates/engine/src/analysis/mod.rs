//! Every question that can be asked of a dataset. Each is a typed value whose fields are its parameters.

mod best;
mod compare;
mod cooccurrences;
mod evaluate;
mod improvement;
mod insights;
mod items;
mod lengths;
mod listing;
mod question;
mod recommend;
mod segments;
mod totals;
mod transactions;

pub use compare::{
    Compare, Compared, ComparedItems, ComparisonSummary, Difference, PruneCompared, SetFigures,
};
pub use evaluate::{Evaluate, Evaluation, Segment};
pub use insights::{FindInsights, Insight, InsightSummary};
pub use items::{ItemCount, ItemOrder, ListItems};
pub use lengths::{CountLengths, LengthCount, LengthDistribution};
pub use listing::Listing;
pub use question::{Analysis, CountResults};
pub use recommend::{
    Backtest, HitRates, ListRelated, Recommend, Recommendation, Recommendations, Recommender, RelatedItem,
    RelatedSummary,
};
pub use totals::{AddUp, SegmentTotal, Total, Totals};
pub use transactions::{ListTransactions, Transaction};
