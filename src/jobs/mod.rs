//! Running work: the blocking pool, the caches in front of it, and the board of submitted jobs.

mod board;
mod cache;
mod flight;
mod job;
mod pool;

pub use board::Board;
pub use cache::{Cache, CacheUse, Key};
pub use flight::Flights;
pub use job::Job;
pub use pool::{Lane, Pool, Task, Terms, detach};
