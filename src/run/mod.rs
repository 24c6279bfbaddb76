//! Training: a run's config, its generations, and the folder that keeps them safe.
//!
//! Train a small network for three generations, fork the run, and export a champion:
//!
//! ```
//! use crownhead::run::{Config, Goal, Overrides, Run, Start};
//! # let folder = tempfile::tempdir()?;
//! # let path = |name| folder.path().join(name);
//!
//! let settings = Overrides::from_source("memetic")?.with("hidden=16")?.with("max_games=96")?;
//! let start = Start::new(Config::new(settings)?)?.with_goal(Goal::generations(3));
//! let mut run = Run::create(path("first"), &start)?;
//! run.train(|_| {})?;
//!
//! let slower = Overrides::default().with("learning_rate=0.001")?;
//! let mut fork = Run::create(path("second"), &Start::fork(run.path(), slower)?)?;
//! fork.step()?;
//! fork.checkpoint().champion().export(path("champion.crown"))?;
//! # assert_eq!(fork.checkpoint().generation(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Run::open`] goes on with a run later, and [`Run::set_stop`] lets another thread cancel training.

mod address;
mod checkpoint;
#[cfg(feature = "cli")]
mod comparison;
mod config;
mod error;
mod folder;
mod goal;
mod handle;
mod legacy;
mod memory;
mod openings;
mod rating;
mod records;
mod start;
mod stopwatch;
mod trainer;
#[cfg(feature = "cli")]
mod watch;

pub use address::Address;
pub use checkpoint::Checkpoint;
#[cfg(feature = "cli")]
pub(crate) use comparison::{Comparison, Group, Point, pooled};
pub use config::{Config, ConfigError, Overrides};
#[cfg(feature = "cli")]
pub(crate) use config::{DEFAULT_PRESET, preset_meant_by, preset_names};
pub use error::RunError;
pub(crate) use folder::Folder;
pub use goal::Goal;
pub use handle::Run;
#[cfg(feature = "cli")]
pub(crate) use memory::check as check_memory;
pub use rating::rating;
pub use records::{FitnessSummary, PopulationRecord, Row, Trend, TrendVerdict};
#[cfg(feature = "cli")]
pub(crate) use records::{ancestry, warnings};
pub use start::Start;
#[cfg(feature = "mpi")]
pub(crate) use trainer::assist;
#[cfg(feature = "cli")]
pub(crate) use watch::{Activity, Snapshot, Watch};
