//! Talking to other programs.

#[cfg(feature = "checkerboard")]
pub(crate) mod checkerboard;
pub(crate) mod hub;
