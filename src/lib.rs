//! Evolves neural networks that play English checkers.
//!
//! Load an exported network and ask it for a move:
//!
//! ```
//! use crownhead::{checkers::Checkers, network::Network, search::{Limit, NetworkEvaluator, Searcher}};
//! let network = Network::load("populations/champions/champion.crown")?;
//! let mut player = Searcher::new(NetworkEvaluator::new(&network), Limit::Depth(8));
//! let analysis = player.analyze(&Checkers::new("B:W21-32:B1-12".parse()?), None).ok_or("no move")?;
//! println!("{} scores {}", analysis.best_move, analysis.score);
//! # assert_eq!(analysis.depth, 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`run`] trains networks, by a built-in strategy or by an [`evolution::Strategy`] of your own.
//! [`players::shipped`] gives the built-in networks. To measure an evaluation of your own, implement
//! [`search::Evaluator`] and call [`arena::play_match`]. [`game`] holds the parts that suit any two-player game.
//!
//! With `default-features = false` the crate leaves out the command line and the server.

// Training is reached only through the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(not(target_family = "wasm"))]
pub mod arena;
pub mod checkers;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "checkerboard")]
#[allow(unsafe_code)]
mod dll;
#[cfg(not(target_family = "wasm"))]
mod endgame;
#[cfg(not(target_family = "wasm"))]
pub mod evolution;
#[cfg(not(target_family = "wasm"))]
mod executor;
pub mod game;
pub mod network;
pub mod notation;
#[cfg(not(target_family = "wasm"))]
pub mod players;
#[cfg(not(target_family = "wasm"))]
mod protocol;
#[cfg(feature = "cli")]
mod report;
#[cfg(not(target_family = "wasm"))]
pub mod run;
pub mod search;
mod seed;
mod storage;
mod sync;
#[cfg(not(target_family = "wasm"))]
mod tail;
#[cfg(test)]
mod testing;
mod text;
#[cfg(not(target_family = "wasm"))]
mod tournament;
#[cfg(not(target_family = "wasm"))]
mod trap_file;
#[cfg(feature = "cli")]
mod web;
#[doc(hidden)]
#[cfg(not(target_family = "wasm"))]
pub mod workloads;

pub use storage::FileError;

/// Hears of what is worth telling the user, but does not stop the work.
pub(crate) type Warn<'a> = &'a mut dyn FnMut(String);
