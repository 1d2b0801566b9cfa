//! Python handles Ctrl-C only on its own thread, so work runs on another while that one waits.

use crate::error::raise;
use basketry_base::error::{Error, Result};
use basketry_library::{Cancellation, Limits, Progress};
use pyo3::prelude::*;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);

/// Runs `work` within `limits`, and tells `on_progress` now and then how far it is. Other Python threads run
/// meanwhile. An exception in a signal's handler, or in `on_progress`, stops the work and is raised.
pub fn wait_for<T: Send>(
    limits: &Limits,
    on_progress: &Bound<PyAny>,
    work: impl FnOnce(Limits) -> Result<T> + Send,
) -> PyResult<T> {
    let (cancellation, progress) = (Cancellation::default(), Progress::default());
    let limits = limits.clone().cancellation(&cancellation).progress(&progress);
    let (py, on_progress) = (on_progress.py(), on_progress.as_unbound());
    let tick =
        |py: Python| py.check_signals().and_then(|()| on_progress.call1(py, (progress.share(),)).map(drop));
    py.detach(|| {
        std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _running = running;
                work(limits)
            });
            let mut interruption = Ok(());
            while interruption.is_ok() && ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                interruption = Python::attach(tick).inspect_err(|_| cancellation.cancel());
            }
            let outcome = worker
                .join()
                .unwrap_or_else(|_| Err(Error::panicked().hint("Standard error has the cause.")));
            interruption.and_then(|()| outcome.map_err(raise))
        })
    })
}
