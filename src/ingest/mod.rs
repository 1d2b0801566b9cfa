//! Files into datasets.

#[expect(dead_code)]
mod options;
mod report;

pub use options::{Layout, Options, READING_PARAMS};
pub use report::{Column, Preview, Report, Role};
