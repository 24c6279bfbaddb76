//! Scores, with evaluations and proved results in separate ranges.

use std::fmt;
use std::ops::Neg;

/// How good a position is for the side to move. No evaluation can outrank a proved win.
///
/// An evaluation is in men, a man being the least piece of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) i32);

impl Score {
    /// A draw, or a level position.
    pub const DRAW: Score = Score(0);

    pub(crate) const PER_MAN: i32 = 10_000;
    pub(crate) const LARGEST_EVAL: i32 = 1_000_000_000;
    const WIN: i32 = 1_001_000_000;
    pub(crate) const INFINITE: Score = Score(Score::WIN + 1);

    /// The side to move has no move.
    #[cfg(feature = "cli")]
    pub(crate) const LOST: Score = Score(-Score::WIN);

    /// The score of the move that leads to a position with this score.
    #[cfg(feature = "train")]
    pub(crate) fn for_the_move(self) -> Score {
        Score(if self.is_proof() { self.0.signum() - self.0 } else { -self.0 })
    }

    /// The score of the position that a move with this score leads to.
    #[cfg(feature = "train")]
    pub(crate) fn after_the_move(self) -> Score {
        Score(if self.is_proof() { -self.0.signum() - self.0 } else { -self.0 })
    }

    /// An evaluation, in steps of 1/10,000 of a man and up to 100,000 men. NaN counts as level.
    #[inline]
    pub fn from_men(men: f32) -> Score {
        Score(((men * Score::PER_MAN as f32) as i32).clamp(-Score::LARGEST_EVAL, Score::LARGEST_EVAL))
    }

    /// The evaluation that is nearest to a number that has been read.
    #[cfg(feature = "cli")]
    pub(crate) fn nearest(men: f64) -> Score {
        let steps = (men * f64::from(Score::PER_MAN)).round() as i32;
        Score(steps.clamp(-Score::LARGEST_EVAL, Score::LARGEST_EVAL))
    }

    /// The score in men. A proved result is larger than any evaluation.
    #[inline]
    pub fn men(self) -> f32 {
        self.0 as f32 / Score::PER_MAN as f32
    }

    /// The score as Hub and JSON give it: an evaluation within 89 men, or 100 less a hundredth for each ply to the end.
    pub fn bounded_men(self) -> f32 {
        match self.plies_to_end() {
            Some(plies) => (100.0 - plies as f32 / 100.0).copysign(self.men()),
            None => self.men().clamp(-89.0, 89.0),
        }
    }

    /// For a proved win or loss, the plies until the loser is to play and has no move.
    pub fn plies_to_end(self) -> Option<u32> {
        self.is_proof().then(|| Score::WIN.abs_diff(self.0.abs()))
    }

    #[inline]
    pub(crate) fn is_proof(self) -> bool {
        self.0.abs() > Score::LARGEST_EVAL
    }

    #[inline]
    pub(crate) fn loss_at(ply: usize) -> Score {
        Score(ply as i32 - Score::WIN)
    }

    /// How far one evaluation is above another, as an evaluation.
    #[inline]
    pub(crate) fn above(self, other: Score) -> Score {
        Score((self.0 - other.0).clamp(-Score::LARGEST_EVAL, Score::LARGEST_EVAL))
    }

    #[inline]
    pub(crate) fn plus(self, steps: i32) -> Score {
        Score(self.0 + steps)
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.plies_to_end() {
            Some(plies) => {
                let result = if *self > Score::DRAW { "a win" } else { "a loss" };
                write!(f, "{result} in {plies} {}", if plies == 1 { "ply" } else { "plies" })
            }
            // Adding zero turns -0.00 into +0.00.
            None => write!(f, "{:+.2}", (self.men() * 100.0).round() / 100.0 + 0.0),
        }
    }
}
