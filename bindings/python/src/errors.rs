//! The library's errors and warnings as Python's.

use std::error::Error;
use std::fmt::Display;
use std::io;
use std::path::Path;

use crownhead::run;
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyFileExistsError, PyValueError};
use pyo3::prelude::*;

create_exception!(crownhead, IllegalMoveError, PyValueError, "Text is not one legal move of the position.");
create_exception!(crownhead, RunError, PyException, "A run cannot be read, or cannot go on.");

pub fn invalid(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The `OSError` of the right kind, such as `FileNotFoundError`, with the path in its message.
pub fn of_file(path: &Path, error: &io::Error) -> PyErr {
    io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}

/// [`of_file`] for a file that is written, where `force` would get past what is in the way.
pub fn of_output(path: &Path, error: &io::Error) -> PyErr {
    let advice = "Choose another name, or pass force=True to replace it";
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            PyFileExistsError::new_err(format!("cannot write {}: {error}. {advice}", path.display()))
        }
        _ => of_file(path, error),
    }
}

pub fn of_run(error: run::RunError) -> PyErr {
    match error {
        run::RunError::Config(error) => invalid(error),
        error => RunError::new_err(error.to_string()),
    }
}

pub fn warn(py: Python, messages: impl IntoIterator<Item = impl Display>) -> PyResult<()> {
    // Level 2 blames the caller of the package's function.
    let show =
        |message: String| py.import("warnings")?.call_method1("warn", (message, py.None(), 2)).map(drop);
    messages.into_iter().map(|message| message.to_string()).try_for_each(show)
}

/// Runs `read` without the GIL, and passes its warnings on.
pub fn warning<T: Send, E: Error + Send>(
    py: Python,
    read: impl FnOnce(&mut dyn FnMut(String)) -> Result<T, E> + Send,
    convert: impl FnOnce(E) -> PyErr,
) -> PyResult<T> {
    let mut messages = Vec::new();
    let result = py.detach(|| read(&mut |message| messages.push(message)));
    warn(py, messages)?;
    result.map_err(convert)
}
