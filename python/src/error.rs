//! Failures as `basketry.Error`.

use basketry_base::error::Error;
use pyo3::PyErr;

mod python {
    pyo3::import_exception!(basketry._error, Error);
}

pub fn raise(error: Error) -> PyErr {
    // The service has a flag where Python has a parameter.
    let problem = serde_json::to_string(&error).expect("an error is plain data");
    python::Error::new_err(problem.replace("raise --memory-limit", "raise `memory_limit`"))
}
