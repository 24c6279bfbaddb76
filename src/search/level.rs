//! Skill levels: one player made weaker in the ways that people are. It searches less deeply, its evaluation has
//! noise, and now and then it plays the move that looks best without searching the reply.

use std::fmt;
use std::str::FromStr;

use rand::Rng;

use super::noise::{BuiltInEvaluator, EvalNoise, NoisyEvaluator};
use crate::checkers::{Checkers, Move, Position};
use crate::game::{Clock, Finding, Forfeit, Game, Player};
use crate::network::Network;
use crate::search::{
    Analysis, Evaluator, Limit, NetworkEvaluator, Score, SearchStats, Searcher, Stop, evaluate_for,
};
use crate::support::seed::{Purpose, Seed};
use crate::support::text::excerpt;

/// For each level: the search's limit, the evaluation's noise in men, and the share of moves made without a search.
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

/// So that games differ, every level opens with any of its best few moves within `OPENING_MARGIN` men of the best.
const OPENING_PLIES: usize = 6;
const OPENING_PIECES: u32 = 22;
const OPENING_CHOICES: usize = 4;
const OPENING_MARGIN: f32 = 0.3;

/// A strong level plays into a confirmed trap only as a sacrifice that scores this many men above every other move.
const SACRIFICE_MARGIN: f32 = 0.6;

/// Text that is not a [`Level`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a level is from 1 to {top}, not '{0}'", top = Level::TOP)]
pub struct LevelError(String);

/// A skill level from 1 to 10, which is parsed from text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(usize);

impl Level {
    /// Full strength.
    pub const TOP: Level = Level(LEVELS.len());

    /// From 1 for the weakest.
    pub fn number(self) -> usize {
        self.0
    }

    /// `network` as it plays one game at this level. The same `seed` gives the same moves.
    pub fn player(self, network: &Network, seed: u64) -> impl Player<Checkers> + use<> {
        let base = BuiltInEvaluator::Network(NetworkEvaluator::new(network));
        let evaluator = NoisyEvaluator { base, noise: self.noise(Seed(seed)) };
        Levelled::new(self, Searcher::new(evaluator, Limit::Open), Seed(seed))
    }

    pub(crate) fn limit(self) -> Limit {
        LEVELS[self.0 - 1].0
    }

    /// Only these levels use the database and the book, or trust their search against a trap. Below them it would be out of character.
    pub(crate) fn is_strong(self) -> bool {
        self.0 >= 9
    }

