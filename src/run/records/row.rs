//! The figures of one generation.

use serde::{Deserialize, Serialize};

use crate::arena::Elo;
use crate::run::Checkpoint;

/// One generation's row of `history.csv`. Times and counts are totals since the run began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The generation.
    pub generation: u64,
    /// Training time, without the time for which the run was stopped or suspended.
    pub seconds: f64,
    /// The processor time of all threads and ranks.
    pub cpu_seconds: f64,
    /// Training games.
    pub games: u64,
    /// Positions searched, in training and rating.
    pub nodes: u64,
    /// Positions scored by a network, in training and rating.
    pub boards: u64,
    /// The share of this generation's games that were drawn.
    pub draw_rate: f32,
    /// The standard deviation of the scores that selection saw.
    pub score_spread: f32,
    /// The typical size of a change to a weight.
    pub step_size: f32,
    /// The size of the leader's largest weight.
    pub largest_weight: f32,
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    material_elo: Option<f64>,
    material_elo_low: Option<f64>,
    material_elo_high: Option<f64>,
    /// The mean squared error of the results that the learner predicted for new positions. Only `memetic` has one.
    pub loss: Option<f32>,
}

impl Row {
    pub(in crate::run) fn new(checkpoint: &Checkpoint, seconds: f64, cpu_seconds: f64) -> Row {
        let figures = &checkpoint.figures;
        let tenths =
            |elo: Elo| [elo.elo, elo.low, elo.high].map(|figure| Some((figure * 10.0).round() / 10.0));
        let ([elo, elo_low, elo_high], [material_elo, material_elo_low, material_elo_high]) = figures
            .rating
            .map(|rating| (tenths(rating.overall), tenths(rating.material)))
            .unwrap_or_default();
        Row {
            generation: figures.generation,
            seconds: (seconds * 1000.0).round() / 1000.0,
            cpu_seconds: (cpu_seconds * 1000.0).round() / 1000.0,
            games: figures.games,
            nodes: figures.nodes,
            boards: figures.boards,
            draw_rate: figures.draw_rate,
            score_spread: figures.score_spread,
            step_size: figures.step_size,
            largest_weight: figures.largest_weight,
            elo,
            elo_low,
            elo_high,
            material_elo,
            material_elo_low,
            material_elo_high,
            loss: figures.loss,
        }
    }

    #[cfg(test)]
    pub(in crate::run) fn rated(generation: u64, nodes: u64, Elo { elo, low, high }: Elo) -> Row {
        Row { generation, nodes, elo: Some(elo), elo_low: Some(low), elo_high: Some(high), ..Row::default() }
    }

    /// The leader's rating, where `material` is 0, if it was rated.
    pub fn rating(&self) -> Option<Elo> {
        Some(Elo { elo: self.elo?, low: self.elo_low?, high: self.elo_high? })
    }

    /// The leader's rating from its games against `material` alone.
    pub fn against_material(&self) -> Option<Elo> {
        Some(Elo { elo: self.material_elo?, low: self.material_elo_low?, high: self.material_elo_high? })
    }

    /// Positions scored each second, over the whole run.
    pub fn boards_per_second(&self) -> f64 {
        self.boards as f64 / self.seconds.max(1e-3)
    }

    pub(in crate::run) fn forget_ratings(&mut self) {
        (self.elo, self.elo_low, self.elo_high) = (None, None, None);
        (self.material_elo, self.material_elo_low, self.material_elo_high) = (None, None, None);
    }

    pub(in crate::run) fn is_plausible(&self) -> bool {
        let rating = self.rating().unwrap_or_default();
        [self.seconds, self.cpu_seconds].iter().all(|time| (0.0..1e12).contains(time))
            && [rating.elo, rating.low, rating.high].iter().all(|elo| elo.abs() < 1e9)
    }
}
