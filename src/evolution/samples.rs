//! The few games of each generation that are kept for people to look at.

use super::Generation;
use crate::checkers::Checkers;
use crate::game::{Game, Outcome};
use crate::notation::PdnGame;

pub(super) const SAMPLED_GAMES: usize = 8;

/// `result` is for the side that is to move at the end. Part of a win is written as a win.
pub(super) fn outcome_of(result: f32, game: &Checkers) -> Outcome {
    match result {
        0.0 => Outcome::Draw,
        ..0.0 => Outcome::Win(!game.turn()),
        _ => Outcome::Win(game.turn()),
    }
}

impl Generation<'_> {
    /// A training game as it is kept.
    pub(super) fn sample(&self, game: PdnGame) -> String {
        game.with_tag("Event", format!("Training games of generation {}", self.number)).to_string()
    }
}
