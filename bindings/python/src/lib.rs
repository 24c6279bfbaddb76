//! `crownhead._native`: the library's public API, as plainly as Python can take it.
//!
//! The package in `python/crownhead` checks arguments, supplies defaults and has the documentation.

mod ask_tell;
mod data;
mod errors;
mod games;
mod matches;
mod models;
mod network;
mod players;
mod runs;
mod worker;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use crownhead::arena::{Adjudicator, Match, SelfPlay};
    use crownhead::network::LARGEST_WEIGHT;
    use crownhead::search::Limit;
    use pyo3::prelude::*;

    use crate::{ask_tell, matches};

    #[pymodule_export]
    use crate::data::{features, save_self_play, self_play};
    #[pymodule_export]
    use crate::errors::{IllegalMoveError, RunError};
    #[pymodule_export]
    use crate::games::{Game, Position, read_pdn, rule_sets};
    #[pymodule_export]
    use crate::matches::{evaluate, play_match, rating};
    #[pymodule_export]
    use crate::network::Network;
    #[pymodule_export]
    use crate::players::{Player, best_lines, choose};
    #[pymodule_export]
    use crate::runs::{Checkpoint, Folder, Trainer, untrained_network};

    /// Gives Python the constants that it shares with Rust.
    #[pymodule_init]
    fn add_constants(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("ASK_TELL", ask_tell::NAME)?;
        module.add("DEEPEST", Limit::DEEPEST)?;
        module.add("FITNESS_DEPTH", matches::FITNESS_DEPTH)?;
        module.add("FITNESS_GAMES", matches::FITNESS_GAMES)?;
        module.add("FITNESS_STALL_PLIES", matches::FITNESS_STALL_PLIES)?;
        module.add("LARGEST_WEIGHT", LARGEST_WEIGHT)?;
        module.add("LONGEST_STALL", Adjudicator::LONGEST_STALL)?;
        module.add("MATCH_DEPTH", Match::DEFAULT_DEPTH)?;
        module.add("MATCH_GAMES", Match::DEFAULT_GAMES)?;
        module.add("SELF_PLAY_DEPTH", SelfPlay::DEFAULT_DEPTH)?;
        module.add("SELF_PLAY_EXPLORATION", SelfPlay::DEFAULT_EXPLORATION)
    }

    /// Runs the `crownhead` command, and returns its exit status.
    #[pyfunction]
    fn run_command(py: Python, own_command: Vec<String>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| crownhead::cli::main_with(own_command, arguments))
    }
}
