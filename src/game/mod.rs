//! Two-player games in general: rules, players, a referee and plain alpha-beta.
//!
//! Nothing here knows checkers.

mod alpha_beta;
mod analysis;
mod clock;
mod finding;
mod limit;
mod referee;
mod score;
mod stats;

use std::fmt::{self, Debug};
use std::ops::Not;

pub use alpha_beta::AlphaBeta;
pub use analysis::{Analysis, Line};
pub use clock::Clock;
pub use finding::Finding;
pub(crate) use finding::Thought;
pub use limit::Limit;
pub use referee::{Ending, Record, Referee};
pub use score::Score;
pub use stats::SearchStats;

use crate::support::Stop;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that opens a standard game. In checkers it is Black, whichever side the rules let open.
    First,
    /// The side that replies.
    Second,
}

impl Not for Side {
    type Output = Side;

    #[inline]
    fn not(self) -> Side {
        match self {
            Side::First => Side::Second,
            Side::Second => Side::First,
        }
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Neither side won.
    Draw,
}

impl Outcome {
    /// 2 if `side` won, 1 for a draw and 0 if it lost.
    pub fn half_points(self, side: Side) -> usize {
        match self {
            Outcome::Win(winner) if winner == side => 2,
            Outcome::Win(_) => 0,
            Outcome::Draw => 1,
        }
    }
}

/// A game in progress, with everything that its rules need to remember.
pub trait Game: Clone {
    /// One turn's action. A game with passes makes the pass a move.
    type Move: Copy + PartialEq + Debug;

    /// The side to move.
    fn turn(&self) -> Side;

    /// The mover's choices. Never empty while [`Game::outcome`] is `None`.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// Plays one of [`Game::legal_moves`].
    fn play(&mut self, chosen: Self::Move);

    /// The result, once the game is over.
    fn outcome(&self) -> Option<Outcome>;
}

/// Anything that chooses moves. Only a player that searches needs more than [`Player::choose`].
pub trait Player<G: Game> {
    /// Chooses a move in an unfinished game. `clock` is the mover's own, if the game is timed.
    fn choose(&mut self, game: &G, clock: Option<Clock>) -> Result<G::Move, Forfeit>;

    /// Chooses a move, and gives `report` each result on the way to it. The last is about the move chosen.
    fn choose_reporting(
        &mut self,
        game: &G,
        clock: Option<Clock>,
        _report: &dyn Fn(&Analysis<G::Move>),
    ) -> Result<G::Move, Forfeit> {
        self.choose(game, clock)
    }

    /// What it found for the move that it chose last, if it searched for that one.
    fn last_finding(&self) -> Option<Finding> {
        None
    }

    /// Changes the limit for later moves.
    fn set_limit(&mut self, _limit: Limit) {}

    /// Makes it answer at once, with the best move so far, while `stop` is raised.
    fn set_stop(&mut self, _stop: Stop) {}

    /// All that it has searched so far.
    fn stats(&self) -> SearchStats {
        SearchStats::default()
    }
}

/// Why a player lost without being beaten on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forfeit {
    /// It gave up.
    Resigned,
    /// It answered with this move, which the rules do not allow.
    IllegalMove(String),
    /// Its clock ran out.
    OutOfTime,
    /// It could not answer, for this reason.
    Failed(String),
}

impl fmt::Display for Forfeit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Forfeit::Resigned => f.write_str("resigned"),
            Forfeit::IllegalMove(played) => write!(f, "played the illegal move {played}"),
            Forfeit::OutOfTime => f.write_str("ran out of time"),
            Forfeit::Failed(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Forfeit {}
