//! Othello against a search on corners and mobility: `cargo run --example othello`.

mod terminal;

use std::cmp::Ordering;
use std::fmt;

use crownhead::game::{AlphaBeta, Game, Outcome, Side};

const CORNERS: u64 = 0x8100_0000_0000_0081;
const NOT_A: u64 = 0xFEFE_FEFE_FEFE_FEFE;
const NOT_H: u64 = 0x7F7F_7F7F_7F7F_7F7F;

/// Each direction as a shift, and the squares that a step in it can reach without wrapping round.
const DIRECTIONS: [(i32, u64); 8] =
    [(1, NOT_A), (9, NOT_A), (-7, NOT_A), (-1, NOT_H), (-9, NOT_H), (7, NOT_H), (8, !0), (-8, !0)];

/// Bit 0 is a1, and bit 7 is h1. The first player is Black.
#[derive(Clone)]
struct Othello {
    mover: u64,
    waiter: u64,
    turn: Side,
}

const START: Othello = Othello { mover: 1 << 28 | 1 << 35, waiter: 1 << 27 | 1 << 36, turn: Side::First };

#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
    Place(u32),
    Pass,
}

/// The unbroken runs of `through` that start next to `from`, and the squares just beyond them.
fn runs(from: u64, through: u64, (shift, reachable): (i32, u64)) -> (u64, u64) {
    let step = |discs: u64| reachable & if shift > 0 { discs << shift } else { discs >> -shift };
    let runs = (0..6).fold(0, |runs, _| step(from | runs) & through);
    (runs, step(runs) & !through)
}

fn placements(mover: u64, waiter: u64) -> u64 {
    DIRECTIONS.iter().fold(0, |all, &direction| all | runs(mover, waiter, direction).1) & !mover
}

impl Game for Othello {
    type Move = Move;

    fn turn(&self) -> Side {
        self.turn
    }

    fn legal_moves(&self) -> Vec<Move> {
        match placements(self.mover, self.waiter) {
            0 => vec![Move::Pass],
            open => (0..64).filter(|square| open >> square & 1 == 1).map(Move::Place).collect(),
        }
    }

    fn play(&mut self, chosen: Move) {
        let mut gained = 0;
        if let Move::Place(square) = chosen {
            let lines = DIRECTIONS.iter().map(|&direction| runs(1 << square, self.waiter, direction));
            gained =
                lines.filter(|(_, end)| end & self.mover != 0).fold(1 << square, |all, (run, _)| all | run);
        }
        *self = Othello { mover: self.waiter & !gained, waiter: self.mover | gained, turn: !self.turn };
    }

    fn outcome(&self) -> Option<Outcome> {
        let stuck = placements(self.mover, self.waiter) == 0 && placements(self.waiter, self.mover) == 0;
        stuck.then(|| match self.mover.count_ones().cmp(&self.waiter.count_ones()) {
            Ordering::Greater => Outcome::Win(self.turn),
            Ordering::Less => Outcome::Win(!self.turn),
            Ordering::Equal => Outcome::Draw,
        })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Move::Place(square) => write!(f, "{}{}", char::from(b'a' + square as u8 % 8), square / 8 + 1),
            Move::Pass => f.write_str("pass"),
        }
    }
}

impl fmt::Display for Othello {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (x, o) =
            if self.turn == Side::First { (self.mover, self.waiter) } else { (self.waiter, self.mover) };
        writeln!(f, "  a b c d e f g h    X {}, O {}", x.count_ones(), o.count_ones())?;
        (0..8).try_for_each(|row| {
            let disc = |square: u32| [" .", " X", " O"][((x >> square & 1) + 2 * (o >> square & 1)) as usize];
            writeln!(f, "{}{}", row + 1, (8 * row..8 * row + 8).map(disc).collect::<String>())
        })
    }
}

/// Discs change hands until the end, but corners never do, and a player with few moves must make bad ones.
fn corners_and_mobility(game: &Othello) -> i32 {
    let worth = |own: u64, other| 10 * (own & CORNERS).count_ones() + placements(own, other).count_ones();
    worth(game.mover, game.waiter) as i32 - worth(game.waiter, game.mover) as i32
}

fn main() {
    println!("X moves first.");
    terminal::play(START, AlphaBeta::new(6, corners_and_mobility));
}

#[cfg(test)]
mod tests {
    use crownhead::game::Referee;

    use super::*;

    /// The positions after so many plies. None of the games ends that early.
    fn reached(plies: u32) -> Vec<Othello> {
        let children = |game: Othello| {
            game.legal_moves().into_iter().map(move |chosen| {
                let mut next = game.clone();
                next.play(chosen);
                next
            })
        };
        (0..plies).fold(vec![START], |games, _| games.into_iter().flat_map(children).collect())
    }

    #[test]
    fn perft_has_the_known_counts() {
        let counts: Vec<usize> = (1..=8).map(|plies| reached(plies).len()).collect();
        assert_eq!(counts, [4, 12, 56, 244, 1396, 8200, 55092, 390216]);
    }

    #[test]
    fn a_player_with_no_placement_passes() {
        let mut game = Othello { mover: 0b10, waiter: 0b01, turn: Side::First };
        assert_eq!((game.outcome(), game.legal_moves()), (None, vec![Move::Pass]));
        game.play(Move::Pass);
        assert_eq!(game.legal_moves(), [Move::Place(2)]);
        game.play(Move::Place(2));
        assert_eq!(game.outcome(), Some(Outcome::Win(Side::Second)));
    }

    #[test]
    fn corners_and_mobility_beat_flipping_the_most_discs() {
        let search = &mut AlphaBeta::new(4, corners_and_mobility);
        let greedy = &mut AlphaBeta::new(1, |game: &Othello| -(game.waiter.count_ones() as i32));
        let mut half_points = 0;
        for opening in reached(3) {
            half_points +=
                Referee::new().play(opening.clone(), search, greedy).outcome.half_points(Side::First);
            half_points += Referee::new().play(opening, greedy, search).outcome.half_points(Side::Second);
        }
        assert!(half_points >= 200, "{half_points} of 224");
    }
}
