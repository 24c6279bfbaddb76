//! CheckerBoard's numbers for the squares, and the positions and moves that it writes with them.

use crate::checkers::{Checkers, Move, Position, Rules, Square};
use crate::game::Game;
use crate::notation::parse_fen;

/// CheckerBoard numbers the squares of this `GameType` as in Spanish draughts. It turns numbers back into squares in
/// another way, and so could not use a list of moves.
const CZECH: u8 = 29;

#[derive(Clone, Copy)]
pub(super) struct HostNumbers(pub Rules);

impl HostNumbers {
    fn numbering(self) -> Rules {
        if self.0.game_type() == CZECH { Rules::Spanish } else { self.0 }
    }

    pub fn takes_move_lists(self) -> bool {
        self.0.game_type() != CZECH
    }

    pub fn number(self, square: Square) -> u8 {
        self.numbering().number(square)
    }

    pub fn position(self, fen: &str) -> Option<Position> {
        Some(parse_fen(self.numbering(), fen).ok()?.with_rules(self.0))
    }

    /// Of several legal moves between two squares, the one that takes most.
    pub fn move_between(self, position: &Position, ends: [i32; 2]) -> Option<Move> {
        let fits =
            |legal: &Move| [legal.from(), legal.to()].map(|square| i32::from(self.number(square))) == ends;
        position.legal_moves().into_iter().filter(fits).max_by_key(|legal| legal.capture_count())
    }

    /// What `set gamehist` sends: a position, and the moves of kings since.
    pub fn game(self, fen: &str, moves: &[&str]) -> Option<Checkers> {
        let mut game = Checkers::new(self.position(fen)?);
        for text in moves {
            let squares: Vec<i32> =
                text.split(['-', 'x']).map(|number| number.parse().ok()).collect::<Option<_>>()?;
            game.play(self.move_between(game.position(), [*squares.first()?, *squares.last()?])?);
        }
        Some(game)
    }
}
