//! A game of checkers: its moves so far.

use super::{Move, Position, Rules};
use crate::game::{Game, Outcome, Side};

/// A game of checkers, played through the [`Game`] trait.
///
/// [`Game::outcome`] reports a draw as soon as one could be claimed. People do not always claim, so
/// [`Game::play`] goes on accepting moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Checkers {
    /// One more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
    quiet_plies: usize,
}

impl Checkers {
    /// A game that starts at `start`.
    pub fn new(start: Position) -> Checkers {
        Checkers { positions: vec![start], moves: Vec::new(), quiet_plies: 0 }
    }

    /// The current position.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The rules that it is played by, which are those of its start.
    pub fn rules(&self) -> Rules {
        self.positions[0].rules()
    }

    /// Every position so far, from the start to the current one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let undone = self.moves.pop()?;
        self.positions.pop();
        let latest_first = self.positions.iter().zip(&self.moves).rev();
        self.quiet_plies = latest_first.take_while(|(before, played)| before.is_reversible(**played)).count();
        Some(undone)
    }

    /// The game as it was after its first `plies`.
    pub(crate) fn up_to(&self, plies: usize) -> Checkers {
        let mut game = Checkers::new(self.positions[0]);
        self.moves[..plies].iter().for_each(|&played| game.play(played));
        game
    }

    /// Plies since the last capture or move of a man.
    pub(crate) fn quiet_plies(&self) -> usize {
        self.quiet_plies
    }

    /// The positions that could occur again, ending with the current one.
    #[inline]
    pub(crate) fn recurrable(&self) -> &[Position] {
        &self.positions[self.moves.len() - self.quiet_plies..]
    }
}

impl Default for Checkers {
    fn default() -> Checkers {
        Checkers::new(Position::START)
    }
}

impl Game for Checkers {
    type Move = Move;

    fn turn(&self) -> Side {
        self.position().turn().into()
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.position().legal_moves()
    }

    fn play(&mut self, chosen: Move) {
        let before = *self.position();
        self.quiet_plies = if before.is_reversible(chosen) { self.quiet_plies + 1 } else { 0 };
        self.positions.push(before.after(chosen));
        self.moves.push(chosen);
    }

    fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        if position.steps().is_empty() && !position.must_capture() {
            Some(Outcome::Win(!self.turn()))
        } else {
            self.draw_rule().map(|_| Outcome::Draw)
        }
    }
}
