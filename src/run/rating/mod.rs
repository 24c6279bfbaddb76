//! How strong a run's networks are, and which of them is its champion.
//!
//! Scores inside a population say nothing about strength, and a strong network beats `material` nearly always. So a
//! network is rated by playing the run's champion, and the frozen reference players that are nearest to it.

mod filter;
mod hall;
mod matches;
mod references;

use serde::{Deserialize, Serialize};

pub(super) use filter::RatingFilter;
pub(super) use hall::{Contender, HallOfFame};
pub(super) use matches::Matches;

use crate::arena::{Contestant, Elo};
use crate::evolution::{DEEPEST_TRAINING, SettingError, within};
use crate::executor::{Cancelled, Executor};
use crate::support::Stop;
use crate::support::seed::Seed;
use references::{MEASURED_DEPTH, REFERENCES, References};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RatingSettings {
    pub rating_share: f64,
    pub rating_depth: u32,
    pub hall_of_fame: usize,
}

impl RatingSettings {
    pub fn check(&self) -> Result<(), SettingError> {
        within("rating_share", self.rating_share, 0.0..=0.9)?;
        within("rating_depth", self.rating_depth, 1..=DEEPEST_TRAINING)?;
        within("hall_of_fame", self.hall_of_fame, 1..=100)
    }
}

/// A player's rating on the scale of runs, where `material` is 0, from so many `pairs` of games.
///
/// It plays the references that are nearest to it, at depth 4 unless it has a limit of its own.
pub fn rating(player: &dyn Contestant, pairs: usize, seed: u64, stop: &Stop) -> Result<Elo, Cancelled> {
    let references = References { rules: player.only_rules().unwrap_or_default(), depth: MEASURED_DEPTH };
    let mut ratings = references.prior();
    ratings.add(0, 0.0, hall::UNKNOWN_NETWORK);
    let executor = Executor::default().with_stop(stop.clone());
    Matches::new(references.rules, references.depth, Seed(seed), &executor).place(
        player,
        REFERENCES,
        pairs,
        &mut ratings,
    )?;
    Ok(ratings.of(REFERENCES))
}

/// One measurement of a network.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rating {
    /// From all its games.
    pub overall: Elo,
    /// From its games against `material` alone.
    pub material: Elo,
}
