//! Classes of material.

use std::fmt;

use super::choose;
use crate::checkers::Rules;

pub(crate) const MOST_PIECES: u32 = 8;

/// The mover's kings and men, and the other side's, in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub kings: [u32; 2],
    pub men: [u32; 2],
    pub rules: Rules,
}

impl Class {
    /// One more than the largest [`Class::slot`].
    pub(in crate::endgame) const SLOTS: usize = MOST_PIECES.pow(4) as usize;

    /// Every class with both sides on the board, each after those that a capture or a crowning leads to.
    pub fn up_to(rules: Rules, pieces: u32) -> Vec<Class> {
        let digit = |slot: u32, place: u32| slot / MOST_PIECES.pow(place) % MOST_PIECES;
        let mut classes: Vec<Class> = (0..Class::SLOTS as u32)
            .map(|at| Class { kings: [digit(at, 3), digit(at, 1)], men: [digit(at, 2), digit(at, 0)], rules })
            .filter(|class| class.side(0) > 0 && class.side(1) > 0 && class.pieces() <= pieces)
            .collect();
        classes.sort_by_key(|class| {
            (class.pieces(), class.side(0).max(class.side(1)), class.men[0] + class.men[1])
        });
        classes
    }

    #[inline]
    pub(in crate::endgame) fn slot(self) -> usize {
        Class::slot_of([self.kings[0], self.men[0], self.kings[1], self.men[1]].map(|count| count as usize))
    }

    #[inline(always)]
    pub(super) fn slot_of(counts: [usize; 4]) -> usize {
        counts.iter().fold(0, |slot, count| slot * MOST_PIECES as usize + count)
    }

    /// The length of its table.
    pub(in crate::endgame) fn entries(self) -> u64 {
        let of_side = |side: usize| choose(32, self.kings[side]) as u64 * choose(28, self.men[side]) as u64;
        of_side(0) * of_side(1)
    }

    pub fn pieces(self) -> u32 {
        self.side(0) + self.side(1)
    }

    /// Whether only every other move of the mover's has its distance stored, and a search of two plies finds the
    /// rest. Hopeless positions would otherwise take three quarters of the space.
    #[inline]
    pub(super) fn is_thinned(self) -> bool {
        let has_only_short_steps = self.kings[0] == 0 || !self.rules.has_flying_kings();
        self.side(0) + 2 <= self.side(1) && has_only_short_steps
    }

    fn side(self, side: usize) -> u32 {
        self.kings[side] + self.men[side]
    }

    /// The same material with the other side to move.
    #[cfg(feature = "cli")]
    pub(in crate::endgame) fn reversed(self) -> Class {
        Class { kings: [self.kings[1], self.kings[0]], men: [self.men[1], self.men[0]], ..self }
    }

    /// The same with one of the mover's men as a king.
    #[cfg(feature = "cli")]
    pub(in crate::endgame) fn crowned(self) -> Class {
        Class { kings: [self.kings[0] + 1, self.kings[1]], men: [self.men[0] - 1, self.men[1]], ..self }
    }

    /// Whether one move can lead from this class to `next`. It may say so wrongly, but never denies it wrongly.
    #[cfg(feature = "cli")]
    pub(in crate::endgame) fn may_lead_to(self, next: Class) -> bool {
        let crowned = next.kings[1].wrapping_sub(self.kings[0]);
        next.side(1) == self.side(0)
            && crowned <= 1
            && next.kings[0] <= self.kings[1]
            && next.men[0] <= self.men[1]
    }
}

/// `2k1m-0k3m`
impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}k{}m-{}k{}m", self.kings[0], self.men[0], self.kings[1], self.men[1])
    }
}
