//! Tic-tac-toe against a perfect player: `cargo run --example tic_tac_toe`.

mod terminal;

use std::fmt;

use crownhead::game::{AlphaBeta, Game, Outcome, Player, Side};

const LINES: [[usize; 3]; 8] =
    [[1, 2, 3], [4, 5, 6], [7, 8, 9], [1, 4, 7], [2, 5, 8], [3, 6, 9], [1, 5, 9], [3, 5, 7]];

/// Squares 1 to 9, in reading order. The first player has the crosses.
#[derive(Clone, Default)]
struct TicTacToe([Option<Side>; 9]);

impl Game for TicTacToe {
    type Move = usize;

    fn turn(&self) -> Side {
        [Side::First, Side::Second][self.0.iter().flatten().count() % 2]
    }

    fn legal_moves(&self) -> Vec<usize> {
        (1..=9).filter(|square| self.0[square - 1].is_none()).collect()
    }

    fn play(&mut self, square: usize) {
        self.0[square - 1] = Some(self.turn());
    }

    fn outcome(&self) -> Option<Outcome> {
        let last = !self.turn();
        if LINES.iter().any(|line| line.iter().all(|square| self.0[square - 1] == Some(last))) {
            return Some(Outcome::Win(last));
        }
        self.0.iter().all(Option::is_some).then_some(Outcome::Draw)
    }
}

impl fmt::Display for TicTacToe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (square, owner) in (1..).zip(self.0) {
            let mark = owner.map_or(square.to_string(), |side| ["X", "O"][side as usize].to_owned());
            write!(f, " {mark}{}", if square % 3 == 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}

/// Nine plies reach the end of every game, so it never needs an estimate.
fn perfect() -> impl Player<TicTacToe> {
    AlphaBeta::new(9, |_: &TicTacToe| 0)
}

fn main() {
    terminal::play(TicTacToe::default(), perfect());
}

#[cfg(test)]
mod tests {
    use crownhead::game::Referee;

    use super::*;

    fn after(game: &TicTacToe, squares: &[usize]) -> TicTacToe {
        let mut game = game.clone();
        squares.iter().for_each(|&square| game.play(square));
        game
    }

    fn complete_games(game: &TicTacToe) -> u32 {
        let rest = || game.legal_moves().iter().map(|&square| complete_games(&after(game, &[square]))).sum();
        game.outcome().map_or_else(rest, |_| 1)
    }

    #[test]
    fn there_are_255_168_complete_games() {
        assert_eq!(complete_games(&TicTacToe::default()), 255_168);
    }

    #[test]
    fn best_play_is_a_draw() {
        let record = Referee::new().play(TicTacToe::default(), &mut perfect(), &mut perfect());
        assert_eq!(record.outcome, Outcome::Draw);
    }

    #[test]
    fn it_takes_the_fastest_win_and_the_slowest_loss() {
        let choice = |squares: &[usize]| perfect().choose(&after(&TicTacToe::default(), squares), None);
        // Square 3 would win too, by making a second threat.
        assert_eq!(choice(&[1, 2, 5, 4]), Ok(9));
        // Noughts are lost, but every other square loses at once.
        assert_eq!(choice(&[1, 2, 5]), Ok(9));
    }
}
