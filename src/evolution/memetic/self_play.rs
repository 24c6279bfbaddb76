//! Self-play: the leader's games against itself, and the training examples that they give.

use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::arena::{Adjudicator, random_opening};
use crate::checkers::Checkers;
use crate::evolution::samples::outcome_of;
use crate::evolution::{DEEPEST_TRAINING, Generation, SettingError, within};
use crate::game::{Game, Outcome, Player};
use crate::network::{Architecture, Example, Features, Network, expected_result};
use crate::notation::PdnGame;
use crate::search::{Analysis, Limit, NetworkEvaluator, SearchStats, Searcher};
use crate::support::seed::Stream;

/// How training games are played and judged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SelfPlay {
    depth: u32,
    deeper_from: Vec<u64>,
    opening_plies: [usize; 2],
    exploration: f32,
    stall_plies: usize,
    stall_credit: f32,
    result_weight: f32,
    discount: f32,
}

/// The games of one job.
#[derive(Serialize, Deserialize)]
pub(super) struct GameBatch {
    pub draws: u64,
    pub search: SearchStats,
    /// For each bucket. One side's positions of one game lie together, which the learner is fastest at.
    pub examples: Vec<Vec<Example>>,
    pub sample: Option<String>,
}

/// How a move was chosen, with the expected result that the search gave the mover.
#[derive(Clone, Copy)]
enum MoveRecord {
    /// There was no choice, and so no search.
    Forced,
    Searched(f32),
    /// It searched, then moved at random, so the rest of the game says nothing about this position.
    Explored(f32),
}

impl SelfPlay {
    pub fn check(&self) -> Result<(), SettingError> {
        within("depth", self.depth, 1..=DEEPEST_TRAINING)?;
        if self.depth_at(u64::MAX) > DEEPEST_TRAINING {
            return Err(SettingError::new(
                "deeper_from",
                format!("takes `depth` past the limit of {DEEPEST_TRAINING}"),
            ));
        }
        within("opening_plies", self.opening_plies[0], 0..=100)?;
        within("opening_plies", self.opening_plies[1], self.opening_plies[0]..=100)?;
        within("exploration", self.exploration, 0.0..=1.0)?;
        within("stall_plies", self.stall_plies, 1..=Adjudicator::LONGEST_STALL)?;
        within("stall_credit", self.stall_credit, 0.0..=1.0)?;
        within("result_weight", self.result_weight, 0.0..=1.0)?;
        within("discount", self.discount, 0.5..=1.0)
    }

    /// The depth that the config asks for in a generation.
    pub fn depth_at(&self, generation: u64) -> u32 {
        self.depth + self.deeper_from.iter().filter(|&&from| from <= generation).count() as u32
    }

    /// Plays `games` games of `network` against itself. If it `is_sampled`, the first is written down.
    pub fn play(
        &self,
        network: &Network,
        depth: u32,
        games: usize,
        is_sampled: bool,
        stream: &mut Stream,
        generation: &Generation,
    ) -> GameBatch {
        let architecture = network.genome().architecture();
        let mut player = Searcher::new(NetworkEvaluator::new(network), Limit::Depth(depth));
        player.set_stop(generation.stop().clone());
        let mut examples = vec![Vec::new(); architecture.bucket_count()];
        let mut draws = 0;
        let mut sample = None;
        for index in 0..games {
            let mut game = generation.given_opening(stream).unwrap_or_else(|| {
                let plies = stream.random_range(self.opening_plies[0]..=self.opening_plies[1]);
                random_opening(architecture.rules, plies, stream)
            });
            let (moves, result) = self.play_out(&mut game, &mut player, stream);
            add_examples(&game, &self.targets(&moves, result), architecture, &mut examples);
            draws += u64::from(result == 0.0);
            if is_sampled && index == 0 {
                let outcome = outcome_of(result, &game);
                let pdn =
                    PdnGame::new(game, Some(outcome)).with_tag("Black", "leader").with_tag("White", "leader");
                sample = Some(generation.sample(pdn));
            }
        }
        examples.iter_mut().for_each(Vec::shrink_to_fit);
        GameBatch { draws, search: player.stats(), examples, sample }
    }

