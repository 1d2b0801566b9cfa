//! Failures as `basketry.Error`.

use basketry_base::error::Error;
use pyo3::PyErr;
use serde_json::json;

mod python {
    pyo3::import_exception!(basketry._error, Error);
}

pub fn raise(error: Error) -> PyErr {
    // Some hints are written for the service: Python has a parameter for its flag, and uploads nothing.
    let hint = error.advice().filter(|hint| !hint.contains("`curl --data-binary"));
    let hint = hint.map(|hint| hint.replace("--memory-limit", "`memory_limit`"));
    let mut problem = json!(error);
    problem["hint"] = hint.into();
    python::Error::new_err(problem.to_string())
}
