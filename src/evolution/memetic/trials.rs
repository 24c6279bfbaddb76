//! Evolving the learning rates, before a run's first generation.
//!
//! The parent's genes and their mutants each train a copy of the first network on the same games, and are judged on
//! others. The best becomes the parent, until no mutant beats it. That takes a second, and puts a bad start right.

use rand::Rng;

use super::games::{Games, Round};
use super::schedule::Age;
use super::settings::{GENES, Genes, Memetic};
use crate::evolution::{Cancelled, Generation, GenerationStats};
use crate::executor::Executor;
use crate::network::{Genome, Learner, Lesson, Network, Rates};
use crate::support::seed::Purpose;

const MOST_GAMES: usize = 2048;
const MOST_TRIALS: usize = 8;

/// One game in this many is held out.
const HELD_OUT_EVERY: usize = 5;

/// So short a trial cannot see small differences, so a mutant must have this share less error than its parent.
const CLEAR_LEAD: f32 = 0.003;

/// So short a trial does best with a pattern rate this many times that which suits a whole run.
const PATTERN_RATE_IN_TRIALS: f32 = 3.0;

/// What the trials are run on.
struct Exam<'a> {
    settings: &'a Memetic,
    first: &'a Genome,
    training: Games,
    held_out: Games,
}

impl Memetic {
    pub(super) fn has_trials(&self) -> bool {
        self.population > 1 && self.gene_mutation > 0.0 && self.passes > 0.0
    }

    /// The genes that `first` learns best with. It records every candidate's fitness, and returns the games' work.
    pub(super) fn evolve_genes(
        &self,
        first: &Genome,
        genes: Genes,
        generation: &Generation,
    ) -> Result<(Genes, GenerationStats), Cancelled> {
        let executor = generation.executor;
        let player = &Network::new(first.clone());
        let play = |index, games| {
            Round { settings: self, generation, index, player, games, is_sampled: false }.play(executor)
        };
        let games = self.games_in(1).min(MOST_GAMES);
        let training = play(u64::MAX, games)?;
        let held_out = play(u64::MAX - 1, games.div_ceil(HELD_OUT_EVERY))?;

        let mut outcome = (genes, GenerationStats::default());
        if executor.is_first_rank() {
            let mut exam =
                Exam { settings: self, first, training: Games::default(), held_out: Games::default() };
            for (games, jobs) in [(&mut exam.training, training), (&mut exam.held_out, held_out)] {
                games.gather(&jobs, executor)?;
                games.add_to(&mut outcome.1, generation);
            }
            outcome.0 = exam.winner(genes, generation)?;
        }
        executor.broadcast(|| outcome)
    }

    /// The genes that have any effect take turns. Each is raised in one mutant, and lowered as far in the next.
    fn mutants(
        &self,
        parent: Genes,
        has_patterns: bool,
        trial: usize,
        generation: &Generation,
    ) -> Vec<Genes> {
        let has_effect =
            |&gene: &usize| parent[gene] > 0.0 && (has_patterns || GENES[gene].0 != "pattern_rate");
        let stream = &mut generation.seed.stream(Purpose::Learn, trial);
        let turns = (0..GENES.len()).filter(has_effect).cycle().skip(trial * (self.population / 2));
        let pairs = turns.flat_map(|gene| {
            let size = self.gene_mutation * stream.random_range(0.8..1.2);
            [size, -size].map(|size| {
                let mut mutant = parent;
                mutant[gene] = (parent[gene] * libm::expf(size)).min(GENES[gene].1);
                mutant
            })
        });
        pairs.take(self.population - 1).collect()
    }
}

impl Exam<'_> {
    fn winner(&self, mut parent: Genes, generation: &Generation) -> Result<Genes, Cancelled> {
        let (settings, executor) = (self.settings, generation.executor);
        for trial in 0..MOST_TRIALS {
            let mutants = settings.mutants(parent, self.first.architecture().patterns > 0, trial, generation);
            let candidates = [vec![parent], mutants].concat();
            let losses = executor
                .nested(candidates.len(), |index, executor| self.loss_with(candidates[index], executor));
            let mut fitness = losses.into_iter().map(|loss| Ok(-loss?)).collect::<Result<Vec<f32>, _>>()?;
            generation.record_candidates(fitness.iter().copied());
            fitness[0] *= 1.0 - CLEAR_LEAD;
            match settings.selection.rank(&fitness, generation.seed.part(trial as u64))[0] {
                0 => break,
                best => parent = candidates[best],
            }
        }
        Ok(parent)
    }

    fn loss_with(&self, [dense, patterns]: Genes, executor: &Executor) -> Result<f32, Cancelled> {
        let mut learner = Learner::new(self.first, self.first, &[], executor)?;
        let age = Age { all: 0, summed: 0, per_game: 1 }.after(self.training.count as u64);
        let lesson =
            self.settings.lesson(&self.training.examples, [dense, PATTERN_RATE_IN_TRIALS * patterns], age);
        learner.learn(lesson, executor)?;
        let rates = Rates { dense: 0.0, patterns: 0.0, decay: 0.0 };
        let exam = Lesson { examples: &self.held_out.examples, passes: 1.0, rates, ..lesson };
        Ok(learner.learn(exam, executor)?.unwrap_or_default())
    }
}
