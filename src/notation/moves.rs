//! Moves as people write them: `11-15`, `9x25` or `9x18x25`.

use crate::checkers::{Move, Position, Square};
use crate::text::excerpt;

/// Why text is not one legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It is not a list of squares.
    #[error("'{0}' is not a move such as 11-15 or 9x18")]
    Unreadable(String),
    /// No legal move has these squares.
    #[error("{played} is not legal here; choose from {legal}")]
    #[non_exhaustive]
    Illegal {
        /// The text.
        played: String,
        /// The legal moves.
        legal: String,
    },
    /// Several jumps have these ends.
    #[error("{played} fits several jumps; choose from {routes}")]
    #[non_exhaustive]
    Ambiguous {
        /// The text.
        played: String,
        /// The jumps that fit, in their long form.
        routes: String,
    },
}

/// The legal moves that `text` could mean: more than one for an ambiguous short jump.
///
/// Only the squares matter, since real files mix up `-` and `x`.
pub fn matching_moves(position: &Position, text: &str) -> Result<Vec<Move>, MoveError> {
    let numbers =
        text.split(|c: char| "-xX:".contains(c) || c.is_whitespace()).filter(|part| !part.is_empty());
    let squares: Option<Vec<Square>> =
        numbers.map(|number| Square::from_number(number.parse().ok()?)).collect();
    let Some(squares @ [from, .., to]) = squares.as_deref() else {
        return Err(MoveError::Unreadable(excerpt(text)));
    };
    let mut moves = position.legal_moves();
    moves.retain(|&legal| {
        (legal.from(), legal.to()) == (*from, *to)
            && (squares.len() == 2 || position.routes(legal).iter().any(|route| route == squares))
    });
    Ok(moves)
}

/// The one legal move that `text` means.
pub fn parse_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    let list = |moves: &[Move]| match moves {
        [] => "nothing: the game is over".to_owned(),
        _ => moves.iter().map(|&legal| write_move(position, legal)).collect::<Vec<_>>().join(", "),
    };
    match &matching_moves(position, text)?[..] {
        &[only] => Ok(only),
        [] => Err(MoveError::Illegal { played: excerpt(text), legal: list(&position.legal_moves()) }),
        several => Err(MoveError::Ambiguous { played: excerpt(text), routes: list(several) }),
    }
}

/// A legal move in its short form, or with every landing square where that would be ambiguous.
pub fn write_move(position: &Position, played: Move) -> String {
    let same_ends =
        |other: &Move| *other != played && (other.from(), other.to()) == (played.from(), played.to());
    match position.routes(played).first() {
        Some(route) if position.legal_moves().iter().any(same_ends) => {
            route.iter().map(Square::to_string).collect::<Vec<_>>().join("x")
        }
        _ => played.to_string(),
    }
}

/// Each of `line`'s moves, which follow one another from `position`.
pub(crate) fn write_line(position: &Position, line: &[Move]) -> Vec<String> {
    let write =
        |now: &mut Position, &played| Some(write_move(&std::mem::replace(now, now.after(played)), played));
    line.iter().scan(*position, write).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkers::twin::random_positions;

    #[test]
    fn what_is_written_reads_back() {
        for position in random_positions(3).take(5_000) {
            for legal in position.legal_moves() {
                assert_eq!(parse_move(&position, &write_move(&position, legal)), Ok(legal), "{position}");
            }
        }
    }

    #[test]
    fn an_ambiguous_jump_lists_its_routes() {
        let position = "B:W6,7,14,15:B2".parse().unwrap();
        let message = parse_move(&position, "2x18").unwrap_err().to_string();
        assert_eq!(message, "2x18 fits several jumps; choose from 2x9x18, 2x11x18");
    }
}
