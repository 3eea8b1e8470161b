//! Runs work without the GIL, while the caller's thread watches for Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use carom_base::error::Result;
use carom_sim::Supervisor;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const WATCH: Duration = Duration::from_millis(50);
/// As the program's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Threads for one call. A pool that outlived it would hang in a forked process, such as a data loader's worker.
pub struct Workers(rayon::ThreadPool);

impl Workers {
    /// `jobs` 0 is one for each core.
    pub fn new(jobs: usize) -> PyResult<Workers> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs)
            .stack_size(STACK_BYTES)
            .build();
        pool.map(Workers)
            .map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))
    }

    /// The outer error is that of a signal's handler. `supervisor` has then ended the work.
    pub fn run<T: Send>(
        &self,
        py: Python,
        supervisor: &Supervisor,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<Result<T>> {
        py.detach(|| {
            let (sender, outcome) = channel();
            self.0.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(work())));
                loop {
                    match outcome.recv_timeout(WATCH) {
                        Ok(outcome) => return Ok(outcome),
                        // The scope passes the panic on.
                        Err(RecvTimeoutError::Disconnected) => {
                            return Err(PyRuntimeError::new_err("a thread failed"));
                        }
                        Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                            .inspect_err(|_| supervisor.cancel())?,
                    }
                }
            })
        })
    }
}
