//! Evolution with learning: a tournament selects, and its games teach.
//!
//! The winners survive and breed. Survivors and offspring then learn from the tournament's games, each by
//! its own genes, so the next tournament judges those genes along with the weights. Their crossbreed leads.

mod games;

use std::borrow::Cow;

use ndarray::Array1;
use rand::seq::SliceRandom;
use serde::Deserialize;

use super::{Census, Member, Population, Selection, Strategy, distance, jobs, mean, spread, within};
use crate::executor::Executor;
use crate::network::kernel::Kernel;
use crate::network::{Architecture, Example, Genome, Half, Kind, Learner, Network};
use crate::seed::{Purpose, Seed, Stream, log_normal, normal};
use games::{Bout, Rules};

/// The games of one job, all between the same two members.
const GAMES_PER_BOUT: usize = 32;

/// The share of a generation's lessons over which the learning rate rises to its peak.
const WARM_UP: f32 = 0.1;

/// How far selection may take a gene from its configured value, as a factor.
const GENE_REACH: f32 = 100.0;

/// The keys are documented in `configs/memetic.toml`.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Memetic {
    population: usize,
    survivors: usize,
    crossbreed: bool,
    head_start: f32,
    selection: Selection,
    games: usize,
    games_growth: usize,
    max_games: usize,
    /// Read apart from the rest, since `flatten` would lose the key's name in an error.
    #[serde(skip)]
    rules: Rules,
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
    fn check(&self, architecture: &Architecture) -> Result<(), String> {
        if architecture.kind != Kind::PieceSquare {
            return Err("the memetic strategy needs architecture = \"piece-square\"".to_owned());
        }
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
        self.rules.check()
    }

    fn size(&self) -> usize {
        self.population
    }

    /// Later generations play more, as their members differ by less.
    fn games(&self, generation: u64) -> usize {
        let grown = self.games_growth.saturating_mul(generation as usize - 1).saturating_add(self.games);
        grown.min(self.max_games)
    }

    fn gene_count(&self, _: &Architecture) -> usize {
        GENES
    }

    fn traits(&self, member: &Member) -> Vec<(&'static str, f32)> {
        let Genes { learning_rate, weight_decay, mutation_size } = self.genes(member);
        vec![
            ("learning_rate", learning_rate),
            ("weight_decay", weight_decay),
            ("mutation_size", mutation_size),
        ]
    }

    /// All start from one network, since only relatives can be blended.
    fn found(&self, architecture: &Architecture, founder: Option<&Genome>, seed: Seed) -> Population {
        let novice = || Genome::novice(architecture, &mut seed.stream(Purpose::Found, 0));
        let mut genome = founder.cloned().unwrap_or_else(novice);
        if founder.is_none() {
            genome.round_to_half();
        }
        vec![Member { genome, genes: vec![1.0; GENES] }; self.population]
    }

    fn advance(
        &self,
        members: &Population,
        generation: u64,
        seed: Seed,
        executor: Executor,
    ) -> (Population, Census) {
        let (bouts, scores, census) = self.tournament(members, generation, seed, executor);
        let ranked =
            self.selection.rank(&self.handicapped(&scores, census.games as usize / GAMES_PER_BOUT), seed);
        let learners = self.learners();
        let winners: Vec<&Member> =
            ranked.iter().take(self.survivors.min(learners)).map(|&at| &members[at]).collect();
        // The crossbreed has studied nothing itself, so its games say nothing about its genes.
        let donor =
            &members[ranked.iter().copied().find(|&at| at > 0 || learners == self.population).unwrap_or(0)];

        let pupils = jobs(learners, |index| match winners.get(index) {
            Some(&winner) => winner.clone(),
            None => self.offspring(&winners, donor, &mut seed.stream(Purpose::Breed, index)),
        });
        let mut next = self.teach(pupils, &bouts, generation, seed, executor);
        if learners < self.population {
            next.insert(0, crossbreed(&next));
        }
        let step_size = distance(&winners[0].genome.weights, &next[self.population - 1].genome.weights);
        (next, Census { score_spread: spread(&scores), step_size, ..census })
    }
}

impl Memetic {
    pub fn new(settings: Memetic, rules: Rules) -> Memetic {
        Memetic { rules, ..settings }
    }

    fn genes(&self, member: &Member) -> Genes {
        Genes {
            learning_rate: self.learning_rate * member.genes[0],
            weight_decay: self.weight_decay * member.genes[1],
            mutation_size: self.mutation_size * member.genes[2],
        }
    }

    /// A round robin of bouts, which stay on rank 0, and each member's score.
    fn tournament(
        &self,
        members: &Population,
        generation: u64,
        seed: Seed,
        executor: Executor,
    ) -> (Vec<Bout>, Vec<f32>, Census) {
        let networks = jobs(members.len(), |index| Network::new(members[index].genome.clone()));
        let (count, rules) = (members.len(), self.rules.at(generation));
        let bout_count = self.games(generation).div_ceil(GAMES_PER_BOUT).next_multiple_of(count);
        let bout = |index| {
            let pair = [index % count, (index + 1 + index / count % (count - 1).max(1)) % count];
            rules.bout(pair, &networks, GAMES_PER_BOUT, &mut seed.stream(Purpose::Play, index))
        };
        let mut bouts = Vec::new();
        let (scores, draws, stats) = executor.map_reduce(bout_count, bout, |played| {
            bouts = played;
            let draws = bouts.iter().map(|bout| bout.draws).sum();
            (scores(&bouts, count), draws, bouts.iter().map(|bout| bout.stats).sum())
        });
        (
            bouts,
            scores,
            Census { games: (bout_count * GAMES_PER_BOUT) as u64, draws, stats, ..Census::default() },
        )
    }

