//! CheckerBoard's board, which is 64 integers, and its record of a move.

use crate::checkers::{Board, Color, Piece};

/// Indexed by column, then row.
pub(crate) type Cells = [[i32; 8]; 8];

pub(super) const WHITE: i32 = 1;
pub(super) const BLACK: i32 = 2;
pub(super) const MAN: i32 = 4;
pub(super) const KING: i32 = 8;

pub(super) fn write_cells(board: Board) -> Cells {
    let mut cells = Cells::default();
    for (square, piece) in board.pieces() {
        let (column, row) = square.coordinates();
        cells[usize::from(column)][usize::from(row)] = code(Some(piece));
    }
    cells
}

pub(super) fn code(piece: Option<Piece>) -> i32 {
    piece.map_or(0, |Piece { color, king }| color_code(color) | if king { KING } else { MAN })
}

pub(super) fn color_code(color: Color) -> i32 {
    if color == Color::Black { BLACK } else { WHITE }
}

/// `struct CBmove`. CheckerBoard knows only the English rules, so for other games it makes and animates moves by this.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct HostMove {
    pub jumps: i32,
    pub new_piece: i32,
    pub old_piece: i32,
    pub from: [i32; 2],
    pub to: [i32; 2],
    /// The landing squares, from index 1.
    pub path: [[i32; 2]; 12],
    pub taken: [[i32; 2]; 12],
    pub taken_pieces: [i32; 12],
}
