//! Talking to other programs.

pub(crate) mod checkerboard;
#[cfg(feature = "cli")]
pub(crate) mod hub;
