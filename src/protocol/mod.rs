//! Talking to other programs.

#[cfg(feature = "checkerboard")]
pub(crate) mod checkerboard;
#[cfg(feature = "cli")]
pub(crate) mod hub;
