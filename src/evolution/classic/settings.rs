//! The keys of `classic`, which `configs/fogel1999.toml` documents.

use serde::{Deserialize, Serialize};

use crate::evolution::{DEEPEST_TRAINING, SettingError, within};

/// The limit of `mutation_size`.
pub(super) const LARGEST_FIRST_STEP: f32 = 10_000.0;

/// The values of the key `selection`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Survival {
    Best,
    Random,
    Tournament,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Pairing {
    Random,
    RoundRobin,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Crossover {
    None,
    /// Each weight, with its step size, comes from either parent.
    Uniform,
    /// Intermediate recombination: the mean of both parents.
    Average,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum KingMutation {
    LogNormal,
    Step,
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Classic {
    pub(super) population: usize,
    pub(super) selection: Survival,
    pub(super) opponents: usize,
    pub(super) depth: u32,
    pub(super) max_plies: usize,
    pub(super) points: [f32; 3],
    pub(super) initial_weight: f32,
    pub(super) mutation_size: f32,
    pub(super) mutation_adaptation: f32,
    pub(super) king_value: f32,
    pub(super) king_range: [f32; 2],
    pub(super) king_mutation: KingMutation,
    pub(super) pairing: Pairing,
    pub(super) opening_plies: usize,
    pub(super) hall_opponents: usize,
    pub(super) hall_size: usize,
    pub(super) tournament_size: usize,
    pub(super) crossover: Crossover,
    pub(super) ordinary_generations: u64,
}

impl Classic {
    pub(super) fn check_ranges(&self) -> Result<(), SettingError> {
        within("population", self.population, 2..=10_000)?;
        within("opponents", self.opponents, 1..=1000)?;
        within("depth", self.depth, 1..=DEEPEST_TRAINING)?;
        within("max_plies", self.max_plies, 1..=10_000)?;
        within("opening_plies", self.opening_plies, 0..=self.max_plies - 1)?;
        within("hall_opponents", self.hall_opponents, 0..=1000)?;
        within("hall_size", self.hall_size, 1..=1000)?;
        within("tournament_size", self.tournament_size, 1..=10_000)?;
        self.points.iter().try_for_each(|&points| within("points", points, -1000.0..=1000.0))?;
        within("initial_weight", self.initial_weight, 0.0..=10_000.0)?;
        within("mutation_size", self.mutation_size, 0.0..=LARGEST_FIRST_STEP)?;
        within("mutation_adaptation", self.mutation_adaptation, 0.0..=10.0)?;
        within("king_range", self.king_range[0], 0.0..=100.0)?;
        within("king_range", self.king_range[1], self.king_range[0]..=100.0)?;
        within("king_value", self.king_value, self.king_range[0]..=self.king_range[1])
    }

    pub(super) fn parents(&self) -> usize {
        self.population / 2
    }
}
