//! What other modules may ask about a position's pieces. "Us" is the side to move, and "them" the other.

#[cfg(feature = "cli")]
use super::Color;
use super::{CROWNING_ROW, Position, Square};

const LONG_DIAGONAL: u32 = {
    let mut squares = 0;
    let mut index = 0;
    while let Some(square) = Square::at(index, index) {
        (squares, index) = (squares | square.mask(), index + 1);
    }
    squares
};

impl Position {
    /// Our pieces, theirs and the kings, for code that indexes by squares: features, caches and tables.
    #[inline]
    pub(crate) fn sets(&self) -> [u32; 3] {
        [self.us, self.them, self.kings]
    }

    #[inline]
    pub(crate) fn occupied(&self) -> u32 {
        self.us | self.them
    }

    /// The kings of both sides.
    #[inline]
    pub(crate) fn kings(&self) -> u32 {
        self.kings
    }

    /// The men of both sides.
    #[inline]
    pub(super) fn men(&self) -> u32 {
        self.occupied() & !self.kings
    }

    /// Our men and theirs.
    #[inline]
    pub(crate) fn men_of_each(&self) -> [u32; 2] {
        [self.us & !self.kings, self.them & !self.kings]
    }

    /// Our kings and theirs.
    #[inline]
    pub(crate) fn kings_of_each(&self) -> [u32; 2] {
        [self.us & self.kings, self.them & self.kings]
    }

    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub(crate) fn we_have_pieces(&self) -> bool {
        self.us != 0
    }

    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub(crate) fn they_have_pieces(&self) -> bool {
        self.them != 0
    }

    /// How many more pieces we have than they do, counting men and kings alike.
    #[inline]
    pub(crate) fn piece_lead(&self) -> i32 {
        self.us.count_ones() as i32 - self.them.count_ones() as i32
    }

    /// Whether we have a piece on the long diagonal, and whether they do.
    #[inline]
    pub(crate) fn on_long_diagonal(&self) -> [bool; 2] {
        [self.us & LONG_DIAGONAL != 0, self.them & LONG_DIAGONAL != 0]
    }

    /// A number that falls with every capture and every move of a man.
    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    pub(crate) fn distance_from_kings(&self) -> u32 {
        let [ours, theirs] = self.with_black_to_move().men_of_each();
        let steps_left = |men| Square::each(men).map(|man| 7 - u32::from(man.coordinates().1)).sum::<u32>();
        // A piece outweighs all the rows that a man can capture backwards.
        8 * self.piece_count() + steps_left(ours) + steps_left(theirs.reverse_bits())
    }

    /// How many more kings we have than they do.
    #[inline]
    pub(crate) fn king_lead(&self) -> i32 {
        let [ours, theirs] = self.kings_of_each().map(u32::count_ones);
        ours as i32 - theirs as i32
    }

    /// Whether a man stands on his crowning row, which no game leads to.
    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub(crate) fn has_uncrowned_man(&self) -> bool {
        self.uncrowned_men() != 0
    }

    /// The men of both sides that stand on their crowning rows.
    #[inline]
    pub(crate) fn uncrowned_men(&self) -> u32 {
        let [ours, theirs] = self.men_of_each();
        ours & CROWNING_ROW[self.turn() as usize] | theirs & CROWNING_ROW[!self.turn() as usize]
    }

    /// The squares on which `other`, with the same side to move, has something else.
    #[cfg(feature = "cli")]
    #[inline]
    pub(crate) fn differences(&self, other: &Position) -> u32 {
        self.us ^ other.us | self.them ^ other.them | self.kings ^ other.kings
    }

    /// The position with one more piece of ours, on an empty square.
    #[cfg(feature = "cli")]
    pub(crate) fn with_own_piece(&self, square: Square, king: bool) -> Position {
        let crown = if king { square.mask() } else { 0 };
        Position::of_sets(self.us | square.mask(), self.them, self.kings | crown, self.turn(), self.rules())
    }

    #[cfg(feature = "train")]
    pub(crate) fn without(&self, square: Square) -> Position {
        let [us, them, kings] = self.sets().map(|set| set & !square.mask());
        Position::of_sets(us, them, kings, self.turn(), self.rules())
    }

    /// The pieces moved by `map`, a one-to-one map of squares, with ours now those of `turn`.
    #[cfg(feature = "cli")]
    pub(crate) fn mapped(&self, map: impl Fn(u32) -> Option<u32>, turn: Color) -> Option<Position> {
        Some(Position::of_sets(map(self.us)?, map(self.them)?, map(self.kings)?, turn, self.rules()))
    }
}
