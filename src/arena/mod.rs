//! Paired games between contestants, and what their results mean.
//!
//! [`MatchRunner`] plays every match, tournament and measure of fitness.

mod adjudicator;
#[cfg(feature = "cli")]
mod books;
mod contestant;
mod elo;
mod fitness;
#[cfg(feature = "models")]
mod models;
#[cfg(feature = "cli")]
mod opening_file;
mod openings;
mod runner;
#[cfg(feature = "train")]
mod self_play;
pub(crate) mod shipped;
#[cfg(feature = "cli")]
mod sprt;

pub use adjudicator::Adjudicator;
#[cfg(feature = "train")]
pub(crate) use adjudicator::stalled_result;
#[cfg(feature = "cli")]
pub(crate) use books::built_in_book;
pub use contestant::{Contestant, WithLimit};
#[cfg(feature = "cli")]
pub(crate) use elo::score_of;
pub use elo::{Elo, Tally};
pub use fitness::{Conduct, Fitness, FitnessTournament, Opponents};
#[cfg(feature = "models")]
pub use models::{Batch, Model, Scorer};
#[cfg(feature = "cli")]
pub(crate) use opening_file::{OpeningsError, read_openings};
#[cfg(feature = "train")]
pub(crate) use openings::random_opening;
pub(crate) use openings::selection_opening;
pub use openings::{BalancedOpenings, balanced_openings};
pub use runner::{Match, MatchRunner, play_match};
pub(crate) use runner::{MatchResult, Pair, PairResult};
#[cfg(feature = "train")]
pub use self_play::{Column, PositionTable, SelfPlay, SelfPlayError};
#[cfg(feature = "train")]
pub(crate) use self_play::{SelfPlayer, Style};
#[cfg(feature = "cli")]
pub(crate) use sprt::Sprt;

pub use crate::executor::Cancelled;
