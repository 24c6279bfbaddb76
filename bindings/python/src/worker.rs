//! Long work off the calling thread, which stays free to notice Ctrl-C and to run the user's Python code.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use crownhead::search::Stop;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

type Call = Box<dyn FnOnce(Python) -> PyResult<()> + Send>;

/// The way back to the thread that asked for the work.
#[derive(Clone)]
pub struct Caller {
    /// `None` says that the work has ended.
    calls: Sender<Option<Call>>,
    /// Raised once Python has raised an exception, after which the work's result is dropped.
    pub stop: Stop,
}

impl Caller {
    /// Runs `call` on that thread. `None` means that it, or something before it, raised an exception.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.calls.send(Some(Box::new(move |py| call(py).map(|value| drop(reply.send(value)))))).ok()?;
        answer.recv().ok()
    }
}

/// Ends the caller's wait however the work ends, by a panic too.
struct EndOnDrop(Caller);

impl Drop for EndOnDrop {
    fn drop(&mut self) {
        let _ = self.0.calls.send(None);
    }
}

/// Does `work` without the GIL, in a `rayon` pool of `threads`, where 0 means one for each core.
///
/// The pool lasts for this call only. One that outlived it would hang in a child that `multiprocessing` forks.
pub fn run<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Caller) -> PyResult<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
        let (calls, inbox) = mpsc::channel();
        let stop = Stop::default();
        let caller = EndOnDrop(Caller { calls, stop: stop.clone() });
        let mut result = None;
        let mut raised = None;
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let caller = caller;
                result = Some(work(&caller.0));
            });
            loop {
                let call: Call = match inbox.recv_timeout(SIGNAL_CHECK) {
                    Ok(Some(call)) => call,
                    Err(RecvTimeoutError::Timeout) => Box::new(|_| Ok(())),
                    Ok(None) | Err(RecvTimeoutError::Disconnected) => return,
                };
                if raised.is_none() {
                    // A function that is written in C does not look for signals itself.
                    let checked = |py: Python| py.check_signals().and_then(|()| call(py));
                    raised = Python::attach(checked).err().inspect(|_| stop.raise());
                }
            }
        });
        raised.map_or_else(|| result.expect("the scope waits for the work"), Err)
    })
}
