//! Yucky Chocolate: `cargo run --example yucky_chocolate`.
//!
//! The players in turn break rows or columns off a bar. Whoever is left the soapy corner square loses.

mod terminal;

use std::fmt;

use crownhead::game::{AlphaBeta, Game, Outcome, Player, Side};

#[derive(Clone)]
struct Bar {
    rows: usize,
    columns: usize,
    turn: Side,
}

/// How many to break off, on the side away from the soap.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Break {
    Rows(usize),
    Columns(usize),
}

impl Game for Bar {
    type Move = Break;

    fn turn(&self) -> Side {
        self.turn
    }

    fn legal_moves(&self) -> Vec<Break> {
        (1..self.rows).map(Break::Rows).chain((1..self.columns).map(Break::Columns)).collect()
    }

    fn play(&mut self, chosen: Break) {
        match chosen {
            Break::Rows(count) => self.rows -= count,
            Break::Columns(count) => self.columns -= count,
        }
        self.turn = !self.turn;
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.rows * self.columns == 1).then_some(Outcome::Win(!self.turn))
    }
}

impl fmt::Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Break::Rows(count) => write!(f, "r{count}"),
            Break::Columns(count) => write!(f, "c{count}"),
        }
    }
}

impl fmt::Display for Bar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (0..self.rows).try_for_each(|row| {
            writeln!(f, " {}{}", if row == 0 { 'S' } else { '#' }, " #".repeat(self.columns - 1))
        })
    }
}

/// It searches to the end, and is not told the trick.
fn perfect() -> impl Player<Bar> {
    AlphaBeta::new(u32::MAX, |_: &Bar| 0)
}

fn main() {
    println!("Do not be left with the soap, S. r2 breaks off two rows, and c1 one column.");
    terminal::play(Bar { rows: 5, columns: 8, turn: Side::First }, perfect());
}

#[cfg(test)]
mod tests {
    use crownhead::game::Referee;

    use super::*;

    #[test]
    fn the_first_player_wins_exactly_when_the_bar_is_not_square() {
        for (rows, columns) in (1..=8).flat_map(|rows| (1..=8).map(move |columns| (rows, columns))) {
            let bar = Bar { rows, columns, turn: Side::First };
            let winner = if rows == columns { Side::Second } else { Side::First };
            assert_eq!(
                Referee::new().play(bar, &mut perfect(), &mut perfect()).outcome,
                Outcome::Win(winner)
            );
        }
    }
}
