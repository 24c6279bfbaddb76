//! A memetic algorithm: selection and mutation, with gradient descent on the members' own games.
//!
//! The members play a round robin. The winners survive and breed. Survivors and offspring then learn from those
//! games, each with its own hyperparameters as genes, so the next round robin judges the genes along with the
//! weights, as in population-based training. The leader is the crossbreed: the mean of their weights.

mod learning;
mod self_play;

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use super::selection::Selection;
use super::statistics::{distance, mean, standard_deviation};
use super::{
    BuiltIn, Cancelled, Generation, GenerationStats, Member, Population, SettingError, Strategy,
    StrategyError, within,
};
use crate::network::{Architecture, Example, Genome, Kind, Network};
use crate::seed::{Purpose, Stream, log_normal, normal};
use self_play::{GameBatch, SelfPlay};

const GAMES_PER_BATCH: usize = 32;

/// About how many quiet positions a training game has.
const EXAMPLES_PER_GAME: usize = 60;

/// How far selection may take a gene from its configured value, as a factor.
const GENE_REACH: f32 = 100.0;

/// The keys are documented in `configs/memetic.toml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Memetic {
    population: usize,
    survivors: usize,
    crossbreed: bool,
    head_start: f32,
    selection: Selection,
    games: usize,
    games_growth: usize,
    max_games: usize,
    #[serde(flatten)]
    self_play: SelfPlay,
    batch: usize,
    passes: f32,
    learning_rate: f32,
    rate_halving: f32,
    weight_decay: f32,
    mutation_size: f32,
    gene_mutation: f32,
}

/// A member's own settings. It stores each as a factor on the configured value.
struct Genes {
    learning_rate: f32,
    weight_decay: f32,
    mutation_size: f32,
}

const GENES: usize = 3;

impl Strategy for Memetic {
    fn name(&self) -> &str {
        "memetic"
    }

    fn check(&self) -> Result<(), SettingError> {
        within("population", self.population, 1..=1000)?;
        within("survivors", self.survivors, 1..=1000)?;
        within("head_start", self.head_start, 0.0..=100.0)?;
        within("max_games", self.max_games, 1..=1_000_000)?;
        within("games", self.games, 1..=1_000_000)?;
        within("games_growth", self.games_growth, 0..=1_000_000)?;
        within("batch", self.batch, 1..=1_000_000)?;
        within("passes", self.passes, 0.0..=100.0)?;
        within("learning_rate", self.learning_rate, 0.0..=1.0)?;
        within("rate_halving", self.rate_halving, 0.0..=1e9)?;
        within("weight_decay", self.weight_decay, 0.0..=1.0)?;
        within("mutation_size", self.mutation_size, 0.0..=1.0)?;
        within("gene_mutation", self.gene_mutation, 0.0..=2.0)?;
        self.self_play.check()
    }

    /// All start from one network, since averaging weights works only among relatives.
    fn initialize(&self, generation: &Generation) -> Result<Population, StrategyError> {
        let genome = generation.start.cloned().unwrap_or_else(|| self.untrained(generation));
        Ok(Population::of(vec![Member { genome, genes: vec![1.0; GENES] }; self.population]))
    }

    fn advance(&self, population: &Population, generation: &Generation) -> Result<Population, StrategyError> {
        let (members, seed) = (&population.members, generation.seed);
        let (batches, scores, stats) = self.round_robin(members, generation)?;
        let ranked =
            self.selection.rank(&self.with_head_start(&scores, stats.games as usize / GAMES_PER_BATCH), seed);
        let count = self.learner_count();
        let winners: Vec<&Member> =
            ranked.iter().take(self.survivors.min(count)).map(|&at| &members[at]).collect();
        // The crossbreed has not learnt by its genes, so its games say nothing about them.
        let gene_parent =
            &members[ranked.iter().copied().find(|&at| at > 0 || count == self.population).unwrap_or(0)];

        let learners = generation.map(count, |index| match winners.get(index) {
            Some(&winner) => winner.clone(),
            None => self.offspring(&winners, gene_parent, &mut seed.stream(Purpose::Breed, index)),
        })?;
        let mut next = self.learn(learners, &batches, generation)?;
        if count < self.population {
            next.insert(0, crossbreed(&next));
        }
        let step_size = distance(&winners[0].genome.weights, &next[self.population - 1].genome.weights);
        generation.record(GenerationStats { score_spread: standard_deviation(&scores), step_size, ..stats });
        Ok(Population::of(next))
    }
}

impl BuiltIn for Memetic {
    fn check_architecture(&self, architecture: &Architecture) -> Result<(), SettingError> {
        match architecture.kind {
            Kind::PieceSquare => Ok(()),
            _ => {
                Err(SettingError::new("strategy", "is memetic, which needs architecture = \"piece-square\""))
            }
        }
    }

    fn size(&self) -> usize {
        self.population
    }

    /// Later generations play more, as their members differ by less.
    fn games(&self, generation: u64) -> usize {
        let grown = self.games_growth.saturating_mul(generation as usize - 1).saturating_add(self.games);
        grown.min(self.max_games)
    }

    fn working_memory(&self) -> Option<(&'static str, u64)> {
        let games = if self.games_growth == 0 { self.games(1) } else { self.max_games };
        let key = if games == self.games { "games" } else { "max_games" };
        Some((key, (games * EXAMPLES_PER_GAME * size_of::<Example>()) as u64))
    }

