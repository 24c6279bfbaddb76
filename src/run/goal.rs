//! Where a run is to stop. It is kept beside the checkpoints, never in them, so it cannot change a result.

use serde::{Deserialize, Serialize};

use super::{Config, ConfigError, Row};
use crate::evolution::SettingError;

/// An estimate takes generations further ahead than this to be all alike.
const GROWING_GENERATIONS: u64 = 1000;

/// Where a run stops: at whichever limit comes first. The default has no limit, and goes on for ever.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Goal {
    /// The last generation.
    pub generations: Option<u64>,
    /// The run's whole training time, over all the times that it was started.
    pub seconds: Option<f64>,
    /// A rating that the champion's whole 95% interval must reach.
    pub until_elo: Option<f64>,
    /// Whether to stop once a new rating makes the [`Trend`](super::Trend) stalled or declining.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub until_stalled: bool,
}

impl Goal {
    /// Stops at generation `last`.
    pub fn generations(last: u64) -> Goal {
        Goal { generations: Some(last), ..Goal::default() }
    }

    /// Whether it has no limit.
    pub fn is_open_ended(&self) -> bool {
        *self == Goal::default()
    }

    /// Whether its limit on generations or on time is reached.
    pub fn is_reached(&self, generation: u64, seconds: f64) -> bool {
        self.generations.is_some_and(|last| generation >= last)
            || self.seconds.is_some_and(|limit| seconds >= limit)
    }

    /// Refuses to wait for ratings that the run will never make.
    pub(super) fn check(&self, config: &Config) -> Result<(), ConfigError> {
        match (self.until_elo.is_some() || self.until_stalled) && config.settings.ladder.rating_share == 0.0 {
            true => Err(SettingError::new("rating_share", "is 0, so no rating can stop this run").into()),
            false => Ok(()),
        }
    }

    /// An estimate of the seconds left, from the latest rows in order, at a total training time of `now`.
    pub(super) fn seconds_left(&self, config: &Config, recent: &[Row], now: f64) -> Option<f64> {
        let games_of = |generation| config.built_in().map_or(1, |strategy| strategy.games(generation));
        let games = |after: u64, last: u64| {
            let near = last.min(after + GROWING_GENERATIONS).max(after);
            let growing: usize = (after + 1..=near).map(games_of).sum();
            growing as f64 + last.saturating_sub(near) as f64 * games_of(near + 1) as f64
        };
        let by_generations =
            self.generations.zip(recent.first().zip(recent.last())).and_then(|(last, (from, to))| {
                let pace = (to.seconds - from.seconds) / games(from.generation, to.generation);
                pace.is_finite().then(|| to.seconds + pace * games(to.generation, last))
            });
        by_generations.into_iter().chain(self.seconds).reduce(f64::min).map(|end| (end - now).max(0.0))
    }
}
