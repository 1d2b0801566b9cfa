//! `basketry._native`. It only carries values between Python and the crates: parameters as text, tables as Arrow,
//! and everything else as JSON. `basketry/_native.pyi` has its types.

mod arrow;
mod cluster;
mod dataset;
mod error;
mod params;
mod questions;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::arrow::Rows;
    #[pymodule_export]
    use crate::cluster::{ClusterRequest, StepOutput, Task};
    #[pymodule_export]
    use crate::dataset::Data;
    #[pymodule_export]
    use crate::questions::parameters;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
