//! The steps of mining on a cluster, as its tasks call them.

use crate::arrow::{self, Rows, unreadable};
use crate::error::raise;
use crate::params::{Pairs, memory_limit};
use arrow_array::RecordBatch;
use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::{Code, Error, Result};
use basketry_formats::write::BatchOutlet;
use basketry_library::Table;
use basketry_shards::{Job, Request, Step};
use parking_lot::Mutex;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;

fn batches(table: &Bound<PyAny>) -> PyResult<Vec<RecordBatch>> {
    arrow::import(table)?.collect::<Result<_, _>>().map_err(|error| raise(unreadable(error)))
}

#[pyclass(frozen, module = "basketry._native")]
pub struct ClusterRequest {
    request: Request,
    memory: usize,
}

impl ClusterRequest {
    /// A task has one core, and a memory limit of its own.
    fn work(&self) -> Work {
        Work::new(Account::new(&Budget::new(self.memory), 0), 1)
    }

    fn job(&self, census: &Bound<PyAny>, work: &Work) -> PyResult<Arc<Job>> {
        Job::new(&self.request, &batches(census)?, work).map_err(raise)
    }
}

#[pymethods]
impl ClusterRequest {
    #[new]
    fn new(is_for_rules: bool, pairs: Pairs, memory: &str) -> PyResult<Self> {
        let request = Request::new(is_for_rules, &pairs.into_iter().collect()).map_err(raise)?;
        Ok(Self { request, memory: memory_limit(memory).map_err(raise)? })
    }

    /// No rows, with the columns of the result.
    fn columns(&self) -> Rows {
        Rows(Table { schema: self.request.schema(), batches: Vec::new(), summary: ().into() })
    }

    fn least_count(&self) -> u32 {
        self.request.least_count()
    }

    fn usual_shards(&self, census: &Bound<PyAny>, cores: u32) -> PyResult<u32> {
        Ok(self.job(census, &self.work())?.usual_shards(cores))
    }

    fn counter(&self) -> Task {
        let work = self.work();
        Task::new(self.request.counter(&work), work)
    }

    fn router(&self, census: &Bound<PyAny>, shards: usize) -> PyResult<Task> {
        let work = self.work();
        Ok(Task::new(self.job(census, &work)?.router(shards).map_err(raise)?, work))
    }

    fn miner(&self, census: &Bound<PyAny>, shards: usize, folder: PathBuf) -> PyResult<Task> {
        let work = self.work();
        Ok(Task::new(self.job(census, &work)?.miner(shards, folder), work))
    }

    fn rule_maker(&self, census: &Bound<PyAny>) -> PyResult<Task> {
        let work = self.work();
        Ok(Task::new(self.job(census, &work)?.rule_maker(), work))
    }
}

#[pyclass(frozen, module = "basketry._native")]
pub struct Task {
    step: Arc<Mutex<dyn Step>>,
    work: Work,
}

impl Task {
    fn new(step: impl Step + 'static, work: Work) -> Self {
        Self { step: Arc::new(Mutex::new(step)), work }
    }

    /// A step pushes its batches and Python pulls them, so it runs on a thread of its own, a few batches ahead.
    fn start(
        &self,
        run: impl FnOnce(&mut dyn Step, BatchOutlet) -> Result<()> + Send + 'static,
    ) -> StepOutput {
        let (step, (sender, receiver)) = (self.step.clone(), mpsc::sync_channel(2));
        let outlet =
            move |batch| sender.send(batch).map_err(|_| Code::Canceled.because("The task was stopped"));
        let thread = std::thread::spawn(move || run(&mut *step.lock(), &outlet));
        StepOutput(Mutex::new((receiver, Some(thread))))
    }
}

/// A task that its cluster gives up on must not go on searching.
impl Drop for Task {
    fn drop(&mut self) {
        self.work.cancel();
    }
}

#[pymethods]
impl Task {
    fn add(&self, table: &Bound<PyAny>) -> PyResult<StepOutput> {
        let batches = batches(table)?;
        Ok(self.start(move |step, outlet| batches.iter().try_for_each(|batch| step.add(batch, outlet))))
    }

    fn finish(&self) -> StepOutput {
        self.start(|step, outlet| step.finish(outlet))
    }
}

type Running = (Receiver<RecordBatch>, Option<JoinHandle<Result<()>>>);

/// The batches of one call of a task. It ends only once the call has, and raises its failure.
#[pyclass(frozen, module = "basketry._native")]
pub struct StepOutput(Mutex<Running>);

#[pymethods]
impl StepOutput {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Rows>> {
        let next = || {
            let (receiver, thread) = &mut *self.0.lock();
            let Ok(batch) = receiver.recv() else {
                let outcome =
                    thread.take().map(|thread| thread.join().unwrap_or_else(|_| Err(Error::panicked())));
                return outcome.unwrap_or(Ok(())).map(|()| None);
            };
            Ok(Some(Rows(Table { schema: batch.schema(), batches: vec![batch], summary: ().into() })))
        };
        py.detach(next).map_err(raise)
    }
}
