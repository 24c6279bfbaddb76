//! What a run records of each generation: a row of figures in `history.csv`, and its members in `members.bin`.
//!
//! The rows also show whether the run is still gaining, and whether it is healthy.

pub(crate) mod ancestry;
mod diversity;
mod health;
pub(super) mod history;
mod members;
pub(super) mod members_file;
mod row;
pub(super) mod tensorboard;
pub(super) mod thinning;
mod trend;

pub(super) use health::symptoms;
#[cfg(feature = "cli")]
pub(crate) use health::warnings;
pub use members::{FitnessSummary, PopulationRecord};
pub use row::Row;
pub use trend::{Trend, TrendVerdict};
