//! `crownhead._native`: the library's public API, as plainly as Python can take it.
//!
//! The package in `python/crownhead` checks arguments, supplies defaults and has the documentation.

mod ask_tell;
mod errors;
mod games;
mod network;
mod playing;
mod runs;
mod worker;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::errors::{IllegalMoveError, RunError};
    #[pymodule_export]
    use crate::games::{Game, Position, read_pdn, rule_sets};
    #[pymodule_export]
    use crate::network::Network;
    #[pymodule_export]
    use crate::playing::{Player, evaluate, play_match};
    #[pymodule_export]
    use crate::runs::{Checkpoint, Folder, Trainer};

    /// Runs the `crownhead` command, and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| crownhead::cli::main_with(arguments))
    }
}
