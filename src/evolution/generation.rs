//! What a strategy has to work with while it makes one generation.

use parking_lot::Mutex;
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Cancelled;
use super::parentage::Recorded;
use super::statistics::standard_deviation;
use crate::arena::{MatchRunner, Tally};
use crate::checkers::{Checkers, Position, Rules};
use crate::executor::Executor;
use crate::network::{Architecture, Genome, Kind, Network};
use crate::search::{Limit, SearchStats};
use crate::support::Stop;
use crate::support::seed::{Purpose, Seed, Stream};

/// How the papers start a network: the range of its weights, and a king's input.
const PAPERS_START: (f32, f32) = (0.2, 2.0);

/// What happened in one generation.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GenerationStats {
    pub games: u64,
    pub draws: u64,
    pub search: SearchStats,
    /// The standard deviation of the scores that selection saw.
    pub score_spread: f32,
    /// The typical size of a change to a weight.
    pub step_size: f32,
    /// The mean squared error on positions that had not been learnt yet, if the strategy has gradients.
    pub loss: Option<f32>,
}

/// The generation that a [`Strategy`](super::Strategy) is making: its number, its randomness and its threads.
pub struct Generation<'a> {
    pub(crate) number: u64,
    pub(crate) seed: Seed,
    pub(crate) executor: &'a Executor,
    pub(crate) architecture: &'a Architecture,
    /// The networks that generation 0 starts from, if the run was given any.
    pub(crate) founders: &'a [Genome],
    /// The positions that training games start from, if the run was given any.
    pub(crate) openings: &'a [Position],
    stats: Mutex<GenerationStats>,
    recorded: Mutex<Recorded>,
}

impl<'a> Generation<'a> {
    pub(crate) fn new(
        number: u64,
        seed: Seed,
        executor: &'a Executor,
        architecture: &'a Architecture,
    ) -> Self {
        Generation {
            number,
            seed,
            executor,
            architecture,
            founders: &[],
            openings: &[],
            stats: Mutex::default(),
            recorded: Mutex::default(),
        }
    }

    pub(crate) fn with_founders(self, founders: &'a [Genome]) -> Self {
        Generation { founders, ..self }
    }

    pub(crate) fn with_openings(self, openings: &'a [Position]) -> Self {
        Generation { openings, ..self }
    }

