//! The evaluator of every player that searches.

use crate::checkers::Position;
use crate::search::{Evaluator, Material, NetworkEvaluator, Score};
use crate::seed::{Seed, mix};

#[derive(Clone)]
pub(crate) struct Judge {
    /// Without one it counts pieces.
    pub(super) network: Option<NetworkEvaluator>,
    pub(super) haze: Option<Haze>,
}

/// A misjudgement of each position that holds for a whole game, as a person's wrong idea would.
#[derive(Clone, Copy)]
pub(super) struct Haze {
    /// The standard deviation, in men.
    pub men: f32,
    pub seed: Seed,
}

impl Evaluator for Judge {
    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> Score {
        let score = match &mut self.network {
            Some(network) => network.evaluate(position),
            None => Material.evaluate(position),
        };
        self.haze.map_or(score, |haze| Score::from_men(score.men() + haze.error(position)))
    }
}

impl Haze {
    fn error(self, position: &Position) -> f32 {
        // The count of 64 random bits is close to normal, with a deviation of 4.
        (mix(position.key() ^ self.seed.0).count_ones() as f32 - 32.0) / 4.0 * self.men
    }
}
