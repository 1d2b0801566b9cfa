//! Results in every format.
//!
//! A result is rows with typed columns, a [`ResultTable`], and each format is one writer of those. Only the text
//! formats of mined results go around it, since they spell each name once and reuse what one line shares with the next.

mod binary;
mod csv;
mod export;
mod fimi;
mod lines;
mod page;
mod pmml;
mod presentation;
mod records;
mod replay;
mod stream;
mod summary;
mod tabular;
mod terminal;
mod text;
mod writer;

pub use export::{Export, LISTING_FORMAT, OutputFormat};
pub use page::{SearchSummary, page};
pub use presentation::{MeasureSet, Output, Presentation};
pub use stream::{Stream, write};
pub use tabular::{ArrowSink, BatchOutlet, ResultTable, recommendations};
pub use terminal::{listing_table, table};
