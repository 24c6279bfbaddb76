//! Strategies: how one population becomes the next.
//!
//! A strategy is a pure function of the population, the generation's number and its seed. It cuts its work
//! into indexed jobs as its settings say, and combines their results in index order. Games and
//! lessons go to the [`Executor`]. What follows cheaply from seeds, each rank makes for itself with [`jobs`].

mod classic;
mod es;
mod islands;
mod memetic;

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;

use ndarray::Array1;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

pub(crate) use classic::Classic;
pub(crate) use es::Es;
pub(crate) use islands::Islands;
pub(crate) use memetic::Memetic;

use crate::executor::Executor;
use crate::executor::jobs;
use crate::network::{Architecture, Genome};
use crate::search::SearchStats;
use crate::seed::{Purpose, Seed};

/// The deepest search of training or rating games.
pub(crate) const DEEPEST_TRAINING: u32 = 12;

/// One individual.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    pub genome: Genome,
    /// What it inherits besides weights. Each strategy gives these their meaning.
    pub genes: Vec<f32>,
}

/// Never empty. The first member is the leader, and the last is the one that a migrant replaces.
pub(crate) type Population = Vec<Member>;

/// What happened in one generation.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Census {
    pub games: u64,
    pub draws: u64,
    pub stats: SearchStats,
    /// The standard deviation of the scores that selection saw.
    pub score_spread: f32,
    /// The typical size of a change to a weight.
    pub step_size: f32,
}

pub(crate) trait Strategy: Debug + Send + Sync {
    /// Refuses settings that cannot work, naming the key.
    fn check(&self, architecture: &Architecture) -> Result<(), String>;

    /// The most members that are alive at once.
    fn size(&self) -> usize;

    /// How many games a generation plays.
    fn games(&self, generation: u64) -> usize;

    /// How many genes a member has.
    fn gene_count(&self, architecture: &Architecture) -> usize;

    /// The settings that have evolved in a member, by their config keys.
    fn traits(&self, _: &Member) -> Vec<(&'static str, f32)> {
        Vec::new()
    }

    /// Generation 0: random networks, or copies of `founder`.
    fn found(&self, architecture: &Architecture, founder: Option<&Genome>, seed: Seed) -> Population;

    /// Makes generation `generation`, counted from 1. A fork may hand it a population of any size.
    fn advance(
        &self,
        population: &Population,
        generation: u64,
        seed: Seed,
        executor: Executor,
    ) -> (Population, Census);
}

/// Who survives a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Selection {
    Best,
    /// The control that shows what selection does.
    Random,
}

impl Selection {
    /// The indices of `scores`, survivors first. Chance breaks ties.
    fn rank(self, scores: &[f32], seed: Seed) -> Vec<usize> {
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.shuffle(&mut seed.stream(Purpose::Select, 0));
        if self == Selection::Best {
            order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        }
        order
    }
}

/// Refuses a setting outside its range. NaN is outside every range.
pub(crate) fn within<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    match range.contains(&value) {
        true => Ok(()),
        false => Err(format!("`{key}` must be from {} to {}, not {value}", range.start(), range.end())),
    }
}

fn mean(values: &[f32]) -> f32 {
    (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len().max(1) as f64) as f32
}

fn spread(values: &[f32]) -> f32 {
    let centre = mean(values);
    mean(&values.iter().map(|value| (value - centre) * (value - centre)).collect::<Vec<_>>()).sqrt()
}

/// The root-mean-square difference between two sets of weights.
fn distance(a: &Array1<f32>, b: &Array1<f32>) -> f32 {
    mean(&a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).collect::<Vec<_>>()).sqrt()
}
