//! The one way to play paired games: each opening is played from both sides, under the referee and an adjudicator.

use serde::{Deserialize, Serialize};

use super::contestant::Factory;
#[cfg(feature = "train")]
use super::selection_opening;
use super::{Adjudicator, Contestant, Tally};
use crate::checkers::Checkers;
#[cfg(feature = "train")]
use crate::checkers::Rules;
use crate::executor::{Cancelled, Executor};
use crate::game::{Clock, Outcome, Player, Record, Referee, Side};
use crate::search::{Limit, SearchStats};
use crate::support::Stop;
#[cfg(feature = "train")]
use crate::support::seed::Purpose;
use crate::support::seed::Seed;

/// Plays games between [`Contestant`]s, on the threads of the current `rayon` pool.
///
/// The same seed gives the same games on any number of threads, unless the limit is a time or there is a clock.
///
/// ```
/// use crownhead::arena::{MatchRunner, balanced_openings};
/// use crownhead::{checkers::Rules, players::shipped, search::{Limit, Material}};
/// let champion = shipped("champion").ok_or("not shipped")?;
/// let openings = balanced_openings(Rules::English, 10, 1);
/// let played = MatchRunner::new(Limit::Depth(2)).play_match(&champion, &Material, &openings, 1)?;
/// assert!(played.tally.elo().low > 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct MatchRunner {
    limit: Limit,
    referee: Referee,
    adjudicator: Adjudicator,
    executor: Executor,
}

/// A finished match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The first contestant's results.
    pub tally: Tally,
    /// Two games for each opening. The first contestant is Black in the first of them.
    pub games: Vec<Record<Checkers>>,
}

/// Two games to play from one opening.
pub(crate) struct Pair<'a> {
    pub opening: Checkers,
    /// The first is Black in the first game.
    pub contestants: [&'a dyn Contestant; 2],
    /// Picks the players' random moves.
    pub seed: Seed,
}

/// What is kept of a [`Pair`] when its moves do not matter. It is small enough to pass between ranks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PairResult {
    /// What the first contestant took as Black and as White, each from 0 to 2.
    pub half_points: [u8; 2],
    /// The work of both contestants.
    pub stats: SearchStats,
}

/// The first contestant's results, and the work of both.
#[derive(Default)]
pub(crate) struct MatchResult {
    pub tally: Tally,
    pub stats: SearchStats,
}

impl MatchRunner {
    /// A runner of untimed games that only the rules end. `limit` is for each contestant that has none of its own.
    pub fn new(limit: Limit) -> MatchRunner {
        let referee = Referee::new();
        let adjudicator = Adjudicator::default();
        MatchRunner { limit, referee, adjudicator, executor: Executor::default() }
    }

    /// Starts both players of each game on `clock`.
    pub fn with_clock(self, clock: Clock) -> MatchRunner {
        MatchRunner { referee: self.referee.with_clock(clock), ..self }
    }

    /// Keeps each move's score, depth and time in the games' records.
    #[cfg(feature = "cli")]
    pub(crate) fn noting_thoughts(self) -> MatchRunner {
        MatchRunner { referee: self.referee.noting_thoughts(), ..self }
    }

    /// Lets `adjudicator` decide games.
    pub fn with_adjudicator(self, adjudicator: Adjudicator) -> MatchRunner {
        MatchRunner { adjudicator, ..self }
    }

    /// Cancels the games when `stop` is raised.
    pub fn with_stop(self, stop: Stop) -> MatchRunner {
        MatchRunner { executor: self.executor.with_stop(stop), ..self }
    }

    /// Plays on a run's threads or ranks, and is cancelled with it.
    #[cfg(feature = "train")]
    pub(crate) fn on(self, executor: &Executor) -> MatchRunner {
        MatchRunner { executor: executor.clone(), ..self }
    }

