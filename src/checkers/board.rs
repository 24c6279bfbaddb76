//! Where the pieces stand.

use std::fmt;
use std::ops::Not;

use super::square::{Square, numbered};
use crate::game::Side;

/// The move list's capacity and the networks' integer ranges rely on this limit.
const MOST_PIECES_A_SIDE: u32 = 12;

/// A side's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Starts on squares 1 to 12, and moves first in English checkers. Also called Red.
    Black,
    /// Starts on squares 21 to 32.
    White,
}

impl Not for Color {
    type Output = Color;

    #[inline]
    fn not(self) -> Color {
        match self {
            Color::Black => Color::White,
            Color::White => Color::Black,
        }
    }
}

/// Black is [`Side::First`] under every rule set, even one in which White opens.
impl From<Color> for Side {
    fn from(color: Color) -> Side {
        match color {
            Color::Black => Side::First,
            Color::White => Side::Second,
        }
    }
}

impl From<Side> for Color {
    fn from(side: Side) -> Color {
        match side {
            Side::First => Color::Black,
            Side::Second => Color::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Color::Black => "Black",
            Color::White => "White",
        })
    }
}

/// A man or a king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Whose it is.
    pub color: Color,
    /// Whether it has been crowned.
    pub king: bool,
}

/// Why a list of pieces is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// Two pieces share a square.
    #[error("square {0} holds two pieces")]
    SharedSquare(Square),
    /// A side has more than twelve pieces.
    #[error("{0} has more than {MOST_PIECES_A_SIDE} pieces")]
    TooManyPieces(Color),
    /// Neither side has a piece.
    #[error("the board has no pieces")]
    Empty,
}

/// The pieces, as three bit sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) black: u32,
    pub(super) white: u32,
    pub(super) kings: u32,
}

const _: () = assert!(size_of::<Board>() == 12);

impl Board {
    /// The board before the first move.
    pub const START: Board = Board { black: numbered(1, 12), white: numbered(21, 32), kings: 0 };

    /// A board with these pieces. A man may stand on his crowning row, as in some published problems.
    pub fn new(pieces: impl IntoIterator<Item = (Square, Piece)>) -> Result<Board, BoardError> {
        let mut board = Board { black: 0, white: 0, kings: 0 };
        for (square, piece) in pieces {
            if board.piece_at(square).is_some() {
                return Err(BoardError::SharedSquare(square));
            }
            match piece.color {
                Color::Black => board.black |= square.mask(),
                Color::White => board.white |= square.mask(),
            }
            if piece.king {
                board.kings |= square.mask();
            }
            if board.count(piece.color) > MOST_PIECES_A_SIDE {
                return Err(BoardError::TooManyPieces(piece.color));
            }
        }
        if board.black | board.white == 0 { Err(BoardError::Empty) } else { Ok(board) }
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color =
            [Color::Black, Color::White].into_iter().find(|&color| self.of(color) & square.mask() != 0)?;
        Some(Piece { color, king: self.kings & square.mask() != 0 })
    }

    /// All pieces, in order of their squares' numbers.
    pub fn pieces(self) -> impl Iterator<Item = (Square, Piece)> {
        Square::all().filter_map(move |square| Some((square, self.piece_at(square)?)))
    }

    /// How many men and kings a side has.
    pub fn count(&self, color: Color) -> u32 {
        self.of(color).count_ones()
    }

    #[inline]
    pub(crate) fn of(&self, color: Color) -> u32 {
        match color {
            Color::Black => self.black,
            Color::White => self.white,
        }
    }
}
