//! What a player found for a move that it made, and how long that took.

use std::time::{Duration, Instant};

use super::{Analysis, Game, Player, Score};

/// A player's own opinion of the move that it has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// For the side that makes the move.
    pub score: Score,
    /// The depth of the search, or `None` for a move from an opening book.
    pub depth: Option<u32>,
}

impl Finding {
    /// What a search has found.
    pub fn of<M>(analysis: &Analysis<M>) -> Finding {
        Finding { score: analysis.score, depth: Some(analysis.depth) }
    }
}

/// The work behind one move of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Thought {
    /// The plies up to and with the move.
    pub ply: usize,
    pub finding: Option<Finding>,
    pub time: Duration,
}

impl Thought {
    /// For the move that `player` has just chosen in `game`. A forced move that it did not search has none.
    pub fn of<G: Game>(player: &dyn Player<G>, game: &G, ply: usize, asked: Instant) -> Option<Thought> {
        let (time, finding) = (asked.elapsed(), player.last_finding());
        (finding.is_some() || game.legal_moves().len() > 1).then_some(Thought { ply, finding, time })
    }
}
