//! A player that takes its limit move by move, as engine protocols need.

use super::{Analysis, Evaluator, Limit, Searcher, Stop};
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Forfeit, Player};

/// The terms of one move.
#[derive(Clone, Debug)]
pub(crate) struct SearchRequest {
    pub limit: Limit,
    pub clock: Option<Clock>,
    pub stop: Stop,
}

pub(crate) trait Engine: Send {
    /// A move in a position that has one, with the search behind it, if there was any.
    fn think(
        &mut self,
        game: &Checkers,
        request: &SearchRequest,
    ) -> Result<(Move, Option<Analysis>), Forfeit>;
}

impl<E: Evaluator + Send> Engine for Searcher<E> {
    fn think(
        &mut self,
        game: &Checkers,
        request: &SearchRequest,
    ) -> Result<(Move, Option<Analysis>), Forfeit> {
        self.set_limit(request.limit);
        self.set_stop(request.stop.clone());
        let analysis = self.analyze(game, request.clock).ok_or(Forfeit::Resigned)?;
        Ok((analysis.best_move, Some(analysis)))
    }
}

/// A [`Engine`] as a [`Player`], with one limit for the whole game.
pub(crate) struct Limited(pub Box<dyn Engine>, pub Limit);

impl Player<Checkers> for Limited {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        self.0
            .think(game, &SearchRequest { limit: self.1, clock, stop: Stop::default() })
            .map(|(chosen, _)| chosen)
    }
}
