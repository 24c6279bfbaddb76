//! Tournament games, and the examples that they leave to learn from.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use crate::arena::random_opening;
use crate::checkers::{Checkers, QUIET_PLY_LIMIT};
use crate::evolution::{DEEPEST_TRAINING, within};
use crate::game::{Game, Outcome};
use crate::network::{Architecture, Example, Features, Network, expected_result};
use crate::search::{Analysis, Limit, NetworkEvaluator, SearchStats, Searcher};
use crate::seed::Stream;

/// Fewer might not finish one ply.
const TRAINING_NODES: RangeInclusive<u64> = 32..=1_000_000;

/// How training games are played and judged.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Rules {
    depth: u32,
    #[serde(default)]
    nodes: u64,
    deeper_from: Vec<u64>,
    opening_plies: [usize; 2],
    exploration: f32,
    stall_plies: usize,
    stall_credit: f32,
    result_weight: f32,
    discount: f32,
}

/// Some games between two members.
#[derive(Serialize, Deserialize)]
pub(super) struct Bout {
    pub pair: [usize; 2],
    /// The first member's results, less what the openings promised.
    pub surplus: f32,
    pub draws: u64,
    pub stats: SearchStats,
    /// For each bucket. One side's positions of one game lie together, which the learner is fastest at.
    pub examples: Vec<Vec<Example>>,
}

/// What the mover thought before a move.
#[derive(Clone, Copy)]
enum Note {
    /// There was no choice, and so no search.
    Forced,
    Searched(f32),
    /// It searched, then moved at random, so the rest of the game says nothing about this position.
    Explored(f32),
}

impl Rules {
    pub fn check(&self) -> Result<(), String> {
        within("depth", self.depth, 1..=DEEPEST_TRAINING)?;
        if self.depth_at(u64::MAX) > DEEPEST_TRAINING {
            return Err(format!("`deeper_from` takes `depth` past the limit of {DEEPEST_TRAINING}"));
        }
        if self.nodes != 0 {
            within("nodes", self.nodes, TRAINING_NODES)?;
        }
        within("opening_plies", self.opening_plies[0], 0..=100)?;
        within("opening_plies", self.opening_plies[1], self.opening_plies[0]..=100)?;
        within("exploration", self.exploration, 0.0..=1.0)?;
        within("stall_plies", self.stall_plies, 1..=QUIET_PLY_LIMIT)?;
        within("stall_credit", self.stall_credit, 0.0..=1.0)?;
        within("result_weight", self.result_weight, 0.0..=1.0)?;
        within("discount", self.discount, 0.5..=1.0)
    }

    /// The rules of one generation.
    pub(super) fn at(&self, generation: u64) -> Rules {
        let depth = self.depth_at(generation);
        Rules { depth, nodes: self.nodes << (depth - self.depth), ..self.clone() }
    }

    fn depth_at(&self, generation: u64) -> u32 {
        self.depth + self.deeper_from.iter().filter(|&&from| from <= generation).count() as u32
    }

    pub(super) fn bout(
        &self,
        pair: [usize; 2],
        networks: &[Network],
        games: usize,
        stream: &mut Stream,
    ) -> Bout {
        let architecture = networks[0].genome().architecture();
        let limit = if self.nodes == 0 { Limit::Depth(self.depth) } else { Limit::Nodes(self.nodes) };
        let mut players = pair.map(|member| Searcher::new(NetworkEvaluator::new(&networks[member]), limit));
        let mut examples = vec![Vec::new(); architecture.bucket_count()];
        let (mut surplus, mut draws, mut notes) = (0.0, 0, Vec::new());
        for opener in (0..2).cycle().take(games) {
            let plies = stream.random_range(self.opening_plies[0]..=self.opening_plies[1]);
            let mut game = random_opening(plies, stream);
            notes.clear();
            let ending = loop {
                match self.judge(&game) {
                    Some(result) => break result,
                    None => {
                        notes.push(self.step(&mut game, &mut players[(opener + notes.len()) % 2], stream))
                    }
                }
            };
            self.record(&game, &notes, ending, architecture, &mut examples);

            let for_first_member =
                |ply: usize, result: f32| if (opener + ply).is_multiple_of(2) { result } else { -result };
            let promised = notes.iter().enumerate().find_map(|(ply, note)| match *note {
                Note::Searched(value) | Note::Explored(value) => Some(for_first_member(ply, value)),
                Note::Forced => None,
            });
            surplus += for_first_member(notes.len(), ending) - promised.unwrap_or(0.0);
            draws += u64::from(ending == 0.0);
        }
        examples.iter_mut().for_each(Vec::shrink_to_fit);
        Bout { pair, surplus, draws, stats: players.iter().map(|player| player.stats()).sum(), examples }
    }

    /// The result for the side to move, once the game is over or has stalled.
    ///
    /// A shallow search fails to finish many won endings, and calling those draws would drown the signal.
    fn judge(&self, game: &Checkers) -> Option<f32> {
        let outcome = game.outcome();
        if let Some(Outcome::Win(_)) = outcome {
            return Some(-1.0);
        }
        let position = game.position();
        (outcome.is_some() || game.quiet_plies() >= self.stall_plies)
            .then(|| self.stall_credit * position.piece_lead().signum() as f32)
    }

    fn step(
        &self,
        game: &mut Checkers,
        player: &mut Searcher<NetworkEvaluator>,
        stream: &mut Stream,
    ) -> Note {
        if let Some(only) = game.position().only_move() {
            game.play(only);
            return Note::Forced;
        }
        let Analysis { best_move: best, score, .. } =
            player.analyze(game, None).expect("the game is not over");
        let explores = stream.random::<f32>() < self.exploration;
        let chosen = if explores { *game.legal_moves().choose(stream).unwrap_or(&best) } else { best };
        game.play(chosen);
        let value = expected_result(score.men());
        if chosen == best { Note::Searched(value) } else { Note::Explored(value) }
    }

    /// Blends the result backwards with each search score, and keeps the positions that a search would score.
    fn record(
        &self,
        game: &Checkers,
        notes: &[Note],
        ending: f32,
        architecture: &Architecture,
        examples: &mut [Vec<Example>],
    ) {
        let mut targets = vec![0.0; notes.len()];
        let mut later = ending;
        for (target, note) in targets.iter_mut().zip(notes).rev() {
            later = match *note {
                Note::Forced => -later,
                Note::Searched(value) => self.discount * (value - self.result_weight * (value + later)),
                Note::Explored(value) => self.discount * value,
            };
            *target = later;
        }
        let positions = &game.positions()[game.moves().len() - notes.len()..];
        for side in 0..2 {
            for (position, &target) in positions.iter().zip(&targets).skip(side).step_by(2) {
                if !position.must_capture() {
                    let example = Example { features: Features::of(position), target };
                    examples[architecture.bucket(position.piece_count())].push(example);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_goes_a_ply_deeper_or_twice_as_far_at_each_listed_generation() {
        let rules = Rules { depth: 1, nodes: 50, deeper_from: vec![5, 3, 5], ..Rules::default() };
        assert_eq!([1, 2, 3, 4, 5, 900].map(|generation| rules.at(generation).depth), [1, 1, 2, 2, 4, 4]);
        assert_eq!([1, 3, 900].map(|generation| rules.at(generation).nodes), [50, 100, 400]);
    }
}
