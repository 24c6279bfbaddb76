//! The keys of `coevolution`, which `configs/coevolution.toml` documents, and how the rounds grow.

use serde::{Deserialize, Serialize};

use crate::arena::Adjudicator;
use crate::evolution::{OLDEST, SettingError, lengthening, within};
use crate::network::Architecture;

/// A search of two mutants cannot be interrupted, and a deeper one could delay Ctrl-C.
const DEEPEST: u32 = 8;

const ORDINARY_GENERATIONS: u64 = 200;

const LARGEST_POPULATION: usize = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Coevolution {
    pub(super) age: u64,
    pub(super) max_hidden: usize,
    pub(super) max_patterns: usize,
    pub(super) population: usize,
    pub(super) population_growth: usize,
    pub(super) max_population: usize,
    pub(super) mutation_size: f32,
    pub(super) disagreement: f32,
    pub(super) openings: usize,
    pub(super) thinned_openings: f32,
    pub(super) depth: u32,
    pub(super) max_depth: u32,
    pub(super) winning_lead: u32,
    pub(super) stall_plies: usize,
    pub(super) stall_credit: f32,
    pub(super) rounds: usize,
    pub(super) result_weight: f32,
    pub(super) discount: f32,
    pub(super) side_weight: f32,
    pub(super) step: f32,
    pub(super) averaging: f32,
    pub(super) tuning_share: f32,
}

impl Coevolution {
    pub(super) fn check_ranges(&self) -> Result<(), SettingError> {
        within("age", self.age, 0..=OLDEST)?;
        within("max_hidden", self.max_hidden, 0..=Architecture::WIDEST_LAYER)?;
        Architecture::check_patterns(self.max_patterns)
            .map_err(|error| SettingError::new("max_patterns", error))?;
        within("population", self.population, 2..=LARGEST_POPULATION)?;
        within("population_growth", self.population_growth, 0..=LARGEST_POPULATION)?;
        within("max_population", self.max_population, 2..=LARGEST_POPULATION)?;
        within("mutation_size", self.mutation_size, 0.0..=10.0)?;
        within("disagreement", self.disagreement, 0.0..=0.7)?;
        within("openings", self.openings, 1..=256)?;
        within("thinned_openings", self.thinned_openings, 0.0..=1.0)?;
        within("depth", self.depth, 1..=DEEPEST)?;
        within("max_depth", self.max_depth, 0..=DEEPEST)?;
        within("winning_lead", self.winning_lead, 1..=12)?;
        within("stall_plies", self.stall_plies, 1..=Adjudicator::LONGEST_STALL)?;
        within("stall_credit", self.stall_credit, 0.0..=1.0)?;
        within("rounds", self.rounds, 1..=10_000)?;
        within("result_weight", self.result_weight, 0.0..=1.0)?;
        within("discount", self.discount, 0.0..=1.0)?;
        within("side_weight", self.side_weight, 0.0..=10.0)?;
        within("step", self.step, 0.0..=1.0)?;
        within("averaging", self.averaging, 0.0..=0.999)?;
        within("tuning_share", self.tuning_share, 0.0..=0.9)
    }

    /// Later rounds are larger. There is less left to learn from each game, and more cores can share a round.
    pub(super) fn pairs_in(&self, generation: u64) -> usize {
        let added = self.population_growth.saturating_mul(generation.saturating_sub(1) as usize);
        added.saturating_add(self.population).min(self.largest_population()).div_ceil(2)
    }

    /// A run whose rounds grow also gets more of them, once it is old.
    fn ordinary_generations(&self) -> u64 {
        if self.population_growth > 0 { ORDINARY_GENERATIONS } else { 0 }
    }

    pub(super) fn rounds_in(&self, generation: u64) -> usize {
        self.rounds * lengthening::length_of(generation, self.ordinary_generations())
    }

    /// The parent's age after `generation`, in generations of `rounds` rounds.
    pub(super) fn age_after(&self, generation: u64) -> u64 {
        self.age.saturating_add(lengthening::work_up_to(generation, self.ordinary_generations()))
    }

    pub(super) fn largest_population(&self) -> usize {
        if self.population_growth > 0 { self.max_population.max(self.population) } else { self.population }
    }

    /// About how many games a run with these settings plays in so many generations.
    pub(super) fn games_up_to(&self, generation: u64) -> f64 {
        let growth = self.largest_population() - self.population;
        let growing = generation.min(growth.div_ceil(self.population_growth.max(1)) as u64);
        let mean_while_growing = (self.pairs_in(1) + self.pairs_in(growing)) as f64 / 2.0;
        let pairs = growing as f64 * mean_while_growing
            + (generation - growing) as f64 * self.pairs_in(generation) as f64;
        pairs * (self.rounds * self.openings) as f64
    }
}
