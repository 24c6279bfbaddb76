//! Searching with a model.
//!
//! To ask ahead, a search guesses the scores that it lacks, has all of those scored at once, and starts again. A pass
//! that guesses nothing is the ordinary search, so the guesses never change a move.

use super::evaluator::{LEAST_ROOM, ModelEvaluator};
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Forfeit, Player, SearchStats};
use crate::search::{Limit, Searcher, Stop};

/// Up to this depth, searching again costs less than leaving off at each position, even among many games.
const ALWAYS_ASKS_AHEAD: u32 = 2;

/// Searching so many positions again takes about as long as one more call of the model.
const NODES_PER_CALL: u64 = 300;

/// No search asks ahead once it holds so many scores, which take some hundreds of megabytes.
const MOST_KNOWN: usize = 10_000_000;

/// A move leaves room for the scores of about so many like it.
const MOVES_REMEMBERED: usize = 3;

pub(super) struct ModelPlayer<'a> {
    searcher: Searcher<ModelEvaluator<'a>>,
    limit: Limit,
    stop: Stop,
}

impl<'a> ModelPlayer<'a> {
    pub fn new(evaluator: ModelEvaluator<'a>, limit: Limit) -> ModelPlayer<'a> {
        ModelPlayer { searcher: Searcher::new(evaluator, limit), limit, stop: Stop::default() }
    }

    /// What `search` gives with the model's own scores.
    pub fn search<T>(&mut self, search: impl Fn(&mut Searcher<ModelEvaluator<'a>>) -> T) -> T {
        let evaluator = self.searcher.evaluator();
        evaluator.make_room();
        evaluator.is_guessing = match self.limit {
            Limit::Depth(..=ALWAYS_ASKS_AHEAD) => true,
            Limit::Depth(_) => !evaluator.has_company(),
            _ => false,
        };
        loop {
            let before = self.stats();
            let found = search(&mut self.searcher);
            let (nodes, leaves) = (self.stats().nodes - before.nodes, self.stats().leaves - before.leaves);
            let evaluator = self.searcher.evaluator();
            evaluator.correct_guesses();
            let guesses = std::mem::take(&mut evaluator.guesses) as u64;
            if guesses == 0 || self.stop.is_raised() {
                evaluator.room = (MOVES_REMEMBERED * leaves as usize).clamp(LEAST_ROOM, MOST_KNOWN);
                return found;
            }
            evaluator.room = evaluator.room.max(2 * evaluator.known());
            evaluator.is_guessing = guesses * NODES_PER_CALL > nodes && evaluator.known() < MOST_KNOWN;
            self.searcher.forget();
        }
    }
}

impl Player<Checkers> for ModelPlayer<'_> {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        game.position().only_move().map_or_else(|| self.search(|searcher| searcher.choose(game, clock)), Ok)
    }

    fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
        self.searcher.set_limit(limit);
    }

    fn set_stop(&mut self, stop: Stop) {
        self.stop = stop.clone();
        self.searcher.set_stop(stop);
    }

    fn stats(&self) -> SearchStats {
        self.searcher.stats()
    }
}
