//! The players that come with Crownhead.

#[cfg(feature = "cli")]
mod config;
mod shipped;

#[cfg(feature = "cli")]
pub(crate) use config::*;
pub use shipped::shipped;

#[cfg(any(feature = "cli", feature = "checkerboard"))]
pub(crate) const DEFAULT_PLAYER: &str = "champion";
