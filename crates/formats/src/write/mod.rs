//! Results as text: pages, streams and the terminal's table.

mod fimi;
mod page;
mod pmml;
mod presentation;
mod records;
mod stream;
mod table;
mod text;
mod writer;

pub use page::{SearchSummary, page};
pub use presentation::{MeasureSet, Output, OutputFormat, Presentation};
pub use stream::{Stream, write};
pub use table::table;
