use std::collections::{HashMap, HashSet};

use crate::checkers::reference::random_positions;
use crate::checkers::{Checkers, Position, Rules};
use crate::endgame::tests::four_pieces;
use crate::game::Game;
use crate::players::champion;
use crate::search::{
    Analysis, Evaluator, Limit, Material, NetworkEvaluator, Score, SearchParameters, Searcher, Tablebase,
};

/// Counts pieces, and scales every parameter by one factor.
struct Scaled(f32);

impl Evaluator for Scaled {
    fn evaluate(&mut self, position: &Position) -> Score {
        Material.evaluate(position)
    }

    fn search_parameters(&self) -> SearchParameters {
        SearchParameters::from_factors(&[self.0; SearchParameters::COUNT])
    }
}

fn search(evaluator: impl Evaluator, position: Position, depth: u32) -> Option<Analysis> {
    let game = Checkers::new(position);
    Searcher::new(evaluator, Limit::Depth(depth)).selective_lines(&game, &game.legal_moves(), None, 1)
}

#[test]
fn one_ply_sees_a_shot_that_starts_at_the_horizon() {
    // 30-25 would let Black give one man and take two, by 6-9 13x6 1x17.
    let game = Checkers::new("W:W13,14,30,32:B1,4,5,6".parse().unwrap());
    let moves: Vec<_> = game.legal_moves().into_iter().filter(|legal| legal.to().number() >= 25).collect();
    let mut searcher = Searcher::new(Material, Limit::Depth(1));
    let result = searcher.selective_lines(&game, &moves, None, moves.len()).unwrap();
    assert!(result.lines.iter().any(|line| (line.score.men() + 1.0).abs() < 0.1), "{result:?}");
}

#[test]
fn a_sacrifice_of_several_pieces_is_not_pruned_away() {
    // Problems 8 and 87 of Grover and Wiswell's "Let's Play Checkers", which White wins.
    for fen in ["W:W9,19,24,25,27,30:B2,6,13,21,K32", "W:WK10,12,24,K27,29,32:B4,K17,20,K21,26,K31"] {
        let evaluator = NetworkEvaluator::new(&champion(Rules::English));
        let game = Checkers::new(fen.parse().unwrap());
        let found = Searcher::new(evaluator, Limit::Nodes(3_000_000)).analyze(&game, None).unwrap();
        assert!(found.score.men() > 0.9, "{fen}: {found:?}");
    }
}

#[test]
fn proofs_are_true_whatever_the_parameters() {
    let database = four_pieces();
    let mut proofs = 0;
    let positions = random_positions(22).filter(|position| position.piece_count() <= 4).take(300);
    for (position, factor) in positions.zip([0.0, 1.0, 99.0].into_iter().cycle()) {
        let found = search(Scaled(factor), position, 11).map(|result| result.lines[0].score);
        if let (Some(score), Some(verdict)) =
            (found.filter(|score| score.is_proof()), database.probe(&position))
        {
            let truth = Score::of_verdict(verdict, 0);
            assert!(
                truth.0.signum() == score.0.signum() && truth.0.abs() >= score.0.abs(),
                "{position} {factor}"
            );
            proofs += 1;
        }
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn the_parameters_reach_the_search_through_a_box() {
    let nodes = |factor| search(Box::new(Scaled(factor)), Position::START, 11).unwrap().nodes;
    assert_eq!(nodes(1.0), search(Material, Position::START, 11).unwrap().nodes);
    assert_ne!(nodes(1.0), nodes(0.5));
}

#[test]
fn table_keys_differ_and_spread_evenly() {
    let positions: HashSet<Position> = random_positions(23).take(100_000).collect();
    let keys: HashSet<u64> = positions.iter().map(Position::table_key).collect();
    assert_eq!(keys.len(), positions.len());
    for shift in [0, 8, 48, 56] {
        let mut counts = HashMap::<u8, usize>::new();
        keys.iter().for_each(|key| *counts.entry((key >> shift) as u8).or_default() += 1);
        assert!(counts.values().all(|&count| count < keys.len() / 256 * 3 / 2), "{shift}");
    }
}
