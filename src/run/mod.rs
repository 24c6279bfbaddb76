//! A run: its config, the generation loop, and the folder that keeps it safe.

mod checkpoint;
mod comparison;
mod config;
mod error;
mod folder;
mod goal;
mod health;
mod history;
mod ladder;
mod presets;
mod ratings;
mod thinning;
mod trainer;
mod watch;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use comparison::{Group, Track};
pub(crate) use config::{Config, Overrides};
pub(crate) use error::RunError;
pub(crate) use folder::{Address, Folder};
pub(crate) use goal::Goal;
pub(crate) use health::warnings;
pub(crate) use history::Row;
pub(crate) use presets::{DEFAULT_PRESET, preset_meant_by, preset_names};
#[cfg(feature = "mpi")]
pub(crate) use trainer::assist;
pub(crate) use trainer::{Ended, Trainer};
pub(crate) use watch::{Activity, Sighting, Watch};

use crate::Warn;
