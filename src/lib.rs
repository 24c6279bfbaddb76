//! Evolves neural networks that play English checkers.

// Training is reached only through the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod arena;
pub mod checkers;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod evolution;
pub mod game;
pub mod network;
pub mod notation;
pub mod players;
mod protocol;
mod run;
pub mod search;
mod seed;
mod storage;
mod text;
#[doc(hidden)]
pub mod workloads;

pub use storage::FileError;
