//! A contender at the board: its searcher, with its aids, and what it learns from a loss.

use super::{Brain, PlayerConfig, PlayerError, simple};
use crate::checkers::{Checkers, Color};
use crate::game::{Ending, Outcome, Player, Record};
use crate::search::traps::{self, Lesson};
use crate::search::{Engine, Levelled, Limit, Limited, NetworkEvaluator, NoisyEvaluator, Searcher, Stop};
use crate::seed::{Purpose, Seed};
use crate::text::excerpt;
use crate::tournament::Entrant;

impl PlayerConfig {
    pub fn searches(&self) -> bool {
        matches!(self.brain, Brain::Network(_) | Brain::Material)
    }

    /// Refuses a player that cannot judge a position.
    pub fn check_searches(&self) -> Result<(), PlayerError> {
        if self.searches() { Ok(()) } else { Err(PlayerError::NoSearch(excerpt(&self.name))) }
    }

    /// Its clearest sight, on one thread and whatever its level. One that does not search counts pieces.
    pub fn analyst(&self, limit: Limit) -> Searcher<NoisyEvaluator> {
        self.searcher(limit, None)
    }

    fn searcher(&self, limit: Limit, seed: Option<Seed>) -> Searcher<NoisyEvaluator> {
        let noise = self.aids.wishes.level.zip(seed).and_then(|(level, seed)| level.noise(seed));
        let mut searcher = Searcher::new(
            NoisyEvaluator { network: self.network().ok().map(NetworkEvaluator::new), noise },
            limit,
        );
        searcher.endgame = self.aids.endgame.clone();
        searcher.traps = self.aids.memory.as_ref().map(|memory| memory.book());
        if let Some(threads) = self.aids.wishes.threads.filter(|_| seed.is_some()) {
            searcher.set_threads(threads);
        }
        searcher
    }

    /// Its mind for one game.
    pub fn engine(&self, seed: Seed) -> Box<dyn Engine> {
        match (&self.brain, self.aids.wishes.level) {
            (Brain::Greedy, _) => Box::new(simple::Greedy),
            (Brain::Random, _) => Box::new(simple::Random(seed.stream(Purpose::Play, 0))),
            (Brain::External(program), _) => Box::new(program.lease()),
            (_, Some(level)) => Box::new(Levelled::new(level, self.searcher(Limit::Open, Some(seed)), seed)),
            (_, None) => Box::new(self.searcher(Limit::Open, Some(seed))),
        }
    }

    /// A player for one game. `limit` serves unless it has its own.
    pub fn player(&self, limit: Limit, seed: Seed) -> Box<dyn Player<Checkers>> {
        let limit = self.limit.unwrap_or(limit);
        match self.searches() && self.aids.wishes.level.is_none() {
            // As a player, a searcher skips forced moves.
            true => Box::new(self.searcher(limit, Some(seed))),
            false => Box::new(Limited(self.engine(seed), limit)),
        }
    }

    /// The trap that `loser` fell into, as this player sees it. What it remembers has no say.
    pub fn study(&self, game: &Checkers, loser: Color, stop: Stop) -> Option<Lesson> {
        let mut judge = self.analyst(Limit::Open);
        judge.traps = None;
        judge.set_stop(stop.clone());
        traps::learn(&mut judge, game, loser).filter(|_| !stop.is_raised())
    }

    /// Stores the trap of a game that it has lost, if it has a memory and one move is to blame.
    pub fn learn(&self, game: &Checkers, loser: Color, stop: Stop) -> Option<Lesson> {
        let memory = self.aids.learning()?;
        self.study(game, loser, stop).filter(|lesson| memory.remember(&lesson.trap))
    }
}

/// A contender, and the limit of the match that it is in.
pub(crate) struct Local(pub PlayerConfig, pub Limit);

impl Entrant for Local {
    fn name(&self) -> &str {
        &self.0.name
    }

    fn player(&self, seed: Seed) -> Box<dyn Player<Checkers>> {
        self.0.player(self.1, seed)
    }

    fn reflect(&self, record: &Record<Checkers>, color: Color) {
        if record.outcome == Outcome::Win((!color).into()) && record.ending == Ending::Rules {
            self.0.learn(&record.game, color, Stop::default());
        }
    }
}
