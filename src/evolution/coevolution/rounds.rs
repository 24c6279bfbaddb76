//! One round: the parent's mutants play, it inherits from them, and the size of the next mutations adapts.

use rand::Rng;

use super::MUTANT;
use super::games::{Counts, PairResult, Round};
use super::inheritance::{Lineage, Pace};
use super::settings::Coevolution;
use crate::evolution::samples::SAMPLED_GAMES;
use crate::evolution::{Cancelled, Generation};
use crate::network::{Genome, Mutation, Network, Parent};
use crate::support::seed::Purpose;

/// The leader averages about the last one in so many of the run's games.
const AVERAGED_SHARE: f64 = 6.0;

/// How hard a round pulls the mutation size towards the wanted share of disagreements, and the most that it raises it to.
const ADAPTATION: f32 = 0.5;
const LARGEST_ADAPTED: f32 = 0.1;

/// A generation under way.
pub(super) struct Progress {
    pub lineage: Lineage,
    pub depth: u32,
    pub mutation_size: f32,
    /// The games of the run itself, and those that the parent had behind it before.
    pub games: u64,
    pub earlier_games: f64,
    pub counts: Counts,
}

impl Coevolution {
    /// Plays one round, and replaces the parent. The last round of a generation returns its fittest mutant.
    pub(super) fn play_round(
        &self,
        progress: &mut Progress,
        index: usize,
        generation: &Generation,
    ) -> Result<Option<Genome>, Cancelled> {
        let parent = &Parent::new(Network::new(progress.lineage.parent.clone()));
        let round = Round { settings: self, generation, parent, depth: progress.depth };
        let (seed, size) = (generation.seed.part(index as u64), progress.mutation_size);
        let mutation = |pair| Mutation { key: seed.stream(Purpose::Breed, pair).random(), size };
        let is_last = index + 1 == self.rounds_in(generation.number);
        let play = |pair| {
            let is_sampled = is_last && pair < SAMPLED_GAMES;
            round.play_pair(pair, mutation(pair), &mut seed.stream(Purpose::Play, pair), is_sampled)
        };
        let pair_count = self.pairs_in(generation.number).div_ceil(self.cost_of(progress.depth));
        let pairs = generation.executor.map_reduce(pair_count, play, |pairs| pairs)?;

        let games = self.pairs_in(generation.number) * self.openings;
        progress.games = progress.games.saturating_add(games as u64);
        let credits: Vec<_> = pairs.iter().map(|pair| &pair.credits[..]).collect();
        progress.lineage.inherit(parent, &credits, self.pace(progress, games), generation)?;

        let mut counts = Counts::default();
        pairs.iter().for_each(|pair| counts += pair.counts);
        progress.counts += counts;
        progress.mutation_size = self.adapted(size, counts);
        Ok(is_last
            .then(|| record_last_round(pairs, mutation, generation).applied_to(parent.network().genome())))
    }

    /// The pace of a round of `games`.
    ///
    /// A founder brings no sums of squares. They are taken to have grown as fast in its games as in the run's own, so
    /// that the steps go on about as long as its last ones were. Deeper games are fewer, so each counts for more.
    fn pace(&self, progress: &Progress, games: usize) -> Pace {
        let age = progress.earlier_games + progress.games as f64;
        let by_age = AVERAGED_SHARE * games as f64 / (age + AVERAGED_SHARE * games as f64);
        let least = 1.0 - libm::powf(self.averaging, 1.0 / self.rounds as f32);
        Pace {
            step: self.step
                * (self.cost_of(progress.depth) as f64 * progress.games as f64 / age).sqrt() as f32,
            leaders_share: least.max(by_age as f32),
        }
    }

    /// The next round's mutation size. Small mutations seldom show, and large ones make for poor games.
    fn adapted(&self, size: f32, counts: Counts) -> f32 {
        if self.disagreement == 0.0 || counts.decisions == 0 {
            return size;
        }
        let share = counts.disagreements as f32 / counts.decisions as f32;
        (size * libm::expf(ADAPTATION * (self.disagreement - share))).min(size.max(LARGEST_ADAPTED))
    }
}

/// Records the fitness of a round's mutants and its sample of games, and returns the fittest mutation.
fn record_last_round(
    pairs: Vec<PairResult>,
    mutation: impl Fn(usize) -> Mutation,
    generation: &Generation,
) -> Mutation {
    generation.record_candidates(pairs.iter().flat_map(|pair| [pair.fitness, -pair.fitness]));
    let leads = pairs.iter().map(|pair| pair.fitness).enumerate();
    let (pair, lead) = leads.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).expect("there is a pair");
    generation.record_fitness(MUTANT, lead.abs());
    generation.record_samples(pairs.into_iter().filter_map(|pair| pair.sample));
    if lead < 0.0 { mutation(pair).mirrored() } else { mutation(pair) }
}
