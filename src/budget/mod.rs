//! What a piece of work may spend: memory, time and threads.

mod allocator;
mod buffer;
mod memory;
mod work;

pub use allocator::Allocator;
pub use buffer::Buffer;
pub use memory::{Account, Budget, Reclaim, Reservation};
pub use work::Work;
