//! Tables in and out, through Arrow's PyCapsule interface. Nothing is copied, and no library is needed in Python.

use crate::error::raise;
use arrow_array::RecordBatchIterator;
use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use basketry_base::error::{Code, Error};
use basketry_library::Table;
use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList, PyString, PyTuple};
use std::collections::hash_map::Entry;
use std::ffi::CStr;
use std::fmt::Display;

const CAPSULE_NAME: &CStr = c"arrow_array_stream";

/// The batches of anything that has `__arrow_c_stream__`.
#[expect(unsafe_code, reason = "the interface is made of pointers")]
pub fn import(table: &Bound<PyAny>) -> PyResult<RecordBatchStreamReader> {
    let capsule = table.call_method0("__arrow_c_stream__")?;
    let pointer = capsule.cast::<PyCapsule>()?.pointer_checked(Some(CAPSULE_NAME))?;
    // SAFETY: by the interface, a capsule of this name points to a stream, and it is alive until this returns.
    // The stream is moved out, and marked there as released.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) };
    // A database may run its query now, on threads that need Python.
    table.py().detach(|| RecordBatchStreamReader::try_new(stream)).map_err(|error| raise(unreadable(error)))
}

pub fn unreadable(cause: impl Display) -> Error {
    Code::UnreadableData.because(format!("The table cannot be read: {cause}"))
}

#[pyclass(frozen, module = "basketry._native")]
pub struct Rows(pub Table);

#[pymethods]
impl Rows {
    /// The interface lets a producer ignore the schema that is asked for.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let batches =
            RecordBatchIterator::new(self.0.batches.clone().into_iter().map(Ok), self.0.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), CAPSULE_NAME)
    }

    fn __len__(&self) -> usize {
        self.0.batches.iter().map(|batch| batch.num_rows()).sum()
    }

    /// A column of lists of names, as tuples. Equal names share one string, and lone ones their tuple too.
    fn tuples<'py>(&self, py: Python<'py>, column: usize) -> PyResult<Bound<'py, PyList>> {
        let (tuples, mut known, mut row) = (PyList::empty(py), HashMap::default(), Vec::new());
        for lists in self.0.batches.iter().map(|batch| batch.column(column).as_list::<i32>()) {
            py.check_signals()?;
            let names = lists.values().as_string::<i32>();
            for ends in lists.offsets().windows(2) {
                let mut alone = None;
                for name in (ends[0]..ends[1]).map(|at| names.value(at as usize)) {
                    let (text, tuple) = match known.entry(name) {
                        Entry::Occupied(entry) => entry.into_mut(),
                        Entry::Vacant(entry) => {
                            let text = PyString::new(py, name);
                            entry.insert((text.clone(), PyTuple::new(py, [text])?))
                        }
                    };
                    if ends[1] - ends[0] == 1 { alone = Some(tuple.clone()) } else { row.push(text.clone()) }
                }
                tuples.append(alone.map_or_else(|| PyTuple::new(py, row.drain(..)), Ok)?)?;
            }
        }
        Ok(tuples)
    }

    fn summary(&self) -> String {
        self.0.summary.to_string()
    }
}