    /// How each move was chosen, and the result for the side that is to move at the end.
    fn play_out(
        &self,
        game: &mut Checkers,
        player: &mut Searcher<NetworkEvaluator>,
        stream: &mut Stream,
    ) -> (Vec<MoveRecord>, f32) {
        let mut moves = Vec::new();
        loop {
            match self.adjudicate(game) {
                Some(result) => return (moves, result),
                None => moves.push(self.play_move(game, player, stream)),
            }
        }
    }

    /// The result for the side to move, once the game is over. A stalled game is only `stall_credit` of a win.
    fn adjudicate(&self, game: &Checkers) -> Option<f32> {
        let adjudicator = Adjudicator::with_stall_plies(self.stall_plies);
        let Outcome::Win(winner) = adjudicator.outcome(game)? else { return Some(0.0) };
        let size = if adjudicator.is_stalled(game) { self.stall_credit } else { 1.0 };
        Some(if winner == game.turn() { size } else { -size })
    }

    /// Plays one ε-greedy move.
    fn play_move(
        &self,
        game: &mut Checkers,
        player: &mut Searcher<NetworkEvaluator>,
        stream: &mut Stream,
    ) -> MoveRecord {
        if let Some(only) = game.position().only_move() {
            game.play(only);
            return MoveRecord::Forced;
        }
        let Analysis { best_move: best, score, .. } =
            player.analyze(game, None).expect("the game is not over");
        let explores = stream.random::<f32>() < self.exploration;
        let chosen = if explores { *game.legal_moves().choose(stream).unwrap_or(&best) } else { best };
        game.play(chosen);
        let value = expected_result(score.men());
        if chosen == best { MoveRecord::Searched(value) } else { MoveRecord::Explored(value) }
    }

    /// The TD(λ) target of the position before each move, for its mover, with λ = `result_weight`.
    fn targets(&self, moves: &[MoveRecord], result: f32) -> Vec<f32> {
        let mut targets = vec![0.0; moves.len()];
        let mut next_target = result;
        for (target, record) in targets.iter_mut().zip(moves).rev() {
            // The next position is the opponent's.
            let later = -next_target;
            *target = match *record {
                MoveRecord::Forced => later,
                MoveRecord::Searched(value) => self.discount * (value + self.result_weight * (later - value)),
                MoveRecord::Explored(value) => self.discount * value,
            };
            next_target = *target;
        }
        targets
    }
}

/// Adds each quiet position after the opening to its bucket, first one side's and then the other's.
fn add_examples(
    game: &Checkers,
    targets: &[f32],
    architecture: &Architecture,
    examples: &mut [Vec<Example>],
) {
    let positions = &game.positions()[game.moves().len() - targets.len()..];
    for side in 0..2 {
        for (position, &target) in positions.iter().zip(targets).skip(side).step_by(2) {
            if !position.must_capture() {
                let example = Example { features: Features::of(position), target };
                examples[architecture.bucket(position.piece_count())].push(example);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_goes_a_ply_deeper_at_each_listed_generation() {
        let self_play = SelfPlay { depth: 1, deeper_from: vec![5, 3, 5], ..SelfPlay::default() };
        assert_eq!([1, 2, 3, 4, 5, 900].map(|generation| self_play.depth_at(generation)), [1, 1, 2, 2, 4, 4]);
    }

    #[test]
    fn a_target_blends_the_search_with_what_followed_unless_the_move_was_random() {
        let self_play = SelfPlay { result_weight: 0.75, discount: 1.0, ..SelfPlay::default() };
        let moves = [MoveRecord::Explored(0.25), MoveRecord::Searched(0.5), MoveRecord::Forced];
        assert_eq!(self_play.targets(&moves, -1.0), [0.25, -0.625, 1.0]);
    }
}
