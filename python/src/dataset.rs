//! Reading data, and asking it.

use crate::arrow::{self, Rows};
use crate::error::raise;
use crate::params::{Pairs, checked, limits, product_params, reading_params};
use crate::questions::{QUESTIONS, Reply, to_json};
use crate::waiting::wait_for;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use basketry_base::error::Code;
use basketry_engine::dataset::Duplicates;
use basketry_formats::read::{Options, ProductColumns};
use basketry_library::{Baskets, Limits};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::fs::File;
use std::path::PathBuf;

enum Source {
    Files(Vec<PathBuf>),
    Arrow(RecordBatchStreamReader),
}

impl Source {
    fn new(source: &Bound<PyAny>) -> PyResult<Self> {
        if source.is_instance_of::<PyList>() {
            source.extract().map(Self::Files)
        } else {
            arrow::import(source).map(Self::Arrow)
        }
    }
}

#[pyclass(frozen, module = "basketry._native")]
pub struct Data {
    baskets: Baskets,
    limits: Limits,
}

#[pymethods]
impl Data {
    #[new]
    fn new(source: &Bound<PyAny>, pairs: Pairs, on_progress: &Bound<PyAny>) -> PyResult<Self> {
        let params = checked(pairs, &reading_params()).map_err(raise)?;
        let (limits, source) = (limits(&params).map_err(raise)?, Source::new(source)?);
        let baskets = wait_for(&limits, on_progress, |limits| {
            let loader = Baskets::loader().options(Options::new(&params)?).limits(limits);
            match source {
                Source::Files(paths) => loader.duplicates(Duplicates::new(&params)).paths(paths),
                Source::Arrow(stream) => loader.arrow(stream),
            }
        })?;
        Ok(Self { baskets, limits })
    }

    fn with_products(
        &self,
        source: &Bound<PyAny>,
        pairs: Pairs,
        on_progress: &Bound<PyAny>,
    ) -> PyResult<Self> {
        let (params, source) = (checked(pairs, &product_params()).map_err(raise)?, Source::new(source)?);
        let baskets = wait_for(&self.limits, on_progress, |limits| {
            let (orders, options) = (self.baskets.with_limits(limits), Options::new(&params)?);
            let columns = ProductColumns::new(&params);
            match source {
                Source::Arrow(stream) => orders.with_arrow_products(stream, &options, &columns),
                Source::Files(paths) if paths.len() == 1 => {
                    let path = &paths[0];
                    let unreadable =
                        |error| Code::UnreadableData.because(format!("Cannot read {path:?}: {error}"));
                    orders.with_products(&File::open(path).map_err(unreadable)?, &options, &columns)
                }
                Source::Files(_) => Err(Code::InvalidParameter.because("A table of products is one file")),
            }
        })?;
        Ok(Self { baskets, limits: self.limits.clone() })
    }

    fn describe(&self, on_progress: &Bound<PyAny>) -> PyResult<String> {
        wait_for(&self.limits, on_progress, |limits| {
            Ok(to_json(&self.baskets.with_limits(limits).describe()?))
        })
    }

    /// Gives [`Rows`], or JSON.
    fn ask(&self, name: &str, pairs: Pairs, on_progress: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let question = QUESTIONS
            .iter()
            .find(|it| it.name == name)
            .ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
        let reply = wait_for(&self.limits, on_progress, |limits| {
            (question.answer)(&self.baskets.with_limits(limits), &checked(pairs, &(question.params)())?)
        })?;
        match reply {
            Reply::Table(table) => Rows(table).into_py_any(on_progress.py()),
            Reply::Json(text) => text.into_py_any(on_progress.py()),
        }
    }
}
