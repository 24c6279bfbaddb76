//! The keys of `memetic`, which `configs/memetic.toml` documents.

use serde::{Deserialize, Serialize};

use crate::arena::{Adjudicator, Style};
use crate::evolution::selection::Selection;
use crate::evolution::{DEEPEST_TRAINING, SettingError, within};
use crate::network::Architecture;

/// The keys that evolve, each with its largest value.
pub(super) const GENES: [(&str, f32); 2] = [("learning_rate", 1.0), ("pattern_rate", 10.0)];

/// A value for each of the [`GENES`].
pub(super) type Genes = [f32; GENES.len()];

const MOST_GAMES: usize = 1_000_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Memetic {
    pub(super) age_in_games: u64,
    pub(super) max_hidden: usize,
    pub(super) max_patterns: usize,
    pub(super) games: usize,
    pub(super) games_growth: usize,
    pub(super) max_games: usize,
    pub(super) depth: u32,
    pub(super) deeper_from: Vec<u64>,
    pub(super) careful_after: u64,
    pub(super) opening_plies: [usize; 2],
    pub(super) exploration: f32,
    pub(super) variety: f32,
    pub(super) take_backs: usize,
    pub(super) resignation: f32,
    pub(super) stall_plies: usize,
    pub(super) stall_credit: f32,
    pub(super) result_weight: f32,
    pub(super) discount: f32,
    pub(super) passes: f32,
    pub(super) batch: usize,
    pub(super) learning_rate: f32,
    pub(super) pattern_rate: f32,
    pub(super) weight_decay: f32,
    pub(super) averaging: f32,
    pub(super) population: usize,
    pub(super) gene_mutation: f32,
    pub(super) selection: Selection,
    pub(super) tuning_share: f32,
}

impl Memetic {
    pub(super) fn check_ranges(&self) -> Result<(), SettingError> {
        within("age_in_games", self.age_in_games, 0..=1 << 50)?;
        within("max_hidden", self.max_hidden, 0..=Architecture::WIDEST_LAYER)?;
        Architecture::check_patterns(self.max_patterns)
            .map_err(|error| SettingError::new("max_patterns", error))?;
        within("max_games", self.max_games, 1..=MOST_GAMES)?;
        within("games", self.games, 1..=MOST_GAMES)?;
        within("games_growth", self.games_growth, 0..=MOST_GAMES)?;
        within("depth", self.depth, 1..=DEEPEST_TRAINING)?;
        if self.depth_in(u64::MAX) > DEEPEST_TRAINING {
            let reason = format!("takes `depth` past the limit of {DEEPEST_TRAINING}");
            return Err(SettingError::new("deeper_from", reason));
        }
        within("opening_plies", self.opening_plies[0], 0..=100)?;
        within("opening_plies", self.opening_plies[1], self.opening_plies[0]..=100)?;
        within("exploration", self.exploration, 0.0..=1.0)?;
        within("variety", self.variety, 0.0..=2.0)?;
        within("take_backs", self.take_backs, 0..=100)?;
        within("resignation", self.resignation, 0.1..=1.0)?;
        within("stall_plies", self.stall_plies, 1..=Adjudicator::LONGEST_STALL)?;
        within("stall_credit", self.stall_credit, 0.0..=1.0)?;
        within("result_weight", self.result_weight, 0.0..=1.0)?;
        within("discount", self.discount, 0.5..=1.0)?;
        within("passes", self.passes, 0.0..=100.0)?;
        within("batch", self.batch, 1..=1_000_000)?;
        for ((key, largest), value) in GENES.into_iter().zip(self.first_genes()) {
            within(key, value, 0.0..=largest)?;
        }
        within("weight_decay", self.weight_decay, 0.0..=1.0)?;
        within("averaging", self.averaging, 0.0..=0.99)?;
        within("population", self.population, 1..=1000)?;
        within("gene_mutation", self.gene_mutation, 0.0..=2.0)?;
        within("tuning_share", self.tuning_share, 0.0..=0.9)
    }

    pub(super) fn first_genes(&self) -> Genes {
        [self.learning_rate, self.pattern_rate]
    }

    pub(super) fn depth_in(&self, generation: u64) -> u32 {
        self.depth + self.deeper_from.iter().filter(|&&from| from <= generation).count() as u32
    }

    pub(super) fn style_in(&self, generation: u64) -> Style {
        Style {
            depth: self.depth_in(generation),
            exploration: self.exploration,
            variety: self.variety,
            take_backs: self.take_backs,
            resignation: self.resignation,
            stall_plies: self.stall_plies,
            stall_credit: self.stall_credit,
            result_weight: self.result_weight,
            discount: self.discount,
        }
    }

    #[cfg(test)]
    pub(super) fn preset() -> Memetic {
        toml::from_str(include_str!("../../../configs/memetic.toml")).unwrap()
    }
}