    /// Plays each opening from both sides, and keeps the games.
    pub fn play_match(
        &self,
        a: &dyn Contestant,
        b: &dyn Contestant,
        openings: &[Checkers],
        seed: u64,
    ) -> Result<Match, Cancelled> {
        let pair = |index: usize| Pair {
            opening: openings[index].clone(),
            contestants: [a, b],
            seed: Seed(seed).part(index as u64),
        };
        let pairs = self.play_locally(openings.len(), |_| [a, b], pair, |_, record| record)?;
        let tally = pairs.iter().map(|(result, _)| result.tally()).sum();
        Ok(Match { tally, games: pairs.into_iter().flat_map(|(_, games)| games).collect() })
    }

    /// A match inside a run, on `pairs` openings from [`selection_opening`].
    #[cfg(feature = "train")]
    pub(crate) fn selection_match(
        &self,
        rules: Rules,
        contestants: [&dyn Contestant; 2],
        pairs: usize,
        seed: Seed,
    ) -> Result<MatchResult, Cancelled> {
        let pair = |index| {
            let opening = selection_opening(rules, &mut seed.stream(Purpose::Openings, index));
            Pair { opening, contestants, seed: seed.part(index as u64) }
        };
        #[cfg(feature = "models")]
        if contestants.iter().any(|contestant| contestant.model().is_some()) {
            let played = self.play_locally(pairs, |_| contestants, pair, |_, _| ())?;
            return Ok(MatchResult::of(&Vec::from_iter(played.into_iter().map(|(result, _)| result))));
        }
        Ok(MatchResult::of(&self.play_pairs(pairs, pair)?))
    }

    /// Plays `count` pairs, each as one job of any rank, and returns their results in order.
    #[cfg(feature = "train")]
    pub(crate) fn play_pairs<'a>(
        &self,
        count: usize,
        pair: impl Fn(usize) -> Pair<'a> + Sync,
    ) -> Result<Vec<PairResult>, Cancelled> {
        self.executor.map_reduce(count, |index| self.play_pair(&pair(index)), |results| results)
    }

    /// Plays one pair on this thread.
    #[cfg(feature = "train")]
    pub(crate) fn play_pair(&self, pair: &Pair) -> PairResult {
        self.play_both_sides(pair, |_, _| ()).0
    }

    /// Plays `count` pairs in this process. Each result comes with what `keep` makes of its two games.
    ///
    /// `contestants` are those of each `pair`, without the cost of its opening.
    #[cfg_attr(not(feature = "models"), expect(unused_variables))]
    pub(super) fn play_locally<'a, T: Send>(
        &self,
        count: usize,
        contestants: impl Fn(usize) -> [&'a dyn Contestant; 2],
        pair: impl Fn(usize) -> Pair<'a> + Sync,
        keep: impl Fn(&Pair, Record<Checkers>) -> T + Sync,
    ) -> Result<Vec<(PairResult, [T; 2])>, Cancelled> {
        #[cfg(feature = "models")]
        {
            let all = (0..count).flat_map(contestants).filter_map(Contestant::model);
            let models: std::collections::HashSet<_> = all.map(super::Model::identity).collect();
            if !models.is_empty() {
                return self.play_in_step(&self.executor.map_locally(count, pair)?, models.len(), keep);
            }
        }
        self.executor.map_locally(count, |index| self.play_both_sides(&pair(index), &keep))
    }

    #[cfg(feature = "models")]
    fn play_in_step<T: Send>(
        &self,
        pairs: &[Pair],
        models: usize,
        keep: impl Fn(&Pair, Record<Checkers>) -> T + Sync,
    ) -> Result<Vec<(PairResult, [T; 2])>, Cancelled> {
        let games = super::models::in_step(2 * pairs.len(), models, &self.executor, |index, seat| {
            let pair = &pairs[index / 2];
            let players = pair.sides(index % 2).map(|(contestant, seed)| match contestant.model() {
                Some(model) => seat.player(model, self.limit),
                None => contestant.player(self.limit, seed.0),
            });
            let (record, stats) = self.play_between(&pair.opening, players);
            (record.outcome, stats, keep(pair, record))
        })?;
        let mut games = games.into_iter();
        Ok(std::iter::from_fn(|| Some(PairResult::of([games.next()?, games.next()?]))).collect())
    }

    fn play_both_sides<T>(
        &self,
        pair: &Pair,
        keep: impl Fn(&Pair, Record<Checkers>) -> T,
    ) -> (PairResult, [T; 2]) {
        PairResult::of([0, 1].map(|game| {
            let [(black, blacks_seed), (white, whites_seed)] = pair.sides(game);
            let (record, stats) = self.play_game(&pair.opening, [black, white], [blacks_seed, whites_seed]);
            (record.outcome, stats, keep(pair, record))
        }))
    }

    /// Plays one game on this thread, between Black and White in that order, and counts the work of both.
    ///
    /// The result of a game that was cancelled means nothing.
    pub(crate) fn play_game(
        &self,
        opening: &Checkers,
        [black, white]: [&dyn Contestant; 2],
        seeds: [Seed; 2],
    ) -> (Record<Checkers>, SearchStats) {
        self.play_between(
            opening,
            [black.player(self.limit, seeds[0].0), white.player(self.limit, seeds[1].0)],
        )
    }

    fn play_between(
        &self,
        opening: &Checkers,
        [mut black, mut white]: [Box<dyn Player<Checkers> + '_>; 2],
    ) -> (Record<Checkers>, SearchStats) {
        let stop = &self.executor.stop;
        black.set_stop(stop.clone());
        white.set_stop(stop.clone());
        let judge = |game: &Checkers| {
            if stop.is_raised() { Some(Outcome::Draw) } else { self.adjudicator.outcome(game) }
        };
        let mut record = self.referee.play_judged(opening.clone(), &mut *black, &mut *white, judge);
        record.thoughts.iter_mut().for_each(|thought| thought.ply += opening.moves().len());
        (record, [black.stats(), white.stats()].into_iter().sum())
    }
}

