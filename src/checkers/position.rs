//! A board with a side to move: which moves it has, and what they lead to.

use std::fmt;

use super::square::numbered;
use super::{Board, Color, Counting, Move, MoveList, Rules};

/// Where Black's men are crowned, and where White's are.
pub(crate) const CROWNING_ROW: [u32; 2] = [numbered(29, 32), numbered(1, 4)];

/// A man's step can only ever reach the far one of these rows.
const BACK_ROWS: u32 = CROWNING_ROW[0] | CROWNING_ROW[1];

/// A board, the side to move and the rules. The module `notation` reads and writes it as FEN.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    // Held from the mover's side, so that move generation never asks whose turn it is.
    pub(super) us: u32,
    pub(super) them: u32,
    pub(super) kings: u32,
    turn: Color,
    rules: Rules,
}

impl Position {
    /// The position before the first move of English checkers.
    pub const START: Position = Position::new(Rules::English, Board::START, Color::Black);

    /// `board` with `turn` to move.
    pub const fn new(rules: Rules, board: Board, turn: Color) -> Position {
        let Board { black, white, kings } = board;
        match turn {
            Color::Black => Position { us: black, them: white, kings, turn, rules },
            Color::White => Position { us: white, them: black, kings, turn, rules },
        }
    }

    /// The same board and turn under other rules.
    #[inline]
    #[must_use]
    pub const fn with_rules(self, rules: Rules) -> Position {
        Position { rules, ..self }
    }

    /// The rules of its game.
    #[inline]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// For sets that are known to make a board.
    #[cfg(any(feature = "train", feature = "checkerboard"))]
    #[inline]
    pub(crate) fn of_sets(us: u32, them: u32, kings: u32, turn: Color, rules: Rules) -> Position {
        debug_assert!(us & them == 0 && kings & !(us | them) == 0);
        Position { us, them, kings, turn, rules }
    }

    /// The same game with the board turned round and the colours swapped.
    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub(crate) fn turned(&self) -> Position {
        let [us, them, kings] = [self.us, self.them, self.kings].map(u32::reverse_bits);
        Position { us, them, kings, turn: !self.turn, ..*self }
    }

    #[cfg(any(feature = "cli", feature = "checkerboard"))]
    #[inline]
    pub(crate) fn with_black_to_move(&self) -> Position {
        if self.turn == Color::Black { *self } else { self.turned() }
    }

    /// The same board with the other side to move.
    #[inline]
    pub(crate) fn passed(&self) -> Position {
        Position { us: self.them, them: self.us, turn: !self.turn, ..*self }
    }

    /// The pieces.
    #[inline]
    pub fn board(&self) -> Board {
        match self.turn {
            Color::Black => Board { black: self.us, white: self.them, kings: self.kings },
            Color::White => Board { black: self.them, white: self.us, kings: self.kings },
        }
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// Every legal move, once, in a fixed order. With none, the mover has lost.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = MoveList::new();
        self.generate(&mut moves);
        if moves.is_full() { self.captures_by(Counting::Merged) } else { moves.to_vec() }
    }

    /// The position after one of [`Position::legal_moves`].
    #[inline]
    #[must_use]
    pub fn after(&self, played: Move) -> Position {
        let from = played.from.mask();
        let to = played.to.mask();
        debug_assert!(self.us & from != 0 && played.captured & !self.them == 0, "{played} in {self}");
        let crowning_row = if played.is_capture() { CROWNING_ROW[self.turn as usize] } else { BACK_ROWS };
        let crown = if (self.kings & from != 0) | played.crowned_in_passing { to } else { to & crowning_row };
        Position {
            us: self.them & !played.captured,
            them: self.us & !from | to,
            kings: self.kings & !(from | played.captured) | crown,
            turn: !self.turn,
            rules: self.rules,
        }
    }

    /// Whether the mover has a capture, and so must make one.
    #[inline]
    pub fn must_capture(&self) -> bool {
        self.jumpers() != 0
    }

    /// Whether neither side has a capture.
    #[cfg(feature = "cli")]
    pub(crate) fn is_quiet(&self) -> bool {
        !self.must_capture() && !self.passed().must_capture()
    }

    /// Whether the mover has a move, and so has not lost.
    #[inline]
    pub(crate) fn has_move(&self) -> bool {
        !self.steps().is_empty() || self.must_capture()
    }

    /// The legal move, if there is exactly one.
    #[inline]
    pub(crate) fn only_move(&self) -> Option<Move> {
        match self.jumpers() {
            0 => {
                Some(self.steps()).filter(|steps| steps.count() == 1).map(|steps| self.move_of(steps.first()))
            }
            jumpers => {
                let mut captures = MoveList::new();
                self.captures(jumpers, &mut captures);
                (captures.len() == 1).then(|| captures[0])
            }
        }
    }

    /// Fills an empty list with [`Position::legal_moves`].
    #[inline]
    pub(crate) fn generate(&self, moves: &mut MoveList) {
        match self.jumpers() {
            0 => moves.extend(self.steps().map(|step| self.move_of(step))),
            jumpers => self.captures(jumpers, moves),
        }
    }

    /// Whether `played` leaves the men as they are, so that the position could come back.
    #[inline]
    pub(crate) fn is_reversible(&self, played: Move) -> bool {
        !played.is_capture() && self.kings & played.from.mask() != 0
    }

    #[inline]
    pub(crate) fn piece_count(&self) -> u32 {
        (self.us | self.them).count_ones()
    }

    /// A well-mixed hash of the board and the turn, the same on every machine.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        let sides = u64::from(self.us) << 32 | u64::from(self.them);
        let rest = u64::from(self.kings) << 1 | self.turn as u64;
        crate::support::seed::mix(sides.wrapping_add(crate::support::seed::mix(rest)))
    }

    /// A hash for the search's tables. It takes one folded multiplication, as every look-up waits for it.
    #[inline(always)]
    pub(crate) fn table_key(&self) -> u64 {
        let sides = u64::from(self.us) << 32 | u64::from(self.them);
        let rest = u64::from(self.kings) << 1 | self.turn as u64;
        let product = u128::from(sides ^ 0xBF58_476D_1CE4_E5B9) * u128::from(rest ^ 0x9E37_79B9_7F4A_7C15);
        (product >> 64) as u64 ^ product as u64
    }

    #[inline]
    pub(super) fn empty(&self) -> u32 {
        !(self.us | self.them)
    }

    /// The mover's pieces that may step in a direction.
    #[inline]
    pub(super) fn movable_in(&self, direction: usize) -> u32 {
        let men_too = (direction < 2) == (self.turn == Color::Black);
        self.us & (self.kings | u32::from(men_too).wrapping_neg())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