    /// A bucket with fewer examples than one step takes learns nothing.
    fn obstacle(&self, architecture: &Architecture, generation: u64) -> Option<SettingError> {
        let games = self.games(generation.max(1)).next_multiple_of(GAMES_PER_BATCH * self.population);
        let examples =
            (self.passes * (games * EXAMPLES_PER_GAME / architecture.bucket_count()) as f32) as usize;
        let reason = format!("is above the {examples} or so positions that a generation gives each bucket");
        (self.passes > 0.0 && examples < self.batch).then(|| SettingError::new("batch", reason))
    }

    fn untrained(&self, generation: &Generation) -> Genome {
        let mut genome = generation.new_network(0).genome().clone();
        genome.round_to_half();
        genome
    }

    fn gene_count(&self, _: &Architecture) -> usize {
        GENES
    }

    fn evolved_settings(&self, member: &Member) -> Vec<(&'static str, f32)> {
        let Genes { learning_rate, weight_decay, mutation_size } = self.genes(member);
        vec![
            ("learning_rate", learning_rate),
            ("weight_decay", weight_decay),
            ("mutation_size", mutation_size),
        ]
    }
}

impl Memetic {
    fn genes(&self, member: &Member) -> Genes {
        Genes {
            learning_rate: self.learning_rate * member.genes[0],
            weight_decay: self.weight_decay * member.genes[1],
            mutation_size: self.mutation_size * member.genes[2],
        }
    }

    /// The games, which stay on rank 0, and each member's score.
    fn round_robin(
        &self,
        members: &[Member],
        generation: &Generation,
    ) -> Result<(Vec<GameBatch>, Vec<f32>, GenerationStats), Cancelled> {
        let networks = generation.map(members.len(), |index| Network::new(members[index].genome.clone()))?;
        let (count, self_play) = (members.len(), self.self_play.at(generation.number));
        let batch_count = self.games(generation.number).div_ceil(GAMES_PER_BATCH).next_multiple_of(count);
        let play = |index| {
            let pair = [index % count, (index + 1 + index / count % (count - 1).max(1)) % count];
            let stream = &mut generation.seed.stream(Purpose::Play, index);
            self_play.play(pair, &networks, GAMES_PER_BATCH, stream, generation.stop())
        };
        let mut batches = Vec::new();
        let (scores, draws, search) = generation.executor.map_reduce(batch_count, play, |played| {
            batches = played;
            let draws = batches.iter().map(|batch| batch.draws).sum();
            (scores(&batches, count), draws, batches.iter().map(|batch| batch.search).sum())
        })?;
        let games = (batch_count * GAMES_PER_BATCH) as u64;
        Ok((batches, scores, GenerationStats { games, draws, search, ..GenerationStats::default() }))
    }

    /// How many members learn. The other one, if any, is their crossbreed.
    fn learner_count(&self) -> usize {
        self.population - usize::from(self.crossbreed && self.population > 1)
    }

    /// The crossbreed is usually the best by less than a tournament can show, so it gets a head start.
    fn with_head_start(&self, scores: &[f32], batches: usize) -> Vec<f32> {
        let mut scores = scores.to_vec();
        if self.learner_count() < self.population {
            scores[0] += self.head_start / games_each(batches, self.population).sqrt();
        }
        scores
    }

    /// The winners' mean weights and one parent's genes, both mutated.
    fn offspring(&self, winners: &[&Member], gene_parent: &Member, stream: &mut Stream) -> Member {
        let mut child = gene_parent.clone();
        for gene in &mut child.genes {
            *gene = (*gene * log_normal(stream, self.gene_mutation)).clamp(GENE_REACH.recip(), GENE_REACH);
        }
        let size = self.genes(&child).mutation_size;
        child.genome.weights = mean_weights(winners.iter().copied());
        child.genome.weights.mapv_inplace(|weight| weight + size * normal(stream));
        child
    }
}

/// Each member's mean result, less the baseline of its openings.
fn scores(batches: &[GameBatch], members: usize) -> Vec<f32> {
    let mut scores = vec![0.0; members];
    for batch in batches {
        scores[batch.pair[0]] += batch.advantage;
        scores[batch.pair[1]] -= batch.advantage;
    }
    scores.iter().map(|score| score / games_each(batches.len(), members)).collect()
}

fn games_each(batches: usize, members: usize) -> f32 {
    (2 * GAMES_PER_BATCH * batches / members) as f32
}

/// Weight averaging. The learners have met the games in different orders, so their mean has less noise than any one of them.
fn crossbreed(learners: &[Member]) -> Member {
    let mut child = learners[0].clone();
    child.genome.weights = mean_weights(learners.iter());
    child.genome.round_to_half();
    for (index, gene) in child.genes.iter_mut().enumerate() {
        let logs: Vec<f32> = learners.iter().map(|learner| libm::logf(learner.genes[index])).collect();
        *gene = libm::expf(mean(&logs));
    }
    child
}

fn mean_weights<'a>(members: impl ExactSizeIterator<Item = &'a Member>) -> Array1<f32> {
    let count = members.len() as f32;
    let total = members.map(|member| member.genome.weights.clone()).reduce(|total, weights| total + weights);
    total.expect("there is a member") / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_crossbreed_has_a_head_start_and_more_games_shrink_it() {
        let preset: Memetic = toml::from_str(include_str!("../../../configs/memetic.toml")).unwrap();
        let memetic = Memetic { population: 2, head_start: 2.0, ..preset };
        assert_eq!(memetic.with_head_start(&[0.0, 0.2], 2), [0.25, 0.2]);
        assert_eq!(memetic.with_head_start(&[0.0, 0.2], 8), [0.125, 0.2]);
        assert_eq!(Memetic { crossbreed: false, ..memetic }.with_head_start(&[0.0, 0.2], 2), [0.0, 0.2]);
    }
}
