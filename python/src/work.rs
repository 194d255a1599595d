//! Long work that leaves Python's other threads running, and that Ctrl-C can stop.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::InputError;

pub(crate) type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Work calls this now and then. After Ctrl-C it does not return.
type Pause<'a> = &'a (dyn Fn() + Sync);

const SIGNAL_CHECKS_EVERY: Duration = Duration::from_millis(50);

/// Runs `work` on a thread of its own, since only Python's main thread hears signals. The answer
/// is its result and its notes, as a JSON pair.
pub(crate) fn run(
    py: Python<'_>,
    work: impl FnOnce(Pause<'_>) -> Outcome<(Value, Vec<String>)> + Send,
) -> PyResult<String> {
    let stopped = AtomicBool::new(false);
    // The library's progress calls cannot refuse, so stopping unwinds through them.
    let pause = || {
        if stopped.load(Ordering::Relaxed) {
            resume_unwind(Box::new(()));
        }
    };
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _running = running;
                work(&pause).map(|answer| json!(answer).to_string())
            });
            while ended.recv_timeout(SIGNAL_CHECKS_EVERY) == Err(RecvTimeoutError::Timeout) {
                if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
                    stopped.store(true, Ordering::Relaxed);
                    let _ = worker.join();
                    return Err(interrupt);
                }
            }
            let outcome = worker.join().unwrap_or_else(|panic| resume_unwind(panic));
            outcome.map_err(|error| InputError::new_err(error.to_string()))
        })
    })
}
