//! What a piece of work may spend: memory, time and threads.

mod buffer;
mod memory;
mod work;

pub use buffer::Buffer;
pub use memory::{Account, Budget, Reclaim, Reservation};
pub use work::Work;
