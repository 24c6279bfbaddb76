//! The commands for engines' authors: protocols, databases and measurements.

pub(crate) mod bench;
pub(crate) mod book;
pub(crate) mod check_engine;
pub(crate) mod checkerboard_host;
pub(crate) mod endgame;
pub(crate) mod engine;
pub(crate) mod eval;
pub(crate) mod perft;
pub(crate) mod traps;
