//! FEN: `turn:Wlist:Blist`, with `K` before each king.

use std::fmt;
use std::str::FromStr;

use crate::checkers::{Board, BoardError, Color, Piece, Position, Square};
use crate::text::excerpt;

/// Far more than 24 kings with spaces need.
const LONGEST_FEN: usize = 512;

/// Why text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The text is too long to be a position.
    #[error("a FEN is at most {LONGEST_FEN} bytes long")]
    TooLong,
    /// It does not have a turn and one list for each colour.
    #[error("a FEN is the turn and a list for each colour, as in B:W21-32:B1-12")]
    Shape,
    /// The turn is neither `B` nor `W`.
    #[error("the side to move must be B or W, not '{0}'")]
    Turn(String),
    /// An item of a list is not a square or a range of squares.
    #[error("'{0}' is not a square from 1 to 32, a king such as K5 or a range such as 1-12")]
    Square(String),
    /// The pieces cannot stand on one board.
    #[error(transparent)]
    Board(#[from] BoardError),
}

/// Also reads ranges, lower case, spaces, either colour first, a final dot and a whole `[FEN "..."]` tag.
impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Position, FenError> {
        if text.len() > LONGEST_FEN {
            return Err(FenError::TooLong);
        }
        let text = text.trim().to_ascii_uppercase();
        let text = text.strip_prefix("[FEN").and_then(|tag| tag.strip_suffix(']')).unwrap_or(&text);
        let fields: Vec<&str> = text.trim().trim_matches('"').trim_end_matches('.').split(':').collect();
        let [turn, first, second] = fields[..] else { return Err(FenError::Shape) };
        let turn = color(turn.trim()).ok_or_else(|| FenError::Turn(excerpt(turn)))?;

        let mut pieces = Vec::new();
        let colors = [read_list(first, &mut pieces)?, read_list(second, &mut pieces)?];
        let board = Board::new(pieces)?;
        if !colors.contains(&Some(Color::Black)) || !colors.contains(&Some(Color::White)) {
            return Err(FenError::Shape);
        }
        Ok(Position::new(board, turn))
    }
}

fn color(letter: &str) -> Option<Color> {
    match letter {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

/// Adds a list's pieces and returns its colour, which a blank list lacks.
fn read_list(list: &str, pieces: &mut Vec<(Square, Piece)>) -> Result<Option<Color>, FenError> {
    let Some((letter, items)) = list.trim().split_at_checked(1) else { return Ok(None) };
    let color = color(letter).ok_or(FenError::Shape)?;
    for item in items.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (king, range) = item.strip_prefix('K').map_or((false, item), |range| (true, range));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        match [first, last].map(|number| number.trim().parse().ok().and_then(Square::from_number)) {
            [Some(first), Some(last)] if first.number() <= last.number() => {
                let squares = (first.number()..=last.number()).filter_map(Square::from_number);
                pieces.extend(squares.map(|square| (square, Piece { color, king })));
            }
            _ => return Err(FenError::Square(excerpt(item))),
        }
    }
    Ok(Some(color))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = |color| if color == Color::Black { 'B' } else { 'W' };
        write!(f, "{}", letter(self.turn()))?;
        for color in [Color::White, Color::Black] {
            let pieces = self.board().pieces().filter(|(_, piece)| piece.color == color);
            let items =
                pieces.map(|(square, piece)| format!("{}{square}", if piece.king { "K" } else { "" }));
            write!(f, ":{}{}", letter(color), items.collect::<Vec<_>>().join(","))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkers::twin::random_positions;

    #[test]
    fn what_is_written_reads_back() {
        for position in random_positions(2).take(2_000) {
            assert_eq!(position.to_string().parse(), Ok(position));
        }
    }

    #[test]
    fn loose_spellings_read_like_the_standard_one() {
        for text in ["w:bk3,14:w18,k26.", " W : W 18, K26 : B K03, 14\r\n", "[FEN \"W:WK26,18:B14,K3.\"]"] {
            assert_eq!(text.parse::<Position>().unwrap().to_string(), "W:W18,K26:BK3,14");
        }
        assert_eq!("B:W21-32:B1-12".parse(), Ok(Position::START));
        assert_eq!("W:W:BK2".parse::<Position>().unwrap().to_string(), "W:W:BK2");
    }

    #[test]
    fn refusals_name_their_cause() {
        for (text, cause) in [
            ("", "a list for each colour"),
            ("B:W1:W2", "a list for each colour"),
            ("B:é1:B2", "a list for each colour"),
            ("?:W1:B2", "B or W"),
            ("B:W33:B1", "'33'"),
            ("B:W9-5:B1", "'9-5'"),
            ("B:W21 22:B1", "'21 22'"),
            ("B:W5:B5", "square 5 holds two"),
            ("B:W20-32:B1", "White has more than 12"),
            ("W::.", "no pieces"),
            (&"1".repeat(600), "at most 512"),
        ] {
            let message = text.parse::<Position>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
