//! Positions as arrays: their features, and those of self-play.

use std::path::PathBuf;

use crownhead::arena::{SelfPlay, SelfPlayError};
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;

use crate::errors::{self, invalid};
use crate::games::Position;
use crate::models::{Entrant, feature_rows};
use crate::worker;

#[pyfunction]
pub fn features<'py>(py: Python<'py>, positions: Vec<PyRef<Position>>) -> Bound<'py, PyArray2<f32>> {
    let positions: Vec<_> = positions.iter().map(|position| position.0).collect();
    PyArray2::from_owned_array(py, feature_rows(&positions))
}

/// Games, depth, exploration and seed.
#[derive(FromPyObject)]
pub struct Settings(usize, u32, f32, u64);

impl From<Settings> for SelfPlay {
    fn from(Settings(games, depth, exploration, seed): Settings) -> SelfPlay {
        let mut self_play = SelfPlay::new(games, seed);
        (self_play.depth, self_play.exploration) = (depth, exploration);
        self_play
    }
}

/// A column's name, its type as safetensors calls it, the shape of a row, and its bytes.
type Column<'py> = (&'static str, &'static str, Vec<usize>, Bound<'py, PyArray1<u8>>);

#[pyfunction]
pub fn self_play(
    py: Python<'_>,
    entrant: Entrant,
    settings: Settings,
    threads: usize,
) -> PyResult<Vec<Column<'_>>> {
    let table = worker::run(py, threads, |caller| {
        SelfPlay::from(settings).play(&entrant.enter(caller)?, &caller.stop).map_err(invalid)
    })?;
    let columns = table.into_columns();
    Ok(columns
        .map(|(own, bytes)| (own.name, own.kind, own.shape.to_vec(), PyArray1::from_vec(py, bytes)))
        .collect())
}

#[pyfunction]
pub fn save_self_play(
    py: Python,
    entrant: Entrant,
    settings: Settings,
    path: PathBuf,
    force: bool,
    threads: usize,
) -> PyResult<()> {
    worker::run(py, threads, |caller| {
        let saved = SelfPlay::from(settings).save(&entrant.enter(caller)?, &path, force, &caller.stop, drop);
        saved.map(drop).map_err(|error| match error {
            SelfPlayError::Write(error) => errors::of_output(&path, &error),
            error => invalid(error),
        })
    })
}
