//! A grid of settings, trained over several seeds and measured by matches.
//!
//! A sweep has no state of its own. Each run's folder is named after its config and seed, and each match's PDN
//! file after its conditions. So any sweep goes on from whatever its folder has that it needs, and leaves the rest.

mod error;
mod folders;
mod grid;
mod matches;
mod training;

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;

pub(crate) use error::SweepError;
pub(crate) use grid::{Axis, Cell, Grid, Setting, Variant};
pub(crate) use matches::{Finals, Measured, Opponent};
pub(crate) use training::{Budget, Trained};

/// Keeps a slip of the keyboard from filling a disk.
const MOST_RUNS: u64 = 10_000;

/// One run for each cell and seed.
pub(crate) struct Sweep {
    pub folder: PathBuf,
    pub cells: Vec<Cell>,
    pub seeds: Range<u64>,
    pub budget: Budget,
    /// Where the runs also write their histories for TensorBoard.
    pub tensorboard: Option<PathBuf>,
}

/// How far the training or the matches have come.
pub(crate) struct Status {
    /// Whole runs or matches.
    pub done: usize,
    pub planned: usize,
    /// From 0 to 1, with those that are under way.
    pub share: f64,
    pub warnings: Vec<String>,
}

/// Is called many times a second, and interrupts the sweep by breaking.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(Status) -> ControlFlow<()>;

impl Sweep {
    /// Checks every cell, and writes nothing.
    pub fn new(folder: PathBuf, grid: &Grid, seeds: Range<u64>, budget: Budget) -> Result<Sweep, SweepError> {
        let runs = grid.size().saturating_mul(seeds.end - seeds.start);
        if runs > MOST_RUNS {
            return Err(SweepError::TooManyRuns { runs, most: MOST_RUNS });
        }
        if crate::run::Folder::new(&folder).is_run()? {
            return Err(SweepError::InsideRun(folder));
        }
        let cells = grid.cells()?;
        if budget.generations.is_some() && cells.iter().any(|cell| cell.varied_value("generations").is_some())
        {
            return Err(SweepError::TwoBudgets);
        }
        Ok(Sweep { folder, cells, seeds, budget, tensorboard: None })
    }

    pub fn run_count(&self) -> u64 {
        self.cells.len() as u64 * (self.seeds.end - self.seeds.start)
    }

    /// The bytes that all runs together may keep. Each has an equal share of its own config's budget.
    pub fn disk_budget(&self) -> u64 {
        self.cells.iter().map(|cell| cell.config.disk_budget() / self.cells.len() as u64).sum()
    }
}