    /// The members that study. The other one, if any, is their crossbreed.
    fn learners(&self) -> usize {
        self.population - usize::from(self.crossbreed && self.population > 1)
    }

    /// The crossbreed is usually the best by less than a tournament can show, so it gets a head start.
    fn handicapped(&self, scores: &[f32], bouts: usize) -> Vec<f32> {
        let mut scores = scores.to_vec();
        if self.learners() < self.population {
            scores[0] += self.head_start / games_each(bouts, self.population).sqrt();
        }
        scores
    }

    /// The winners' mean weights and the donor's genes, both mutated.
    fn offspring(&self, winners: &[&Member], donor: &Member, stream: &mut Stream) -> Member {
        let mut child = donor.clone();
        for gene in &mut child.genes {
            *gene = (*gene * log_normal(stream, self.gene_mutation)).clamp(GENE_REACH.recip(), GENE_REACH);
        }
        let size = self.genes(&child).mutation_size;
        child.genome.weights = mean_weights(winners.iter().copied());
        child.genome.weights.mapv_inplace(|weight| weight + size * normal(stream));
        child
    }

    /// Buckets share no weights, so each bucket of each pupil is a job of its own.
    fn teach(
        &self,
        mut pupils: Population,
        bouts: &[Bout],
        generation: u64,
        seed: Seed,
        executor: Executor,
    ) -> Population {
        let buckets = pupils[0].genome.architecture().bucket_count();
        // One circular order for all, in which the pupils start evenly apart.
        let mut order: Vec<&Bout> = bouts.iter().collect();
        order.shuffle(&mut seed.stream(Purpose::Learn, 0));
        let share = (self.passes * bouts.len() as f32).ceil() as usize;
        let slowing = if self.rate_halving > 0.0 { 1.0 + generation as f32 / self.rate_halving } else { 1.0 };

        // Jobs of one bucket take equally long, so side by side they are dealt out evenly.
        let count = pupils.len();
        let syllabus = |index: usize| -> (Vec<Cow<[Example]>>, usize) {
            let start = index % count * order.len() / count;
            let bouts = order.iter().cycle().skip(start).take(share.min(order.len()));
            (bouts.map(|bout| Cow::from(&bout.examples[index / count])).collect(), share)
        };
        let learn = |index: usize, (lessons, share): (Vec<Cow<[Example]>>, usize)| -> Vec<Half> {
            let lessons: Vec<&[Example]> = lessons.iter().map(Cow::as_ref).cycle().take(share).collect();
            let genes = self.genes(&pupils[index % count]);
            let mut learner = Learner::new(&pupils[index % count].genome, index / count);
            self.study(&mut learner, &lessons, genes.learning_rate / slowing, genes.weight_decay);
            learner.weights().into_iter().map(Half::from).collect()
        };
        let learnt = executor.map_reduce_with(count * buckets, syllabus, learn, |learnt| learnt);
        for (index, pupil) in pupils.iter_mut().enumerate() {
            let weights = learnt[index..].iter().step_by(count).flatten();
            pupil.genome.weights = weights.map(|&weight| f32::from(weight)).collect();
        }
        pupils
    }

    /// The rate rises and falls to nothing within each generation. Every tournament thus meets settled
    /// networks, and no schedule needs to know when the run will end.
    fn study(&self, learner: &mut Learner, lessons: &[&[Example]], peak_rate: f32, decay: f32) {
        if peak_rate == 0.0 {
            return;
        }
        let steps = lessons.iter().map(|lesson| lesson.len()).sum::<usize>() / self.batch;
        let mut examples = lessons.iter().copied().flatten().copied();
        let mut batch = Vec::with_capacity(self.batch);
        for step in 0..steps {
            batch.clear();
            batch.extend(examples.by_ref().take(self.batch));
            let done = (step as f32 + 0.5) / steps as f32;
            let rate = peak_rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
            learner.step(Kernel::active(), &batch, rate, decay);
        }
    }
}

/// Each member's mean result, beyond what its openings promised.
fn scores(bouts: &[Bout], members: usize) -> Vec<f32> {
    let mut scores = vec![0.0; members];
    for bout in bouts {
        scores[bout.pair[0]] += bout.surplus;
        scores[bout.pair[1]] -= bout.surplus;
    }
    scores.iter().map(|score| score / games_each(bouts.len(), members)).collect()
}

fn games_each(bouts: usize, members: usize) -> f32 {
    (2 * GAMES_PER_BOUT * bouts / members) as f32
}

/// The pupils have met the games in different orders, so their mean has less noise than any one of them.
fn crossbreed(pupils: &[Member]) -> Member {
    let mut child = pupils[0].clone();
    child.genome.weights = mean_weights(pupils.iter());
    child.genome.round_to_half();
    for (index, gene) in child.genes.iter_mut().enumerate() {
        let logs: Vec<f32> = pupils.iter().map(|pupil| libm::logf(pupil.genes[index])).collect();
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
        assert_eq!(memetic.handicapped(&[0.0, 0.2], 2), [0.25, 0.2]);
        assert_eq!(memetic.handicapped(&[0.0, 0.2], 8), [0.125, 0.2]);
        assert_eq!(Memetic { crossbreed: false, ..memetic }.handicapped(&[0.0, 0.2], 2), [0.0, 0.2]);
    }
}
