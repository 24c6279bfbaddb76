//! A player that takes its limit move by move, as engine protocols need.

use super::{Analysis, Evaluator, Limit, Searcher, Stop};
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Forfeit, Player};

/// The terms of one move.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub limit: Limit,
    pub clock: Option<Clock>,
    pub stop: Stop,
}

pub(crate) trait Thinker: Send {
    /// A move in a position that has one, with the search behind it, if there was any.
    fn think(&mut self, game: &Checkers, terms: &Terms) -> Result<(Move, Option<Analysis>), Forfeit>;
}

impl<E: Evaluator + Send> Thinker for Searcher<E> {
    fn think(&mut self, game: &Checkers, terms: &Terms) -> Result<(Move, Option<Analysis>), Forfeit> {
        self.set_limit(terms.limit);
        self.set_stop(terms.stop.clone());
        let analysis = self.analyze(game, terms.clock).ok_or(Forfeit::Resigned)?;
        Ok((analysis.best_move, Some(analysis)))
    }
}

/// A [`Thinker`] as a [`Player`], with one limit for the whole game.
pub(crate) struct Limited(pub Box<dyn Thinker>, pub Limit);

impl Player<Checkers> for Limited {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        self.0.think(game, &Terms { limit: self.1, clock, stop: Stop::default() }).map(|(chosen, _)| chosen)
    }
}
