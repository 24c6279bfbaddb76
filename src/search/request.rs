//! A player that takes its limits move by move, as engine protocols need.

use super::{Analysis, Limit, Limits, SearchResult, Stop};
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Forfeit, Player};

/// Called with the result of each finished iteration, and at last with the search's own.
pub(crate) type OnIteration<'a> = &'a dyn Fn(&SearchResult);

/// The conditions of one search.
#[derive(Clone, Default)]
pub(crate) struct SearchRequest<'a> {
    pub limits: Limits,
    pub clock: Option<Clock>,
    pub stop: Stop,
    /// An engine that has no progress to report never calls it.
    pub on_iteration: Option<OnIteration<'a>>,
}

impl SearchRequest<'_> {
    pub fn new(limit: Limit, clock: Option<Clock>, stop: Stop) -> Self {
        SearchRequest { limits: limit.into(), clock, stop, on_iteration: None }
    }
}

/// Anything that answers a [`SearchRequest`]: our search, a level of it, or another program.
pub(crate) trait Engine: Send {
    /// A move in a position that has one, with the search behind it, if there was any.
    fn think(
        &mut self,
        game: &Checkers,
        request: &SearchRequest,
    ) -> Result<(Move, Option<Analysis>), Forfeit>;
}

/// An [`Engine`] as a [`Player`], with one limit for the whole game.
pub(crate) struct Limited(pub Box<dyn Engine>, pub Limit);

impl Player<Checkers> for Limited {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        self.0.think(game, &SearchRequest::new(self.1, clock, Stop::default())).map(|(chosen, _)| chosen)
    }
}