    pub(crate) fn noise(self, seed: Seed) -> Option<EvalNoise> {
        Some(EvalNoise { men: LEVELS[self.0 - 1].1, seed }).filter(|noise| noise.men > 0.0)
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Level, LevelError> {
        let number = text.trim().parse().ok().filter(|number| (1..=LEVELS.len()).contains(number));
        number.map(Level).ok_or_else(|| LevelError(excerpt(text)))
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
    last: Option<Finding>,
}

impl Levelled {
    pub fn new(level: Level, mut searcher: Searcher<NoisyEvaluator>, seed: Seed) -> Levelled {
        searcher.endgame.take_if(|_| !level.is_strong());
        searcher.set_limit(level.limit());
        Levelled { level, searcher, seed, last: None }
    }

    /// The moves to choose from, and those that walk into a confirmed trap. If all do, there is nothing to avoid.
    ///
    /// A low level's search is too shallow and noisy to see a trap even along its line, so those moves are left out.
    fn safe_and_trapped_moves(&self, game: &Checkers) -> (Vec<Move>, Vec<Move>) {
        let traps = self.searcher.traps.as_deref();
        let is_safe = |&legal: &Move| !traps.is_some_and(|traps| traps.is_confirmed(game.position(), legal));
        let (safe, trapped): (Vec<_>, Vec<_>) = game.legal_moves().into_iter().partition(is_safe);
        if safe.is_empty() { (trapped, safe) } else { (safe, trapped) }
    }

    /// The move that looks best before any reply.
    fn careless_move(&mut self, position: &Position, moves: Vec<Move>) -> Option<Move> {
        let evaluator = self.searcher.evaluator();
        let viewer = evaluator.profile().viewer(position);
        moves.into_iter().min_by_key(|&candidate| evaluate_for(viewer, evaluator, &position.after(candidate)))
    }

    /// The best of the `safe` moves, or a few of them in the opening, unless a trapped one is a sound sacrifice.
    fn search(
        &mut self,
        game: &Checkers,
        safe: &[Move],
        trapped: &[Move],
        clock: Option<Clock>,
    ) -> Option<Analysis> {
        let is_opening =
            game.moves().len() < OPENING_PLIES && game.position().piece_count() >= OPENING_PIECES;
        let count = if is_opening { OPENING_CHOICES } else { 1 };
        let best = self.searcher.selective_lines(game, safe, clock, count)?;
        if self.level.is_strong()
            && let Some(sacrifice) = self.searcher.selective_lines(game, trapped, clock, 1)
            && !self.searcher.is_stopped()
            && sacrifice.score.men() >= best.score.men() + SACRIFICE_MARGIN
        {
            return Some(sacrifice);
        }
        Some(best)
    }
}

/// A level has its own limit, which cannot be changed.
impl Player<Checkers> for Levelled {
    fn choose(&mut self, game: &Checkers, clock: Option<Clock>) -> Result<Move, Forfeit> {
        self.choose_reporting(game, clock, &|_| {})
    }

    fn choose_reporting(
        &mut self,
        game: &Checkers,
        clock: Option<Clock>,
        report: &dyn Fn(&Analysis),
    ) -> Result<Move, Forfeit> {
        self.last = None;
        let (_, _, carelessness) = LEVELS[self.level.0 - 1];
        let (safe, trapped) = self.safe_and_trapped_moves(game);
        let mut stream = self.seed.stream(Purpose::Play, game.moves().len());
        if safe.len() + trapped.len() <= 1 || stream.random::<f32>() < carelessness {
            return self.careless_move(game.position(), safe).ok_or(Forfeit::Resigned);
        }
        let found = self.search(game, &safe, &trapped, clock).ok_or(Forfeit::Resigned)?;
        let stats = found.stats();
        let mut lines = found.lines;
        lines.sort_by_cached_key(|line| {
            -Score::from_men(line.score.men() + OPENING_MARGIN * stream.random::<f32>())
        });
        let chosen = Analysis::new(lines, found.depth, stats);
        report(&chosen);
        self.last = Some(Finding::of(&chosen));
        Ok(chosen.best_move)
    }

    fn last_finding(&self) -> Option<Finding> {
        self.last
    }

    fn set_stop(&mut self, stop: Stop) {
        self.searcher.set_stop(stop);
    }

    fn stats(&self) -> SearchStats {
        self.searcher.stats()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::checkers::Color;
    use crate::game::{Outcome, Referee, Side};
    use crate::players::shipped;
    use crate::traps::{Trap, TrapBook, learn};

    fn searcher(noise: Option<EvalNoise>, limit: Limit) -> Searcher<NoisyEvaluator> {
        let base = BuiltInEvaluator::Network(NetworkEvaluator::new(&shipped("champion").unwrap()));
        Searcher::new(NoisyEvaluator { base, noise }, limit)
    }

    fn player(level: usize, seed: u64, traps: &[Trap]) -> Levelled {
        let mut searcher = searcher(Level(level).noise(Seed(seed)), Limit::Open);
        searcher.traps = Some(Arc::new(TrapBook::new(traps)));
        Levelled::new(Level(level), searcher, Seed(seed))
    }

    fn choice(level: usize, seed: u64, traps: &[Trap], game: &Checkers) -> Move {
        player(level, seed, traps).choose(game, None).unwrap()
    }

    #[test]
    fn no_level_repeats_the_move_that_it_has_learnt_to_blame() {
        let mut lessons = 0;
        for (level, seed) in (1..=7).flat_map(|level| (0..5).map(move |seed| (level, seed))) {
            let mut winner = searcher(None, Limit::Nodes(3_000));
            let record = Referee::new().play(Checkers::default(), &mut winner, &mut player(level, seed, &[]));
            let is_lost = record.outcome == Outcome::Win(Side::First);
            let Some(lesson) = is_lost.then(|| learn(&mut winner, &record.game, Color::White)).flatten()
            else {
                continue;
            };
            let stored = Trap::parse(Default::default(), &lesson.trap.to_string()).unwrap();
            let (before, fatal) = (record.game.up_to(lesson.ply), record.game.moves()[lesson.ply]);
            assert_ne!(choice(level, seed, &[stored], &before), fatal, "level {level}, seed {seed}");
            lessons += 1;
        }
        assert!(lessons >= 25, "{lessons}");
    }

    #[test]
    fn a_strong_level_still_plays_a_sound_sacrifice_that_is_stored_as_a_trap() {
        let game = Checkers::new("B:W13,14,K24,K27:B1,5,6".parse().unwrap());
        let traps = [Trap::parse(game.rules(), &format!("{}; move 6-9", game.position())).unwrap()];
        assert_eq!(choice(9, 0, &traps, &game).to_string(), "6-9");
        assert_ne!(choice(7, 0, &traps, &game).to_string(), "6-9");
    }
}
