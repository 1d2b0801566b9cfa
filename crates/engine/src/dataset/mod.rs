//! Immutable transactions in flat arrays, with their times, their values and what is known of their products.

mod by_name;
mod dictionary;
mod duplicates;
mod levels;
mod merge;
mod money;
mod names;
mod overview;
mod products;
mod time;
mod transactions;

pub use basketry_mining::{Item, Rows};
pub use duplicates::{DUPLICATES, Duplicates};
pub use levels::{Level, Levels};
pub use merge::{Merger, SentPart};
pub use money::Money;
pub use names::{Texts, normalize};
pub use overview::{LevelSize, Overview, Period};
pub use products::{Product, ProductTable, Vote, Votes};
pub use time::{Calendar, Time};
pub use transactions::{Attribute, Dataset, Field};
