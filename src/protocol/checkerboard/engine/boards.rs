//! Reading the board that CheckerBoard sends, and describing a move on it.

use crate::checkers::{Board, BoardError, Color, Move, Piece, Position, Rules, Square};
use crate::protocol::checkerboard::cells::{BLACK, Cells, HostMove, KING, MAN, WHITE, code};

#[derive(Debug, thiserror::Error)]
pub(super) enum CellError {
    #[error("{0} is not a colour")]
    Color(i32),
    #[error("{0}, on square {1}, is not a piece")]
    Piece(i32, Square),
    #[error(transparent)]
    Board(#[from] BoardError),
}

fn color_of(code: i32) -> Result<Color, CellError> {
    match code {
        WHITE => Ok(Color::White),
        BLACK => Ok(Color::Black),
        _ => Err(CellError::Color(code)),
    }
}

pub(super) fn read_position(rules: Rules, cells: &Cells, color: i32) -> Result<Position, CellError> {
    let mut pieces = Vec::new();
    for square in Square::all() {
        let (column, row) = square.coordinates();
        let cell = cells[usize::from(column)][usize::from(row)];
        match cell & !(WHITE | BLACK) {
            _ if cell == 0 => {}
            rank @ (MAN | KING) => {
                pieces.push((square, Piece { color: color_of(cell ^ rank)?, king: rank == KING }))
            }
            _ => return Err(CellError::Piece(cell, square)),
        }
    }
    Ok(Position::new(rules, Board::new(pieces)?, color_of(color)?))
}

impl HostMove {
    pub(super) fn new(position: &Position, played: Move) -> HostMove {
        let place = |square: Square| <[u8; 2]>::from(square.coordinates()).map(i32::from);
        let mut record = HostMove {
            jumps: played.capture_count() as i32,
            new_piece: code(position.after(played).board().piece_at(played.to())),
            old_piece: code(position.board().piece_at(played.from())),
            from: place(played.from()),
            to: place(played.to()),
            ..HostMove::default()
        };
        let route = position.routes(played).swap_remove(0);
        record.path.iter_mut().zip(&route).for_each(|(entry, &square)| *entry = place(square));
        for (hop, square) in taken_in_order(played, &route).enumerate() {
            (record.taken[hop], record.taken_pieces[hop]) =
                (place(square), code(position.board().piece_at(square)));
        }
        record
    }
}

fn taken_in_order(played: Move, route: &[Square]) -> impl Iterator<Item = Square> {
    route.windows(2).filter_map(move |hop| {
        let [(from_column, from_row), (to_column, to_row)] = [hop[0], hop[1]].map(Square::coordinates);
        played.captured().find(|square| {
            let (column, row) = square.coordinates();
            let [before, after] = [(from_column, from_row), (to_column, to_row)]
                .map(|end| (column.abs_diff(end.0), row.abs_diff(end.1)));
            before.0 == before.1
                && after.0 == after.1
                && before.0 + after.0 == from_column.abs_diff(to_column)
        })
    })
}
