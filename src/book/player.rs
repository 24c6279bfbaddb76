//! A player that asks a book before it searches.

use std::sync::Arc;

use super::Book;
use crate::checkers::{Checkers, Move};
use crate::game::{Clock, Finding, Forfeit, Player};
use crate::search::{Analysis, Limit, SearchStats, Stop, expected_nodes};
use crate::support::seed::Seed;

pub(crate) struct WithBook {
    book: Arc<Book>,
    player: Box<dyn Player<Checkers>>,
    limit: Limit,
    seed: Seed,
    /// The book's score for the last move, if that came from the book.
    last: Option<Finding>,
}

impl WithBook {
    /// `player` searches up to `limit`.
    pub fn new(book: Arc<Book>, player: Box<dyn Player<Checkers>>, limit: Limit, seed: Seed) -> WithBook {
        WithBook { book, player, limit, seed, last: None }
    }

    fn look_up(&mut self, game: &Checkers, clock: Option<Clock>) -> Option<Analysis> {
        let found = self.book.choose(game.position(), expected_nodes(self.limit, clock), self.seed);
        self.last = found.as_ref().map(|found| Finding { score: found.score, depth: None });
        found
    }
}

impl Player<Checkers> for WithBook {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        self.look_up(game, clock).map_or_else(|| self.player.choose(game, clock), |found| Ok(found.best_move))
    }

    fn choose_reporting(
        &mut self,
        game: &Checkers,
        clock: Option<Clock>,
        report: &dyn Fn(&Analysis),
    ) -> Result<Move, Forfeit> {
        match self.look_up(game, clock).inspect(|found| report(found)) {
            Some(found) => Ok(found.best_move),
            None => self.player.choose_reporting(game, clock, report),
        }
    }

    fn last_finding(&self) -> Option<Finding> {
        self.last.or_else(|| self.player.last_finding())
    }

    fn set_limit(&mut self, limit: Limit) {
        self.limit = limit;
        self.player.set_limit(limit);
    }

    fn set_stop(&mut self, stop: Stop) {
        self.player.set_stop(stop);
    }

    fn stats(&self) -> SearchStats {
        self.player.stats()
    }
}