impl Match {
    /// The length of a match, unless another is asked for.
    pub const DEFAULT_GAMES: usize = 200;

    /// The depth of its searches, likewise.
    pub const DEFAULT_DEPTH: u32 = 4;
}

impl<'a> Pair<'a> {
    /// Black and White in its first or second `game`, each with a seed.
    fn sides(&self, game: usize) -> [(&'a dyn Contestant, Seed); 2] {
        [0, 1].map(|side| (self.contestants[side ^ game], self.seed.part(game as u64).part(side as u64)))
    }
}

impl PairResult {
    /// From the outcome and the work of each game, which come with something else that is passed on.
    fn of<T>([first, second]: [(Outcome, SearchStats, T); 2]) -> (PairResult, [T; 2]) {
        let half_points = [first.0.half_points(Side::First), second.0.half_points(Side::Second)];
        let stats = [first.1, second.1].into_iter().sum();
        (PairResult { half_points: half_points.map(|taken| taken as u8), stats }, [first.2, second.2])
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        tally.add_pair(self.half_points.map(usize::from));
        tally
    }
}

impl MatchResult {
    pub fn of(pairs: &[PairResult]) -> MatchResult {
        let tally = pairs.iter().map(PairResult::tally).sum();
        MatchResult { tally, stats: pairs.iter().map(|pair| pair.stats).sum() }
    }
}

/// [`MatchRunner::play_match`] for two functions that each make a player. Returns `a`'s results.
pub fn play_match<A: Player<Checkers>, B: Player<Checkers>>(
    openings: &[Checkers],
    a: impl Fn() -> A + Sync,
    b: impl Fn() -> B + Sync,
) -> Tally {
    let played = MatchRunner::new(Limit::Open).play_match(&Factory(&a), &Factory(&b), openings, 0);
    played.expect("nothing can cancel it").tally
}
