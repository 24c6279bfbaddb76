//! The 128 inputs that every network is linear in.
//!
//! Feature `32 * plane + square - 1` is on when such a piece stands on that square. The planes are the
//! mover's men, the mover's kings, the other men and the other kings. When White is to move the board is
//! turned round, so that square `n` counts as `33 - n`.

use crate::checkers::{Position, Square};

pub(crate) const FEATURES: usize = 128;

/// For Black and White to move, the feature of each bit of [`planes`]. No bit gives [`FEATURES`].
pub(crate) const FEATURE_OF_BIT: [[u8; FEATURES + 1]; 2] = {
    let mut features = [[FEATURES as u8; FEATURES + 1]; 2];
    let mut bit = 0;
    while bit < FEATURES {
        let plane = bit as u8 / 32;
        let number = Square::from_bit(bit as u32).number();
        features[0][bit] = 32 * plane + number - 1;
        features[1][bit] = 32 * plane + 32 - number;
        bit += 1;
    }
    features
};

#[inline(always)]
pub(super) fn stack(us: u32, them: u32, kings: u32) -> u128 {
    let side = |pieces: u32| u64::from(pieces & !kings) | u64::from(pieces & kings) << 32;
    u128::from(side(us)) | u128::from(side(them)) << 64
}

/// The four planes in board bit order, not yet turned round for White.
#[inline(always)]
pub(crate) fn planes(position: &Position) -> u128 {
    let [us, them, kings] = position.sets();
    stack(us, them, kings)
}

/// The features that come on and go off between two boards with the same side to move.
#[derive(Clone, Copy)]
pub(crate) struct FeatureChanges {
    added: u128,
    removed: u128,
    feature_of_bit: &'static [u8; FEATURES + 1],
}

impl FeatureChanges {
    /// `last_planes` stands for the earlier board, with 0 for an empty one, and is moved on to `position`.
    #[inline(always)]
    pub fn since(last_planes: &mut u128, position: &Position) -> FeatureChanges {
        let now = planes(position);
        let before = std::mem::replace(last_planes, now);
        let feature_of_bit = &FEATURE_OF_BIT[position.turn() as usize];
        FeatureChanges { added: now & !before, removed: before & !now, feature_of_bit }
    }

    /// Takes a feature that comes on and one that goes off. Either is [`FEATURES`] if none is left.
    ///
    /// Features come and go in near-equal numbers, and one loop over both is easier to predict than two.
    #[inline(always)]
    pub fn pop(&mut self) -> (usize, usize) {
        let on = self.feature_of_bit[self.added.trailing_zeros() as usize];
        self.added &= self.added.wrapping_sub(1);
        let off = self.feature_of_bit[self.removed.trailing_zeros() as usize];
        self.removed &= self.removed.wrapping_sub(1);
        (on.into(), off.into())
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.added | self.removed == 0
    }
}
