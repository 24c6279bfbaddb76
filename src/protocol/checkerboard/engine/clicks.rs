//! The positions and moves that CheckerBoard sends as numbers of squares.

use crate::checkers::{Checkers, Move, Position};
use crate::game::Game;
use crate::notation::parse_fen;
use crate::protocol::checkerboard::squares::HostNumbers;

impl HostNumbers {
    fn position(self, fen: &str) -> Option<Position> {
        Some(parse_fen(self.numbering(), fen).ok()?.with_rules(self.0))
    }

    /// The legal move that a person means by clicking two squares.
    pub fn clicked_move(self, position: &Position, clicks: [i32; 2]) -> Option<Move> {
        self.move_between(position, clicks).or_else(|| self.jump_that_takes(position, clicks))
    }

    /// Of several legal moves between two squares, the one that takes most.
    fn move_between(self, position: &Position, ends: [i32; 2]) -> Option<Move> {
        let fits = |legal: &Move| [legal.from(), legal.to()].map(|square| self.number(square)) == ends;
        position.legal_moves().into_iter().filter(fits).max_by_key(|legal| legal.capture_count())
    }

    /// Two clicks cannot tell apart jumps that have the same ends. So the second click may be on a piece to take, and
    /// then means the shortest of those jumps that takes it.
    fn jump_that_takes(self, position: &Position, [from, taken]: [i32; 2]) -> Option<Move> {
        let mut jumps = position.legal_moves();
        jumps.retain(|jump| self.number(jump.from()) == from);
        let shares_its_ends =
            |jump: &&Move| jumps.iter().any(|other| other != *jump && other.to() == jump.to());
        let takes_it = |jump: &&Move| jump.captured().any(|square| self.number(square) == taken);
        jumps.iter().filter(shares_its_ends).filter(takes_it).min_by_key(|jump| jump.capture_count()).copied()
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
