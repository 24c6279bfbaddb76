//! Moves, and the two containers that hold them without the heap.

use std::fmt;

use arrayvec::ArrayVec;

use super::square::{ROTATION, Square};

/// A step or a whole chain of jumps.
///
/// Two routes that take the same pieces between the same squares are the same move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    pub(super) captured: u32,
    pub(super) from: Square,
    pub(super) to: Square,
}

const _: () = assert!(size_of::<Move>() == 8);

/// Room for every jump route of any position; a test in `jumps` derives the bound.
pub(crate) type MoveList = ArrayVec<Move, 160>;

impl Move {
    /// The square that the piece leaves.
    #[inline]
    pub fn from(self) -> Square {
        self.from
    }

    /// The square where it ends. A king that jumps in a circle ends where he began.
    #[inline]
    pub fn to(self) -> Square {
        self.to
    }

    /// Whether the move takes anything.
    #[inline]
    pub fn is_capture(self) -> bool {
        self.captured != 0
    }

    #[inline]
    pub(crate) fn taken(self) -> u32 {
        self.captured
    }

    /// How many pieces it takes.
    #[inline]
    pub(crate) fn capture_count(self) -> u32 {
        if self.is_capture() { self.captured.count_ones() } else { 0 }
    }

    /// The squares of the pieces taken, in order of their numbers.
    pub fn captured(self) -> impl Iterator<Item = Square> {
        Square::all().filter(move |square| self.captured & square.mask() != 0)
    }
}

/// The short form, `11-15` or `9x25`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.from, if self.is_capture() { 'x' } else { '-' }, self.to)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of non-capturing moves: bit `32 * direction + square`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Steps(pub(super) u128);

impl Steps {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The steps of the pieces on these squares.
    #[inline]
    pub fn of(self, squares: u32) -> Steps {
        let twice = u64::from(squares) << 32 | u64::from(squares);
        Steps(self.0 & (u128::from(twice) << 64 | u128::from(twice)))
    }

    /// Removes one step: from the first of `killers` that has any, or else the first in order.
    /// Returns it both as a set of one and as a move.
    #[inline]
    pub fn pop_preferring<const N: usize>(&mut self, killers: [Steps; N]) -> Option<(Steps, Move)> {
        if self.is_empty() {
            return None;
        }
        let choices = killers.iter().map(|killer| killer.0 & self.0).find(|&choices| choices != 0);
        let choices = choices.unwrap_or(self.0);
        let (index, single) = (choices.trailing_zeros(), choices & choices.wrapping_neg());
        self.0 ^= single;
        let to = Square::from_bit(index + ROTATION[index as usize / 32 % 4]);
        Some((Steps(single), Move { captured: 0, from: Square::from_bit(index), to }))
    }
}

impl Iterator for Steps {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        self.pop_preferring([]).map(|(_, step)| step)
    }

    #[inline]
    fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}
