//! Where a run is to stop. It is kept beside the checkpoints, never in them, so it cannot change a result.

use serde::{Deserialize, Serialize};

use super::Row;
use crate::evolution::Strategy;

/// An estimate takes generations further ahead than this to be all alike.
const GROWING_GENERATIONS: u64 = 1000;

/// Whichever limit comes first ends the run. With neither, it goes on for ever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Goal {
    /// The last generation.
    pub generations: Option<u64>,
    /// The run's whole training time, over all the times that it was started.
    pub seconds: Option<f64>,
}

impl Goal {
    pub fn is_reached(&self, generation: u64, seconds: f64) -> bool {
        self.generations.is_some_and(|last| generation >= last)
            || self.seconds.is_some_and(|limit| seconds >= limit)
    }

    /// An estimate of the seconds left, from the latest rows in order, at a total training time of `now`.
    pub fn seconds_left(&self, strategy: &dyn Strategy, recent: &[Row], now: f64) -> Option<f64> {
        let games = |after: u64, last: u64| {
            let near = last.min(after + GROWING_GENERATIONS).max(after);
            let growing: usize = (after + 1..=near).map(|generation| strategy.games(generation)).sum();
            growing as f64 + last.saturating_sub(near) as f64 * strategy.games(near + 1) as f64
        };
        let by_generations =
            self.generations.zip(recent.first().zip(recent.last())).and_then(|(last, (from, to))| {
                let pace = (to.seconds - from.seconds) / games(from.generation, to.generation);
                pace.is_finite().then(|| to.seconds + pace * games(to.generation, last))
            });
        by_generations.into_iter().chain(self.seconds).reduce(f64::min).map(|end| (end - now).max(0.0))
    }
}
