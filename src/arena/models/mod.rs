//! Players whose scores come from a function of whole batches of positions, such as a network in another framework.
//!
//! A call of such a function costs far more than one more position in it. So `in_step` plays many games at once and
//! pools what they ask, and where there are too few games for that, `evaluator` has each search ask ahead.

mod evaluator;
mod in_step;
mod player;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(super) use in_step::in_step;

use super::Contestant;
use crate::checkers::{Checkers, Position, Rules};
use crate::game::{Game, Player};
use crate::search::{Analysis, Limit, Stop};
use evaluator::ModelEvaluator;
use player::ModelPlayer;

/// The functions behind some models. It gets the batches of all of them at once.
pub trait Scorer: Send + Sync {
    /// Fills in each batch's scores. To cancel the games, it raises their [`Stop`], and may leave scores out.
    fn score(&self, batches: &mut [Batch]);
}

/// What one model is asked.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// The model's number.
    pub model: usize,
    /// In each, the side to move has a move and no capture.
    pub positions: Vec<Position>,
    /// One for each position, for its side to move, and best in men. A position must always get the same.
    pub scores: Vec<f32>,
}

/// A [`Contestant`] that searches to a depth with one of a [`Scorer`]'s functions.
#[derive(Clone)]
pub struct Model {
    scorer: Arc<dyn Scorer>,
    number: usize,
    rules: Rules,
    least_batch: usize,
}

impl Model {
    /// The function with this `number`. While it plays fewer than `least_batch` games, its searches ask ahead.
    pub fn new(scorer: Arc<dyn Scorer>, number: usize, rules: Rules, least_batch: usize) -> Model {
        Model { scorer, number, rules, least_batch }
    }

    /// The best `count` moves at this depth, each with its line of play. `None` means that there is no move.
    pub fn best_lines(&self, game: &Checkers, depth: u32, count: usize, stop: &Stop) -> Option<Analysis> {
        let mut player = ModelPlayer::new(ModelEvaluator::alone(self), Limit::Depth(depth));
        player.set_stop(stop.clone());
        player.search(|searcher| searcher.best_lines(game, &game.legal_moves(), count))
    }

    /// Equal for clones, and for nothing else.
    pub(super) fn identity(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.scorer).addr(), self.number)
    }
}

impl Contestant for Model {
    fn player(&self, limit: Limit, _: u64) -> Box<dyn Player<Checkers> + '_> {
        Box::new(ModelPlayer::new(ModelEvaluator::alone(self), limit))
    }

    fn only_rules(&self) -> Option<Rules> {
        Some(self.rules)
    }

    fn model(&self) -> Option<&Model> {
        Some(self)
    }
}
