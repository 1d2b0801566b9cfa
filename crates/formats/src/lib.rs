//! Files into datasets, and results into files.

pub mod read;
pub mod write;
