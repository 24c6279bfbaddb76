//! Levels: one player made weaker in the ways that people are. It looks less far ahead, misjudges what it
//! sees, and now and then makes the move that looks best without asking what the reply takes.

use std::fmt;
use std::str::FromStr;

use rand::Rng;

use super::noise::{EvalNoise, NoisyEvaluator};
use crate::checkers::{Checkers, Move};
use crate::game::{Forfeit, Game};
use crate::search::{Analysis, Engine, Evaluator, Limit, Score, SearchRequest, Searcher};
use crate::seed::{Purpose, Seed};
use crate::text::excerpt;

/// For each level: how far the engine looks, its haze in men, and the share of moves made at a glance.
const LEVELS: [(Limit, f32, f32); 10] = [
    (Limit::Depth(1), 0.9, 0.6),
    (Limit::Depth(1), 0.7, 0.25),
    (Limit::Depth(1), 0.55, 0.02),
    (Limit::Depth(2), 0.4, 0.0),
    (Limit::Depth(3), 0.4, 0.0),
    (Limit::Depth(4), 0.3, 0.0),
    (Limit::Depth(5), 0.2, 0.0),
    (Limit::Nodes(1_500), 0.1, 0.0),
    (Limit::Nodes(8_000), 0.06, 0.0),
    (Limit::Nodes(2_000_000), 0.0, 0.0),
];

/// So that games differ, every level opens with any of its best few moves that is within a whim of the best.
const OPENING_PLIES: usize = 6;
const OPENING_PIECES: u32 = 22;
const OPENING_CHOICES: usize = 4;
const WHIM_IN_MEN: f32 = 0.3;

/// From 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(usize);

impl Level {
    pub const TOP: Level = Level(LEVELS.len());

    pub fn number(self) -> usize {
        self.0
    }

    pub(crate) fn limit(self) -> Limit {
        LEVELS[self.0 - 1].0
    }

    /// Perfect endings would be out of character below this.
    fn uses_database(self) -> bool {
        self.0 >= 9
    }

    pub(crate) fn noise(self, seed: Seed) -> Option<EvalNoise> {
        Some(EvalNoise { men: LEVELS[self.0 - 1].1, seed }).filter(|noise| noise.men > 0.0)
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Level, String> {
        let number = text.trim().parse().ok().filter(|number| (1..=LEVELS.len()).contains(number));
        number
            .map(Level)
            .ok_or_else(|| format!("a level is from 1 to {}, not '{}'", LEVELS.len(), excerpt(text)))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(crate) struct Levelled {
    level: Level,
    searcher: Searcher<NoisyEvaluator>,
    seed: Seed,
}

impl Levelled {
    pub fn new(level: Level, mut searcher: Searcher<NoisyEvaluator>, seed: Seed) -> Levelled {
        searcher.endgame.take_if(|_| !level.uses_database());
        Levelled { level, searcher, seed }
    }
}

impl Engine for Levelled {
    fn think(
        &mut self,
        game: &Checkers,
        request: &SearchRequest,
    ) -> Result<(Move, Option<Analysis>), Forfeit> {
        let (position, moves, (limit, _, carelessness)) =
            (game.position(), game.legal_moves(), LEVELS[self.level.0 - 1]);
        let mut stream = self.seed.stream(Purpose::Play, game.moves().len());
        if moves.len() <= 1 || stream.random::<f32>() < carelessness {
            let left_to_opponent =
                |candidate: &Move| self.searcher.evaluator().evaluate(&position.after(*candidate));
            return Ok((moves.into_iter().min_by_key(left_to_opponent).ok_or(Forfeit::Resigned)?, None));
        }
        let opening = game.moves().len() < OPENING_PLIES && position.piece_count() >= OPENING_PIECES;
        let count = if opening { OPENING_CHOICES } else { 1 };
        self.searcher.set_limit(limit);
        self.searcher.set_stop(request.stop.clone());
        let mut result =
            self.searcher.selective_lines(game, request.clock, count).ok_or(Forfeit::Resigned)?;
        result.lines.sort_by_cached_key(|line| {
            -Score::from_men(line.score.men() + WHIM_IN_MEN * stream.random::<f32>())
        });
        Ok((result.analysis().best_move, Some(result.analysis())))
    }
}
