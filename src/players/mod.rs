//! The players that come with Crownhead, and tournaments that measure a population against them or itself.

#[cfg(feature = "cli")]
mod config;
#[cfg(feature = "cli")]
mod contestant;
#[cfg(feature = "cli")]
mod fitness;
mod shipped;

#[cfg(feature = "cli")]
pub(crate) use config::*;
#[cfg(feature = "cli")]
pub use contestant::{Contestant, ContestantError};
#[cfg(feature = "cli")]
pub use fitness::{Fitness, FitnessTournament, Opponents};
pub use shipped::{champion, shipped};

#[cfg(feature = "cli")]
pub(crate) const DEFAULT_PLAYER: &str = "champion";
