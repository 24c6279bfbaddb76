//! Building a player's search for one game, and learning from a game that it has lost.

use super::{Kind, PlayerConfig, PlayerError, simple};
use crate::arena::Contestant;
use crate::book::WithBook;
use crate::checkers::{Checkers, Color, Rules};
use crate::game::Player;
use crate::search::{
    BuiltInEvaluator, Evaluator, Level, Levelled, Limit, NetworkEvaluator, NoisyEvaluator, Searcher,
};
use crate::support::Stop;
use crate::support::seed::{Purpose, Seed};
use crate::support::text::excerpt;
use crate::traps::{self, Lesson};

impl PlayerConfig {
    pub fn searches(&self) -> bool {
        matches!(self.kind, Kind::Network(_) | Kind::Material | Kind::Count)
    }

    /// Refuses a player that has no search.
    pub fn check_searches(&self) -> Result<(), PlayerError> {
        if self.searches() { Ok(()) } else { Err(PlayerError::NoSearch(excerpt(&self.name))) }
    }

    /// A searcher for analysis: one thread, and no level's noise. A player with no network counts material.
    pub fn analyst(&self, limit: Limit) -> Searcher<NoisyEvaluator> {
        self.searcher(limit, None)
    }

    fn base_evaluator(&self) -> BuiltInEvaluator {
        match &self.kind {
            Kind::Network(network) => BuiltInEvaluator::Network(NetworkEvaluator::new(network)),
            Kind::Count => BuiltInEvaluator::Count,
            _ => BuiltInEvaluator::Material,
        }
    }

    /// A game's `seed` turns on the level's noise and the extra threads.
    fn searcher(&self, limit: Limit, seed: Option<Seed>) -> Searcher<NoisyEvaluator> {
        let noise = self.resources.options.level.zip(seed).and_then(|(level, seed)| level.noise(seed));
        let mut searcher = Searcher::new(NoisyEvaluator { base: self.base_evaluator(), noise }, limit);
        searcher.set_endgame(self.resources.endgame.clone());
        searcher.traps = self.resources.memory.as_ref().map(|memory| memory.book() as _);
        searcher.table_bytes = self.resources.options.hash.map(|megabytes| u64::from(megabytes) << 20);
        if let Some(threads) = self.resources.options.threads.filter(|_| seed.is_some()) {
            searcher.set_threads(threads);
        }
        searcher
    }

    /// A player for one game. It uses `limit` unless it has its own.
    pub fn player(&self, limit: Limit, seed: Seed) -> Box<dyn Player<Checkers>> {
        let limit = self.limit.unwrap_or(limit);
        let level = self.resources.options.level;
        let player: Box<dyn Player<Checkers>> = match (&self.kind, level) {
            (Kind::Greedy, _) => Box::new(simple::Greedy),
            (Kind::Random, _) => Box::new(simple::Random(seed.stream(Purpose::Play, 0))),
            (Kind::External(program), _) => Box::new(program.lease(limit)),
            (_, Some(level)) => Box::new(Levelled::new(level, self.searcher(limit, Some(seed)), seed)),
            (_, None) => Box::new(self.searcher(limit, Some(seed))),
        };
        match self.resources.book.clone().filter(|_| level.is_none_or(Level::is_strong)) {
            Some(book) => Box::new(WithBook::new(book, player, level.map_or(limit, Level::limit), seed)),
            None => player,
        }
    }

    /// The trap that `loser` fell into, found by this player's search without its trap memory.
    pub fn find_trap(&self, game: &Checkers, loser: Color, stop: Stop) -> Option<Lesson> {
        let mut searcher = self.analyst(Limit::Open);
        searcher.traps = None;
        searcher.set_stop(stop.clone());
        traps::learn(&mut searcher, game, loser).filter(|_| !stop.is_raised())
    }

    /// Stores the trap of a game that it has lost, if it has a memory and one move is to blame.
    pub fn learn(&self, game: &Checkers, loser: Color, stop: Stop) -> Option<Lesson> {
        let memory = self.resources.writable_memory()?;
        self.find_trap(game, loser, stop).filter(|lesson| memory.remember(&lesson.trap))
    }
}

impl Contestant for PlayerConfig {
    fn player(&self, limit: Limit, seed: u64) -> Box<dyn Player<Checkers> + '_> {
        self.player(limit, Seed(seed))
    }

    fn only_rules(&self) -> Option<Rules> {
        Some(self.rules())
    }

    fn evaluator(&self) -> Option<Box<dyn Evaluator + '_>> {
        let is_plain = self.searches() && self.limit.is_none() && !self.resources.options.need_search();
        is_plain.then(|| Box::new(NoisyEvaluator { base: self.base_evaluator(), noise: None }) as _)
    }
}
