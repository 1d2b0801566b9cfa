//! Exact mining of transactions that are spread over a cluster. These are the steps that its tasks run; scheduling,
//! shuffling and recovery are left to the cluster. `docs/spark.md` has the whole picture.
//!
//! 1. [`Request::counter`] counts the items in each partition. Summed, the counts give a [`Job`].
//! 2. [`Job::router`] reads the partitions again, and sends each row to the shards that own one of its items.
//! 3. [`Job::miner`] finds, in one shard's rows, the itemsets whose rarest item it owns.
//! 4. For rules, the cluster looks up each itemset's count without that item, and [`Job::rule_maker`] derives them.

mod baskets;
mod census;
mod dealer;
mod job;
mod miner;
mod partition;
mod request;
mod router;
mod rules;
mod spool;
mod step;

pub use job::Job;
pub use request::Request;
pub use step::Step;
