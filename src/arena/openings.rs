//! Random openings.
//!
//! Reported matches open with an even number of plies, and matches that select champions with seven, so
//! that no result rests on an opening that chose its winner.

use std::collections::HashSet;

use rand::seq::IndexedRandom;

use crate::checkers::{Checkers, MoveList, Position};
use crate::game::Game;
use crate::search::{Evaluator, Exact, Material, Score};
use crate::seed::{Purpose, Seed, Stream};

const MATCH_PLIES: usize = 6;
const SELECTION_PLIES: usize = 7;
const BALANCE_DEPTH: u32 = 6;

/// After this many useless draws in a row, the openings of one length count as used up.
const PATIENCE: usize = 200;

/// `count` openings with different final positions, in each of which neither side wins a piece by force
/// within six plies. They are six plies long, and longer once those run out.
pub fn balanced_openings(count: usize, seed: u64) -> Vec<Checkers> {
    let mut stream = Seed(seed).stream(Purpose::Openings, 0);
    let (mut openings, mut seen) = (Vec::new(), HashSet::new());
    let (mut plies, mut misses) = (MATCH_PLIES, 0);
    while openings.len() < count {
        let opening = random_opening(plies, &mut stream);
        if seen.insert(*opening.position()) && is_balanced(opening.position()) {
            openings.push(opening);
            misses = 0;
        } else if misses == PATIENCE {
            (plies, misses) = (plies + 2, 0);
        } else {
            misses += 1;
        }
    }
    openings
}

/// A balanced opening that [`balanced_openings`] never gives.
pub(crate) fn selection_opening(stream: &mut Stream) -> Checkers {
    loop {
        let opening = random_opening(SELECTION_PLIES, stream);
        if is_balanced(opening.position()) {
            return opening;
        }
    }
}

/// Up to `plies` random moves, whatever they give away.
pub(crate) fn random_opening(plies: usize, stream: &mut Stream) -> Checkers {
    let mut game = Checkers::default();
    for _ in 0..plies {
        let mut moves = MoveList::new();
        game.position().generate(&mut moves);
        if let Some(&chosen) = moves.choose(stream) {
            game.play(chosen);
        }
    }
    game
}

fn is_balanced(position: &Position) -> bool {
    struct Count;

    impl Evaluator for Count {
        fn evaluate(&mut self, position: &Position) -> Score {
            Material::balance(position)
        }
    }

    Exact::new(Count).value(position, BALANCE_DEPTH) == Score::DRAW
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_thousands_of_different_openings() {
        let openings = balanced_openings(6000, 1);
        assert_eq!(openings.iter().map(Checkers::position).collect::<HashSet<_>>().len(), 6000);
        assert!(openings[..2000].iter().all(|opening| opening.moves().len() == MATCH_PLIES));
        assert_eq!(openings[..10], balanced_openings(10, 1));
        assert_ne!(openings[..10], balanced_openings(10, 2));
    }
}
