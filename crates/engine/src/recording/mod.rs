//! Mined results in memory: a compact recording of what the search reported, sorted only as far as it is read.

mod cutoff;
mod measurer;
mod ranker;
mod recorder;
mod set;
mod sorter;
mod top;
mod window;

pub use cutoff::{Cutoff, CutoffSink, Gauge};
pub use measurer::{Context, Measurer, Sources, SubsetSource};
pub use recorder::{MOST_ROWS, Receiver, Recorder, Stretch, too_many_rows};
pub use set::{Above, ResultSet};
pub use sorter::{Sorter, most_frequent};
pub use top::Top;
pub use window::Window;