    /// The founders take turns.
    pub(super) fn founder(&self, index: usize) -> Option<&'a Genome> {
        self.founders.get(index.checked_rem(self.founders.len())?)
    }

    /// A game from one of the positions that the run was given, if there are any.
    pub(super) fn given_opening(&self, stream: &mut Stream) -> Option<Checkers> {
        self.openings.choose(stream).copied().map(Checkers::new)
    }

    /// Its number. The starting population is generation 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The game that the run plays.
    pub fn rules(&self) -> Rules {
        self.architecture.rules
    }

    /// A seed for a random number generator. It follows from the run's seed, this generation and `index`.
    pub fn seed(&self, index: usize) -> u64 {
        self.seed.stream(Purpose::Breed, index).random()
    }

    /// An untrained network of the run's shape, a different one for each `index`.
    ///
    /// In generation 0 of a run that starts from given networks, it is one of those, each in its turn.
    pub fn new_network(&self, index: usize) -> Network {
        Network::new(self.new_genome(index, PAPERS_START))
    }

    pub(crate) fn new_genome(&self, index: usize, (range, king): (f32, f32)) -> Genome {
        let stream = &mut self.seed.stream(Purpose::Initialize, index);
        self.founder(index).cloned().unwrap_or_else(|| match self.architecture.kind {
            Kind::PieceSquare | Kind::NTuple => Genome::untrained(self.architecture, stream),
            _ => Genome::uniform(self.architecture, range, king, stream),
        })
    }

    /// Runs `job` for each index below `count` on all threads, and returns the results in that order.
    pub fn map<T: Send>(&self, count: usize, job: impl Fn(usize) -> T + Sync) -> Result<Vec<T>, Cancelled> {
        self.executor.map_locally(count, job)
    }

    /// Plays `pairs` balanced openings from both sides, and returns `a`'s results. Equal seeds give equal openings.
    ///
    /// The games count in the run's history. A limit on depth or nodes keeps the run reproducible.
    pub fn play(
        &self,
        a: &Network,
        b: &Network,
        pairs: usize,
        limit: Limit,
        seed: u64,
    ) -> Result<Tally, Cancelled> {
        let runner = MatchRunner::new(limit).on(self.executor);
        let result = runner.selection_match(self.rules(), [a, b], pairs, Seed(seed))?;
        let mut stats = self.stats.lock();
        stats.games += result.tally.games();
        stats.draws += result.tally.draws();
        stats.search += result.stats;
        Ok(result.tally)
    }

    /// Raised when the run is cancelled. A long job should watch it, and may then return anything.
    pub fn stop(&self) -> &Stop {
        &self.executor.stop
    }

    /// Records the fitness of `member`, an index into the population that `advance` returns. Higher is fitter.
    ///
    /// Like the other records, it is optional, and is only for people to look at. One that is not finite counts as none.
    pub fn record_fitness(&self, member: usize, fitness: f32) {
        self.recorded.lock().members.entry(member).or_default().fitness =
            fitness.is_finite().then_some(fitness);
    }

    /// Records the `parents` of `member`, the main one first, as indices into the population that `advance` was given.
    ///
    /// Without this, its parent is an earlier member that it equals, or else the only earlier member, or else unknown.
    pub fn record_parents(&self, member: usize, parents: impl IntoIterator<Item = usize>) {
        let parents = parents.into_iter().collect();
        self.recorded.lock().members.entry(member).or_default().parents = parents;
    }

    /// Records a word or two for what `member` is, such as "mutant" or "moving average".
    pub fn record_role(&self, member: usize, role: &str) {
        self.recorded.lock().members.entry(member).or_default().role = Some(role.to_owned());
    }

    /// Adds to the fitness values of all that this generation tried, kept or not. The run keeps their quartiles.
    pub fn record_candidates(&self, fitness: impl IntoIterator<Item = f32>) {
        let finite: Vec<f32> = fitness.into_iter().filter(|one| one.is_finite()).collect();
        self.recorded.lock().candidates.extend(finite);
    }

    /// Adds games that were not played by [`Generation::play`] to the run's history.
    ///
    /// `nodes` counts the positions searched in them, and `boards` those that a network scored.
    pub fn record_games(&self, games: u64, draws: u64, nodes: u64, boards: u64) {
        let mut stats = self.stats.lock();
        stats.games += games;
        stats.draws += draws;
        stats.search.nodes += nodes;
        stats.search.leaves += boards;
    }

    /// Keeps some of the generation's games, each from [`Generation::sample`].
    pub(super) fn record_samples(&self, games: impl IntoIterator<Item = String>) {
        self.recorded.lock().samples.extend(games);
    }

    /// All that has been recorded. The candidates give the spread of scores, unless the strategy has given it.
    pub(super) fn finish(self) -> (Recorded, GenerationStats) {
        let mut recorded = self.recorded.into_inner();
        let mut stats = self.stats.into_inner();
        // Threads may have added them in any order.
        recorded.candidates.sort_by(f32::total_cmp);
        if stats.score_spread == 0.0 {
            stats.score_spread = standard_deviation(&recorded.candidates);
        }
        (recorded, stats)
    }

    /// Replaces what has been recorded of members, candidates and samples.
    pub(super) fn record_all(&self, recorded: Recorded) {
        *self.recorded.lock() = recorded;
    }

    pub(crate) fn record(&self, stats: GenerationStats) {
        *self.stats.lock() = stats;
    }
}
