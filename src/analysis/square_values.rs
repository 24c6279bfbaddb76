//! What a network thinks a piece is worth on each square.
//!
//! A hidden layer gives a piece no value of its own. So this is what the network's score gains when the piece is
//! added, on average over a fixed sample of middle games and over both turns.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::arena::balanced_openings;
use crate::checkers::{CROWNING_ROW, Position, Square};
use crate::game::Referee;
use crate::network::Network;
use crate::search::{Evaluator, Limit, Material, NetworkEvaluator, Searcher};

const SAMPLE_GAMES: usize = 120;
const PLIES_APART: usize = 7;
const PIECES: RangeInclusive<u32> = 8..=18;

/// Quiet positions from games of `material`, with Black to move and room for another black piece.
static SAMPLE: LazyLock<Vec<Position>> = LazyLock::new(|| {
    let player = || Searcher::new(Material, Limit::Depth(3));
    let games = balanced_openings(SAMPLE_GAMES, 0)
        .into_iter()
        .map(|opening| Referee::new().play(opening, &mut player(), &mut player()).game);
    let positions =
        games.flat_map(|game| game.positions().iter().step_by(PLIES_APART).copied().collect::<Vec<_>>());
    let is_level = |position: &Position| position.piece_lead().abs() <= 1;
    positions
        .filter(|position| {
            PIECES.contains(&position.piece_count()) && is_level(position) && is_quiet(position)
        })
        .map(|position| position.with_black_to_move())
        .collect()
});

fn is_quiet(position: &Position) -> bool {
    !position.must_capture() && !position.passed().must_capture()
}

/// In men, for a black piece on squares 1 to 32. A man has none on his crowning row.
pub(crate) fn square_values(network: &Network, king: bool) -> Vec<Option<f32>> {
    values_by(NetworkEvaluator::new(network), king)
}

fn values_by(mut evaluator: impl Evaluator, king: bool) -> Vec<Option<f32>> {
    let mut for_black = |position: &Position| {
        (evaluator.evaluate(position).men() - evaluator.evaluate(&position.passed()).men()) / 2.0
    };
    let without: Vec<f32> = SAMPLE.iter().map(&mut for_black).collect();
    let value = |square: Square| {
        let (piece, mut gain, mut count) = (square.mask(), 0.0, 0);
        for (position, without) in SAMPLE.iter().zip(&without) {
            if position.occupied() & piece == 0 {
                let with = position.with_own_piece(square, king);
                // Networks are asked only about positions in which no piece hangs.
                if is_quiet(&with) {
                    (gain, count) = (gain + for_black(&with) - without, count + 1);
                }
            }
        }
        (king || piece & CROWNING_ROW[0] == 0).then(|| gain / count as f32)
    };
    Square::all().map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_pieces_gives_every_square_the_same_value() {
        let (men, kings) = (values_by(Material, false), values_by(Material, true));
        assert!(men[..28].iter().all(|value| (value.unwrap() - 1.0).abs() < 0.01), "{men:?}");
        assert!(kings.iter().all(|value| (value.unwrap() - 1.3).abs() < 0.01), "{kings:?}");
        assert_eq!(men[28..], [None; 4]);
    }
}
