//! Evolves neural networks that play English checkers, and six other games on 64 squares.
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
//! [`search::Evaluator`] and use [`arena::MatchRunner`]. [`game`] holds the parts that suit any two-player game.
//!
//! With `default-features = false` the crate leaves out the command line, the server and training. The feature
//! `train` brings training back.

pub mod analysis;
#[cfg(not(target_family = "wasm"))]
pub mod arena;
#[cfg(any(feature = "cli", feature = "checkerboard"))]
mod book;
pub mod checkers;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(any(feature = "cli", feature = "checkerboard"))]
mod endgame;
#[cfg(feature = "train")]
pub mod evolution;
#[cfg(not(target_family = "wasm"))]
mod executor;
pub mod game;
pub mod network;
pub mod notation;
#[cfg(not(target_family = "wasm"))]
pub mod players;
#[cfg(any(feature = "cli", feature = "checkerboard"))]
mod protocol;
#[cfg(feature = "train")]
pub mod run;
pub mod search;
mod storage;
mod support;
#[cfg(feature = "cli")]
mod sweep;
#[cfg(feature = "cli")]
mod tournament;
#[cfg(feature = "cli")]
mod traps;
#[cfg(feature = "cli")]
mod web;
#[doc(hidden)]
#[cfg(feature = "train")]
pub mod workloads;

pub use storage::FileError;
