//! What an endgame database says of a position: the result, and the distance to it.

use std::fmt;

use bytemuck::{Pod, Zeroable};

#[cfg(any(feature = "cli", feature = "checkerboard"))]
use crate::checkers::{MoveList, Position};

/// Win, draw or loss for the side to move, if no draw rule applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wdl {
    Win,
    Draw,
    Loss,
}

/// 0 for a draw, or else one more than the plies until the loser is to play and has no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Verdict(pub u8);

/// A table, as solving compares verdicts in its innermost loops.
const PREFERENCES: [i16; 256] = {
    let mut preferences = [0; 256];
    let mut code = 1;
    while code < 256 {
        preferences[code as usize] = if code % 2 == 0 { 256 - code } else { code - 256 };
        code += 1;
    }
    preferences
};

impl Verdict {
    pub const DRAW: Verdict = Verdict(0);
    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    pub const LOST: Verdict = Verdict::ending_in(0);

    /// A longer loss saturates at this distance, and a longer win at one less.
    pub const MOST_PLIES: usize = u8::MAX as usize - 1;

    #[inline]
    pub const fn ending_in(plies: usize) -> Verdict {
        Verdict(plies as u8 + 1)
    }

    /// Odd for a win of the mover's, even for a loss, and `None` for a draw.
    #[inline]
    pub fn plies(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }

    #[inline]
    pub fn is_win(self) -> bool {
        self.0 != 0 && self.0.is_multiple_of(2)
    }

    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub fn is_loss(self) -> bool {
        !self.0.is_multiple_of(2)
    }

    /// For the side to move.
    pub fn word(self) -> &'static str {
        match self.wdl() {
            Wdl::Win => "win",
            Wdl::Draw => "draw",
            Wdl::Loss => "loss",
        }
    }

    #[inline]
    pub fn wdl(self) -> Wdl {
        match self {
            Verdict::DRAW => Wdl::Draw,
            _ if self.is_win() => Wdl::Win,
            _ => Wdl::Loss,
        }
    }

    /// The verdict on the move that leads here.
    #[inline]
    pub fn for_the_move(self) -> Verdict {
        Verdict(if self.0 == u8::MAX { u8::MAX - 1 } else { self.0 + u8::from(self.0 != 0) })
    }

    /// Higher for what the mover prefers: the fastest win, a draw, the slowest loss.
    #[inline]
    pub fn preference(self) -> i32 {
        PREFERENCES[usize::from(self.0)].into()
    }

    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub fn or_better(self, other: Verdict) -> Verdict {
        std::hint::select_unpredictable(other.preference() > self.preference(), other, self)
    }

    /// What the verdicts on a position's successors make its own.
    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub fn implied<E>(
        position: &Position,
        verdict: impl Fn(&Position) -> Result<Verdict, E>,
    ) -> Result<Verdict, E> {
        let mut moves = MoveList::new();
        position.generate(&mut moves);
        let mut best = Verdict::LOST;
        for &legal in &moves {
            best = best.or_better(verdict(&position.after(legal))?.for_the_move());
        }
        Ok(best)
    }
}

/// `win in 61 plies`
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.plies() {
            None => f.write_str("draw"),
            Some(1) => f.write_str("win in 1 ply"),
            Some(plies) => write!(f, "{} in {plies} plies", self.word()),
        }
    }
}
